/* Forecasts for synthetic corpora whose outcome is plain. t/sim/sim-forecast.c measures them on real ones. */
#include "libstat/forecast.h"
#include "t/sim/world.h"

enum { ITEMS = 4000 };

/* In each run of ten items, the first `good` are confident and right, and the rest doubtful and wrong. */
static struct lt_forecast forecast(size_t good, size_t labels, struct lt_plan plan, double error)
{
	size_t tiers = plan.contract.method == LT_SPLIT ? 2 : 1;
	g_autoptr(World) world = world_new(ITEMS, tiers, 1);
	world->batch_size = 700;
	for (size_t i = 0; i < ITEMS * tiers; i++) {
		world->wrong[i] = i / tiers % 10 >= good;
		world->answers[i].confidence = world->wrong[i] ? 0.3 : 0.95;
	}
	g_autofree struct lt_checked *pilot = g_new(struct lt_checked, labels);
	for (size_t i = 0; i < labels; i++)
		pilot[i] = world_check(world, i, plan.contract.method == LT_SPLIT ? LT_DEV : LT_CERT);
	const struct lt_corpus corpus = world_corpus(world);
	struct lt_forecast result = { .error = error };
	plan.contract.alpha = 0.1;
	g_assert_true(lt_forecast(&plan, &corpus, &(struct lt_sample){ pilot, labels, 0 }, &result, 1));
	g_assert_true(
	    result.error == error && 0 <= result.low && result.low <= result.high && result.high <= 1);
	g_assert_cmpfloat(result.coverage, <=, result.chance_met + 1e-12);
	return result;
}

static void test_plain_outcomes(void)
{
	for (enum lt_method method = LT_POOLED; method <= LT_SPLIT; method++) {
		const struct lt_plan plan = { { .method = method }, 0.5, 600, 0 };
		g_assert_cmpfloat_with_epsilon(forecast(6, 200, plan, 0.1).coverage, 0.6, 0.02);
		g_assert_cmpfloat_with_epsilon(forecast(10, 200, plan, 0.1).coverage, 1, 0.02);
		g_assert_cmpfloat(forecast(0, 200, plan, 0.1).chance_met, ==, 0);
		g_assert_cmpfloat(forecast(10, 0, plan, 0.1).chance_met, ==, 0);
	}
}

/* At an error of 0.02 even a faultless sample needs ln 0.1 / ln 0.98 = 114 labels. */
static void test_budgets(void)
{
	g_assert_cmpfloat(forecast(10, 200, (struct lt_plan){ .draws = 1 }, 0.02).chance_met, ==, 0);
	g_assert_cmpfloat(forecast(10, 200, (struct lt_plan){ .draws = 113 }, 0.02).chance_met, ==, 0);
	g_assert_cmpfloat(forecast(10, 1500, (struct lt_plan){ .draws = ITEMS }, 0.02).chance_met, >, 0.8);
}

/* A pilot with no errors in 20 is likely enough from a machine that errs 5% of the time. */
static void test_small_pilot_is_unsure(void)
{
	struct lt_forecast result = forecast(10, 20, (struct lt_plan){ .draws = 600 }, 0.02);
	g_assert_cmpfloat(result.chance_met, <, 0.9);
	g_assert_cmpfloat(result.low, ==, 0);
}

/* 0.6 N^(2/3) / error^(1/3), within 12 / error and 200 / error, and at most N / 2. */
static void test_planned_size(void)
{
	g_assert_cmpuint(lt_planned_size(27000, 0.125), ==, 1080);
	g_assert_cmpuint(lt_planned_size(1000, 0.05), ==, 240);
	g_assert_cmpuint(lt_planned_size(1000000000, 0.05), ==, 4000);
	g_assert_cmpuint(lt_planned_size(101, 0.05), ==, 50);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/forecast/plain-outcomes", test_plain_outcomes);
	g_test_add_func("/forecast/budgets", test_budgets);
	g_test_add_func("/forecast/small-pilot-is-unsure", test_small_pilot_is_unsure);
	g_test_add_func("/forecast/planned-size", test_planned_size);
	return g_test_run();
}
