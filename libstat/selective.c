#include "libstat/selective.h"

#include <math.h>

#include "libstat/lanes.h"
#include "libstat/memory.h"
#include "libstat/settest.h"
#include "libstat/uniform.h"

/* Sets up a trial and its verdict. The caller frees trial->lane_of. */
static bool begin(struct lt_trial *trial)
{
	const struct lt_sample *sample = trial->sample;
	size_t classes = trial->contract->per_class ? trial->corpus->classes : 1;
	*trial->verdict = (struct lt_verdict){
		.outlook = { LT_INFEASIBLE, LT_NO_ANSWERS, NAN, 0, NAN },
		.level =
		    lt_test_level(trial->contract->alpha, sample->count + sample->lost, trial->corpus->items),
	};
	trial->least_alpha = trial->contract->alpha;
	for (size_t party = 1; party < lt_parties(trial); party++)
		trial->least_alpha = fmin(trial->least_alpha, lt_party(trial, party).alpha);
	trial->level = lt_test_level(trial->least_alpha, sample->count + sample->lost, trial->corpus->items);
	trial->dev = trial->cert = trial->last_draw = 0;
	for (size_t i = 0; i < sample->count; i++) {
		trial->dev += sample->items[i].use == LT_DEV;
		trial->cert += sample->items[i].use == LT_CERT;
		if (sample->items[i].use == LT_CERT && sample->items[i].draw > trial->last_draw)
			trial->last_draw = sample->items[i].draw;
	}
	trial->unequal = lt_drawn_unequally(sample);
	trial->lane_of = LT_NEW(size_t, classes);
	return trial->lane_of && lt_verdict_init(trial->verdict, trial->corpus->tiers, classes);
}

static void conclude(struct lt_verdict *verdict)
{
	bool passed = false, blocked = false;
	for (size_t l = 0; l < verdict->lane_count; l++) {
		for (size_t s = 0; s < verdict->lanes[l].count; s++) {
			const struct lt_set *set = &verdict->lanes[l].sets[s];
			passed = passed || set->passed;
			blocked = blocked || (set->unequal && set->level > 0);
		}
	}
	if (passed)
		verdict->outlook = (struct lt_outlook){ LT_MET, LT_NO_OBSTACLE, NAN, 0, NAN };
	else if (blocked)
		verdict->outlook = (struct lt_outlook){ LT_INSUFFICIENT, LT_UNEQUAL, NAN, 0, NAN };
}

static bool run_trial(struct lt_trial *trial)
{
	bool ok = begin(trial) && (trial->contract->method == LT_POOLED ? lt_pooled(trial) : lt_split(trial));
	free(trial->lane_of);
	trial->lane_of = NULL;
	conclude(trial->verdict);
	return ok;
}

static bool run_method(const struct lt_risk_contract *contract, const struct lt_corpus *corpus,
    const struct lt_sample *sample, struct lt_verdict *verdict)
{
	return run_trial(&(struct lt_trial){
	    .contract = contract, .corpus = corpus, .sample = sample, .verdict = verdict });
}

bool lt_certified_shares(struct lt_risk_contract contract, const struct lt_corpus *corpus,
    const struct lt_sample *sample, const double *errors, double *shares, size_t count)
{
	struct lt_verdict verdict = { 0 };
	struct lt_trial trial = { .contract = &contract,
		.corpus = corpus,
		.sample = sample,
		.verdict = &verdict,
		.skips_outlook = true };
	bool ok = true, same_sets = contract.method == LT_POOLED && !contract.per_class;
	for (size_t t = 0; ok && t < count; t++) {
		contract.error = errors[t];
		if (t > 0 && same_sets) {
			lt_pooled_walk(&trial);
		} else {
			lt_verdict_free(&verdict);
			ok = run_trial(&trial);
		}
		shares[t] = 0;
		for (size_t l = 0; ok && l < verdict.lane_count; l++)
			if (verdict.lanes[l].chosen && verdict.lanes[l].chosen->passed)
				shares[t] += (double)verdict.lanes[l].chosen->items / (double)corpus->items;
	}
	lt_verdict_free(&verdict);
	return ok;
}

static struct lt_sample without_gaps(const struct lt_sample *sample, struct lt_checked *room)
{
	struct lt_sample answered = { .items = room };
	for (size_t i = 0; i < sample->count; i++)
		if (!sample->items[i].gap)
			room[answered.count++] = sample->items[i];
	return answered;
}

/* Gaps count as errors in a test, but they say nothing of what answering them would show.
 * So the outlook of a sample with gaps is that of its answered items. */
static bool look_past_gaps(const struct lt_risk_contract *contract, const struct lt_corpus *corpus,
    const struct lt_sample *sample, struct lt_outlook *outlook)
{
	size_t count = contract->partner_count, draws = sample->lost, gaps = sample->lost;
	for (size_t i = 0; i < sample->count; i++) {
		draws += sample->items[i].use != LT_EXTRA;
		gaps += sample->items[i].gap;
	}
	if (gaps == 0)
		return true;

	LT_SCRATCH struct lt_checked *items = LT_NEW(struct lt_checked, (1 + count) * sample->count);
	LT_SCRATCH struct lt_sample *samples = LT_NEW(struct lt_sample, count);
	LT_SCRATCH struct lt_partner *partners = LT_NEW(struct lt_partner, count);
	if (!items || !samples || !partners)
		return false;
	const struct lt_sample answered = without_gaps(sample, items);
	for (size_t p = 0; p < count; p++) {
		partners[p] = contract->partners[p];
		samples[p] = without_gaps(partners[p].sample, items + (1 + p) * sample->count);
		partners[p].sample = &samples[p];
	}
	struct lt_risk_contract shared = *contract;
	shared.partners = partners;

	struct lt_verdict hoped;
	bool ok = run_method(&shared, corpus, &answered, &hoped);
	*outlook = hoped.outlook;
	if (outlook->status == LT_MET || (outlook->labels_needed && outlook->labels_needed <= draws))
		*outlook = (struct lt_outlook){ LT_INSUFFICIENT, LT_GAPS, NAN, draws, NAN };
	lt_verdict_free(&hoped);
	return ok;
}

bool lt_selective_risk(const struct lt_risk_contract *contract, const struct lt_corpus *corpus,
    const struct lt_sample *sample, struct lt_verdict *verdict)
{
	if (!run_method(contract, corpus, sample, verdict))
		return false;
	if (verdict->outlook.status == LT_MET)
		return true;
	/* However good the machine, the corpus is too small to show it. */
	double fewest = lt_fewest_labels(contract->error, contract->alpha);
	if (fewest > (double)corpus->items && verdict->outlook.obstacle != LT_NO_ANSWERS) {
		verdict->outlook = (struct lt_outlook){ LT_INSUFFICIENT, LT_FEW_LABELS,
			verdict->outlook.lowest_error, (size_t)fewest, NAN };
		return true;
	}
	return look_past_gaps(contract, corpus, sample, &verdict->outlook);
}

static bool fix_tier(struct lt_trial *trial, size_t tier, double threshold)
{
	if (!lt_open_lanes(trial, tier, 0, 1))
		return false;
	struct lt_lane *lane = &trial->verdict->lanes[tier];
	lane->sets[lane->count++].threshold = threshold;
	if (!lt_count_corpus(trial) || !lt_count_sample(trial))
		return false;
	lt_choose_set(trial, lane, lane->sets, true);
	return true;
}

bool lt_fixed_threshold(double threshold, const struct lt_corpus *corpus, const struct lt_sample *sample,
    struct lt_verdict *verdict)
{
	const struct lt_risk_contract untested = { 0 };
	struct lt_trial trial = {
		.contract = &untested, .corpus = corpus, .sample = sample, .verdict = verdict
	};
	bool ok = begin(&trial);
	for (size_t tier = 0; ok && tier < corpus->tiers; tier++)
		ok = fix_tier(&trial, tier, threshold);
	free(trial.lane_of);
	verdict->outlook = (struct lt_outlook){ LT_MET, LT_NO_OBSTACLE, NAN, 0, NAN };
	return ok;
}
