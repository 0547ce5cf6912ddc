/* Only drawn items show their pi. So a set whose draws share one pi may still hold a thinly sampled
 * stratum that no draw hit, and those are the very samples that flatter it. A set counts as uniform
 * only if the whole sample shows that its strata follow confidence, or class under per_class. */
#include "libstat/uniform.h"

#include "libstat/memory.h"
#include "libstat/tails.h"

/* A set with so few draws for its pi holds items that had a smaller one. */
static const double too_few_draws = 1e-3;

/* The stratum of the most confident draw of a group. */
struct stratum {
	bool found;
	double pi;
	double highest, lowest; /* the confidences of its draws */
	double highest_outside; /* and of the group's other draws */
};

bool lt_drawn_unequally(const struct lt_sample *sample)
{
	double first_pi[] = { [LT_CERT] = NAN, [LT_DEV] = NAN };
	for (size_t i = 0; i < sample->count; i++) {
		const struct lt_checked *item = &sample->items[i];
		if (item->use == LT_EXTRA)
			continue;
		if (isnan(first_pi[item->use]))
			first_pi[item->use] = item->pi;
		if (lt_pi_differs(first_pi[item->use], item->pi))
			return true;
	}
	return false;
}

/* Finds the top stratum of each class by one tier's answers, among all draws or those in the open lanes. */
static void find_strata(const struct lt_trial *trial, size_t tier, bool in_lanes, struct stratum *strata)
{
	for (size_t c = 0; c < trial->verdict->rule.classes; c++)
		strata[c] = (struct stratum){ .found = false };
	for (int pass = 0; pass < 2; pass++) {
		for (size_t i = 0; i < trial->sample->count; i++) {
			const struct lt_checked *item = &trial->sample->items[i];
			if (item->use == LT_EXTRA ||
			    (in_lanes && lt_lane_of(trial, item->answers) == LT_NO_LANE))
				continue;
			double confidence = item->answers[tier].confidence;
			struct stratum *top =
			    &strata[trial->contract->per_class ? item->answers[tier].label : 0];
			if (pass == 0) {
				if (!top->found || confidence > top->highest)
					*top = (struct stratum){ true, item->pi, confidence, confidence,
						-INFINITY };
			} else if (lt_pi_differs(top->pi, item->pi)) {
				top->highest_outside = fmax(top->highest_outside, confidence);
			} else {
				top->lowest = fmin(top->lowest, confidence);
			}
		}
	}
}

static bool stands_apart(const struct stratum *top)
{
	return !top->found || top->lowest > top->highest_outside;
}

/* Whether the strata follow the answers of the open tier, or of one before it. */
static bool strata_follow_answers(const struct lt_trial *trial, struct stratum *strata)
{
	size_t classes = trial->verdict->rule.classes;
	for (size_t tier = 0; tier <= trial->tier; tier++) {
		find_strata(trial, tier, false, strata);
		size_t c = 0;
		while (c < classes && stands_apart(&strata[c]))
			c++;
		if (c == classes)
			return true;
	}
	return false;
}

/* Below a stratum's last draw its edge may lie anywhere, so a set must end on that draw or above. */
static bool lies_within(const struct lt_set *set, const struct stratum *top)
{
	return stands_apart(top) && (top->highest_outside == -INFINITY || set->threshold >= top->lowest) &&
	    !(lt_binom_at_most(set->n + set->dev, set->items, top->pi) < too_few_draws);
}

bool lt_mark_unequal_sets(const struct lt_trial *trial)
{
	struct lt_verdict *verdict = trial->verdict;
	LT_SCRATCH struct stratum *strata = LT_NEW(struct stratum, verdict->rule.classes);
	if (!strata)
		return false;
	bool explained = strata_follow_answers(trial, strata);
	find_strata(trial, trial->tier, true, strata);
	for (size_t l = trial->first_lane; l < verdict->lane_count; l++) {
		struct lt_lane *lane = &verdict->lanes[l];
		const struct stratum *top = &strata[lane->label];
		for (size_t s = 0; top->found && s < lane->count; s++)
			lane->sets[s].unequal = !explained || !lies_within(&lane->sets[s], top);
	}
	return true;
}
