#include "libstat/tiers.h"

#include <math.h>

#include "libstat/memory.h"
#include "libstat/order.h"
#include "libstat/percentiles.h"

/* Replaces the verdict's lane by that of a tier alone. */
static bool open_alone(struct lt_trial *trial, size_t tier, size_t steps)
{
	struct lt_verdict *verdict = trial->verdict;
	if (verdict->lane_count > 0)
		free(verdict->lanes[--verdict->lane_count].sets);
	return lt_open_lanes(trial, tier, trial->level, steps) && lt_percentile_sets(trial, steps);
}

/* The leader's thresholds set the steps. It is the last tier that ranks nearly every item; or else the last
 * of those that answer most. */
static bool find_leader(struct lt_trial *trial, size_t steps, size_t *leader)
{
	const struct lt_lane *lane = trial->verdict->lanes;
	size_t most = 0;
	*leader = trial->corpus->tiers - 1;
	for (size_t tier = trial->corpus->tiers; tier-- > 0;) {
		if (!open_alone(trial, tier, steps))
			return false;
		bool ranks_all = lane->count > 1 && (double)lane->items >= 0.9 * (double)trial->corpus->items;
		*leader = ranks_all || lane->items > most ? tier : *leader;
		most = lane->items > most ? lane->items : most;
		if (ranks_all)
			return true;
	}
	return open_alone(trial, *leader, steps);
}

/* Another tier must be as confident as the leader. Since it is likely the worse model, it may also take only
 * half as many items; or as many, if they are all tied for its highest confidence. */
static void place_thresholds(const struct lt_lane *own, const struct lt_lane *lead, double *thresholds)
{
	for (size_t s = 0, fitting = 0; s < lead->count; s++) {
		while (fitting < own->count &&
		    (fitting ? 2 : 1) * own->sets[fitting].items <= lead->sets[s].items)
			fitting++;
		thresholds[s] =
		    fitting ? fmax(own->sets[fitting - 1].threshold, lead->sets[s].threshold) : INFINITY;
	}
}

/* As rules grow lenient, an item passes to ever cheaper tiers. Given the rule from which a cheaper tier has
 * it, this gives the first in which `tier` does. */
static size_t first_rule(
    const double *thresholds, size_t rules, const struct lt_answer *answers, size_t tier, size_t until)
{
	size_t from = lt_count_above(thresholds + tier * rules, rules, answers[tier].confidence);
	return from < until ? from : until;
}

static bool count_corpus(const struct lt_trial *trial, const double *thresholds)
{
	const struct lt_corpus *corpus = trial->corpus;
	struct lt_lane *lane = trial->verdict->lanes;
	size_t rules = lane->count;
	/* By tier, the items that it or a cheaper one first takes at each rule. */
	LT_SCRATCH size_t *entering = LT_NEW(size_t, corpus->tiers * (rules + 1));
	if (!entering)
		return false;
	for (size_t batch = 0; batch < corpus->batches; batch++) {
		size_t items;
		const struct lt_answer *answers = corpus->read(corpus->source, batch, &items);
		for (; items > 0; items--, answers += corpus->tiers)
			for (size_t tier = 0, from = rules; tier < corpus->tiers; tier++)
				entering[tier * (rules + 1) +
				    (from = first_rule(thresholds, rules, answers, tier, from))]++;
	}
	for (size_t s = 0; s < rules; s++) {
		lane->sets[s].items = 0;
		for (size_t tier = 0; tier < corpus->tiers; tier++) {
			size_t *taken = &entering[tier * (rules + 1) + s];
			*taken += s ? taken[-1] : 0;
			lane->parts[s * corpus->tiers + tier] =
			    (struct lt_set){ .threshold = thresholds[tier * rules + s],
				    .items = *taken - lane->sets[s].items };
			lane->sets[s].items = *taken;
		}
	}
	return true;
}

static void count_sample(const struct lt_trial *trial, const double *thresholds, size_t party)
{
	const struct lt_lane *lane = trial->verdict->lanes;
	const struct lt_sample *sample = lt_party(trial, party).sample;
	size_t tiers = trial->corpus->tiers;
	for (const struct lt_checked *item = sample->items; item < sample->items + sample->count; item++) {
		size_t until = lane->count, first_tier = 0;
		for (size_t tier = 0; tier < tiers; tier++) {
			size_t from = first_rule(thresholds, lane->count, item->answers, tier, until);
			for (size_t s = from; s < until; s++) {
				lt_count_item(trial, &lt_party_sets(lane, party)[s], item, tier);
				if (party == 0)
					lt_count_item(trial, &lane->parts[s * tiers + tier], item, tier);
			}
			first_tier = from < until ? tier : first_tier;
			until = from;
		}
		if (until < lane->count)
			lt_count_scout(trial, &lt_party_sets(lane, party)[until], item, first_tier);
	}
}

bool lt_cascade_sets(struct lt_trial *trial, size_t steps)
{
	struct lt_lane *lane = trial->verdict->lanes;
	size_t tiers = trial->corpus->tiers, leader;
	if (!find_leader(trial, steps, &leader))
		return false;
	struct lt_lane lead = *lane;
	*lane = (struct lt_lane){ 0 };
	LT_SCRATCH double *thresholds = LT_NEW(double, tiers *lead.count);
	lead.parts = LT_NEW(struct lt_set, tiers * lead.count);
	bool ok = thresholds && lead.parts;
	for (size_t tier = 0; ok && tier < tiers; tier++) {
		for (size_t s = 0; s < lead.count; s++)
			thresholds[tier * lead.count + s] =
			    tier == leader ? lead.sets[s].threshold : INFINITY;
		if (tier != leader && (ok = open_alone(trial, tier, steps)))
			place_thresholds(lane, &lead, thresholds + tier * lead.count);
	}
	free(lane->sets);
	*lane = lead;
	trial->verdict->lane_count = 1;
	if (!ok || !count_corpus(trial, thresholds))
		return false;
	lt_copy_sets_to_partners(trial);
	for (size_t party = 0; party < lt_parties(trial); party++)
		count_sample(trial, thresholds, party);
	for (size_t s = 0; s < lane->count; s++)
		lane->sets[s].unequal = trial->unequal;
	return true;
}
