/* What is asked of people, and whose label an item gets. Expected values follow labeltest-methods(7). */
#include <math.h>

#include "libstat/policy/item.h"
#include "libstat/policy/requests.h"
#include "t/random.h"

#define NO_BUDGET SIZE_MAX

/* For N items, auto is 0.6 N^(2/3) error^(-1/3), within 12 / error and 200 / error, and at most N / 2. */
static void test_plan_size(void)
{
	static const struct {
		size_t chosen, items;
		double error;
		size_t budget;
		double answers_per_draw;
		bool varies;
		size_t size;
	} cases[] = {
		{ 0, 27000, 0.125, NO_BUDGET, 1, false, 1080 }, /* 0.6 * 900 * 2 */
		{ 0, 100000, 0.05, NO_BUDGET, 1, false, 3509 },
		{ 0, 100000, NAN, NO_BUDGET, 1, false, 3509 }, /* no target counts as 0.05 */
		{ 0, 1000, 0.05, NO_BUDGET, 1, false, 240 },
		{ 0, 100000, 0.1, NO_BUDGET, 1, false, 2000 },
		{ 0, 301, 0.05, NO_BUDGET, 1, false, 150 },
		{ 0, 1, 0.05, NO_BUDGET, 1, false, 1 },
		{ 600, 100000, 0.05, NO_BUDGET, 1, false, 600 },
		{ 600, 1000, 0.05, NO_BUDGET, 1, false, 600 }, /* only auto stops at half */
		{ 600, 400, 0.05, NO_BUDGET, 1, false, 400 },
		{ 0, 100000, 0.05, 500, 1, false, 500 },
		{ 600, 100000, 0.05, 500, 1, false, 500 },
		{ 0, 100000, 0.05, 500, 3, false, 166 }, /* the budget counts answers */
		{ 0, 100000, 0.05, 500, 2, true, 208 },  /* with a fifth to spare for chance */
		{ 0, 100000, 0.05, 2, 3, false, 1 },
	};
	for (size_t c = 0; c < G_N_ELEMENTS(cases); c++)
		g_assert_cmpuint(lt_plan_size(cases[c].chosen, cases[c].items, cases[c].error,
		                     cases[c].budget, cases[c].answers_per_draw, cases[c].varies),
		    ==, cases[c].size);
}

static void test_any_plan_is_affordable(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (size_t plan = 0; plan < 20000; plan++) {
		size_t items = 1 + below(random, 20000), budget = below(random, 5000),
		       chosen = g_rand_boolean(random) ? below(random, 5000) : 0;
		double error = g_rand_double_range(random, 0.001, 0.5),
		       cost = g_rand_double_range(random, 1, 5);
		size_t size = lt_plan_size(chosen, items, error, budget, cost, g_rand_boolean(random));
		g_assert_true(size >= 1 && size <= items);
		g_assert_true(size == 1 || (double)size * cost <= (double)budget);
	}
}

static void test_overlap(void)
{
	static const struct {
		struct lt_overlap configured;
		size_t panel;
		struct lt_overlap overlap;
	} cases[] = {
		{ { 0, 3 }, 0, { 0, 3 } },
		{ { 0.2, 3 }, 0, { 0.2, 3 } },
		{ { 0, 3 }, 5, { 1, 5 } },
		{ { 0.2, 3 }, 5, { 0.2, 5 } },
		{ { 0.2, 7 }, 5, { 0.2, 7 } },
	};
	for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
		struct lt_overlap overlap = lt_overlap_for(cases[c].configured, cases[c].panel);
		g_assert_cmpfloat(overlap.share, ==, cases[c].overlap.share);
		g_assert_cmpuint(overlap.people, ==, cases[c].overlap.people);
	}
}

/* Up to a tenth may be blank. */
static void test_round_is_back(void)
{
	static const struct {
		size_t rows, blank;
		bool is_back;
	} cases[] = { { 100, 0, true }, { 100, 10, true }, { 100, 11, false }, { 9, 0, true },
		{ 9, 1, false } };
	for (size_t c = 0; c < G_N_ELEMENTS(cases); c++)
		g_assert_cmpint(lt_round_is_back(cases[c].rows, cases[c].blank), ==, cases[c].is_back);
}

static void test_items_go_a_round_at_a_time(void)
{
	static const struct {
		size_t pending, open, round_size, sent;
	} cases[] = { { 5000, 0, 1000, 1000 }, { 300, 0, 1000, 300 }, { 0, 0, 1000, 0 },
		{ 5000, 100, 1000, 1000 }, { 5000, 101, 1000, 0 }, { 5, 1, 1, 0 } };
	for (size_t c = 0; c < G_N_ELEMENTS(cases); c++)
		g_assert_cmpuint(lt_items_for_people(cases[c].pending, cases[c].open, cases[c].round_size),
		    ==, cases[c].sent);
}

/* Each of the 32 sets of facts matches just one row. */
static void test_item_status(void)
{
	static const struct {
		const char *facts; /* answered, withheld, under_rule, stale, certified */
		enum lt_item_status status;
	} cases[] = {
		{ "1????", LT_HUMAN_LABEL },
		{ "01???", LT_PENDING },
		{ "000??", LT_PENDING },
		{ "0011?", LT_PENDING_RECERT },
		{ "00101", LT_ACCEPTED },
		{ "00100", LT_ACCEPTED_UNCERTIFIED },
	};
	for (unsigned bits = 0; bits < 32; bits++) {
		const struct lt_item_facts item = { bits & 16, bits & 8, bits & 4, bits & 2, bits & 1 };
		g_autofree char *facts = g_strdup_printf(
		    "%d%d%d%d%d", item.answered, item.withheld, item.under_rule, item.stale, item.certified);
		size_t matches = 0;
		for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
			if (!g_pattern_match_simple(cases[c].facts, facts))
				continue;
			g_assert_cmpint(lt_item_status(item), ==, cases[c].status);
			matches++;
		}
		g_assert_cmpuint(matches, ==, 1);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/requests/plan-size", test_plan_size);
	g_test_add_func("/requests/any-plan-is-affordable", test_any_plan_is_affordable);
	g_test_add_func("/requests/overlap", test_overlap);
	g_test_add_func("/requests/round-is-back", test_round_is_back);
	g_test_add_func("/requests/items-go-a-round-at-a-time", test_items_go_a_round_at_a_time);
	g_test_add_func("/item/status", test_item_status);
	return g_test_run();
}
