#include "libstat/lanes.h"

#include <math.h>
#include <string.h>

#include "libstat/memory.h"
#include "libstat/order.h"
#include "libstat/settest.h"
#include "libstat/tails.h"
#include "libstat/uniform.h"

struct class_size {
	uint32_t label;
	size_t items, drawn;
};

static int largest_first(const void *left, const void *right)
{
	const struct class_size *a = left, *b = right;
	if (a->items != b->items)
		return a->items > b->items ? -1 : 1;
	return (a->label > b->label) - (a->label < b->label);
}

static void measure_classes(struct lt_trial *trial, struct class_size *sizes)
{
	const struct lt_corpus *corpus = trial->corpus;
	for (uint32_t label = 0; label < corpus->classes; label++) {
		sizes[label].label = label;
		trial->lane_of[label] = label;
	}
	for (size_t batch = 0; batch < corpus->batches; batch++) {
		size_t items;
		const struct lt_answer *answers = corpus->read(corpus->source, batch, &items);
		for (size_t i = 0; i < items; i++) {
			size_t label = lt_lane_of(trial, answers + i * corpus->tiers);
			if (label != LT_NO_LANE)
				sizes[label].items++;
		}
	}
	for (size_t i = 0; i < trial->sample->count; i++) {
		size_t label = lt_lane_of(trial, trial->sample->items[i].answers);
		if (label != LT_NO_LANE)
			sizes[label].drawn += trial->sample->items[i].use == LT_CERT;
	}
	qsort(sizes, corpus->classes, sizeof *sizes, largest_first);
}

double lt_fewest_for_all(const struct lt_trial *trial, double level)
{
	double fewest = lt_fewest_labels(trial->contract->error, lt_party_level(trial, 0, level));
	for (size_t party = 1; party < lt_parties(trial); party++)
		fewest = fmax(fewest,
		    lt_fewest_labels(lt_party(trial, party).error, lt_party_level(trial, party, level)));
	return fewest;
}

/* The most classes, largest first, that each expect enough labels to pass. The largest is always
 * taken, so that a sample too small for any still gets a projection. */
static size_t testable_classes(const struct lt_trial *trial, const struct class_size *sizes, double level)
{
	/* After a pilot, labels have had a say in the number of draws. */
	const struct lt_staging *staging = &trial->contract->staging;
	size_t count = 1, draws = staging->pilot ? staging->planned : trial->cert;
	for (; count < trial->corpus->classes; count++) {
		double share = (double)sizes[count].items / (double)trial->corpus->items;
		double expected = trial->unequal ? (double)sizes[count].drawn : share * (double)draws;
		if (!(expected >= lt_fewest_for_all(trial, level / (double)(count + 1))))
			break;
	}
	return count;
}

bool lt_open_lanes(struct lt_trial *trial, size_t tier, double level, size_t max_sets)
{
	struct lt_verdict *verdict = trial->verdict;
	size_t classes = verdict->rule.classes, count = 1;
	LT_SCRATCH struct class_size *sizes = LT_NEW(struct class_size, classes);
	if (!sizes)
		return false;
	trial->tier = tier;
	trial->first_lane = verdict->lane_count;
	if (trial->contract->per_class) {
		measure_classes(trial, sizes);
		count = testable_classes(trial, sizes, level);
	}

	for (size_t i = count; i < classes; i++) {
		trial->lane_of[sizes[i].label] = LT_NO_LANE;
		verdict->untested_classes += sizes[i].items > 0;
	}
	for (size_t i = 0; i < count; i++) {
		trial->lane_of[sizes[i].label] = verdict->lane_count;
		if (!lt_verdict_add_lane(verdict, tier, sizes[i].label, max_sets * lt_parties(trial)))
			return false;
	}
	return true;
}

bool lt_count_corpus(const struct lt_trial *trial)
{
	const struct lt_corpus *corpus = trial->corpus;
	struct lt_lane *lanes = trial->verdict->lanes + trial->first_lane;
	size_t lane_count = trial->verdict->lane_count - trial->first_lane, stride = 1;
	for (size_t l = 0; l < lane_count; l++)
		stride = lanes[l].count >= stride ? lanes[l].count + 1 : stride;
	LT_SCRATCH double *thresholds = LT_NEW(double, lane_count *stride);
	LT_SCRATCH size_t *entering = LT_NEW(size_t, lane_count * stride);
	if (!thresholds || !entering)
		return false;
	for (size_t l = 0; l < lane_count; l++)
		for (size_t s = 0; s < lanes[l].count; s++)
			thresholds[l * stride + s] = lanes[l].sets[s].threshold;

	for (size_t batch = 0; batch < corpus->batches; batch++) {
		size_t items;
		const struct lt_answer *answers = corpus->read(corpus->source, batch, &items);
		for (; items > 0; items--, answers += corpus->tiers) {
			size_t l = lt_lane_of(trial, answers);
			if (l == LT_NO_LANE)
				continue;
			l -= trial->first_lane;
			double confidence = answers[trial->tier].confidence;
			entering[l * stride +
			    lt_count_above(thresholds + l * stride, lanes[l].count, confidence)]++;
		}
	}
	for (size_t l = 0; l < lane_count; l++) {
		size_t items = 0;
		for (size_t s = 0; s < lanes[l].count; s++)
			lanes[l].sets[s].items = items += entering[l * stride + s];
		lanes[l].items = items + entering[l * stride + lanes[l].count];
	}
	return true;
}

static void add_count(struct lt_count *sum, struct lt_count more)
{
	sum->n += more.n;
	sum->errors += more.errors;
}

void lt_count_item(
    const struct lt_trial *trial, struct lt_set *set, const struct lt_checked *item, size_t tier)
{
	enum lt_use use = item->use;
	/* An error among top-ups is one fewer among the delivered, so a skipped one must count as right. */
	bool wrong = item->wrong[tier] && !(item->gap && use == LT_EXTRA);
	*(use == LT_CERT ? &set->n : use == LT_DEV ? &set->dev : &set->extra) += 1;
	*(use == LT_CERT ? &set->errors : use == LT_DEV ? &set->dev_errors : &set->extra_errors) += wrong;
	if (use != LT_CERT || trial->contract->staging.pilot == 0)
		return;
	if (item->draw <= trial->scouts)
		add_count(&set->stages.scouts, (struct lt_count){ 1, wrong });
	if (item->draw <= trial->contract->staging.pilot)
		add_count(&set->stages.pilot, (struct lt_count){ 1, wrong });
	if (wrong && item->draw > set->last_error)
		set->last_error = item->draw;
}

void lt_count_scout(
    const struct lt_trial *trial, struct lt_set *first, const struct lt_checked *item, size_t tier)
{
	if (item->use == LT_CERT && trial->scouts > 0 && item->draw <= trial->scouts)
		add_count(&first->new_scouts, (struct lt_count){ 1, item->wrong[tier] });
}

/* The strictest set that holds this confidence, or the lane's count if none does. */
static size_t first_holding(const struct lt_lane *lane, double confidence)
{
	size_t low = 0;
	for (size_t left = lane->count + 1; left > 1; left -= left / 2)
		low += (left / 2) & -(size_t)(lane->sets[low + left / 2 - 1].threshold > confidence);
	return low;
}

static void add_counts(struct lt_set *set, const struct lt_set *stricter)
{
	set->n += stricter->n;
	set->errors += stricter->errors;
	set->dev += stricter->dev;
	set->dev_errors += stricter->dev_errors;
	set->extra += stricter->extra;
	set->extra_errors += stricter->extra_errors;
	add_count(&set->stages.scouts, stricter->stages.scouts);
	add_count(&set->stages.pilot, stricter->stages.pilot);
	set->last_error = stricter->last_error > set->last_error ? stricter->last_error : set->last_error;
}

static void count_party(const struct lt_trial *trial, size_t party)
{
	struct lt_verdict *verdict = trial->verdict;
	const struct lt_checked *items = lt_party(trial, party).sample->items;
	for (size_t i = 0; i < trial->sample->count; i++) {
		const struct lt_checked *item = &items[i];
		size_t l = lt_lane_of(trial, item->answers);
		if (l == LT_NO_LANE)
			continue;
		struct lt_lane *lane = &verdict->lanes[l];
		size_t s = first_holding(lane, item->answers[trial->tier].confidence);
		if (s == lane->count)
			continue;
		lt_count_item(trial, &lt_party_sets(lane, party)[s], item, trial->tier);
		lt_count_scout(trial, &lt_party_sets(lane, party)[s], item, trial->tier);
	}
	for (size_t l = trial->first_lane; l < verdict->lane_count; l++) {
		const struct lt_lane *lane = &verdict->lanes[l];
		struct lt_set *sets = lt_party_sets(lane, party);
		for (size_t s = 1; s < lane->count; s++)
			add_counts(&sets[s], &sets[s - 1]);
	}
}

void lt_copy_sets_to_partners(const struct lt_trial *trial)
{
	const struct lt_verdict *verdict = trial->verdict;
	for (size_t party = 1; party < lt_parties(trial); party++)
		for (size_t l = trial->first_lane; l < verdict->lane_count; l++)
			memcpy(lt_party_sets(&verdict->lanes[l], party), verdict->lanes[l].sets,
			    verdict->lanes[l].count * sizeof(struct lt_set));
}

bool lt_count_sample(const struct lt_trial *trial)
{
	lt_copy_sets_to_partners(trial);
	for (size_t party = 0; party < lt_parties(trial); party++)
		count_party(trial, party);
	return !trial->unequal || lt_mark_unequal_sets(trial);
}

static struct lt_evidence evidence_of(const struct lt_set *set, size_t lost)
{
	return (struct lt_evidence){ .items = set->items - set->dev,
		.n = set->n,
		.errors = set->errors,
		.extra = set->extra,
		.extra_errors = set->extra_errors,
		.lost = lost };
}

static double p_value(const struct lt_set *set, size_t lost, double error)
{
	const struct lt_evidence evidence = evidence_of(set, lost);
	if (set->unequal)
		return 1;
	return set->stages.horizon ? lt_two_stage_p_value(&evidence, &set->stages, error)
	                           : lt_set_p_value(&evidence, error);
}

double lt_set_upper(const struct lt_set *set, size_t lost, double level)
{
	const struct lt_evidence evidence = evidence_of(set, lost);
	if (set->unequal)
		return NAN;
	return set->stages.horizon ? lt_two_stage_upper(&evidence, &set->stages, level)
	                           : lt_binom_upper(set->errors + lost, set->n + lost, level);
}

bool lt_test_set(const struct lt_trial *trial, struct lt_lane *lane, size_t s, double level)
{
	struct lt_set *set = &lane->sets[s];
	/* A stratum can be over half sampled when the corpus is not, and then needs the same halving. */
	if (trial->unequal && trial->level == trial->least_alpha)
		level = lt_test_level(level, set->n + set->dev + set->extra, set->items);
	bool passed = true;
	for (size_t party = 0; party < lt_parties(trial); party++) {
		struct lt_set *seen = &lt_party_sets(lane, party)[s];
		seen->unequal = set->unequal;
		seen->level = lt_party_level(trial, party, level);
		seen->p = p_value(seen, trial->sample->lost, lt_party(trial, party).error);
		seen->passed = seen->p <= seen->level;
		passed = passed && seen->passed;
	}
	set->passed = passed;
	return passed;
}

/* Gaps are taken as right too: which draws people skip says something of which are wrong. */
static bool could_pass(const struct lt_set *set, double error)
{
	struct lt_set flawless = *set;
	flawless.errors = 0;
	return set->level > 0 && p_value(&flawless, 0, error) <= set->level;
}

/* Cert's marks steer a walk only once it has come to a set that could pass. Before that every test fails
 * whatever they are, so they cannot change whether it comes to one. */
bool lt_verdict_ran(const struct lt_risk_contract *contract, const struct lt_verdict *verdict)
{
	/* A pilot's labels are part of the test that follows it. */
	if (contract->staging.planned > 0)
		return true;
	for (size_t l = 0; l < verdict->lane_count; l++) {
		const struct lt_lane *lane = &verdict->lanes[l];
		for (size_t s = 0; s < lane->count; s++) {
			bool could = could_pass(&lane->sets[s], contract->error);
			for (size_t p = 0; could && p < contract->partner_count; p++)
				could =
				    could_pass(&lt_party_sets(lane, p + 1)[s], contract->partners[p].error);
			if (could)
				return true;
		}
	}
	return false;
}

void lt_choose_set(const struct lt_trial *trial, struct lt_lane *lane, const struct lt_set *set, bool accepts)
{
	lane->chosen = set;
	for (size_t tier = 0; tier < trial->corpus->tiers; tier++) {
		const struct lt_set *part = lt_chosen_part(trial->verdict, lane, tier);
		if (part || lane->parts)
			*lt_rule_gate(&trial->verdict->rule, tier, lane->label) = part
			    ? (struct lt_gate){ part->threshold, accepts }
			    : (struct lt_gate){ INFINITY, false };
	}
}

double lt_expected_p_value(const struct lt_trial *trial, const struct lt_set *set, double draws, double rate)
{
	double n = floor(draws * (double)set->items / (double)trial->corpus->items);
	const struct lt_evidence evidence = {
		.items = set->items, .n = (size_t)n, .errors = (size_t)round(n * rate)
	};
	return lt_set_p_value(&evidence, trial->contract->error);
}

size_t lt_next_size(size_t draws)
{
	return draws < 1000000000 ? draws + draws / 50 + 1 : 0;
}

void lt_keep_better_outlook(struct lt_outlook *best, struct lt_outlook other)
{
	bool better;
	if (best->obstacle == LT_NO_ANSWERS || best->status != other.status)
		better = best->status == LT_INFEASIBLE;
	else if (best->labels_needed && other.labels_needed)
		better = other.labels_needed < best->labels_needed;
	else
		better =
		    other.labels_needed || (!best->labels_needed && other.lowest_error < best->lowest_error);
	if (better)
		*best = other;
}
