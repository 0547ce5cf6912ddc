/* What both methods share: gaps, top-ups, unanswered items and fixed thresholds. Cases are worked by hand. */
#include "t/sim/worked.h"

static size_t dev_for(enum lt_method method)
{
	return method == LT_SPLIT ? 100 : 0;
}

static void test_no_answers(void)
{
	for (enum lt_method method = LT_POOLED; method <= LT_SPLIT; method++) {
		g_autoptr(Worked) worked =
		    WORKED({ LT_UNANSWERED, 1000, .cert = 100, .dev = dev_for(method) });
		assert_outlook(certify(worked, method, false), LT_INFEASIBLE, LT_NO_ANSWERS);
		assert_outlook(certify(worked, method, true), LT_INFEASIBLE, LT_NO_ANSWERS);
	}
}

static void test_unanswered_are_never_accepted(void)
{
	g_autoptr(Worked) worked = WORKED({ LT_UNANSWERED, 100, .cert = 10 }, { 0, 900, .cert = 90 });
	const struct lt_verdict *verdict = certify(worked, LT_POOLED, false);
	g_assert_cmpuint(verdict->lanes[0].chosen->items, ==, 900);
	g_assert_cmpuint(lt_rule_route(&verdict->rule, &worked->world->answers[0], 1), ==, 1);
	g_assert_cmpuint(lt_rule_route(&verdict->rule, &worked->world->answers[100], 1), ==, 0);
}

/* Half of the draws wrong would be infeasible, were they answers. */
static void test_gaps_block_but_are_not_infeasible(void)
{
	for (enum lt_method method = LT_POOLED; method <= LT_SPLIT; method++) {
		g_autoptr(Worked) known =
		    WORKED({ 1, 10000, .cert = 200, .errors = 100, .skipped = true, .dev = dev_for(method) });
		assert_outlook(certify(known, method, false), LT_INSUFFICIENT, LT_GAPS);
		g_autoptr(Worked) lost = WORKED({ 1, 10000, .cert = 100, .dev = dev_for(method) });
		lost->sample.lost = 100;
		assert_outlook(certify(lost, method, false), LT_INSUFFICIENT, LT_GAPS);
		g_assert_cmpuint(lost->verdict.outlook.labels_needed, ==, 200 + dev_for(method));
	}
}

static void test_gaps_do_not_hide_infeasible(void)
{
	g_autoptr(Worked) worked = WORKED({ 1, 10000, .cert = 200, .errors = 60 });
	worked->sample.lost = 3;
	assert_outlook(certify(worked, LT_POOLED, false), LT_INFEASIBLE, LT_NO_SEPARATION);
}

/* 8 errors in 200 pass (p = 0.012) if 30 of the set's errors went to people with the 400 top-ups, and
 * fail (p = 0.33) if none did: see t/reference/settest.inc. Skipped top-ups may have been right. */
static void test_top_ups_take_only_known_errors(void)
{
	g_autoptr(Worked) worked =
	    WORKED({ 1, 500, .cert = 200, .errors = 8 }, { 1, 500, .extra = 400, .extra_errors = 30 });
	g_assert_cmpint(certify(worked, LT_POOLED, false)->outlook.status, ==, LT_MET);
	g_autoptr(Worked) skipped = WORKED({ 1, 500, .cert = 200, .errors = 8 },
	    { 1, 500, .extra = 400, .extra_errors = 30, .skipped = true });
	g_assert_cmpint(certify(skipped, LT_POOLED, false)->outlook.status, ==, LT_INSUFFICIENT);
	g_assert_cmpuint(skipped->verdict.lanes[0].sets[0].extra_errors, ==, 0);
}

static void test_level_counts_everything_put_to_people(void)
{
	g_autoptr(Worked) worked = WORKED({ 1, 300, .cert = 50, .dev = 50, .extra = 50 });
	g_assert_cmpfloat(certify(worked, LT_SPLIT, false)->level, ==, 0.1);
	worked->sample.lost = 1;
	g_assert_cmpfloat(certify(worked, LT_SPLIT, false)->level, ==, 0.05);
}

static void test_confidence_changes_the_verdict(void)
{
	g_autoptr(Worked) worked = WORKED({ 1, 10000, .cert = 100, .errors = 5 }); /* p is about 0.058 */
	const double alphas[] = { 0.2, 0.01 };
	for (size_t i = 0; i < G_N_ELEMENTS(alphas); i++) {
		const struct lt_risk_contract contract = { .error = 0.1, .alpha = alphas[i] };
		g_assert_true(
		    lt_selective_risk(&contract, &worked->corpus, &worked->sample, &worked->verdict));
		g_assert_cmpint(worked->verdict.outlook.status, ==, i == 0 ? LT_MET : LT_INSUFFICIENT);
		lt_verdict_free(&worked->verdict);
	}
}

static void test_fixed_threshold(void)
{
	g_autoptr(Worked) worked = WORKED({ 0.7, 100, .cert = 10, .errors = 9, .fallback = 1 },
	    { 0.69, 30, .cert = 4, .errors = 4, .fallback = 0.8 }, { LT_UNANSWERED, 5, .fallback = 0.1 });
	const struct lt_verdict *verdict = &worked->verdict;
	g_assert_true(lt_fixed_threshold(0.7, &worked->corpus, &worked->sample, &worked->verdict));
	assert_outlook(verdict, LT_MET, LT_NO_OBSTACLE);
	const struct lt_set *first = verdict->lanes[0].chosen, *second = verdict->lanes[1].chosen;
	g_assert_true(first->items == 100 && first->n == 10 && first->errors == 9 && !first->passed);
	g_assert_true(second->items == 30 && second->n == 4 && second->errors == 0);
	g_assert_true(verdict->rule.gates[0].accepts && verdict->rule.gates[1].accepts);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/selective/no-answers", test_no_answers);
	g_test_add_func("/selective/unanswered-are-never-accepted", test_unanswered_are_never_accepted);
	g_test_add_func(
	    "/selective/gaps-block-but-are-not-infeasible", test_gaps_block_but_are_not_infeasible);
	g_test_add_func("/selective/gaps-do-not-hide-infeasible", test_gaps_do_not_hide_infeasible);
	g_test_add_func("/selective/top-ups-take-only-known-errors", test_top_ups_take_only_known_errors);
	g_test_add_func(
	    "/selective/level-counts-everything-put-to-people", test_level_counts_everything_put_to_people);
	g_test_add_func("/selective/confidence-changes-the-verdict", test_confidence_changes_the_verdict);
	g_test_add_func("/selective/fixed-threshold", test_fixed_threshold);
	return g_test_run();
}
