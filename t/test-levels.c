/* Expected shares are those that labeltest-methods(7) states. The series' terms are from Python's 6 /
 * (math.pi * k) ** 2. */
#include "libstat/policy/levels.h"
#include "t/random.h"

#define FIRST 0.6079271018540267
#define SECOND 0.15198177546350666
#define THIRD 0.06754745576155852

enum { MOST_STEPS = 6, BETWEEN = LT_NO_RUNG };

struct step {
	enum lt_schedule schedule;
	size_t sample, rung;
	struct lt_level level;
};

/* clang-format off */
static const struct story {
	const char *name;
	struct step steps[MOST_STEPS];
} stories[] = {
	{ "series", {
		{ LT_SERIES, 1, BETWEEN, { 1, FIRST } },
		{ LT_SERIES, 1, BETWEEN, { 2, SECOND } },
		{ LT_SERIES, 1, BETWEEN, { 3, THIRD } } } },
	{ "series-goes-on-in-a-fresh-sample", {
		{ LT_SERIES, 1, BETWEEN, { 1, FIRST } },
		{ LT_SERIES, 2, BETWEEN, { 2, SECOND } } } },
	{ "ladder", {
		{ LT_LADDER, 1, 0, { 1, 0.04 } },
		{ LT_LADDER, 1, 1, { 2, 0.08 } },
		{ LT_LADDER, 1, 2, { 3, 0.72 } },
		{ LT_LADDER, 1, 3, { 4, 0.04 } },
		{ LT_LADDER, 1, 4, { 5, 0.02 } } } },
	{ "other-looks-share-a-tenth", {
		{ LT_LADDER, 1, BETWEEN, { 1, FIRST / 10 } },
		{ LT_LADDER, 1, 0, { 2, 0.04 } },
		{ LT_LADDER, 1, BETWEEN, { 3, SECOND / 10 } },
		{ LT_LADDER, 1, 2, { 4, 0.72 } },
		{ LT_LADDER, 1, BETWEEN, { 5, THIRD / 10 } } } },
	{ "a-rung-pays-once", {
		{ LT_LADDER, 1, 2, { 1, 0.72 } },
		{ LT_LADDER, 1, 2, { 2, FIRST / 10 } } } },
	{ "rungs-belong-to-one-sample", {
		{ LT_LADDER, 1, 0, { 1, 0.04 } },
		{ LT_LADDER, 2, 2, { 2, FIRST / 10 } },
		{ LT_LADDER, 1, 2, { 3, 0.72 } } } },
	{ "an-unclimbed-ladder-passes-on", {
		{ LT_LADDER, 1, BETWEEN, { 1, FIRST / 10 } },
		{ LT_LADDER, 2, 2, { 2, 0.72 } } } },
	{ "a-series-stays-a-series", {
		{ LT_SERIES, 1, BETWEEN, { 1, FIRST } },
		{ LT_LADDER, 1, 2, { 2, SECOND } } } },
	{ "a-ladder-stays-a-ladder", {
		{ LT_LADDER, 1, 2, { 1, 0.72 } },
		{ LT_SERIES, 1, BETWEEN, { 2, FIRST / 10 } } } },
	{ "stages", {
		{ LT_STAGES, 1, LT_PILOT_RUNG, { 1, 0.005 } },
		{ LT_STAGES, 1, BETWEEN, { 2, FIRST / 20 } },
		{ LT_STAGES, 1, LT_PLANNED_RUNG, { 3, 0.925 } },
		{ LT_STAGES, 1, LT_PLANNED_RUNG, { 4, SECOND / 20 } },
		{ LT_STAGES, 1, LT_LAST_RUNG, { 5, 0.02 } } } },
	{ "stages-belong-to-one-sample", {
		{ LT_STAGES, 1, LT_PILOT_RUNG, { 1, 0.005 } },
		{ LT_STAGES, 2, LT_PLANNED_RUNG, { 2, FIRST / 20 } } } },
	{ "stages-take-no-rung-of-a-ladder", {
		{ LT_STAGES, 1, LT_PLANNED_RUNG, { 1, 0.925 } },
		{ LT_LADDER, 1, 1, { 2, FIRST / 20 } } } },
	{ "a-ladder-takes-no-stage", {
		{ LT_LADDER, 1, 1, { 1, 0.08 } },
		{ LT_STAGES, 1, LT_PLANNED_RUNG, { 2, FIRST / 10 } } } },
	{ "estimates-spend-nothing", {
		{ LT_ESTIMATE, 1, BETWEEN, { 0, 1 } },
		{ LT_SERIES, 1, BETWEEN, { 1, FIRST } },
		{ LT_ESTIMATE, 1, BETWEEN, { 0, 1 } },
		{ LT_SERIES, 1, BETWEEN, { 2, SECOND } } } },
};
/* clang-format on */

static void test_story(const void *data)
{
	const struct story *story = data;
	struct lt_spending spending = { 0 };
	for (const struct step *step = story->steps; step < story->steps + MOST_STEPS && step->sample;
	     step++) {
		struct lt_level level = lt_spend(&spending, step->schedule, step->sample, step->rung);
		g_assert_cmpuint(level.look, ==, step->level.look);
		g_assert_cmpfloat_with_epsilon(level.share, step->level.share, 1e-15);
	}
}

/* H/4, H/2, H, 2H and 4H, rounded up, and no more than the corpus. */
static void test_rung_sizes(void)
{
	static const struct {
		size_t planned, items, sizes[LT_RUNGS];
	} cases[] = {
		{ 400, 100000, { 100, 200, 400, 800, 1600 } },
		{ 401, 100000, { 101, 201, 401, 802, 1604 } },
		{ 400, 700, { 100, 200, 400, 700, 700 } },
		{ 1, 3, { 1, 1, 1, 2, 3 } },
	};
	for (size_t c = 0; c < G_N_ELEMENTS(cases); c++)
		for (size_t rung = 0; rung < LT_RUNGS; rung++)
			g_assert_cmpuint(
			    lt_rung_size(rung, cases[c].planned, cases[c].items), ==, cases[c].sizes[rung]);
}

/* After n terms, about 6 / (pi^2 n) of a series is left. */
static void test_nothing_is_wasted(void)
{
	enum { LOOKS = 100000 };
	for (enum lt_schedule schedule = LT_SERIES; schedule <= LT_STAGES; schedule++) {
		struct lt_spending spending = { 0 };
		double total = 0;
		for (size_t look = 0; look < LOOKS; look++)
			total += lt_spend(&spending, schedule, 1, MIN(look, BETWEEN)).share;
		g_assert_true(total < 1 && total > 1 - 1.0 / LOOKS);
	}
}

static void test_any_looks_stay_within_the_whole(void)
{
	static const enum lt_schedule schedules[] = { LT_SERIES, LT_LADDER, LT_LADDER, LT_STAGES, LT_STAGES,
		LT_ESTIMATE };
	static const size_t stages[] = { LT_PILOT_RUNG, LT_PLANNED_RUNG, LT_LAST_RUNG, BETWEEN };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (size_t contract = 0; contract < 2000; contract++) {
		struct lt_spending spending = { 0 };
		size_t samples = 1 + below(random, 3), looks = 0;
		double total = 0;
		for (size_t event = 0; event < 200; event++) {
			enum lt_schedule schedule = ONE_OF(random, schedules);
			size_t sample = below(random, samples),
			       rung = schedule == LT_STAGES ? ONE_OF(random, stages)
			                                    : below(random, LT_RUNGS + 1);
			struct lt_level level = lt_spend(&spending, schedule, sample, rung);
			if (schedule == LT_ESTIMATE)
				continue;
			g_assert_cmpuint(level.look, ==, ++looks);
			g_assert_cmpfloat(level.share, >, 0);
			total += level.share;
		}
		g_assert_cmpfloat(total, <=, 1);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (const struct story *story = stories; story < stories + G_N_ELEMENTS(stories); story++) {
		g_autofree char *path = g_strconcat("/levels/", story->name, NULL);
		g_test_add_data_func(path, story, test_story);
	}
	g_test_add_func("/levels/rung-sizes", test_rung_sizes);
	g_test_add_func("/levels/nothing-is-wasted", test_nothing_is_wasted);
	g_test_add_func("/levels/any-looks-stay-within-the-whole", test_any_looks_stay_within_the_whole);
	return g_test_run();
}
