/* The interval is the percentile bootstrap's, widened to that of bounded.h: twenty items can easily
 * miss the few on which the machine is far off, and no resampling of them will show those.
 *
 * Lin (1991), "Divergence measures based on the Shannon entropy", IEEE Trans. Inf. Theory 37, 145-151. */
#include "libstat/distribution.h"

#include <math.h>

#include "libstat/bounded.h"
#include "libstat/memory.h"
#include "libstat/order.h"

enum { RESAMPLES = 1000, VOTES_TO_SIMULATE = 24 };

double lt_js_distance(const double *p, const double *q, size_t count)
{
	double divergence = 0;
	for (size_t i = 0; i < count; i++) {
		double sum = p[i] + q[i];
		if (p[i] == 0 || q[i] == 0)
			divergence += sum / 2;
		else
			divergence += (p[i] * log2(2 * p[i] / sum) + q[i] * log2(2 * q[i] / sum)) / 2;
	}
	/* The square root would turn a rounding error of 1e-16 into a distance of 1e-8. */
	return divergence < 1e-14 ? 0 : sqrt(fmin(1, divergence));
}

static double between_halves(
    const struct lt_opinions *item, size_t people, struct lt_random *random, double *first, double *second)
{
	size_t half = people / 2, wanted = half, left = people;
	for (size_t c = 0; c < item->classes; c++) {
		size_t taken = 0;
		for (size_t vote = 0; vote < item->votes[c]; vote++)
			taken += lt_random_below(random, left--) < wanted - taken;
		wanted -= taken;
		first[c] = (double)taken / (double)half;
		second[c] = (double)(item->votes[c] - taken) / (double)(people - half);
	}
	return lt_js_distance(first, second, item->classes);
}

static double from_own_draws(
    const double *truth, size_t classes, size_t people, struct lt_random *random, double *shares)
{
	for (size_t c = 0; c < classes; c++)
		shares[c] = 0;
	for (size_t vote = 0; vote < people; vote++) {
		size_t c = 0;
		double left = lt_random_uniform(random);
		while (c + 1 < classes && (left -= truth[c]) >= 0)
			c++;
		shares[c] += 1 / (double)people;
	}
	return lt_js_distance(truth, shares, classes);
}

bool lt_item_distances(
    const struct lt_opinions *item, struct lt_random *random, struct lt_item_distances *distances)
{
	LT_SCRATCH double *shares = LT_NEW(double, 3 * item->classes);
	if (!shares)
		return false;
	double *first = shares + item->classes, *second = first + item->classes;
	size_t people = 0;
	for (size_t c = 0; c < item->classes; c++)
		people += item->votes[c];
	for (size_t c = 0; c < item->classes; c++)
		shares[c] = (double)item->votes[c] / (double)people;
	*distances =
	    (struct lt_item_distances){ .machine = lt_js_distance(item->machine, shares, item->classes),
		    .halves = between_halves(item, people, random, first, second) };
	size_t rounds = 0;
	for (; rounds * people < VOTES_TO_SIMULATE && people > 0; rounds++)
		distances->perfect += from_own_draws(
		    item->has_probabilities ? item->machine : shares, item->classes, people, random, first);
	distances->perfect /= (double)rounds;
	return true;
}

/* Two items come from each call of the generator. */
static double resample(const double *distances, size_t n, struct lt_random *random)
{
	double even = n % 2 ? distances[lt_random_below(random, n)] : 0, odd = 0;
	for (size_t i = 0; i < n / 2; i++) {
		uint64_t bits = lt_random_bits(random);
		even += distances[(bits >> 32) * n >> 32];
		odd += distances[(bits & UINT32_MAX) * n >> 32];
	}
	return (even + odd) / (double)n;
}

/* The upper limit if `side` is 1, and the lower if it is -1. */
static double bounded_limit(
    const double *distances, size_t n, size_t gaps, double alpha, double side, struct lt_tallied *room)
{
	double worst = side > 0 ? 1 : 0, sum = (double)gaps * worst, draws = (double)(n + gaps);
	for (size_t i = 0; i < n; i++) {
		room[i] = (struct lt_tallied){ side * distances[i], 1 };
		sum += distances[i];
	}
	room[n] = (struct lt_tallied){ worst, (double)gaps };
	return sum / draws + side * lt_room_above(room, n + 1, worst, lt_leeway_for(alpha, draws, 1));
}

bool lt_mean_distance(const double *distances, size_t n, size_t gaps, double alpha, struct lt_random *random,
    struct lt_mean_distance *mean)
{
	*mean = (struct lt_mean_distance){ n ? 0 : NAN, NAN, NAN };
	for (size_t i = 0; i < n; i++)
		mean->distance += distances[i] / (double)n;
	if (n < LT_DISTRIBUTION_ITEMS)
		return true;
	LT_SCRATCH struct lt_tallied *room = LT_NEW(struct lt_tallied, n + 1);
	if (!room)
		return false;
	double means[RESAMPLES];
	for (size_t i = 0; i < RESAMPLES; i++)
		means[i] = resample(distances, n, random);
	qsort(means, RESAMPLES, sizeof *means, lt_descending);
	size_t beyond = (size_t)(alpha / 2 * RESAMPLES);
	mean->upper = fmin(1, fmax(means[beyond], bounded_limit(distances, n, gaps, alpha, 1, room)));
	mean->lower =
	    fmax(0, fmin(means[RESAMPLES - 1 - beyond], bounded_limit(distances, n, gaps, alpha, -1, room)));
	mean->distance = fmin(mean->upper, fmax(mean->lower, mean->distance));
	return true;
}

enum lt_status lt_distance_status(const struct lt_mean_distance *mean, double max_distance)
{
	if (!isnan(mean->upper) && !(mean->upper > max_distance))
		return LT_MET;
	return mean->lower > max_distance ? LT_INFEASIBLE : LT_INSUFFICIENT;
}
