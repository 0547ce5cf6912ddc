/* Expected values are worked beside each test, or come from the method's definition by brute force. */
#include "libstat/tails.h"
#include "t/sim/brute.h"

static size_t count_use(const Worked *worked, enum lt_use use)
{
	size_t count = 0;
	for (size_t i = 0; i < worked->sample.count; i++)
		count += worked->checked[i].use == use;
	return count;
}

/* The index of the set that dev should choose, or the lane's count if there is none. */
static size_t dev_choice(const Worked *worked, const struct lt_lane *lane)
{
	size_t siblings = 0, choice = lane->count, tiers = worked->corpus.tiers;
	for (size_t l = 0; l < worked->verdict.lane_count; l++)
		siblings += worked->verdict.lanes[l].tier == lane->tier;
	double level = brute_level(worked) / (double)(tiers * siblings);
	for (size_t s = 0; s < lane->count; s++) {
		const struct lt_set *set = &lane->sets[s];
		double error = ((double)set->dev_errors + 0.5) / ((double)set->dev + 1);
		double cert =
		    (double)(set->dev * count_use(worked, LT_CERT)) / (double)count_use(worked, LT_DEV);
		double n = floor(cert / 1.5);
		if (lane->tier + 1 == tiers && error <= 0.05 && cert >= 1.5 * brute_fewest(level))
			return s;
		if (lane->tier + 1 < tiers &&
		    lt_binom_at_most((size_t)round(n * error), (size_t)n, 0.1) <= level)
			choice = s;
	}
	return choice;
}

static struct lt_gate expected_gate(const Worked *worked, const struct lt_lane *lane, double level)
{
	size_t s = dev_choice(worked, lane);
	if (s == lane->count)
		return (struct lt_gate){ INFINITY, false };
	bool passed = brute_passes(&lane->sets[s], level), last = lane->tier + 1 == worked->corpus.tiers;
	while (passed && last && s + 1 < lane->count && brute_passes(&lane->sets[s + 1], level))
		s++;
	return (struct lt_gate){ lane->sets[s].threshold, passed };
}

static void test_rule_by_brute_force(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	size_t rounds = 300, met = 0;
	for (size_t round = 0; round < rounds; round++) {
		g_autoptr(Worked) worked =
		    worked_at_random(random, 1500, 1 + round % 3, random_below(random, 1000), true);
		const struct lt_verdict *verdict = certify(worked, LT_SPLIT, g_rand_boolean(random));
		size_t tested = 0, accepting = 0;
		for (size_t l = 0; l < verdict->lane_count; l++)
			tested += dev_choice(worked, &verdict->lanes[l]) < verdict->lanes[l].count;
		for (const struct lt_lane *lane = verdict->lanes; lane < verdict->lanes + verdict->lane_count;
		     lane++) {
			struct lt_gate want =
			    expected_gate(worked, lane, brute_level(worked) / (double)MAX(1, tested));
			const struct lt_gate *gate = lt_rule_gate(&verdict->rule, lane->tier, lane->label);
			g_assert_cmpfloat(gate->threshold, ==, want.threshold);
			g_assert_cmpint(gate->accepts, ==, want.accepts);
			accepting += want.accepts;
		}
		g_assert_cmpint(verdict->outlook.status == LT_MET, ==, accepting > 0);
		met += accepting > 0;
	}
	g_assert_true(met > rounds / 5 && met < rounds * 4 / 5);
}

static double first_tested(const struct lt_lane *lane)
{
	for (size_t s = 0; s < lane->count; s++)
		if (lane->sets[s].level > 0)
			return lane->sets[s].threshold;
	return INFINITY;
}

static void test_choice_ignores_cert_labels(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (size_t round = 0; round < 50; round++) {
		g_autoptr(Worked) worked = worked_at_random(random, 2000, 2, 800, true);
		const struct lt_verdict *verdict = certify(worked, LT_SPLIT, false);
		const double before[] = { first_tested(&verdict->lanes[0]),
			first_tested(&verdict->lanes[1]) };
		for (size_t at = 0; at < 2 * worked->sample.count; at++)
			worked->world->wrong[at] |= worked->checked[at / 2].use == LT_CERT;
		verdict = certify(worked, LT_SPLIT, false);
		g_assert_cmpint(verdict->outlook.status, !=, LT_MET);
		g_assert_cmpfloat(first_tested(&verdict->lanes[0]), ==, before[0]);
		g_assert_cmpfloat(first_tested(&verdict->lanes[1]), ==, before[1]);
	}
}

/* 0.9 expects 20 cert labels, under the 33 that a start needs. 0.8 passes with no error in 40, and 0.7
 * fails with 10 in 60. So 0.6 is never tested, although 10 in 260 would pass. */
static void test_sequence_stops_at_first_failure(void)
{
	g_autoptr(Worked) worked =
	    WORKED({ 0.9, 2000, .cert = 20, .dev = 20 }, { 0.8, 2000, .cert = 20, .dev = 20 },
	        { 0.7, 2000, .cert = 20, .errors = 10, .dev = 20 }, { 0.6, 20000, .cert = 200, .dev = 200 });
	const struct lt_verdict *verdict = certify(worked, LT_SPLIT, false);
	const struct lt_set *sets = verdict->lanes[0].sets;
	assert_outlook(verdict, LT_MET, LT_NO_OBSTACLE);
	g_assert_true(
	    sets[0].level == 0 && sets[1].level == 0.1 && sets[2].level == 0.1 && sets[3].level == 0);
	g_assert_cmpfloat(verdict->rule.gates[0].threshold, ==, 0.8);
}

/* The second source is flawless, so dev expects it alone to cover everything. */
static void test_failed_tier_keeps_its_items(void)
{
	g_autoptr(Worked) worked = WORKED({ 0.9, 5000, .cert = 100, .errors = 20, .dev = 100, .fallback = 1 },
	    { 0.2, 5000, .cert = 100, .dev = 100, .dev_errors = 50, .fallback = 1 });
	const struct lt_verdict *verdict = certify(worked, LT_SPLIT, false);
	assert_outlook(verdict, LT_MET, LT_NO_OBSTACLE);
	g_assert_true(verdict->rule.gates[0].threshold == 0.9 && !verdict->rule.gates[0].accepts);
	g_assert_true(verdict->rule.gates[1].accepts);
	g_assert_cmpuint(verdict->lanes[1].chosen->items, ==, 5000);
	g_assert_cmpfloat(verdict->lanes[1].chosen->level, ==, 0.05);
	g_assert_cmpuint(lt_rule_route(&verdict->rule, worked->world->answers, 2), ==, 0);
	g_assert_cmpfloat(verdict->expected_coverage_of_last, ==, 1);
}

/* The first source takes 80%. The second would take the rest, but 20 cert labels cannot start it. */
static void test_last_source_alone_covers_more(void)
{
	g_autoptr(Worked) worked = WORKED({ 0.9, 8000, .cert = 80, .dev = 80, .fallback = 1 },
	    { 0.2, 2000, .cert = 20, .dev = 20, .dev_errors = 15, .fallback = 1 });
	const struct lt_verdict *verdict = certify(worked, LT_SPLIT, false);
	g_assert_cmpfloat(verdict->expected_coverage, ==, 0.8);
	g_assert_cmpfloat(verdict->expected_coverage_of_last, ==, 1);
	g_assert_cmpfloat(verdict->lanes[0].chosen->level, ==, 0.1);
}

/* A start needs 33 cert labels, so 66 draws. At dev's 0.5 in 26 they expect an error, and then 38 are
 * needed. Sizes are tried in steps of 2%. */
static void test_few_labels(void)
{
	g_autoptr(Worked) worked = WORKED({ 1, 100000, .cert = 25, .dev = 25 });
	const struct lt_verdict *verdict = certify(worked, LT_SPLIT, false);
	assert_outlook(verdict, LT_INSUFFICIENT, LT_FEW_LABELS);
	g_assert_true(verdict->outlook.labels_needed >= 76 && verdict->outlook.labels_needed <= 78);

	g_autoptr(Worked) unlabelled = WORKED({ 1, .items = 100000 });
	verdict = certify(unlabelled, LT_SPLIT, false);
	assert_outlook(verdict, LT_INSUFFICIENT, LT_FEW_LABELS);
	g_assert_cmpuint(verdict->outlook.labels_needed, ==, 66);
}

/* Dev's 1.5 in 101 promised a pass. With cert it is 8.5 in 201, which more labels should pass. */
static void test_projects_from_both_after_failing(void)
{
	g_autoptr(Worked) worked =
	    WORKED({ 1, 100000, .cert = 100, .errors = 7, .dev = 100, .dev_errors = 1 });
	const struct lt_verdict *verdict = certify(worked, LT_SPLIT, false);
	assert_outlook(verdict, LT_INSUFFICIENT, LT_FEW_LABELS);
	g_assert_cmpuint(verdict->outlook.labels_needed, ==, 251);
}

static void test_not_confirmed(void)
{
	g_autoptr(Worked) worked =
	    WORKED({ 1, 100000, .cert = 100, .errors = 25, .dev = 100, .dev_errors = 1 });
	const struct lt_verdict *verdict = certify(worked, LT_SPLIT, false);
	assert_outlook(verdict, LT_INSUFFICIENT, LT_NOT_CONFIRMED);
	g_assert_cmpuint(verdict->outlook.labels_needed, ==, 0);
}

static void test_empty_tier_hides_no_obstacle(void)
{
	g_autoptr(Worked) worked =
	    WORKED({ 1, 100000, .cert = 100, .errors = 25, .dev = 100, .fallback = 1 });
	assert_outlook(certify(worked, LT_SPLIT, false), LT_INSUFFICIENT, LT_NOT_CONFIRMED);
	g_autoptr(Worked) early = WORKED({ 1, 100000, .cert = 2, .dev = 2, .fallback = LT_UNANSWERED });
	assert_outlook(certify(early, LT_SPLIT, false), LT_INSUFFICIENT, LT_FEW_LABELS);
}

static void test_dev_marginal(void)
{
	g_autoptr(Worked) worked = WORKED({ 1, 100000, .cert = 500, .dev = 99, .dev_errors = 7 });
	const struct lt_verdict *verdict = certify(worked, LT_SPLIT, false);
	assert_outlook(verdict, LT_INSUFFICIENT, LT_DEV_MARGINAL);
	g_assert_cmpfloat(verdict->outlook.lowest_error, ==, 0.075);
	g_assert_true(verdict->outlook.labels_needed == 0 && verdict->lanes[0].sets[0].level == 0);
}

static void test_infeasible_takes_30_dev_labels(void)
{
	g_autoptr(Worked) few = WORKED({ 1, 10000, .cert = 30, .dev = 29, .dev_errors = 6 });
	assert_outlook(certify(few, LT_SPLIT, false), LT_INSUFFICIENT, LT_FEW_LABELS);
	g_autoptr(Worked) tied = WORKED({ 1, 10000, .cert = 30, .dev = 30, .dev_errors = 6 });
	assert_outlook(certify(tied, LT_SPLIT, false), LT_INFEASIBLE, LT_NO_SEPARATION);
	g_autoptr(Worked) spread =
	    WORKED({ 0.9, 5000, .dev = 15, .dev_errors = 3 }, { 0.5, 5000, .dev = 15, .dev_errors = 6 });
	assert_outlook(certify(spread, LT_SPLIT, false), LT_INFEASIBLE, LT_ERROR_HIGH);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/split/rule-by-brute-force", test_rule_by_brute_force);
	g_test_add_func("/split/choice-ignores-cert-labels", test_choice_ignores_cert_labels);
	g_test_add_func("/split/sequence-stops-at-first-failure", test_sequence_stops_at_first_failure);
	g_test_add_func("/split/failed-tier-keeps-its-items", test_failed_tier_keeps_its_items);
	g_test_add_func("/split/last-source-alone-covers-more", test_last_source_alone_covers_more);
	g_test_add_func("/split/few-labels", test_few_labels);
	g_test_add_func("/split/projects-from-both-after-failing", test_projects_from_both_after_failing);
	g_test_add_func("/split/not-confirmed", test_not_confirmed);
	g_test_add_func("/split/empty-tier-hides-no-obstacle", test_empty_tier_hides_no_obstacle);
	g_test_add_func("/split/dev-marginal", test_dev_marginal);
	g_test_add_func("/split/infeasible-takes-30-dev-labels", test_infeasible_takes_30_dev_labels);
	return g_test_run();
}
