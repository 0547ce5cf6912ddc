/* The limit is the largest mean of any distribution below the bound that the sample fits. Such a
 * distribution may put mass where nothing was seen, so the limit allows for a rare large value that the
 * sample missed, yet pays nothing for that once the spread that was seen is the greater worry.
 *
 * Fit is judged twice, and the further limit stands. By Pearson's chi-square, a proportion gets Wilson's
 * limit, which is sound on the side of the long tail; by the likelihood ratio, it gets one that is sound on
 * the other. Each maximum over distributions has a convex dual in one number, mu, at or above the bound:
 *     Pearson:          mu - mean(sqrt(mu - x))^2 / (1 + critical / n)
 *     likelihood ratio: mu - exp(mean(log(mu - x)) - critical / 2n)
 * Every mu gives a valid limit, so an inexact search errs only on the safe side.
 *
 * Wilson (1927), JASA 22, 209-212. Owen (1988), Biometrika 75, 237-249. */
#include "libstat/bounded.h"

#include <math.h>
#include <stdbool.h>

#include "libstat/student.h"

struct search {
	const struct lt_tallied *values;
	size_t count;
	double n, mean, slack; /* slack is critical / n */
	bool pearson;
};

/* The dual at mean + distance, less the mean. *excess is 0 at the best mu and falls as mu grows. */
static double dual(const struct search *search, double distance, double *excess)
{
	double first = 0, second = 0;
	for (const struct lt_tallied *at = search->values; at < search->values + search->count; at++) {
		double gap = 1 - (at->value - search->mean) / distance, root = sqrt(gap);
		first += at->count * (search->pearson ? root : log(gap));
		second += at->count / (search->pearson ? root : gap);
	}
	first /= search->n;
	second /= search->n;
	if (search->pearson) {
		*excess = log(fmax(first * second - 1, 1e-300) / search->slack);
		return distance * (1 - first * first / (1 + search->slack));
	}
	*excess = log(fmax(first + log(second), 1e-300) / (search->slack / 2));
	return -distance * expm1(first - search->slack / 2);
}

/* Far from the values, the excess falls by 2 for each step of 1 in the log of the distance. So the
 * secant method on that scale needs few steps, and bisection stands by for when it strays. */
static double minimize(const struct search *search, double nearest, double guess)
{
	double low = log(nearest), high = INFINITY, previous = low, previous_excess;
	double best = dual(search, nearest, &previous_excess), at = log(fmax(guess, 1.5 * nearest));
	if (previous_excess <= 0)
		return best;
	for (int step = 0; step < 60; step++) {
		double excess;
		best = fmin(best, dual(search, exp(at), &excess));
		if (fabs(excess) < 1e-4)
			break;
		*(excess > 0 ? &low : &high) = at;
		double next = at - excess * (at - previous) / (excess - previous_excess);
		previous = at;
		previous_excess = excess;
		at = next > low && next < high ? next : isinf(high) ? low + 1 : (low + high) / 2;
	}
	return best;
}

/* Pearson's limit answers for what was not seen, and matches the exact one for no events as it stands. The
 * other answers for the spread. It pays for the fitted numbers, and for the steps of a count, which move
 * the coverage by something like 1 / sqrt(n). */
struct lt_leeway lt_leeway_for(double alpha, double n, double fitted)
{
	n = fmax(n, fitted + 2);
	double z = lt_normal_exceeded(alpha / 2), t = lt_student_exceeded(alpha / 2, n - fitted);
	double spread = fmax(t * t * n / (n - 1), z * z * (1 + 1 / sqrt(n)));
	return (struct lt_leeway){ z * z, spread * (1 + 3 * (fitted - 1) / n) };
}

double lt_room_above(const struct lt_tallied *values, size_t count, double bound, struct lt_leeway leeway)
{
	struct search search = { .values = values, .count = count };
	double variance = 0;
	for (size_t i = 0; i < count; i++) {
		search.n += values[i].count;
		search.mean += values[i].count * values[i].value;
		bound = fmax(bound, values[i].value);
	}
	search.mean /= search.n;
	search.slack = leeway.likelihood / search.n;
	for (size_t i = 0; i < count; i++)
		variance += values[i].count * (values[i].value - search.mean) *
		    (values[i].value - search.mean) / search.n;
	/* Just beyond the bound, so that a value on it has a logarithm. */
	double nearest = (bound - search.mean) * (1 + 1e-9) + 1e-12 * fabs(bound);
	if (!(nearest > 0))
		return 0;
	double by_ratio = minimize(&search, nearest, sqrt(variance / search.slack));
	search.pearson = true;
	search.slack = leeway.pearson / search.n;
	return fmax(by_ratio, minimize(&search, nearest, sqrt(variance / search.slack) / 2));
}
