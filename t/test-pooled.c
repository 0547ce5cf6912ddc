/* Expected values are worked beside each test, or come from the method's definition by brute force. */
#include "t/sim/brute.h"

/* The threshold that the walk should end on. */
static double walked(const Worked *worked, const struct lt_lane *lane, double level)
{
	double held = 0, threshold = INFINITY;
	for (size_t s = 0; s < lane->count; s++) {
		struct lt_set set = brute_set(worked, lane, lane->sets[s].threshold);
		g_assert_cmpuint(lane->sets[s].n, ==, set.n);
		held += level * brute_entering(lane, s, brute_fewest(level));
		if (held > 0 && brute_passes(&set, held))
			threshold = set.threshold;
		else
			held = 0;
	}
	return threshold;
}

static void test_walk_by_brute_force(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	size_t rounds = 300, met = 0;
	for (size_t round = 0; round < rounds; round++) {
		g_autoptr(Worked) worked =
		    worked_at_random(random, 1000, 1, random_below(random, 700), false);
		const struct lt_verdict *verdict = certify(worked, LT_POOLED, g_rand_boolean(random));
		bool any = false;
		for (const struct lt_lane *lane = verdict->lanes; lane < verdict->lanes + verdict->lane_count;
		     lane++) {
			double want = walked(worked, lane, brute_level(worked) / (double)verdict->lane_count);
			const struct lt_gate *gate = lt_rule_gate(&verdict->rule, 0, lane->label);
			g_assert_cmpfloat(gate->threshold, ==, want);
			g_assert_cmpint(gate->accepts, ==, isfinite(want));
			any = any || gate->accepts;
		}
		g_assert_cmpint(verdict->outlook.status == LT_MET, ==, any);
		met += any;
	}
	g_assert_true(met > rounds / 5 && met < rounds * 4 / 5);
}

/* Of 600 draws, the entry points hold 60, 66, 199 and all. The first passes and hands 0.04 on to the second,
 * whose 0.08 the next set loses. The third starts again with 0.01, and the whole corpus gets that and its own
 * 0.01. */
static void test_level_is_handed_on_or_lost(void)
{
	g_autoptr(Worked) worked = WORKED({ 0.9, 6500, .cert = 65 }, { 0.8, 1500, .cert = 1 },
	    { 0.7, 2000, .cert = 8, .errors = 8 }, { 0.6, 12000, .cert = 124 }, { 0.5, 2000, .cert = 1 },
	    { 0.4, 36000, .cert = 401, .errors = 60 });
	const struct lt_verdict *verdict = certify(worked, LT_POOLED, false);
	const double levels[] = { 0.04, 0.08, 0.08, 0, 0.01, 0.02 };
	const bool passed[] = { true, true, false, false, true, false };
	g_assert_cmpuint(verdict->lanes[0].count, ==, G_N_ELEMENTS(levels));
	for (size_t s = 0; s < G_N_ELEMENTS(levels); s++) {
		g_assert_cmpfloat_with_epsilon(verdict->lanes[0].sets[s].level, levels[s], 1e-15);
		g_assert_cmpint(verdict->lanes[0].sets[s].passed, ==, passed[s]);
	}
	assert_outlook(verdict, LT_MET, LT_NO_OBSTACLE);
	g_assert_cmpfloat(verdict->rule.gates[0].threshold, ==, 0.5);
}

/* 0.9^22 = 0.098 passes, and 0.9^21 = 0.109 does not. */
static void test_fewest_labels(void)
{
	for (size_t draws = 0; draws <= 22; draws++) {
		g_autoptr(Worked) worked = WORKED({ 1, 100000, .cert = draws });
		const struct lt_verdict *verdict = certify(worked, LT_POOLED, false);
		if (draws == 22) {
			assert_outlook(verdict, LT_MET, LT_NO_OBSTACLE);
			continue;
		}
		assert_outlook(verdict, LT_INSUFFICIENT, LT_FEW_LABELS);
		/* A projection is at least a quarter more than there are. */
		g_assert_cmpuint(verdict->outlook.labels_needed, ==, MAX(22, draws + draws / 4 + 1));
		g_assert_cmpfloat(verdict->outlook.coverage, ==, 1);
	}
}

/* Even with no error it takes ln(0.1) / ln(0.9) = 22 labels, and there are 20 items. */
static void test_corpus_too_small(void)
{
	g_autoptr(Worked) worked = WORKED({ 1, 20, .cert = 8 });
	const struct lt_verdict *verdict = certify(worked, LT_POOLED, false);
	assert_outlook(verdict, LT_INSUFFICIENT, LT_FEW_LABELS);
	g_assert_cmpuint(verdict->outlook.labels_needed, ==, 22);
}

static void test_no_separation(void)
{
	g_autoptr(Worked) worked = WORKED({ 1, 10000, .cert = 200, .errors = 40 });
	const struct lt_verdict *verdict = certify(worked, LT_POOLED, false);
	assert_outlook(verdict, LT_INFEASIBLE, LT_NO_SEPARATION);
	g_assert_cmpfloat(verdict->outlook.lowest_error, ==, 0.2);
}

static void test_error_high(void)
{
	g_autoptr(Worked) worked =
	    WORKED({ 0.9, 5000, .cert = 100, .errors = 15 }, { 0.5, 5000, .cert = 100, .errors = 40 });
	const struct lt_verdict *verdict = certify(worked, LT_POOLED, false);
	assert_outlook(verdict, LT_INFEASIBLE, LT_ERROR_HIGH);
	g_assert_cmpfloat(verdict->outlook.lowest_error, ==, 0.15);
}

static void test_few_bad_labels_settle_nothing(void)
{
	g_autoptr(Worked) worked = WORKED({ 1, 10000, .cert = 20, .errors = 5 });
	const struct lt_verdict *verdict = certify(worked, LT_POOLED, false);
	assert_outlook(verdict, LT_INSUFFICIENT, LT_FEW_LABELS);
	g_assert_cmpuint(verdict->outlook.labels_needed, >, 30);
	g_assert_true(isnan(verdict->outlook.coverage));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/pooled/walk-by-brute-force", test_walk_by_brute_force);
	g_test_add_func("/pooled/level-is-handed-on-or-lost", test_level_is_handed_on_or_lost);
	g_test_add_func("/pooled/fewest-labels", test_fewest_labels);
	g_test_add_func("/pooled/corpus-too-small", test_corpus_too_small);
	g_test_add_func("/pooled/no-separation", test_no_separation);
	g_test_add_func("/pooled/error-high", test_error_high);
	g_test_add_func("/pooled/few-bad-labels-settle-nothing", test_few_bad_labels_settle_nothing);
	return g_test_run();
}
