/* A pooled cascade's candidates, against routing every item through each rule with lt_rule_route. */
#include "t/sim/worked.h"

enum { MOST_TIERS = 4, ITEMS = 500 };

static void count_checked(struct lt_set *set, const struct lt_checked *item, size_t tier, size_t pilot)
{
	bool wrong = item->wrong[tier], tests = item->use == LT_CERT;
	set->n += tests;
	set->errors += tests && wrong;
	set->extra += !tests;
	set->extra_errors += !tests && wrong;
	set->stages.pilot.n += tests && item->draw <= pilot;
	set->stages.pilot.errors += tests && wrong && item->draw <= pilot;
	if (pilot && tests && wrong)
		set->last_error = MAX(set->last_error, item->draw);
}

/* What a rule gives to each tier, and after those to all together. */
static void route(const Worked *worked, const struct lt_sample *sample, const struct lt_rule *rule,
    size_t pilot, struct lt_set *parts)
{
	size_t tiers = rule->tiers;
	for (size_t i = 0; i < worked->corpus.items; i++) {
		size_t tier = lt_rule_route(rule, &worked->world->answers[i * tiers], tiers);
		parts[tier].items += tier < tiers;
		parts[tiers].items += tier < tiers;
	}
	for (const struct lt_checked *item = sample->items; item < sample->items + sample->count; item++) {
		size_t tier = lt_rule_route(rule, item->answers, tiers);
		if (tier < tiers) {
			count_checked(&parts[tier], item, tier, pilot);
			count_checked(&parts[tiers], item, tier, pilot);
		}
	}
}

static void assert_same_counts(const struct lt_set *got, const struct lt_set *want)
{
	g_assert_cmpuint(got->items, ==, want->items);
	g_assert_cmpuint(got->n, ==, want->n);
	g_assert_cmpuint(got->errors, ==, want->errors);
	g_assert_cmpuint(got->extra, ==, want->extra);
	g_assert_cmpuint(got->extra_errors, ==, want->extra_errors);
	g_assert_cmpuint(got->last_error, ==, want->last_error);
}

static void check_rule(const Worked *worked, const struct lt_risk_contract *contract, size_t s)
{
	const struct lt_lane *lane = worked->verdict.lanes;
	size_t tiers = worked->corpus.tiers;
	const struct lt_set *parts = &lane->parts[s * tiers];
	struct lt_gate gates[MOST_TIERS];
	for (size_t tier = 0; tier < tiers; tier++) {
		gates[tier] = (struct lt_gate){ parts[tier].threshold, true };
		g_assert_cmpfloat(parts[tier].threshold, >=, lane->sets[s].threshold);
		g_assert_true(s == 0 || parts[tier].threshold <= (parts - tiers)[tier].threshold);
		if (lane->chosen == &lane->sets[s]) {
			const struct lt_gate *gate = &worked->verdict.rule.gates[tier];
			g_assert_cmpfloat(
			    gate->threshold, ==, parts[tier].items ? parts[tier].threshold : INFINITY);
			g_assert_cmpint(gate->accepts, ==, parts[tier].items > 0);
		}
	}
	for (size_t party = 0; party <= contract->partner_count; party++) {
		struct lt_set want[MOST_TIERS + 1] = { 0 };
		route(worked, party ? contract->partners[party - 1].sample : &worked->sample,
		    &(struct lt_rule){ tiers, 1, gates }, contract->staging.pilot, want);
		const struct lt_set *set = &lane->sets[party * lane->count + s];
		assert_same_counts(set, &want[tiers]);
		g_assert_cmpuint(set->stages.scouts.n + set->stages.pilot.n, ==, want[tiers].stages.pilot.n);
		g_assert_cmpuint(set->stages.scouts.errors + set->stages.pilot.errors, ==,
		    want[tiers].stages.pilot.errors);
		for (size_t tier = 0; party == 0 && tier < tiers; tier++)
			assert_same_counts(&parts[tier], &want[tier]);
	}
}

static void run(Worked *worked, const struct lt_risk_contract *contract)
{
	lt_verdict_free(&worked->verdict);
	g_assert_true(lt_selective_risk(contract, &worked->corpus, &worked->sample, &worked->verdict));
	g_assert_cmpuint(worked->verdict.lane_count, ==, 1);
}

/* The last tier keeps this share of its answers. */
static Worked *random_cascade(GRand *random, double answered)
{
	size_t tiers = 2 + random_below(random, MOST_TIERS - 1);
	Worked *worked = worked_at_random(random, ITEMS, tiers, 60 + random_below(random, 180), false);
	for (size_t i = 0; i < ITEMS; i++) {
		worked->checked[i].draw = i + 1;
		if (g_rand_double(random) >= answered)
			worked->world->answers[(i + 1) * tiers - 1].confidence = LT_UNANSWERED;
	}
	return worked;
}

static void test_by_brute_force(const void *data)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	size_t rounds = 60, met = 0;
	for (size_t round = 0; round < rounds; round++) {
		g_autoptr(Worked) worked = random_cascade(random, *(const double *)data);
		size_t tiers = worked->corpus.tiers;
		bool wrong[ITEMS * MOST_TIERS];
		struct lt_checked checked[ITEMS];
		for (size_t at = 0; at < ITEMS * tiers; at++)
			wrong[at] = g_rand_double(random) < 0.05;
		for (size_t i = 0; i < ITEMS; i++) {
			checked[i] = worked->checked[i];
			checked[i].wrong = &wrong[i * tiers];
		}
		const struct lt_sample other = { .items = checked, .count = worked->sample.count };
		const struct lt_partner partners[] = { { 0.2, 0.05, &other },
			{ 0.15, 0.1, &worked->sample } };
		const struct lt_risk_contract contract = { .error = 0.1,
			.alpha = 0.1,
			.partners = partners,
			.partner_count = round % 3,
			.staging = round % 2 ? (struct lt_staging){ 200, 50 } : (struct lt_staging){ 0 } };
		run(worked, &contract);
		g_assert_cmpuint(worked->verdict.lanes->count, >, 0);
		for (size_t s = 0; s < worked->verdict.lanes->count; s++)
			check_rule(worked, &contract, s);
		met += worked->verdict.outlook.status == LT_MET;
	}
	g_assert_true(met > 0 && met < rounds);
}

static void test_rules_come_from_confidences_alone(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	const struct lt_risk_contract contract = { .error = 0.1, .alpha = 0.1 };
	for (size_t round = 0; round < 30; round++) {
		g_autoptr(Worked) worked = random_cascade(random, 0.8);
		run(worked, &contract);
		const struct lt_lane *lane = worked->verdict.lanes;
		size_t count = lane->count * worked->corpus.tiers;
		g_autofree struct lt_set *before = g_memdup2(lane->parts, count * sizeof *before);
		worked->sample.count = 0;
		run(worked, &contract);
		lane = worked->verdict.lanes;
		g_assert_cmpuint(lane->count * worked->corpus.tiers, ==, count);
		for (size_t at = 0; at < count; at++)
			g_assert_cmpfloat(lane->parts[at].threshold, ==, before[at].threshold);
	}
}

/* The last tier takes all 1,000 items at 0.6. The cheap one may have 500, so 0.9 with 400 and not 0.8 with
 * 600. */
static void test_a_cheap_tier_takes_at_most_half(void)
{
	g_autoptr(Worked) worked = WORKED({ 0.9, 400, .cert = 40, .fallback = 0.7 },
	    { 0.8, 200, .cert = 20, .errors = 20, .fallback = 0.6 },
	    { 0.7, 400, .cert = 40, .fallback = 0.6 });
	const struct lt_verdict *verdict = certify(worked, LT_POOLED, false);
	assert_outlook(verdict, LT_MET, LT_NO_OBSTACLE);
	g_assert_cmpfloat(verdict->rule.gates[0].threshold, ==, 0.9);
	g_assert_cmpfloat(verdict->rule.gates[1].threshold, ==, 0.6);
}

/* A last tier with one confidence offers no steps, so the cheap one's are walked, as far as its errors. */
static void test_a_tier_that_ranks_nothing_does_not_lead(void)
{
	g_autoptr(Worked) worked = WORKED(
	    { 0.9, 600, .cert = 60, .fallback = 1 }, { 0.5, 400, .cert = 40, .errors = 30, .fallback = 1 });
	const struct lt_verdict *verdict = certify(worked, LT_POOLED, false);
	assert_outlook(verdict, LT_MET, LT_NO_OBSTACLE);
	g_assert_cmpfloat(verdict->rule.gates[0].threshold, ==, 0.9);
	g_assert_false(verdict->rule.gates[1].accepts);
}

static void test_no_tier_answers(void)
{
	g_autoptr(Worked) worked = WORKED({ LT_UNANSWERED, 100, .cert = 40, .fallback = LT_UNANSWERED });
	assert_outlook(certify(worked, LT_POOLED, false), LT_INFEASIBLE, LT_NO_ANSWERS);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	static const double all = 1, some = 0.3, none = 0;
	g_test_add_data_func("/tiers/by-brute-force", &all, test_by_brute_force);
	g_test_add_data_func("/tiers/the-last-answers-some", &some, test_by_brute_force);
	g_test_add_data_func("/tiers/the-last-answers-none", &none, test_by_brute_force);
	g_test_add_func("/tiers/rules-come-from-confidences-alone", test_rules_come_from_confidences_alone);
	g_test_add_func("/tiers/a-cheap-tier-takes-at-most-half", test_a_cheap_tier_takes_at_most_half);
	g_test_add_func(
	    "/tiers/a-tier-that-ranks-nothing-does-not-lead", test_a_tier_that_ranks_nothing_does_not_lead);
	g_test_add_func("/tiers/no-tier-answers", test_no_tier_answers);
	return g_test_run();
}
