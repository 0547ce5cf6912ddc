/* Lanes and sets by their definitions, an item at a time, for the unit tests to compare with. */
#ifndef LT_SIM_BRUTE_H
#define LT_SIM_BRUTE_H

#include "libstat/settest.h"
#include "t/sim/worked.h"

/* Whether an item reaches a lane's tier, in its class, with at least this confidence. */
static inline bool brute_holds(
    const Worked *worked, const struct lt_lane *lane, double threshold, const struct lt_answer *answers)
{
	const struct lt_rule *rule = &worked->verdict.rule;
	for (size_t tier = 0; tier < lane->tier; tier++)
		if (answers[tier].confidence >= lt_rule_gate(rule, tier, answers[tier].label)->threshold)
			return false;
	return answers[lane->tier].confidence >= threshold &&
	    (rule->classes == 1 || answers[lane->tier].label == lane->label);
}

static inline struct lt_set brute_set(const Worked *worked, const struct lt_lane *lane, double threshold)
{
	struct lt_set set = { .threshold = threshold };
	for (size_t i = 0; i < worked->corpus.items; i++)
		set.items +=
		    brute_holds(worked, lane, threshold, &worked->world->answers[i * worked->corpus.tiers]);
	for (const struct lt_checked *item = worked->checked; item < worked->checked + worked->sample.count;
	     item++) {
		if (!brute_holds(worked, lane, threshold, item->answers))
			continue;
		bool wrong = item->wrong[lane->tier];
		set.n += item->use == LT_CERT;
		set.errors += item->use == LT_CERT && wrong;
		set.dev += item->use == LT_DEV;
		set.dev_errors += item->use == LT_DEV && wrong;
		set.extra += item->use == LT_EXTRA;
		set.extra_errors += item->use == LT_EXTRA && wrong;
	}
	return set;
}

/* At error 0.1, as certify() has it. */
static inline bool brute_passes(const struct lt_set *set, double level)
{
	const struct lt_evidence evidence = { set->items - set->dev, set->n, set->errors, set->extra,
		set->extra_errors, 0 };
	return lt_set_p_value(&evidence, 0.1) <= level;
}

static inline double brute_fewest(double level)
{
	return ceil(log(level) / log(0.9));
}

/* The share of a lane's level that enters the pooled walk at its set s. */
static inline double brute_entering(const struct lt_lane *lane, size_t s, double fewest)
{
	double n = (double)lane->sets[lane->count - 1].n, share = 0;
	double usual = fmin(3 * fewest, fmax(n / 2, 1.2 * fewest));
	const double needs[] = { fmin(usual, fmax(n / 10, 1.5 * fewest)), usual, sqrt(usual * n), INFINITY },
	             weights[] = { 0.4, 0.4, 0.1, 0.1 };
	for (size_t entry = 0; entry < G_N_ELEMENTS(needs); entry++) {
		bool has_entered = s > 0 && (double)lane->sets[s - 1].n >= needs[entry];
		if (!has_entered && (s + 1 == lane->count || (double)lane->sets[s].n >= needs[entry]))
			share += weights[entry];
	}
	return share;
}

static inline double brute_level(const Worked *worked)
{
	return 2 * worked->sample.count > worked->corpus.items ? 0.05 : 0.1;
}

#endif
