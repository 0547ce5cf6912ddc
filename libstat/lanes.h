/* The steps that the methods of selective_risk share. Private to libstat.
 * Functions that return bool give false when memory ran out. */
#ifndef LT_LANES_H
#define LT_LANES_H

#include "libstat/selective.h"

#define LT_NO_LANE SIZE_MAX

/* Fewer labels than this never show a contract to be infeasible. */
enum { LT_LABELS_TO_JUDGE = 30 };

/* One run of a method. */
struct lt_trial {
	const struct lt_risk_contract *contract;
	const struct lt_corpus *corpus;
	const struct lt_sample *sample;
	struct lt_verdict *verdict;
	/* The least alpha of all parties, and that or half of it. Tests and choices divide this level, and
	 * lt_party_level scales the parts, so they round alike whichever contract is run. */
	double least_alpha, level;
	bool skips_outlook;
	size_t cert, dev;         /* draws, gaps included */
	size_t last_draw, scouts; /* for a test after a pilot */
	bool unequal;             /* whether the draws differ in pi */
	/* The tier whose lanes were opened last: they are lanes[first_lane ..], and lane_of maps a class to
	 * one. */
	size_t tier, first_lane;
	size_t *lane_of;
};

/* The parties to a rule are the contract, which is party 0, and its partners. */
static inline size_t lt_parties(const struct lt_trial *trial)
{
	return 1 + trial->contract->partner_count;
}

static inline struct lt_partner lt_party(const struct lt_trial *trial, size_t party)
{
	const struct lt_risk_contract *own = trial->contract;
	return party ? own->partners[party - 1]
	             : (struct lt_partner){ own->error, own->alpha, trial->sample };
}

/* Given a part of trial->level, the same part of a party's own. */
static inline double lt_party_level(const struct lt_trial *trial, size_t party, double level)
{
	return level * (lt_party(trial, party).alpha / trial->least_alpha);
}

/* A lane's sets, with a party's counts. */
static inline struct lt_set *lt_party_sets(const struct lt_lane *lane, size_t party)
{
	return lane->sets + party * lane->count;
}

/* The lane of the open tier that an item belongs to, or LT_NO_LANE. */
static inline size_t lt_lane_of(const struct lt_trial *trial, const struct lt_answer *answers)
{
	const struct lt_answer *answer = &answers[trial->tier];
	if (answer->confidence < 0 ||
	    lt_rule_route(&trial->verdict->rule, answers, trial->tier) < trial->tier)
		return LT_NO_LANE;
	return trial->lane_of[trial->contract->per_class ? answer->label : 0];
}

/* Gives an empty verdict a rule that takes nothing, and room for a lane per gate. */
bool lt_verdict_init(struct lt_verdict *verdict, size_t tiers, size_t classes);
bool lt_verdict_add_lane(struct lt_verdict *verdict, size_t tier, uint32_t label, size_t max_sets);

/* The fewest labels with which every party can pass. */
double lt_fewest_for_all(const struct lt_trial *trial, double level);

/* Adds a tier's lanes, each with room for max_sets: one lane, or one for each class that the sample can
 * test with its share of `level`. The gates of earlier tiers must be set. */
bool lt_open_lanes(struct lt_trial *trial, size_t tier, double level, size_t max_sets);

/* Given the thresholds of the open lanes' sets, these count their corpus items and their sampled items. */
bool lt_count_corpus(const struct lt_trial *trial);
bool lt_count_sample(const struct lt_trial *trial);

/* The steps of lt_count_sample, for sets that are not nested in one tier. */
void lt_copy_sets_to_partners(const struct lt_trial *trial);
void lt_count_item(
    const struct lt_trial *trial, struct lt_set *set, const struct lt_checked *item, size_t tier);
void lt_count_scout(
    const struct lt_trial *trial, struct lt_set *first, const struct lt_checked *item, size_t tier);

/* Tests a lane's set s for every party, records the outcome in it, and returns whether it passed. */
bool lt_test_set(const struct lt_trial *trial, struct lt_lane *lane, size_t s, double level);

/* Makes a set the lane's gate, or its parts their tiers' gates. */
void lt_choose_set(
    const struct lt_trial *trial, struct lt_lane *lane, const struct lt_set *set, bool accepts);

/* The p-value that a set would get from `draws` cert draws of the corpus if they erred at `rate`. */
double lt_expected_p_value(const struct lt_trial *trial, const struct lt_set *set, double draws, double rate);

/* The sizes that a projection tries: the next after `draws`, or 0 once they are absurd. */
size_t lt_next_size(size_t draws);

/* Of the outlooks of several lanes, keeps the one nearest to passing. */
void lt_keep_better_outlook(struct lt_outlook *best, struct lt_outlook other);

/* Each method fills in the lanes and the rule, and the outlook for the case that nothing passed. */
bool lt_pooled(struct lt_trial *trial);
bool lt_split(struct lt_trial *trial);

/* The last step of lt_pooled, which may be taken again for another target. Returns whether anything passed.
 */
bool lt_pooled_walk(const struct lt_trial *trial);

#endif
