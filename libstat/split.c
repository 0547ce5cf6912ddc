/* The split method. Dev chooses where to test, and cert tests there: once for each early tier, and in
 * a fixed sequence for the last. No choice reads a cert label.
 *
 * Angelopoulos, Bates, Candes, Jordan and Lei (2021), "Learn then Test", arXiv:2110.01052. */
#include <math.h>
#include <string.h>

#include "libstat/lanes.h"
#include "libstat/memory.h"
#include "libstat/order.h"
#include "libstat/random.h"
#include "libstat/settest.h"
#include "libstat/tails.h"

enum { MAX_CANDIDATES = 200, MIN_DEV_LABELS = 5 };

/* A set is chosen only if it expects this many times the cert labels that it needs. */
static const double margin = 1.5;

static double smoothed_error(size_t errors, size_t n)
{
	return ((double)errors + 0.5) / ((double)n + 1);
}

static double dev_error(const struct lt_set *set)
{
	return smoothed_error(set->dev_errors, set->dev);
}

static double expected_cert(const struct lt_trial *trial, const struct lt_set *set)
{
	return (double)trial->cert * (double)set->dev / (double)trial->dev;
}

/* Dev's distinct confidences in one lane, thinned evenly if there are too many. */
static void propose(const struct lt_trial *trial, size_t l, double *confidences)
{
	size_t dev = 0, distinct = 0;
	for (size_t i = 0; i < trial->sample->count; i++) {
		const struct lt_checked *item = &trial->sample->items[i];
		if (item->use == LT_DEV && lt_lane_of(trial, item->answers) == l)
			confidences[dev++] = item->answers[trial->tier].confidence;
	}
	qsort(confidences, dev, sizeof *confidences, lt_descending);
	for (size_t i = MIN_DEV_LABELS - 1; i < dev; i++)
		if (i + 1 == dev || confidences[i + 1] != confidences[i])
			confidences[distinct++] = confidences[i];

	struct lt_lane *lane = &trial->verdict->lanes[l];
	lane->count = distinct < MAX_CANDIDATES ? distinct : MAX_CANDIDATES;
	for (size_t s = 0; s < lane->count; s++)
		lane->sets[s].threshold = confidences[(s + 1) * distinct / lane->count - 1];
}

/* Whether dev expects every party to pass set s, on its cert labels divided by `spare`. */
static bool expects_to_pass(
    const struct lt_trial *trial, const struct lt_lane *lane, size_t s, double spare, double level)
{
	double n = floor(expected_cert(trial, &lane->sets[s]) / spare);
	for (size_t party = 0; party < lt_parties(trial); party++) {
		double rate = dev_error(&lt_party_sets(lane, party)[s]), error = lt_party(trial, party).error;
		if (!(rate < error &&
		        lt_binom_at_most((size_t)round(n * rate), (size_t)n, error) <=
		            lt_party_level(trial, party, level)))
			return false;
	}
	return true;
}

/* For an early tier: the most lenient set that dev expects to pass with labels to spare. */
static struct lt_set *single_choice(const struct lt_trial *trial, const struct lt_lane *lane, double level)
{
	for (size_t s = lane->count; s-- > 0;)
		if (expects_to_pass(trial, lane, s, margin, level))
			return &lane->sets[s];
	return NULL;
}

static bool safe_on_dev(const struct lt_trial *trial, const struct lt_lane *lane, size_t s)
{
	for (size_t party = 0; party < lt_parties(trial); party++)
		if (!(dev_error(&lt_party_sets(lane, party)[s]) <= lt_party(trial, party).error / 2))
			return false;
	return true;
}

/* For the last tier: the strictest set that is safe on dev and expects enough cert labels. */
static struct lt_set *sequence_start(const struct lt_trial *trial, const struct lt_lane *lane, double level)
{
	double enough = margin * lt_fewest_for_all(trial, level);
	for (size_t s = 0; s < lane->count; s++)
		if (safe_on_dev(trial, lane, s) && expected_cert(trial, &lane->sets[s]) >= enough)
			return &lane->sets[s];
	return NULL;
}

static bool is_last(const struct lt_trial *trial, const struct lt_lane *lane)
{
	return lane->tier + 1 == trial->corpus->tiers;
}

/* The share of dev that a lane's choice is expected to end up covering. */
static double expected_coverage(const struct lt_trial *trial, const struct lt_lane *lane, double level)
{
	const struct lt_set *reached = is_last(trial, lane) ? NULL : lane->chosen;
	for (const struct lt_set *set = lane->chosen;
	     set && is_last(trial, lane) && set < lane->sets + lane->count &&
	     expects_to_pass(trial, lane, (size_t)(set - lane->sets), 1, level);
	     set++)
		reached = set;
	return reached ? (double)reached->dev / (double)trial->dev : 0;
}

/* Lets dev choose a set for each lane of the tiers from `first` on. Adds up their expected coverage. */
static bool choose(struct lt_trial *trial, size_t first, double *coverage)
{
	struct lt_verdict *verdict = trial->verdict;
	double tier_level = trial->level / (double)(trial->corpus->tiers - first);
	LT_SCRATCH double *confidences = LT_NEW(double, trial->dev);
	if (!confidences)
		return false;
	for (size_t tier = first; tier < trial->corpus->tiers; tier++) {
		if (!lt_open_lanes(trial, tier, tier_level, MAX_CANDIDATES))
			return false;
		for (size_t l = trial->first_lane; l < verdict->lane_count; l++)
			propose(trial, l, confidences);
		if (!lt_count_corpus(trial) || !lt_count_sample(trial))
			return false;

		double level = tier_level / (double)(verdict->lane_count - trial->first_lane);
		for (size_t l = trial->first_lane; l < verdict->lane_count; l++) {
			struct lt_lane *lane = &verdict->lanes[l];
			const struct lt_set *set =
			    (is_last(trial, lane) ? sequence_start : single_choice)(trial, lane, level);
			if (set)
				lt_choose_set(trial, lane, set, false);
			*coverage += expected_coverage(trial, lane, level);
		}
	}
	return true;
}

static bool expect_of_last_alone(const struct lt_trial *cascade, double *coverage)
{
	struct lt_verdict verdict = { 0 };
	struct lt_trial trial = *cascade;
	trial.verdict = &verdict;
	bool ok = lt_verdict_init(&verdict, trial.corpus->tiers, cascade->verdict->rule.classes) &&
	    choose(&trial, trial.corpus->tiers - 1, coverage);
	lt_verdict_free(&verdict);
	return ok;
}

/* The sets that a lane may test run from dev's choice up to this one. */
static size_t end_of_tests(const struct lt_trial *trial, const struct lt_lane *lane)
{
	return is_last(trial, lane) ? lane->count : (size_t)(lane->chosen - lane->sets) + 1;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
	return lt_random_bits(&(struct lt_random){ hash ^ word });
}

/* A hash of the sets that may be tested. Tests move the choices, so it must be taken before them. */
static uint64_t name_choice(const struct lt_trial *trial)
{
	const struct lt_verdict *verdict = trial->verdict;
	uint64_t hash = mix(0, verdict->rule.classes);
	for (size_t l = 0; l < verdict->lane_count; l++) {
		const struct lt_lane *lane = &verdict->lanes[l];
		if (!lane->chosen)
			continue;
		hash = mix(mix(hash, lane->tier), lane->label);
		for (size_t s = (size_t)(lane->chosen - lane->sets); s < end_of_tests(trial, lane); s++) {
			double threshold = fabs(lane->sets[s].threshold); /* -0 is 0 */
			uint64_t bits;
			memcpy(&bits, &threshold, sizeof bits);
			hash = mix(hash, bits);
		}
	}
	return hash ? hash : 1;
}

/* Returns whether anything passed. */
static bool test_choice(const struct lt_trial *trial, struct lt_lane *lane, double level)
{
	size_t start = (size_t)(lane->chosen - lane->sets), end = end_of_tests(trial, lane);
	for (size_t s = start; s < end && lt_test_set(trial, lane, s, level); s++)
		lt_choose_set(trial, lane, &lane->sets[s], true);
	return lane->chosen->passed;
}

/* Whether a study of `draws` labels would choose this set and pass it, if it errs at `rate`. */
static bool would_pass(const struct lt_trial *trial, const struct lt_lane *lane, const struct lt_set *set,
    double rate, size_t draws)
{
	double error = trial->contract->error;
	double level = lt_test_level(trial->contract->alpha, draws, trial->corpus->items) /
	    (double)trial->verdict->lane_count;
	/* With no cert draw yet, the new ones are taken to be cert. */
	double cert = trial->cert ? (double)draws * (double)trial->cert / (double)(trial->cert + trial->dev)
	                          : (double)(draws - trial->dev);
	if (!is_last(trial, lane))
		return lt_expected_p_value(trial, set, cert / margin, rate) <= level;
	return cert * (double)set->dev / (double)trial->dev >= margin * lt_fewest_labels(error, level) &&
	    lt_expected_p_value(trial, set, cert, rate) <= level;
}

/* The fewest draws, from `from` up, with which some set that dev could choose would pass. */
static void project(const struct lt_trial *trial, const struct lt_lane *lane, bool with_cert, size_t from,
    struct lt_outlook *outlook)
{
	double error = trial->contract->error;
	outlook->labels_needed = 0;
	outlook->coverage = NAN;
	for (size_t s = lane->count; s-- > 0;) {
		const struct lt_set *set = &lane->sets[s];
		double rate = with_cert ? smoothed_error(set->dev_errors + set->errors, set->dev + set->n)
		                        : dev_error(set);
		if (!(dev_error(set) <= (is_last(trial, lane) ? error / 2 : error) && rate < error))
			continue;
		size_t draws = from, best = outlook->labels_needed ? outlook->labels_needed : SIZE_MAX;
		while (draws && draws < best && !would_pass(trial, lane, set, rate, draws))
			draws = lt_next_size(draws);
		if (draws && draws < best) {
			outlook->labels_needed = draws;
			outlook->coverage = (double)set->items / (double)trial->corpus->items;
		}
	}
}

/* The draws that it takes for dev to judge a lane and for cert to pass it, if all goes well. */
static size_t draws_to_start(const struct lt_trial *trial)
{
	double error = trial->contract->error, draws = (double)(trial->dev + trial->cert);
	double dev_share = trial->dev && trial->cert ? (double)trial->dev / draws : 0.5;
	double fewest = lt_fewest_labels(error, trial->verdict->level / (double)trial->verdict->lane_count);
	double needed =
	    fmax(fmax(LT_LABELS_TO_JUDGE, 1 / error) / dev_share, margin * fewest / (1 - dev_share));
	return (size_t)ceil(fmax(needed, 1.25 * draws));
}

/* What stands in the way of a lane in which nothing passed. */
static struct lt_outlook outlook_of(const struct lt_trial *trial, const struct lt_lane *lane)
{
	double error = trial->contract->error;
	size_t draws = trial->dev + trial->cert;
	struct lt_outlook outlook = { LT_INSUFFICIENT, LT_FEW_LABELS, NAN, 0, NAN };
	bool spotless = false; /* dev's error is never 0, so a small target can lie below a flawless set's */
	for (size_t s = 0; s < lane->count; s++) {
		outlook.lowest_error = fmin(outlook.lowest_error, dev_error(&lane->sets[s]));
		spotless =
		    spotless || (lane->sets[s].dev >= LT_LABELS_TO_JUDGE && lane->sets[s].dev_errors == 0);
	}

	if (!(outlook.lowest_error < error)) {
		if (lane->count == 0 || lane->sets[lane->count - 1].dev < LT_LABELS_TO_JUDGE || spotless) {
			outlook.labels_needed = draws_to_start(trial);
		} else {
			outlook.status = LT_INFEASIBLE;
			outlook.obstacle = lane->count == 1 ? LT_NO_SEPARATION : LT_ERROR_HIGH;
		}
	} else if (is_last(trial, lane) && outlook.lowest_error > error / 2) {
		outlook.obstacle = LT_DEV_MARGINAL;
	} else {
		project(trial, lane, false, draws, &outlook);
		if (outlook.labels_needed == draws)
			project(trial, lane, true, draws + draws / 4 + 1, &outlook);
		if (outlook.labels_needed == 0)
			outlook.obstacle = LT_NOT_CONFIRMED;
	}
	return outlook;
}

/* An early tier that dev has barely seen says nothing against the verdict of a later one. */
static void find_outlook(const struct lt_trial *trial)
{
	struct lt_verdict *verdict = trial->verdict;
	size_t last_reached = 0;
	for (size_t l = 0; l < verdict->lane_count; l++)
		last_reached = verdict->lanes[l].items > 0 ? verdict->lanes[l].tier : last_reached;
	for (size_t l = 0; l < verdict->lane_count; l++) {
		const struct lt_lane *lane = &verdict->lanes[l];
		if (lane->count > 0 || (lane->items > 0 && lane->tier == last_reached))
			lt_keep_better_outlook(&verdict->outlook, outlook_of(trial, lane));
	}
}

bool lt_split(struct lt_trial *trial)
{
	struct lt_verdict *verdict = trial->verdict;
	if (trial->corpus->tiers > 1 && !trial->skips_outlook &&
	    !expect_of_last_alone(trial, &verdict->expected_coverage_of_last))
		return false;
	if (!choose(trial, 0, &verdict->expected_coverage))
		return false;
	verdict->choice = name_choice(trial);

	size_t tested = 0;
	for (size_t l = 0; l < verdict->lane_count; l++)
		tested += verdict->lanes[l].chosen != NULL;
	bool passed = false;
	for (size_t l = 0; l < verdict->lane_count; l++)
		if (verdict->lanes[l].chosen &&
		    test_choice(trial, &verdict->lanes[l], trial->level / (double)tested))
			passed = true;
	if (!passed && !trial->skips_outlook)
		find_outlook(trial);
	return true;
}
