#include <glib.h>
#include <math.h>

#include "libstat/random.h"
#include "libstat/roster.h"
#include "libstat/student.h"

enum { ITEMS = 14, PEOPLE = 4, LABELS = 256, SCALES = 4, NO_FLEISS = -2 };

/* A vote of 0 is no answer. The pair is people 1 and 3, and the person is 2. */
struct panel {
	uint32_t votes[ITEMS * PEOPLE];
	double alpha[SCALES], pair_alpha[SCALES];
	double fleiss, pair_cohen, person_cohen;
};

#include "t/reference/agreement.inc"

static const enum lt_family scales[SCALES] = { LT_NOMINAL, LT_ORDINAL, LT_CONTINUOUS, LT_MULTILABEL };

/* Label k is the number k, and the set of its bits. */
static struct lt_agreement measure(
    enum lt_family family, struct lt_ratings ratings, size_t effort, double level)
{
	static uint64_t members[LABELS][8];
	struct lt_value labels[LABELS];
	for (uint64_t k = 0; k < LABELS; k++) {
		labels[k] = (struct lt_value){ .label = k, .position = (double)k, .members = members[k] };
		for (uint64_t bit = 0; bit < 8; bit++)
			if (k >> bit & 1)
				members[k][labels[k].count++] = bit;
	}
	struct lt_gauge *gauge = lt_gauge_new(&(struct lt_agreement_terms){
	    labels, LABELS, { .family = family, .span = LABELS }, 0, level, 1 });
	struct lt_agreement agreement;
	g_assert_true(lt_measure_agreement(gauge, &ratings, effort, &agreement));
	lt_gauge_free(gauge);
	return agreement;
}

struct table {
	uint32_t labels[1000], person_of[1000];
	size_t starts[500];
	struct lt_ratings ratings;
};

/* From a matrix with a row for each item. */
static void fill(struct table *table, const uint32_t *votes, size_t items, size_t people)
{
	size_t kept = table->starts[0] = 0;
	for (size_t item = 0; item < items; item++) {
		size_t at = table->starts[kept];
		for (uint32_t person = 0; person < people; person++) {
			table->labels[at] = votes[item * people + person];
			table->person_of[at] = person;
			at += table->labels[at] > 0;
		}
		if (at - table->starts[kept] > 1)
			table->starts[++kept] = at;
	}
	table->ratings = (struct lt_ratings){ table->labels, table->starts, kept, NULL };
}

static void test_reference(void)
{
	for (const struct panel *panel = panels; panel < panels + G_N_ELEMENTS(panels); panel++) {
		struct table table;
		fill(&table, panel->votes, ITEMS, PEOPLE);
		struct lt_roster *roster = lt_roster_new(&table.ratings, LABELS, table.person_of, PEOPLE);
		struct lt_ratings pair = lt_ratings_of_pair(roster, (struct lt_pair){ 1, 3, 0 });
		for (size_t s = 0; s < SCALES; s++) {
			g_assert_cmpfloat_with_epsilon(
			    measure(scales[s], table.ratings, 0, 0.1).alpha.estimate, panel->alpha[s], 1e-12);
			g_assert_cmpfloat_with_epsilon(
			    measure(scales[s], pair, 0, 0.1).alpha.estimate, panel->pair_alpha[s], 1e-12);
		}
		if (panel->fleiss != NO_FLEISS)
			g_assert_cmpfloat_with_epsilon(
			    measure(LT_ORDINAL, table.ratings, 0, 0.1).kappa.estimate, panel->fleiss, 1e-12);
		g_assert_cmpfloat_with_epsilon(
		    measure(LT_NOMINAL, pair, 0, 0.1).kappa.estimate, panel->pair_cohen, 1e-12);
		g_assert_cmpfloat_with_epsilon(
		    measure(LT_NOMINAL, lt_ratings_of_person(roster, 2), 0, 0.1).kappa.estimate,
		    panel->person_cohen, 1e-12);
		lt_roster_free(roster);
	}
}

/* With no disagreement in n items, Wilson's limit for its rate is z^2 / (n + z^2). */
static void test_all_agree(void)
{
	uint32_t votes[80];
	for (size_t i = 0; i < G_N_ELEMENTS(votes); i++)
		votes[i] = 1 + i / 2 % 2;
	struct table table;
	fill(&table, votes, 40, 2);
	struct lt_agreement found = measure(LT_NOMINAL, table.ratings, 0, 0.05);
	const double squared = 3.841458820694124, wilson = squared / (40 + squared);
	g_assert_cmpfloat_with_epsilon(found.loss.upper, wilson, 1e-7);
	g_assert_cmpfloat_with_epsilon(found.agreement.lower, 1 - wilson, 1e-7);
	g_assert_cmpfloat_with_epsilon(found.kappa.lower, 1 - wilson / 0.5, 1e-7);
	g_assert_cmpfloat(found.alpha.estimate, ==, 1);
	g_assert_cmpfloat(found.alpha.upper, ==, 1);
}

static void test_no_variation(void)
{
	uint32_t votes[3 * 21];
	for (size_t i = 0; i < G_N_ELEMENTS(votes); i++)
		votes[i] = i % 7 ? 3 : 0;
	struct table table;
	fill(&table, votes, 21, 3);
	for (size_t s = 0; s < SCALES; s++) {
		struct lt_agreement found = measure(scales[s], table.ratings, 0, 0.1);
		g_assert_true(isnan(found.alpha.estimate) && isnan(found.kappa.estimate));
		g_assert_cmpfloat(found.agreement.estimate, ==, 1);
		g_assert_cmpfloat(found.agreement.lower, <, 1);
	}
}

static void test_sampling(void)
{
	struct lt_random random = { 1 };
	uint32_t votes[3 * 300];
	for (size_t i = 0; i < G_N_ELEMENTS(votes); i++)
		votes[i] = i % 3 && lt_random_below(&random, 2) ? votes[i - 1]
		                                                : (uint32_t)lt_random_below(&random, LABELS);
	struct table table;
	fill(&table, votes, 300, 3);
	struct lt_roster *roster = lt_roster_new(&table.ratings, LABELS, table.person_of, 3);
	const struct lt_ratings both[] = { table.ratings, lt_ratings_of_person(roster, 0) };
	for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
		struct lt_agreement exact = measure(LT_MULTILABEL, both[i], 100000, 0.1),
		                    sampled = measure(LT_MULTILABEL, both[i], 20000, 0.1);
		g_assert_cmpuint(exact.sampled, ==, 0);
		g_assert_cmpuint(sampled.sampled, >, 19000);
		g_assert_cmpuint(sampled.sampled, <=, 20000);
		/* Over five standard errors of so many losses, whose spread is about 0.2 around 0.67. */
		g_assert_cmpfloat_with_epsilon(sampled.alpha.estimate, exact.alpha.estimate, 0.008);
	}
	lt_roster_free(roster);
}

static size_t shared_by(const uint32_t *votes, size_t items, size_t people, size_t a, size_t b)
{
	size_t shared = 0;
	for (size_t item = 0; item < items; item++)
		shared += votes[item * people + a] && votes[item * people + b];
	return shared;
}

/* Against brute force, which goes through all pairs for each count of shared items. */
static void test_closest_pairs(void)
{
	enum { CROWD = 25, ROWS = 60 };
	struct lt_random random = { 2 };
	uint32_t votes[CROWD * ROWS];
	for (size_t i = 0; i < G_N_ELEMENTS(votes); i++)
		votes[i] = lt_random_below(&random, 5) == 0;
	struct table table;
	fill(&table, votes, ROWS, CROWD);
	struct lt_roster *roster = lt_roster_new(&table.ratings, LABELS, table.person_of, CROWD);
	for (size_t most = 0; most < 1000; most = 3 * most + 1) {
		g_autofree struct lt_pair *pairs = NULL;
		size_t count, place = 0;
		g_assert_true(lt_closest_pairs(roster, most, &pairs, &count));
		for (size_t shared = ROWS; shared > 0; shared--)
			for (size_t a = 0; a < CROWD; a++)
				for (size_t b = a + 1; b < CROWD; b++)
					if (shared_by(votes, ROWS, CROWD, a, b) == shared && place++ < most)
						g_assert_true(pairs[place - 1].first == a &&
						    pairs[place - 1].second == b &&
						    pairs[place - 1].items == shared);
		g_assert_cmpuint(count, ==, place);
	}
	lt_roster_free(roster);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	lt_student_setup();
	g_test_add_func("/agreement/nltk-and-statsmodels", test_reference);
	g_test_add_func("/agreement/all-agree", test_all_agree);
	g_test_add_func("/agreement/no-variation", test_no_variation);
	g_test_add_func("/agreement/sampling", test_sampling);
	g_test_add_func("/agreement/closest-pairs", test_closest_pairs);
	return g_test_run();
}
