/* One rule for several contracts, whether a look ran, and the name of dev's choice. Expected values are
 * worked beside each test, or come from the methods' definitions by brute force. */
#include <string.h>

#include "libstat/tails.h"
#include "t/sim/brute.h"

enum { MAX_PARTIES = 3, MAX_ITEMS = 1500, MAX_TIERS = 3, ROUNDS = 150 };

/* Contracts that judge one sample, each by its own marks. */
typedef struct {
	Worked *worked;
	enum lt_method method;
	bool per_class;
	size_t count;
	struct party {
		double error, alpha;
		bool wrong[MAX_ITEMS][MAX_TIERS];
		struct lt_checked checked[MAX_ITEMS];
		struct lt_sample sample;
		struct lt_verdict verdict;
		bool ran;
	} parties[MAX_PARTIES];
} Group;

static void group_free(Group *group)
{
	for (size_t p = 0; p < group->count; p++)
		lt_verdict_free(&group->parties[p].verdict);
	worked_free(group->worked);
	g_free(group);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Group, group_free)

/* Takes over `worked`. Every party starts with its marks, at error 0.1 and alpha 0.1. */
static Group *group_new(Worked *worked, enum lt_method method, size_t count)
{
	Group *group = g_malloc0(sizeof *group);
	group->worked = worked;
	group->method = method;
	group->count = count;
	for (struct party *party = group->parties; party < group->parties + count; party++) {
		party->error = party->alpha = 0.1;
		party->sample =
		    (struct lt_sample){ party->checked, worked->sample.count, worked->sample.lost };
		for (size_t i = 0; i < worked->sample.count; i++) {
			memcpy(
			    party->wrong[i], worked->checked[i].wrong, worked->corpus.tiers * sizeof(bool));
			party->checked[i] = worked->checked[i];
			party->checked[i].wrong = party->wrong[i];
		}
	}
	return group;
}

/* Both methods, classes and cascades. `untidy` adds gaps, lost draws and strata. */
static Group *group_at_random(GRand *random, size_t round, size_t count, bool untidy)
{
	bool split = round % 2;
	size_t draws = random_below(random, round % 5 ? MAX_ITEMS : 150);
	Worked *worked = worked_at_random(random, MAX_ITEMS, split ? 1 + round % MAX_TIERS : 1, draws, split);
	bool skips = untidy && round % 7 < 2, strata = untidy && round % 11 < 2;
	worked->sample.lost = skips ? random_below(random, 2) : 0;
	for (size_t i = 0; i < draws; i++) {
		worked->checked[i].gap = skips && g_rand_double(random) < 0.03;
		if (strata)
			worked->checked[i].pi = (worked->checked[i].answers[0].confidence > 0.4 ? 1 : 0.5) *
			    (double)draws / MAX_ITEMS;
	}
	Group *group = group_new(worked, split ? LT_SPLIT : LT_POOLED, count);
	group->per_class = g_rand_boolean(random);
	for (struct party *party = group->parties; party < group->parties + count; party++) {
		party->error = g_rand_double_range(random, 0.05, 0.3);
		party->alpha = g_rand_double_range(random, 0.005, 0.2);
		double forgiven = g_rand_double(random), added = g_rand_double_range(random, 0, 0.04);
		for (size_t i = 0; i < draws; i++)
			for (size_t tier = 0; tier < worked->corpus.tiers; tier++)
				party->wrong[i][tier] = worked->checked[i].gap ||
				    g_rand_double(random) < (party->wrong[i][tier] ? 1 - forgiven : added);
	}
	return group;
}

/* Runs each contract, with the others as its partners. */
static void run(Group *group)
{
	for (size_t own = 0; own < group->count; own++) {
		struct party *party = &group->parties[own];
		struct lt_partner partners[MAX_PARTIES];
		for (size_t p = 1; p < group->count; p++) {
			const struct party *other = &group->parties[(own + p) % group->count];
			partners[p - 1] = (struct lt_partner){ other->error, other->alpha, &other->sample };
		}
		const struct lt_risk_contract contract = { .error = party->error,
			.alpha = party->alpha,
			.per_class = group->per_class,
			.method = group->method,
			.partners = partners,
			.partner_count = group->count - 1 };
		lt_verdict_free(&party->verdict);
		g_assert_true(
		    lt_selective_risk(&contract, &group->worked->corpus, &party->sample, &party->verdict));
		party->ran = lt_verdict_ran(&contract, &party->verdict);
	}
}

static bool is_met(const struct party *party)
{
	return party->verdict.outlook.status == LT_MET;
}

static struct lt_set counted(const Group *group, struct party *party, const struct lt_lane *lane, size_t s)
{
	const Worked view = { group->worked->world, group->worked->corpus, party->checked, party->sample,
		party->verdict };
	return brute_set(&view, lane, lane->sets[s].threshold);
}

static double level_of(const struct party *party, double share)
{
	return share * party->alpha / (2 * party->sample.count > MAX_ITEMS ? 2 : 1);
}

static double largest_fewest(const Group *group, double share)
{
	double fewest = 0;
	for (const struct party *party = group->parties; party < group->parties + group->count; party++)
		fewest = fmax(fewest, ceil(log(level_of(party, share)) / log(1 - party->error)));
	return fewest;
}

/* Whether a set passes with this share of each level. Checks what each party's verdict says of it. */
static bool all_pass(Group *group, size_t l, size_t s, double share)
{
	bool passed = true;
	for (struct party *party = group->parties; party < group->parties + group->count; party++) {
		const struct lt_set *got = &party->verdict.lanes[l].sets[s];
		struct lt_set set = counted(group, party, &party->verdict.lanes[l], s);
		const struct lt_evidence evidence = { set.items - set.dev, set.n, set.errors, set.extra,
			set.extra_errors, 0 };
		double p = lt_set_p_value(&evidence, party->error);
		g_assert_true(got->n == set.n && got->errors == set.errors &&
		    got->dev_errors == set.dev_errors && got->extra_errors == set.extra_errors);
		g_assert_cmpfloat(got->p, ==, p);
		g_assert_cmpfloat_with_epsilon(got->level, level_of(party, share), 1e-15);
		passed = passed && p <= level_of(party, share);
	}
	return passed;
}

static struct lt_gate pooled_gate(Group *group, size_t l)
{
	const struct lt_verdict *verdict = &group->parties[0].verdict;
	const struct lt_lane *lane = &verdict->lanes[l];
	struct lt_gate gate = { INFINITY, false };
	double share = 1 / (double)verdict->lane_count, fewest = largest_fewest(group, share), held = 0;
	for (size_t s = 0; s < lane->count; s++) {
		held += share * brute_entering(lane, s, fewest);
		if (held > 0 && all_pass(group, l, s, held))
			gate = (struct lt_gate){ lane->sets[s].threshold, true };
		else
			held = 0;
	}
	return gate;
}

static size_t count_use(const Group *group, enum lt_use use)
{
	size_t count = 0;
	for (size_t i = 0; i < group->worked->sample.count; i++)
		count += group->worked->checked[i].use == use;
	return count;
}

/* The index of the set that dev should choose, or the lane's count if there is none. */
static size_t dev_choice(Group *group, size_t l)
{
	const struct lt_verdict *verdict = &group->parties[0].verdict;
	const struct lt_lane *lane = &verdict->lanes[l];
	size_t siblings = 0, choice = lane->count, tiers = verdict->rule.tiers;
	for (size_t other = 0; other < verdict->lane_count; other++)
		siblings += verdict->lanes[other].tier == lane->tier;
	double share = 1 / (double)(tiers * siblings);
	size_t all_cert = count_use(group, LT_CERT), all_dev = count_use(group, LT_DEV);
	for (size_t s = 0; s < lane->count; s++) {
		double cert = (double)(lane->sets[s].dev * all_cert) / (double)all_dev, n = floor(cert / 1.5);
		bool last = lane->tier + 1 == tiers,
		     suits = !last || cert >= 1.5 * largest_fewest(group, share);
		for (struct party *party = group->parties; suits && party < group->parties + group->count;
		     party++) {
			struct lt_set set = counted(group, party, lane, s);
			double rate = ((double)set.dev_errors + 0.5) / ((double)set.dev + 1);
			suits = last ? rate <= party->error / 2
			             : lt_binom_at_most((size_t)round(n * rate), (size_t)n, party->error) <=
			        level_of(party, share);
		}
		if (suits && last)
			return s;
		choice = suits ? s : choice;
	}
	return choice;
}

static struct lt_gate split_gate(Group *group, size_t l)
{
	const struct lt_verdict *verdict = &group->parties[0].verdict;
	const struct lt_lane *lane = &verdict->lanes[l];
	size_t s = dev_choice(group, l), tested = 0;
	if (s == lane->count)
		return (struct lt_gate){ INFINITY, false };
	for (size_t other = 0; other < verdict->lane_count; other++)
		tested += verdict->lanes[other].chosen != NULL;
	bool passed = all_pass(group, l, s, 1 / (double)tested), last = lane->tier + 1 == verdict->rule.tiers;
	while (passed && last && s + 1 < lane->count && all_pass(group, l, s + 1, 1 / (double)tested))
		s++;
	return (struct lt_gate){ lane->sets[s].threshold, passed };
}

static void test_rule_by_brute_force(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	size_t met = 0;
	for (size_t round = 0; round < ROUNDS; round++) {
		g_autoptr(Group) group = group_at_random(random, round, 2 + random_below(random, 2), false);
		run(group);
		const struct lt_verdict *verdict = &group->parties[0].verdict;
		bool any = false;
		for (size_t l = 0; l < verdict->lane_count; l++) {
			struct lt_gate want =
			    (group->method == LT_POOLED ? pooled_gate : split_gate)(group, l);
			const struct lt_gate *gate =
			    lt_rule_gate(&verdict->rule, verdict->lanes[l].tier, verdict->lanes[l].label);
			g_assert_cmpfloat(gate->threshold, ==, want.threshold);
			g_assert_cmpint(gate->accepts, ==, want.accepts);
			any = any || want.accepts;
		}
		g_assert_cmpint(is_met(&group->parties[0]), ==, any);
		met += any;
	}
	g_assert_true(met > ROUNDS / 5 && met < ROUNDS * 4 / 5);
}

static void assert_same_rule(const struct party *one, const struct party *other)
{
	const struct lt_verdict *a = &one->verdict, *b = &other->verdict;
	g_assert_true(is_met(one) == is_met(other) && one->ran == other->ran && a->choice == b->choice);
	g_assert_true(a->lane_count == b->lane_count && a->untested_classes == b->untested_classes);
	for (size_t g = 0; g < a->rule.tiers * a->rule.classes; g++) {
		g_assert_cmpfloat(a->rule.gates[g].threshold, ==, b->rule.gates[g].threshold);
		g_assert_cmpint(a->rule.gates[g].accepts, ==, b->rule.gates[g].accepts);
	}
	for (size_t l = 0; l < a->lane_count; l++) {
		g_assert_cmpuint(a->lanes[l].count, ==, b->lanes[l].count);
		for (size_t s = 0; s < a->lanes[l].count; s++) {
			const struct lt_set *x = &a->lanes[l].sets[s], *y = &b->lanes[l].sets[s];
			g_assert_true(x->passed == y->passed && (x->level > 0) == (y->level > 0));
		}
	}
}

static void run_symmetric(Group *group)
{
	run(group);
	for (size_t p = 1; p < group->count; p++)
		assert_same_rule(&group->parties[0], &group->parties[p]);
}

/* Rounding shows only where a p-value meets its level, so one alpha is then moved to that edge. */
static void test_symmetry(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	size_t edges = 0;
	for (size_t round = 0; round < ROUNDS; round++) {
		g_autoptr(Group) group = group_at_random(random, round, 2 + random_below(random, 2), true);
		run_symmetric(group);
		struct party *party = &group->parties[0];
		const struct lt_set *set = party->verdict.lanes[0].chosen;
		if (!set || !set->passed)
			continue;
		party->alpha *= set->p / set->level * (1 - 0x1p-51);
		for (int step = 0; step < 8; step++) {
			run_symmetric(group);
			party->alpha = nextafter(party->alpha, 1);
		}
		edges++;
	}
	g_assert_cmpuint(edges, >, ROUNDS / 5);
}

static void test_twin_changes_nothing(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (size_t round = 0; round < ROUNDS / 3; round++) {
		g_autoptr(Group) alone = group_at_random(random, round, 1, true);
		g_autofree Group *twins = g_memdup2(alone, sizeof *alone);
		twins->parties[twins->count++] = alone->parties[0];
		run(alone);
		run(twins);
		for (struct party *twin = twins->parties; twin < twins->parties + twins->count; twin++) {
			const struct lt_outlook *want = &alone->parties[0].verdict.outlook;
			assert_same_rule(&alone->parties[0], twin);
			assert_outlook(&twin->verdict, want->status, want->obstacle);
			g_assert_cmpuint(twin->verdict.outlook.labels_needed, ==, want->labels_needed);
			lt_verdict_free(&twin->verdict);
		}
	}
}

/* At error 0.05, two classes need 59 labels each, where 0.1 needs 29. The smaller is 10% of the corpus. */
static void test_classes_use_largest_fewest(void)
{
	for (size_t draws = 589; draws <= 590; draws++) {
		g_autoptr(Group) group =
		    group_new(WORKED({ 1, 9000, .cert = draws - 70 }, { 1, 1000, .cert = 70, .label = 1 }),
		        LT_POOLED, 2);
		group->per_class = true;
		group->parties[1].error = 0.05;
		run_symmetric(group);
		g_assert_cmpuint(group->parties[0].verdict.lane_count, ==, draws == 590 ? 2 : 1);
	}
}

/* Answering the 30 gaps could meet both contracts, but not once the partner finds 60 errors besides. */
static void test_gaps_are_blamed_only_if_all_would_pass(void)
{
	g_autoptr(Group) group =
	    group_new(WORKED({ 1, 10000, .cert = 200, .errors = 30, .skipped = true }), LT_POOLED, 2);
	run_symmetric(group);
	assert_outlook(&group->parties[0].verdict, LT_INSUFFICIENT, LT_GAPS);
	for (size_t i = 140; i < 200; i++)
		group->parties[1].wrong[i][0] = true;
	run_symmetric(group);
	assert_outlook(&group->parties[0].verdict, LT_INSUFFICIENT, LT_FEW_LABELS);
	assert_outlook(&group->parties[1].verdict, LT_INFEASIBLE, LT_NO_SEPARATION);
}

/* 0.9^22 and 0.95^45 are the first powers below 0.1, and 0.9^44 is the first below 0.01. */
static void test_ran_takes_enough_labels_for_each(void)
{
	const struct {
		double error, alpha;
		size_t fewest;
	} cases[] = { { 0.2, 0.1, 22 }, { 0.05, 0.1, 45 }, { 0.1, 0.01, 44 } };
	for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
		for (size_t draws = cases[c].fewest - 1; draws <= cases[c].fewest; draws++) {
			g_autoptr(Group) group =
			    group_new(WORKED({ 1, 100000, .cert = draws, .errors = 9 }), LT_POOLED, 2);
			group->parties[1].error = cases[c].error;
			group->parties[1].alpha = cases[c].alpha;
			run_symmetric(group);
			g_assert_cmpint(group->parties[0].ran, ==, draws == cases[c].fewest);
		}
	}
}

/* Marks each cert label wrong with this probability. */
static void mark_cert(Group *group, GRand *random, double rate)
{
	for (struct party *party = group->parties; party < group->parties + group->count; party++) {
		party->sample.lost = 0;
		for (size_t i = 0; i < party->sample.count; i++)
			for (size_t tier = 0; party->checked[i].use == LT_CERT && tier < MAX_TIERS; tier++)
				party->wrong[i][tier] = g_rand_double(random) < rate;
	}
}

/* A look ran exactly if flawless cert labels would have met the contracts. */
static void test_ran_and_choice_ignore_cert_marks(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	const double rates[] = { 1, 0.1, 0.02, 0 };
	size_t runs = 0;
	for (size_t round = 0; round < ROUNDS; round++) {
		g_autoptr(Group) group = group_at_random(random, round, 1 + random_below(random, 3), true);
		const struct party *party = &group->parties[0];
		run(group);
		bool ran = party->ran;
		uint64_t choice = party->verdict.choice;
		g_assert_cmpint(choice == 0, ==, group->method == LT_POOLED);
		for (size_t r = 0; r < G_N_ELEMENTS(rates); r++) {
			mark_cert(group, random, rates[r]);
			run(group);
			g_assert_true(party->ran == ran && party->verdict.choice == choice);
		}
		g_assert_cmpint(is_met(party), ==, ran);
		runs += ran;
	}
	g_assert_true(runs > ROUNDS / 5 && runs < ROUNDS * 4 / 5);
}

/* Of three blocks, the first is too small to start at, and the second is the start unless it has errors. */
static uint64_t choice_of(double first, size_t errors, double last)
{
	g_autoptr(Worked) worked = WORKED({ first, 1000, .cert = 10, .dev = 10 },
	    { 0.8, 5000, .cert = 50, .dev = 50, .dev_errors = errors },
	    { last, 9000, .cert = 90, .dev = 90 });
	return certify(worked, LT_SPLIT, false)->choice;
}

static void test_choice_names_what_may_be_tested(void)
{
	uint64_t choice = choice_of(0.9, 0, 0.5);
	g_assert_cmphex(choice_of(0.9, 1, 0.5), ==, choice);
	g_assert_cmphex(choice_of(0.95, 0, 0.5), ==, choice);
	g_assert_cmphex(choice_of(0.9, 4, 0.5), !=, choice);
	g_assert_cmphex(choice_of(0.9, 0, 0.6), !=, choice);
	g_assert_cmphex(choice_of(0.9, 0, -0.0), ==, choice_of(0.9, 0, 0));
	/* Logs store it. From Python: h = SplitMix64(h ^ word), from 0, over 1, 0, 0 and the bits of 0.8 and
	 * 0.5. */
	g_assert_cmphex(choice, ==, 0x94592E19B9FF408A);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/shared/rule-by-brute-force", test_rule_by_brute_force);
	g_test_add_func("/shared/symmetry", test_symmetry);
	g_test_add_func("/shared/twin-changes-nothing", test_twin_changes_nothing);
	g_test_add_func("/shared/classes-use-largest-fewest", test_classes_use_largest_fewest);
	g_test_add_func(
	    "/shared/gaps-are-blamed-only-if-all-would-pass", test_gaps_are_blamed_only_if_all_would_pass);
	g_test_add_func("/shared/ran-takes-enough-labels-for-each", test_ran_takes_enough_labels_for_each);
	g_test_add_func("/shared/ran-and-choice-ignore-cert-marks", test_ran_and_choice_ignore_cert_marks);
	g_test_add_func("/shared/choice-names-what-may-be-tested", test_choice_names_what_may_be_tested);
	return g_test_run();
}
