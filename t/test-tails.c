/* Expected values come from mpmath and SciPy: see t/reference/tails.py. */
#include <float.h>
#include <glib.h>
#include <math.h>

#include "libstat/tails.h"

struct binomial_case {
	size_t k, n;
	double p, at_most, at_least;
};

struct upper_case {
	size_t k, n;
	double alpha, upper;
};

struct hyper_case {
	size_t k, n, marked, total;
	double mass, at_most, at_least;
};

#include "t/reference/tails.inc"

/* Relative. Rounding grows with the log-factorials: 10^-12 for small counts, 10^-8 at a billion. */
static double tolerance(size_t count)
{
	return 1e-12 + 1e-17 * (double)count;
}

#define assert_close(got, want, relative) \
	g_assert_cmpfloat_with_epsilon(got, want, (want) * (relative) + DBL_MIN)

static void test_binomial(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(binomial_cases); i++) {
		const struct binomial_case *c = &binomial_cases[i];
		assert_close(lt_binom_at_most(c->k, c->n, c->p), c->at_most, tolerance(c->n));
		assert_close(lt_binom_at_least(c->k, c->n, c->p), c->at_least, tolerance(c->n));
	}
}

static void test_upper_bound(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(upper_cases); i++) {
		const struct upper_case *c = &upper_cases[i];
		assert_close(lt_binom_upper(c->k, c->n, c->alpha), c->upper, 1e-9);
	}
	g_assert_cmpfloat(lt_binom_upper(7, 7, 0.1), ==, 1);
	g_assert_cmpfloat(lt_binom_upper(0, 0, 0.1), ==, 1);
}

static void test_hypergeometric(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(hyper_cases); i++) {
		const struct hyper_case *c = &hyper_cases[i];
		assert_close(lt_hyper_mass(c->k, c->n, c->marked, c->total), c->mass, tolerance(c->total));
		assert_close(
		    lt_hyper_at_most(c->k, c->n, c->marked, c->total), c->at_most, tolerance(c->total));
		assert_close(
		    lt_hyper_at_least(c->k, c->n, c->marked, c->total), c->at_least, tolerance(c->total));
	}
}

static void check_every_sample(unsigned n, unsigned marked, unsigned total)
{
	double ways[16] = { 0 }, all = 0, below = 0;
	for (unsigned sample = 0; sample < 1u << total; sample++) {
		if (__builtin_popcount(sample) == (int)n) {
			ways[__builtin_popcount(sample & ((1u << marked) - 1))]++;
			all++;
		}
	}
	for (size_t k = 0; k <= n + 1; k++) {
		assert_close(lt_hyper_mass(k, n, marked, total), ways[k] / all, 1e-13);
		assert_close(lt_hyper_at_most(k, n, marked, total), (below + ways[k]) / all, 1e-13);
		assert_close(lt_hyper_at_least(k, n, marked, total), (all - below) / all, 1e-13);
		below += ways[k];
	}
}

static void test_hypergeometric_by_enumeration(void)
{
	for (unsigned total = 0; total <= 11; total++)
		for (unsigned marked = 0; marked <= total; marked++)
			for (unsigned n = 0; n <= total; n++)
				check_every_sample(n, marked, total);
}

static void test_binomial_tails_complement(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int round = 0; round < 2000; round++) {
		size_t n = (size_t)g_rand_int_range(random, 1, 5000);
		double p = g_rand_double(random);
		size_t k =
		    (size_t)fmax(0, (double)n * p + g_rand_double_range(random, -1, 1) * sqrt((double)n));
		double at_most = lt_binom_at_most(k, n, p);
		assert_close(at_most + lt_binom_at_least(k + 1, n, p), 1, 1e-12);
		g_assert_cmpfloat(at_most, <=, lt_binom_at_most(k + 1, n, p));
	}
}

static void test_certain_outcomes(void)
{
	g_assert_cmpfloat(lt_binom_at_most(0, 10, 0), ==, 1);
	g_assert_cmpfloat(lt_binom_at_most(9, 10, 1), ==, 0);
	g_assert_cmpfloat(lt_binom_at_most(10, 10, 1), ==, 1);
	g_assert_cmpfloat(lt_binom_at_most(0, 0, 0.5), ==, 1);
	g_assert_cmpfloat(lt_binom_at_least(1, 10, 0), ==, 0);
	g_assert_cmpfloat(lt_binom_at_least(10, 10, 1), ==, 1);
	g_assert_cmpfloat(lt_binom_at_least(11, 10, 0.5), ==, 0);
}

static void test_no_distribution_gives_nan(void)
{
	const double bad[] = { NAN, -0.1, 1.1, INFINITY };
	for (size_t k = 0; k <= 11; k++) {
		for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
			g_assert_true(isnan(lt_binom_at_most(k, 10, bad[i])));
			g_assert_true(isnan(lt_binom_at_least(k, 10, bad[i])));
			g_assert_true(isnan(lt_binom_upper(k, 10, bad[i])));
		}
		g_assert_true(isnan(lt_hyper_mass(k, 10, 3, 9)) && isnan(lt_hyper_mass(k, 3, 10, 9)));
		g_assert_true(isnan(lt_hyper_at_most(k, 10, 3, 9)) && isnan(lt_hyper_at_most(k, 3, 10, 9)));
		g_assert_true(isnan(lt_hyper_at_least(k, 10, 3, 9)) && isnan(lt_hyper_at_least(k, 3, 10, 9)));
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/tails/binomial", test_binomial);
	g_test_add_func("/tails/upper-bound", test_upper_bound);
	g_test_add_func("/tails/hypergeometric", test_hypergeometric);
	g_test_add_func("/tails/hypergeometric-by-enumeration", test_hypergeometric_by_enumeration);
	g_test_add_func("/tails/binomial-tails-complement", test_binomial_tails_complement);
	g_test_add_func("/tails/certain-outcomes", test_certain_outcomes);
	g_test_add_func("/tails/no-distribution-gives-nan", test_no_distribution_gives_nan);
	return g_test_run();
}
