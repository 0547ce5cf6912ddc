/* Expected values come from counting votes. They do not depend on the order of the random answers. */
#include <glib.h>

#include "libstat/consensus.h"

enum { CHOICES = 5, MOST_ANSWERS = 8, ROUNDS = 3000 };

struct poll {
	size_t count, votes[CHOICES];
	uint64_t lot_of[CHOICES];
	struct lt_value answers[MOST_ANSWERS];
	uint64_t lots[MOST_ANSWERS];
};

static struct poll random_poll(GRand *random)
{
	struct poll poll = { .count = (size_t)g_rand_int_range(random, 1, MOST_ANSWERS + 1) };
	for (size_t choice = 0; choice < CHOICES; choice++)
		poll.lot_of[choice] = (uint64_t)g_rand_int(random) * CHOICES + choice;
	for (size_t i = 0; i < poll.count; i++) {
		size_t choice = (size_t)g_rand_int_range(random, 0, CHOICES);
		poll.votes[choice]++;
		poll.answers[i] = (struct lt_value){ .label = choice, .position = (double)choice };
		poll.lots[i] = poll.lot_of[choice];
	}
	return poll;
}

static struct lt_consensus resolve(const struct poll *poll, enum lt_family family)
{
	/* The span is short, so that capped losses would give a wrong median. */
	return lt_consensus(
	    &(struct lt_metric){ .family = family, .span = 1 }, poll->answers, poll->lots, poll->count);
}

static size_t choice_at_rank(const struct poll *poll, size_t rank)
{
	size_t choice = 0;
	while (rank >= poll->votes[choice])
		rank -= poll->votes[choice++];
	return choice;
}

static void test_majority(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int round = 0; round < ROUNDS; round++) {
		struct poll poll = random_poll(random);
		size_t most = 0, leaders = 0, winner = 0;
		for (size_t choice = 0; choice < CHOICES; choice++)
			most = MAX(most, poll.votes[choice]);
		for (size_t choice = 0; choice < CHOICES; choice++)
			if (poll.votes[choice] == most &&
			    (leaders++ == 0 || poll.lot_of[choice] < poll.lot_of[winner]))
				winner = choice;
		struct lt_consensus got = resolve(&poll, LT_NOMINAL);
		g_assert_cmpuint(poll.answers[got.chosen].label, ==, winner);
		g_assert_cmpint(got.tied, ==, leaders > 1);
	}
}

static void test_median(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int round = 0; round < ROUNDS; round++) {
		struct poll poll = random_poll(random);
		size_t low = choice_at_rank(&poll, (poll.count - 1) / 2),
		       high = choice_at_rank(&poll, poll.count / 2);
		struct lt_consensus step = resolve(&poll, LT_ORDINAL), number = resolve(&poll, LT_CONTINUOUS);
		g_assert_cmpfloat(
		    step.position, ==, (double)(poll.lot_of[low] < poll.lot_of[high] ? low : high));
		g_assert_cmpint(step.tied, ==, low != high);
		g_assert_cmpfloat(number.position, ==, (double)(low + high) / 2);
		g_assert_false(number.tied);
	}
}

/* The total losses of {1}, {1, 2} and {2} are 1.5, 1 and 1.5. */
static void test_medoid(void)
{
	const struct lt_metric metric = { .family = LT_MULTILABEL };
	const uint64_t members[] = { 1, 2 }, lots[] = { 2, 3, 1 };
	const struct lt_value answers[] = { { .members = members, .count = 1 },
		{ .members = members, .count = 2 }, { .members = members + 1, .count = 1 } };
	struct lt_consensus all = lt_consensus(&metric, answers, lots, 3);
	g_assert_true(all.chosen == 1 && !all.tied);
	struct lt_consensus pair = lt_consensus(&metric, answers + 1, lots + 1, 2);
	g_assert_true(pair.chosen == 1 && pair.tied);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/consensus/majority", test_majority);
	g_test_add_func("/consensus/median", test_median);
	g_test_add_func("/consensus/medoid", test_medoid);
	return g_test_run();
}
