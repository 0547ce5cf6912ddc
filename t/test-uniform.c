/* Which sets of a stratified sample may be tested. Cases are worked by hand, and no label is wrong. */
#include "t/sim/worked.h"

static void test_stratum_of_confidence(void)
{
	g_autoptr(Worked) worked =
	    WORKED({ 0.9, 5000, .cert = 100, .pi = 0.02 }, { 0.5, 5000, .cert = 300, .pi = 0.06 });
	const struct lt_verdict *verdict = certify(worked, LT_POOLED, false);
	assert_outlook(verdict, LT_MET, LT_NO_OBSTACLE);
	g_assert_cmpfloat(verdict->rule.gates[0].threshold, ==, 0.9);
	g_assert_true(verdict->lanes[0].sets[1].unequal);
}

/* No draw shows which stratum the items at 0.7 belong to. */
static void test_edge_between_draws(void)
{
	g_autoptr(Worked) worked = WORKED({ 0.9, 1000, .cert = 100, .pi = 0.1 }, { 0.7, .items = 100 },
	    { 0.5, 900, .cert = 2, .pi = 0.002 });
	g_assert_cmpfloat(certify(worked, LT_POOLED, false)->rule.gates[0].threshold, ==, 0.9);
}

/* Every draw at 0.9 has one pi, but the draws further down show strata that cut across confidence. */
static void test_hidden_stratum(void)
{
	g_autoptr(Worked) worked = WORKED({ 0.9, 1000, .cert = 90, .pi = 0.1 },
	    { 0.7, 100, .cert = 1, .pi = 0.01 }, { 0.5, 1000, .cert = 90, .pi = 0.1 });
	assert_outlook(certify(worked, LT_POOLED, false), LT_INSUFFICIENT, LT_UNEQUAL);
}

static void test_hidden_stratum_seen_only_by_dev(void)
{
	g_autoptr(Worked) worked =
	    WORKED({ 1, 2000, .cert = 100, .dev = 100, .pi = 0.1 }, { 1, 200, .dev = 1, .pi = 0.005 });
	assert_outlook(certify(worked, LT_SPLIT, false), LT_INSUFFICIENT, LT_UNEQUAL);
}

static void test_hidden_stratum_seen_in_another_class(void)
{
	g_autoptr(Worked) worked = WORKED({ 1, 1000, .cert = 90, .pi = 0.1 },
	    { 1, 900, .cert = 90, .pi = 0.1, .label = 1 }, { 1, 100, .cert = 1, .pi = 0.005, .label = 1 });
	assert_outlook(certify(worked, LT_POOLED, true), LT_INSUFFICIENT, LT_UNEQUAL);
}

static void test_strata_of_class(void)
{
	g_autoptr(Worked) worked =
	    WORKED({ 1, 9000, .cert = 90, .pi = 0.01 }, { 1, 500, .cert = 100, .pi = 0.2, .label = 1 });
	assert_outlook(certify(worked, LT_POOLED, false), LT_INSUFFICIENT, LT_UNEQUAL);
	const struct lt_verdict *verdict = certify(worked, LT_POOLED, true);
	g_assert_true(verdict->rule.gates[0].accepts && verdict->rule.gates[1].accepts);
}

/* The second source has one confidence for both strata, but sees only the lower one. */
static void test_strata_of_an_earlier_tier(void)
{
	g_autoptr(Worked) worked = WORKED({ 0.9, 10000, .cert = 100, .dev = 100, .pi = 0.02, .fallback = 1 },
	    { 0.2, 2000, .cert = 100, .dev = 100, .dev_errors = 50, .pi = 0.1, .fallback = 1 });
	const struct lt_verdict *verdict = certify(worked, LT_SPLIT, false);
	g_assert_true(verdict->rule.gates[0].accepts && verdict->rule.gates[1].accepts);
}

/* A pi of 0.1 implies 200 draws of these 2,000 items. */
static void test_too_few_draws_for_their_pi(void)
{
	g_autoptr(Worked) worked =
	    WORKED({ 0.9, 2000, .cert = 100, .pi = 0.1 }, { 0.5, 1000, .cert = 10, .pi = 0.01 });
	assert_outlook(certify(worked, LT_POOLED, false), LT_INSUFFICIENT, LT_UNEQUAL);
}

/* A twentieth of the corpus is sampled, but 400 of the 500 items of the smaller class. */
static void test_level_halves_in_a_dense_stratum(void)
{
	g_autoptr(Worked) worked =
	    WORKED({ 1, 500, .cert = 400, .pi = 0.8 }, { 1, 9500, .cert = 95, .pi = 0.01, .label = 1 });
	const struct lt_verdict *verdict = certify(worked, LT_POOLED, true);
	g_assert_cmpfloat_with_epsilon(verdict->lanes[0].sets[0].level, 0.05, 1e-15);
	g_assert_cmpfloat_with_epsilon(verdict->lanes[1].sets[0].level, 0.025, 1e-15);
}

static void test_top_ups_and_rounding_are_not_strata(void)
{
	g_autoptr(Worked) worked = WORKED({ 1, 1500, .cert = 50, .pi = 0.0333333 },
	    { 1, 1500, .cert = 50, .pi = 1.0 / 30 }, { 1, 20, .extra = 20, .pi = 1 });
	assert_outlook(certify(worked, LT_POOLED, false), LT_MET, LT_NO_OBSTACLE);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/uniform/stratum-of-confidence", test_stratum_of_confidence);
	g_test_add_func("/uniform/edge-between-draws", test_edge_between_draws);
	g_test_add_func("/uniform/hidden-stratum", test_hidden_stratum);
	g_test_add_func("/uniform/hidden-stratum-seen-only-by-dev", test_hidden_stratum_seen_only_by_dev);
	g_test_add_func(
	    "/uniform/hidden-stratum-seen-in-another-class", test_hidden_stratum_seen_in_another_class);
	g_test_add_func("/uniform/strata-of-class", test_strata_of_class);
	g_test_add_func("/uniform/strata-of-an-earlier-tier", test_strata_of_an_earlier_tier);
	g_test_add_func("/uniform/too-few-draws-for-their-pi", test_too_few_draws_for_their_pi);
	g_test_add_func(
	    "/uniform/top-ups-and-rounding-are-not-strata", test_top_ups_and_rounding_are_not_strata);
	g_test_add_func("/uniform/level-halves-in-a-dense-stratum", test_level_halves_in_a_dense_stratum);
	return g_test_run();
}
