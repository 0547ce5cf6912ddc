/* The pooled method. Its candidates come from confidences alone, so every label tests. They are
 * walked from strict to lenient in Wiens's fallback procedure, from a few entry points.
 *
 * Wiens (2003), Pharmaceutical Statistics 2, 211-215.
 * Angelopoulos, Bates, Candes, Jordan and Lei (2021), "Learn then Test", arXiv:2110.01052. */
#include <math.h>

#include "libstat/lanes.h"
#include "libstat/percentiles.h"
#include "libstat/settest.h"
#include "libstat/staging.h"
#include "libstat/tails.h"
#include "libstat/tiers.h"

/* The test after a pilot is meant to be a study's last, and worth finer steps. */
enum { STEPS = 100, FINE_STEPS = 400, ENTRIES = 4 };

/* Whether a corpus is hopeless must not depend on how little of the level this look has. */
static const double least_level_to_judge = 0.05;

/* Gives each candidate its share of the level, from the number of draws that each holds. The first entry is
 * the strictest that could pass with its share, for a corpus of which little is acceptable. */
static void share_level(
    const double *held, size_t count, double draws, double fewest, double level, double *shares)
{
	static const double weights[ENTRIES] = { 0.4, 0.4, 0.1, 0.1 };
	double usual = fmin(3 * fewest, fmax(draws / 2, 1.2 * fewest));
	double strict = fmin(usual, fmax(draws / 10, 1.5 * fewest));
	const double needs[ENTRIES] = { strict, usual, sqrt(usual * draws), INFINITY };
	for (size_t s = 0; s < count; s++)
		shares[s] = 0;
	for (size_t entry = 0; entry < ENTRIES; entry++) {
		size_t s = 0;
		while (s + 1 < count && held[s] < needs[entry])
			s++;
		shares[s] += weights[entry] * level;
	}
}

static void walk(const struct lt_trial *trial, struct lt_lane *lane, double level)
{
	double held[FINE_STEPS], shares[FINE_STEPS] = { 0 }, carried = 0;
	for (size_t s = 0; s < lane->count; s++)
		held[s] = (double)lane->sets[s].n;
	if (trial->contract->staging.pilot)
		lt_stage_lane(trial, lane, level, shares);
	else
		share_level(
		    held, lane->count, held[lane->count - 1], lt_fewest_for_all(trial, level), level, shares);
	for (size_t s = 0; s < lane->count; s++) {
		carried += shares[s];
		if (carried > 0 && lt_test_set(trial, lane, s, carried))
			lt_choose_set(trial, lane, &lane->sets[s], true);
		else
			carried = 0;
	}
}

/* The strictest set with enough labels for its error to say something; failing that, the whole lane. */
static size_t first_judged(const struct lt_lane *lane, double fewest)
{
	size_t s = 0;
	while (s + 1 < lane->count && (double)lane->sets[s].n < fmin(LT_LABELS_TO_JUDGE, fewest))
		s++;
	/* Where ties make the next set far larger, it says little of a stricter one that has half the labels.
	 */
	size_t stricter = s > 0 ? lane->sets[s - 1].n : 0;
	return s -
	    (2 * (double)stricter >= fmin(LT_LABELS_TO_JUDGE, fewest) && lane->sets[s].n > 4 * stricter);
}

/* The error to expect of each set: the lowest seen in it or in a more lenient one. */
static void expected_errors(const struct lt_lane *lane, size_t judged, double *rates)
{
	double lowest = 1;
	for (size_t s = lane->count; s-- > 0;) {
		if (s >= judged)
			lowest =
			    fmin(lowest, (double)lane->sets[s].errors / fmax(1, (double)lane->sets[s].n));
		rates[s] = lowest;
	}
}

/* The entry point that `draws` labels would pass if they erred at these rates, or NULL. */
static const struct lt_set *expected_pass(
    const struct lt_trial *trial, const struct lt_lane *lane, const double *rates, size_t draws)
{
	const struct lt_corpus *corpus = trial->corpus;
	double held[FINE_STEPS], shares[FINE_STEPS];
	double level =
	    lt_test_level(trial->contract->alpha, draws, corpus->items) / (double)trial->verdict->lane_count;
	for (size_t s = 0; s < lane->count; s++)
		held[s] = (double)draws * (double)lane->sets[s].items / (double)corpus->items;
	share_level(held, lane->count, held[lane->count - 1], lt_fewest_labels(trial->contract->error, level),
	    level, shares);
	for (size_t s = lane->count; s-- > 0;)
		if (shares[s] > 0 && rates[s] < trial->contract->error &&
		    lt_expected_p_value(trial, &lane->sets[s], (double)draws, rates[s]) <= shares[s])
			return &lane->sets[s];
	return NULL;
}

/* What stands in the way of a lane in which nothing passed. */
static struct lt_outlook outlook_of(const struct lt_trial *trial, const struct lt_lane *lane, double level)
{
	level = fmax(level, least_level_to_judge / (double)trial->verdict->lane_count);
	double error = trial->contract->error, fewest = lt_fewest_labels(error, level);
	double rates[FINE_STEPS] = { 0 };
	size_t judged = first_judged(lane, fewest), at_least = trial->cert + trial->cert / 4 + 1;
	const struct lt_set *strictest = &lane->sets[judged], *whole = &lane->sets[lane->count - 1];
	expected_errors(lane, judged, rates);
	struct lt_outlook outlook = { LT_INSUFFICIENT, LT_FEW_LABELS, whole->n ? rates[0] : NAN, 0, NAN };

	if (rates[0] < error) {
		const struct lt_set *set = NULL;
		size_t draws = at_least;
		while (draws && !(set = expected_pass(trial, lane, rates, draws)))
			draws = lt_next_size(draws);
		outlook.labels_needed = draws;
		outlook.coverage = set ? (double)set->items / (double)trial->corpus->items : NAN;
		return outlook;
	}

	/* "Infeasible" sends a whole corpus to people, so it needs a real look at the most confident items.
	 */
	double ample = 4 * fmax(LT_LABELS_TO_JUDGE, fewest);
	bool saw_the_top = whole->n >= LT_LABELS_TO_JUDGE && (judged == 0 || 4 * strictest->n <= whole->n);
	bool clearly_above = lt_binom_at_least(strictest->errors, strictest->n, error) <= level;
	if ((double)whole->n >= ample || (saw_the_top && clearly_above)) {
		outlook.status = LT_INFEASIBLE;
		outlook.obstacle = lane->count == 1 ? LT_NO_SEPARATION : LT_ERROR_HIGH;
	} else {
		double draws = ample * (double)trial->corpus->items / (double)whole->items;
		outlook.labels_needed = (size_t)fmax(ceil(draws), (double)at_least);
	}
	return outlook;
}

bool lt_pooled_walk(const struct lt_trial *trial)
{
	struct lt_verdict *verdict = trial->verdict;
	bool passed = false;
	for (size_t l = 0; l < verdict->lane_count && verdict->lanes[l].count > 0; l++) {
		verdict->lanes[l].chosen = NULL;
		walk(trial, &verdict->lanes[l], trial->level / (double)verdict->lane_count);
		passed = passed || verdict->lanes[l].chosen;
	}
	return passed;
}

bool lt_pooled(struct lt_trial *trial)
{
	struct lt_verdict *verdict = trial->verdict;
	const struct lt_staging *staging = &trial->contract->staging;
	size_t steps = staging->pilot ? FINE_STEPS : STEPS;
	trial->scouts = staging->planned ? lt_scout_count(trial) : 0;
	bool counted = trial->corpus->tiers > 1
	    ? lt_cascade_sets(trial, steps)
	    : lt_open_lanes(trial, 0, staging->pilot ? trial->least_alpha : trial->level, steps) &&
	        lt_percentile_sets(trial, steps) && lt_count_sample(trial);
	if (!counted)
		return false;
	if (staging->planned && !staging->pilot)
		verdict->next_draws = lt_draws_after_pilot(trial);
	if (lt_pooled_walk(trial) || trial->skips_outlook)
		return true;
	double level = verdict->level / (double)verdict->lane_count;
	for (size_t l = 0; l < verdict->lane_count && verdict->lanes[l].count > 0; l++)
		lt_keep_better_outlook(&verdict->outlook, outlook_of(trial, &verdict->lanes[l], level));
	return true;
}
