/* The estimate is weight * (the machine's mean) + the sample's mean of (truth - weight * machine), each
 * item counted 1/pi times: PPI++ for equal probabilities, and otherwise the Horvitz-Thompson difference
 * estimator with a fitted slope and intercept. Its limits come from bounded.h, not from a normal curve.
 *
 * Angelopoulos, Duchi and Zrnic (2023), "PPI++: efficient prediction-powered inference", arXiv:2311.01453.
 * Sarndal, Swensson and Wretman (1992), Model Assisted Survey Sampling, chapter 6. */
#include "libstat/ppi.h"

#include "libstat/bounded.h"
#include "libstat/corpus.h"
#include "libstat/memory.h"
#include "libstat/student.h"

/* The sample, at the size asked for. */
struct design {
	const struct lt_ppi_problem *problem;
	double growth;
	double pi_scale, lowest_pi; /* an observation's pi is its own times pi_scale */
	double draws, total_weight; /* gaps included */
	double answered, kish;
	double unseen; /* the share of the items that may lie in a thin stratum which no draw hit */
	struct lt_tallied *room;
};

static double pi_of(const struct design *design, const struct lt_observation *observation)
{
	return fmin(1, observation->pi * design->pi_scale);
}

static double weight_of(const struct design *design, const struct lt_observation *observation)
{
	return observation->count * design->growth / pi_of(design, observation);
}

/* How far an item drawn with this probability moves the estimate, the finite-corpus correction included. */
static double pull_of(double pi)
{
	return sqrt(1 - pi) / pi;
}

static void read_design(struct design *design)
{
	const struct lt_ppi_problem *problem = design->problem;
	const struct lt_observation *first = problem->observations, *end = first + problem->count;
	double draws = 0, accounted = 0, lowest = 1, highest = 0, squares = 0, answered_weight = 0;
	for (const struct lt_observation *at = first; at < end; at++) {
		draws += at->count;
		accounted += at->count / at->pi;
		lowest = fmin(lowest, at->pi);
		highest = fmax(highest, at->pi);
	}
	/* Where the design has a much thinner stratum than any seen here, the items that the weights do not
	 * account for may be of it. Otherwise, draws that share one pi are a uniform sample of the size that
	 * it came to. */
	bool thinner = 1.5 * problem->lowest_pi < lowest;
	if (thinner && problem->items > 0)
		design->unseen = fmax(0, 1 - accounted / problem->items) / fmax(1, design->growth);
	bool uniform = !lt_pi_differs(lowest, highest) && problem->items > 0;
	design->pi_scale = design->growth * (uniform ? draws / problem->items / lowest : 1);
	design->lowest_pi = fmin(1,
	    design->pi_scale *
	        (problem->items == 0 && problem->lowest_pi > 0 ? fmin(lowest, problem->lowest_pi) : lowest));
	design->draws = draws * design->growth;
	for (const struct lt_observation *at = first; at < end; at++) {
		design->total_weight += weight_of(design, at);
		if (!isnan(at->truth)) {
			design->answered += at->count * design->growth;
			answered_weight += weight_of(design, at);
			squares += weight_of(design, at) / pi_of(design, at);
		}
	}
	design->kish = answered_weight * answered_weight / squares;
}

/* The slope that gives the least variance under the design, within [0, 1]. */
static double fit_weight(const struct design *design)
{
	const struct lt_ppi_problem *problem = design->problem;
	const struct lt_observation *first = problem->observations, *end = first + problem->count;
	double total = 0, truth = 0, machine = 0, covariance = 0, variance = 0;
	for (const struct lt_observation *at = first; at < end; at++) {
		if (isnan(at->truth))
			continue;
		total += weight_of(design, at);
		truth += weight_of(design, at) * at->truth;
		machine += weight_of(design, at) * at->machine;
	}
	for (const struct lt_observation *at = first; at < end; at++) {
		double pi = pi_of(design, at), leverage = weight_of(design, at) * (1 - pi) / pi;
		if (isnan(at->truth))
			continue;
		covariance += leverage * (at->truth - truth / total) * (at->machine - machine / total);
		variance += leverage * (at->machine - machine / total) * (at->machine - machine / total);
	}
	double range = problem->machine_high - problem->machine_low;
	bool varies = range > 0 && variance > 1e-12 * range * range * total;
	return varies && !isnan(problem->machine_mean) ? fmin(1, fmax(0, covariance / variance)) : 0;
}

static double powered(double weight, double machine)
{
	return weight > 0 ? weight * machine : 0;
}

/* The upper limit if `side` is 1, and the lower if it is -1. Gaps take the values that push it furthest. */
static double limit(const struct design *design, double weight, struct lt_leeway leeway, double side)
{
	const struct lt_ppi_problem *problem = design->problem;
	double extreme = side > 0 ? problem->high : problem->low, mean = 0;
	double bound = extreme - powered(weight, side > 0 ? problem->machine_low : problem->machine_high);
	for (size_t i = 0; i < problem->count; i++) {
		const struct lt_observation *at = &problem->observations[i];
		double residual = (isnan(at->truth) ? extreme : at->truth) - powered(weight, at->machine);
		design->room[i] =
		    (struct lt_tallied){ isnan(residual) ? bound : residual, at->count * design->growth };
		mean += design->room[i].value * weight_of(design, at) / design->total_weight;
	}
	/* Each draw's pull on the estimate, on a scale where their plain mean has the design's variance. */
	double scale = side * design->draws / design->total_weight;
	for (size_t i = 0; i < problem->count; i++) {
		double pi = pi_of(design, &problem->observations[i]);
		design->room[i].value = (design->room[i].value - mean) * scale * pull_of(pi);
	}
	double room = lt_room_above(
	    design->room, problem->count, (bound - mean) * scale * pull_of(design->lowest_pi), leeway);
	room += design->unseen * fmax(0, side * (bound - mean) - room);
	/* Near a census the few items that are left move the truth in whole steps, so add up to half of one.
	 * This also keeps a census's interval from being empty. */
	room += design->lowest_pi * (problem->high - problem->low) / (2 * design->total_weight);
	return fmin(
	    problem->high, fmax(problem->low, powered(weight, problem->machine_mean) + mean + side * room));
}

static double point_estimate(const struct design *design, double weight)
{
	const struct lt_ppi_problem *problem = design->problem;
	double total = 0, sum = 0;
	for (const struct lt_observation *at = problem->observations;
	     at < problem->observations + problem->count; at++) {
		if (!isnan(at->truth)) {
			total += weight_of(design, at);
			sum += weight_of(design, at) * (at->truth - powered(weight, at->machine));
		}
	}
	return fmin(problem->high, fmax(problem->low, powered(weight, problem->machine_mean) + sum / total));
}

static struct lt_interval interval_at(const struct design *design, double weight, struct lt_leeway leeway)
{
	struct lt_interval interval = { point_estimate(design, weight), limit(design, weight, leeway, -1),
		limit(design, weight, leeway, 1) };
	interval.estimate = fmin(interval.upper, fmax(interval.lower, interval.estimate));
	return interval;
}

static double width_of(struct lt_interval interval)
{
	return interval.upper - interval.lower;
}

/* A larger weight widens the range of the residuals that the sample may have missed. So in a small
 * sample, part of the fitted weight can do better than all of it. */
static void add_machine(const struct design *design, struct lt_estimate *estimate)
{
	const double parts = 4, worth_it = 0.98;
	double fitted = fit_weight(design);
	struct lt_leeway leeway = lt_leeway_for(design->problem->alpha, design->kish, 2);
	double to_beat = INFINITY;
	for (int part = (int)parts; fitted > 0 && part > 0; part--) {
		struct lt_interval interval = interval_at(design, fitted * part / parts, leeway);
		/* Limits that were cut off at an end of the scale are narrow only because the estimate fell
		 * outside it. */
		if (interval.estimate == design->problem->low || interval.estimate == design->problem->high)
			continue;
		if (!(width_of(interval) < worth_it * to_beat))
			break;
		to_beat = width_of(interval);
		if (to_beat < width_of(estimate->people_alone)) {
			estimate->with_machine = interval;
			estimate->weight = fitted * part / parts;
		}
	}
}

bool lt_ppi(const struct lt_ppi_problem *problem, double growth, struct lt_estimate *estimate)
{
	const struct lt_interval unknown = { NAN, NAN, NAN };
	*estimate = (struct lt_estimate){ unknown, unknown, NAN, 0, NAN };
	LT_SCRATCH struct lt_tallied *room = LT_NEW(struct lt_tallied, problem->count);
	if (!room)
		return false;
	struct design design = { .problem = problem, .growth = growth, .room = room };
	if (problem->count > 0)
		read_design(&design);
	if (design.answered == 0)
		return true;
	estimate->n = design.answered;
	estimate->weight = 0;
	if (design.answered < LT_PPI_LABELS) {
		estimate->with_machine.estimate = estimate->people_alone.estimate =
		    point_estimate(&design, 0);
		return true;
	}
	estimate->with_machine = estimate->people_alone =
	    interval_at(&design, 0, lt_leeway_for(problem->alpha, design.kish, 1));
	add_machine(&design, estimate);
	/* A width goes as the root of 1/n - 1/N. */
	double gain = pow(width_of(estimate->people_alone) / width_of(estimate->with_machine), 2);
	double census = 1 / fmax(design.kish, problem->items > 0 ? problem->items : design.total_weight);
	estimate->effective_n = 1 / (census + (1 / design.kish - census) / gain);
	return true;
}
