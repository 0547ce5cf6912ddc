#include <glib.h>
#include <math.h>

#include "libstat/settest.h"
#include "libstat/tails.h"

struct set_case {
	size_t items, n, errors, extra, extra_errors, lost;
	double error, p;
};

#include "t/reference/settest.inc"

/* From mpmath (t/reference/tails.py), to a relative 10^-8. */
static void test_p_values(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(set_cases); i++) {
		const struct set_case *c = &set_cases[i];
		const struct lt_evidence evidence = { c->items, c->n, c->errors, c->extra, c->extra_errors,
			c->lost };
		g_assert_cmpfloat_with_epsilon(lt_set_p_value(&evidence, c->error), c->p, c->p * 1e-8);
	}
}

/* For every number of errors that a set can hold, adds up the samples that pass with a false claim. */
static void test_level_holds_exactly(void)
{
	const size_t items = 120;
	const double alpha = 0.1;
	double worst = 0;
	for (size_t n = 1; n < items; n++) {
		for (size_t wrong = 0; wrong <= items; wrong++) {
			double false_claims = 0;
			for (size_t k = 0; k <= MIN(n, wrong) && 5 * (wrong - k) > items - n; k++) {
				if (!(lt_set_p_value(
				          &(struct lt_evidence){ .items = items, .n = n, .errors = k },
				          0.2) <= alpha))
					break;
				false_claims += lt_hyper_mass(k, n, wrong, items);
			}
			worst = fmax(worst, false_claims);
		}
	}
	g_assert_cmpfloat(worst, <=, alpha);
	g_assert_cmpfloat(worst, >, 0.9 * alpha);
}

static void test_lost_draws_never_help(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int round = 0; round < 2000; round++) {
		struct lt_evidence evidence = { .n = (size_t)g_rand_int_range(random, 1, 300) };
		evidence.items = evidence.n + (size_t)g_rand_int_range(random, 0, 300);
		evidence.errors = (size_t)(g_rand_double_range(random, 0, 0.2) * (double)evidence.n);
		double complete = lt_set_p_value(&evidence, 0.1);
		evidence.lost = (size_t)g_rand_int_range(random, 1, 10);
		g_assert_cmpfloat(lt_set_p_value(&evidence, 0.1), >=, complete * (1 - 1e-12));
	}
}

static void test_no_labels_never_pass(void)
{
	g_assert_cmpfloat(lt_set_p_value(&(struct lt_evidence){ .items = 100 }, 0.5), ==, 1);
	g_assert_cmpfloat(lt_set_p_value(&(struct lt_evidence){ .items = 100, .extra = 100 }, 0.5), ==, 1);
}

static void test_nan_never_passes(void)
{
	const double bad[] = { NAN, -0.1, 1.5, INFINITY };
	for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
		g_assert_true(
		    isnan(lt_set_p_value(&(struct lt_evidence){ .items = 1000, .n = 500 }, bad[i])));
}

static void test_level_halves_above_half(void)
{
	g_assert_cmpfloat(lt_test_level(0.1, 150, 300), ==, 0.1);
	g_assert_cmpfloat(lt_test_level(0.1, 151, 300), ==, 0.05);
	g_assert_cmpfloat(lt_test_level(0.1, 150, 301), ==, 0.1);
	g_assert_cmpfloat(lt_test_level(0.1, 151, 301), ==, 0.05);
}

static void test_fewest_labels(void)
{
	const double errors[] = { 0.001, 0.02, 0.05, 0.1, 0.5 }, levels[] = { 0.25, 0.2, 0.1, 0.01, 1e-4 };
	for (size_t e = 0; e < G_N_ELEMENTS(errors); e++) {
		for (size_t l = 0; l < G_N_ELEMENTS(levels); l++) {
			size_t n = 1;
			while (pow(1 - errors[e], (double)n) > levels[l])
				n++;
			g_assert_cmpfloat(lt_fewest_labels(errors[e], levels[l]), ==, (double)n);
		}
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/settest/p-values", test_p_values);
	g_test_add_func("/settest/level-holds-exactly", test_level_holds_exactly);
	g_test_add_func("/settest/lost-draws-never-help", test_lost_draws_never_help);
	g_test_add_func("/settest/no-labels-never-pass", test_no_labels_never_pass);
	g_test_add_func("/settest/nan-never-passes", test_nan_never_passes);
	g_test_add_func("/settest/level-halves-above-half", test_level_halves_above_half);
	g_test_add_func("/settest/fewest-labels", test_fewest_labels);
	return g_test_run();
}
