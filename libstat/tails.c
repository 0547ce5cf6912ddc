/* Each tail is summed outwards from its largest term, so the work grows with the square root of n
 * and a tiny tail keeps its relative accuracy. (GSL 2.7's binomial tail is NaN near the middle of
 * a large n.) The first term is a difference of log-factorials near 10^10 for a billion items,
 * which is why it is taken in long double.
 *
 * Clopper and Pearson (1934), Biometrika 26, 404-413. */
#include "libstat/tails.h"

#include <float.h>
#include <math.h>

static const double negligible = DBL_EPSILON / 1024;

/* Neighbouring tests ask for the same ones, and each costs as much as a whole sum. So each thread remembers
 * the latest; a slot starts out right for 0. */
static long double log_factorial(size_t n)
{
	enum { SLOTS = 4096 };
	static _Thread_local size_t known[SLOTS];
	static _Thread_local long double values[SLOTS];
	if (known[n % SLOTS] != n) {
		int sign;
		known[n % SLOTS] = n;
		values[n % SLOTS] = lgammal_r((long double)n + 1, &sign);
	}
	return values[n % SLOTS];
}

static long double log_choose(size_t n, size_t k)
{
	return log_factorial(n) - log_factorial(k) - log_factorial(n - k);
}

/* P(X <= k), for a k on the rising side. Both p and q = 1 - p come in, so neither loses digits. */
static double binom_rising_tail(size_t k, size_t n, long double p, long double q)
{
	double odds = (double)(q / p), term = 1, sum = 1;
	for (size_t i = k; i > 0 && term > sum * negligible; i--) {
		term *= odds * (double)i / (double)(n - i + 1);
		sum += term;
	}
	long double log_p = p < q ? logl(p) : log1pl(-q), log_q = q < p ? logl(q) : log1pl(-p);
	return (double)(sum * expl(log_choose(n, k) + (long double)k * log_p + (long double)(n - k) * log_q));
}

static double binom_tail(size_t k, size_t n, long double p, long double q)
{
	if (!(p >= 0 && q >= 0))
		return NAN;
	if (k >= n || p == 0)
		return 1;
	if (q == 0)
		return 0;
	if ((long double)k <= (long double)n * p)
		return fmin(1, binom_rising_tail(k, n, p, q));
	return 1 - binom_rising_tail(n - k - 1, n, q, p);
}

double lt_binom_at_most(size_t k, size_t n, double p)
{
	return binom_tail(k, n, p, 1.0L - p);
}

double lt_binom_at_least(size_t k, size_t n, double p)
{
	if (!(p >= 0 && p <= 1))
		return NAN;
	return k > n ? 0 : binom_tail(n - k, n, 1.0L - p, p);
}

double lt_binom_upper(size_t k, size_t n, double alpha)
{
	if (!(alpha > 0 && alpha < 1) || k > n)
		return NAN;
	double low = 0, high = 1;
	while (high - low > high * 1e-13) {
		double middle = (low + high) / 2;
		if (lt_binom_at_most(k, n, middle) <= alpha)
			high = middle;
		else
			low = middle;
	}
	return high;
}

double lt_hyper_mass(size_t k, size_t n, size_t marked, size_t total)
{
	if (n > total || marked > total)
		return NAN;
	if (k > n || k > marked || n - k > total - marked)
		return 0;
	return (double)expl(log_choose(marked, k) + log_choose(total - marked, n - k) - log_choose(total, n));
}

static double hyper_rising_tail(size_t k, size_t n, size_t marked, size_t total)
{
	size_t unmarked = total - marked;
	double term = 1, sum = 1;
	for (size_t i = k; i > 0 && n - i < unmarked && term > sum * negligible; i--) {
		term *= (double)i * (double)(unmarked - (n - i)) /
		    ((double)(marked - i + 1) * (double)(n - i + 1));
		sum += term;
	}
	return sum * lt_hyper_mass(k, n, marked, total);
}

double lt_hyper_at_most(size_t k, size_t n, size_t marked, size_t total)
{
	if (n > total || marked > total)
		return NAN;
	if (k >= n || k >= marked)
		return 1;
	if ((double)k * (double)total <= (double)n * (double)marked)
		return fmin(1, hyper_rising_tail(k, n, marked, total));
	return 1 - hyper_rising_tail(n - k - 1, n, total - marked, total);
}

double lt_hyper_at_least(size_t k, size_t n, size_t marked, size_t total)
{
	if (n > total || marked > total)
		return NAN;
	return k > n ? 0 : lt_hyper_at_most(n - k, n, total - marked, total);
}
