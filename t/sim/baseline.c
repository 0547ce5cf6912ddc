#include "t/sim/baseline.h"

#include <math.h>

#include "libstat/student.h"

/* Of the residuals, truth - weight * machine, each counted 1/pi times. */
struct moments {
	double n, total, mean, variance, variance_of_mean;
};

static struct moments moments_of(const struct lt_ppi_problem *problem, double weight)
{
	const struct lt_observation *first = problem->observations, *end = first + problem->count;
	struct moments moments = { 0 };
	for (const struct lt_observation *at = first; at < end; at++) {
		if (isnan(at->truth))
			continue;
		moments.n += at->count;
		moments.total += at->count / at->pi;
		moments.mean += at->count / at->pi * (at->truth - weight * at->machine);
	}
	moments.mean /= moments.total;
	for (const struct lt_observation *at = first; at < end; at++) {
		if (isnan(at->truth))
			continue;
		double residual = at->truth - weight * at->machine - moments.mean;
		double share = at->count / at->pi * residual * residual / moments.total;
		moments.variance += share;
		moments.variance_of_mean += share * (1 - at->pi) / at->pi / moments.total;
	}
	return moments;
}

/* The variance is a parabola in the weight, so three points give its lowest. */
static double best_weight(const struct lt_ppi_problem *problem)
{
	double before = moments_of(problem, -1).variance_of_mean,
	       at = moments_of(problem, 0).variance_of_mean, after = moments_of(problem, 1).variance_of_mean,
	       bend = before - 2 * at + after;
	return bend > 1e-15 ? fmin(1, fmax(0, (before - after) / (2 * bend))) : 0;
}

struct lt_interval textbook_interval(const struct lt_ppi_problem *problem)
{
	double weight = isnan(problem->machine_mean) ? 0 : best_weight(problem);
	struct moments moments = moments_of(problem, weight);
	double estimate = moments.mean + (weight > 0 ? weight * problem->machine_mean : 0);
	double room = lt_normal_exceeded(problem->alpha / 2) * sqrt(moments.variance_of_mean);
	return (struct lt_interval){ estimate, estimate - room, estimate + room };
}

double people_alone_width(const struct lt_ppi_problem *problem, bool is_share)
{
	struct moments moments = moments_of(problem, 0);
	double n = moments.n / (1 - moments.n / (problem->items > 0 ? problem->items : moments.total));
	if (!is_share)
		return 2 * lt_student_exceeded(problem->alpha / 2, moments.n - 1) *
		    sqrt(moments.variance * moments.n / (moments.n - 1) / n);
	double z = lt_normal_exceeded(problem->alpha / 2);
	return 2 * z * sqrt(moments.variance / n + z * z / (4 * n * n)) / (1 + z * z / n);
}
