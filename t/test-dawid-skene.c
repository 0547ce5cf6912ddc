/* Expected values come from a dense implementation in NumPy (t/reference/dawid-skene.py). */
#include "libstat/dawid-skene.h"
#include "t/random.h"

enum { PEOPLE = 5 };

struct expected {
	uint32_t votes[PEOPLE], label;
	double probability;
};

#include "t/reference/dawid-skene.inc"

enum { ITEMS = G_N_ELEMENTS(three_classes) };

static uint64_t highest_first(const void *data, size_t item, uint32_t label)
{
	(void)data;
	(void)item;
	return UINT32_MAX - label;
}

static void elect(struct lt_ballot *ballots, size_t items, size_t people, size_t classes)
{
	g_assert_true(
	    lt_dawid_skene(&(struct lt_election){ ballots, items, people, classes, highest_first, NULL }));
}

static void compare(const struct expected *expected, size_t classes)
{
	struct lt_vote votes[ITEMS][PEOPLE];
	struct lt_ballot ballots[ITEMS];
	for (size_t i = 0; i < ITEMS; i++) {
		for (uint32_t person = 0; person < PEOPLE; person++)
			votes[i][(person + i) % PEOPLE] =
			    (struct lt_vote){ person, expected[i].votes[person] };
		ballots[i] = (struct lt_ballot){ votes[i], .count = PEOPLE };
	}
	elect(ballots, ITEMS, PEOPLE, classes);
	for (size_t i = 0; i < ITEMS; i++) {
		g_assert_true(ballots[i].label == expected[i].label || ballots[i].tied);
		g_assert_cmpfloat_with_epsilon(ballots[i].probability, expected[i].probability, 1e-9);
	}
}

static void test_against_numpy(void)
{
	compare(three_classes, 3);
	compare(twenty_classes, 20);
}

/* The chance that the majority's label is this one, with ties broken by lot. */
static double majority_picks(const struct lt_vote *votes, uint32_t label)
{
	double most = 0, leaders = 0, own = 0;
	for (size_t i = 0; i < PEOPLE; i++) {
		double alike = 0;
		for (size_t j = 0; j < PEOPLE; j++)
			alike += votes[i].label == votes[j].label;
		leaders = alike > most ? 1 : leaders + (alike == most);
		most = MAX(most, alike);
		own += votes[i].label == label;
	}
	return own == most ? own / leaders : 0;
}

/* How much more often it is right than the majority, on synthetic votes. A wrong one is of the next `slips`
 * classes. */
static double gain(const double *skills, size_t classes, size_t slips, size_t items)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(g_test_get_path()));
	g_autofree struct lt_vote *votes = g_new0(struct lt_vote, items * PEOPLE);
	g_autofree struct lt_ballot *ballots = g_new0(struct lt_ballot, items);
	for (size_t i = 0; i < items; i++) {
		for (uint32_t person = 0; person < PEOPLE; person++) {
			size_t slip = g_rand_double(random) < skills[person]
			    ? 0
			    : 1 + below(random, MIN(classes - 1, slips));
			votes[i * PEOPLE + person] =
			    (struct lt_vote){ person, (uint32_t)((i + slip) % classes) };
		}
		ballots[i] = (struct lt_ballot){ &votes[i * PEOPLE], .count = PEOPLE };
	}
	elect(ballots, items, PEOPLE, classes);
	double right = 0, majority = 0;
	for (size_t i = 0; i < items; i++) {
		right += ballots[i].label == i % classes;
		majority += majority_picks(ballots[i].votes, (uint32_t)(i % classes));
	}
	g_test_message("%zu classes, %zu items: %.3f right, and %.3f by majority", classes, items,
	    right / (double)items, majority / (double)items);
	return (right - majority) / (double)items;
}

static const size_t class_counts[] = { 2, 5, 16, 17, 100, 1000 };

/* A person's confusions are fitted class by class, so each class needs some items. */
static void test_unequal_skill(void)
{
	static const double skills[PEOPLE] = { 0.95, 0.85, 0.55, 0.5, 0.5 };
	for (size_t i = 0; i < G_N_ELEMENTS(class_counts); i++)
		g_assert_cmpfloat(gain(skills, class_counts[i], 4, MAX(3000, 10 * class_counts[i])), >, 0.02);
}

/* The majority is then the best rule, and fitting the people must cost little. */
static void test_equal_skill(void)
{
	static const double skills[PEOPLE] = { 0.75, 0.75, 0.75, 0.75, 0.75 };
	for (size_t i = 0; i < G_N_ELEMENTS(class_counts); i++)
		g_assert_cmpfloat(gain(skills, class_counts[i], SIZE_MAX, 3000), >, -0.015);
}

static void test_degenerate(void)
{
	static const struct lt_vote votes[] = { { 0, 0 }, { 1, 1 } };
	struct lt_ballot tie = { votes, .count = 2 }, alone = { votes, .count = 1 };
	elect(&tie, 1, 2, 2);
	g_assert_true(tie.tied && tie.label == 1);
	g_assert_cmpfloat_with_epsilon(tie.probability, 0.5, 1e-12);
	elect(&alone, 1, 1, 1);
	g_assert_true(!alone.tied && alone.label == 0 && alone.probability == 1);
	elect(NULL, 0, 0, 0);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	g_test_add_func("/dawid-skene/against-numpy", test_against_numpy);
	g_test_add_func("/dawid-skene/unequal-skill", test_unequal_skill);
	g_test_add_func("/dawid-skene/equal-skill", test_equal_skill);
	g_test_add_func("/dawid-skene/degenerate", test_degenerate);
	return g_test_run();
}
