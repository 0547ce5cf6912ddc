/* Whole studies are played, by the real method, on a stand-in for the corpus. Each has its own curve of error
 * against confidence, fitted to a resample of the pilot, so the forecast carries the pilot's uncertainty too.
 */
#include "libstat/forecast.h"

#include <string.h>

#include "libstat/calibration.h"
#include "libstat/memory.h"
#include "libstat/order.h"
#include "libstat/random.h"

/* A large study varies little, so fewer of them are played. */
enum {
	MOST_STUDIES = 60,
	FEWEST_STUDIES = 10,
	DRAWS_IN_ALL = 40000,
	SMALLEST_STAND_IN = 2000,
	ITEMS_PER_DRAW = 5
};

/* Platt's fit adds an error to its outcomes, which in a pilot of 50 would rule out a target of 2%. So a small
 * pilot is entered several times. */
enum { SMALL_PILOT = 300, COPIES = 3 };

struct stage {
	const struct lt_plan *plan;
	struct lt_random random;
	struct lt_corpus stand_in;
	struct lt_answer *answers; /* of the stand-in */
	struct lt_outcome *pilot;  /* tier by tier */
	size_t pilot_count, pilot_stride;
	uint32_t *picks; /* by item of the pilot; zero between resamples */
	struct lt_outcome *outcomes;
	struct lt_checked *draws;
	bool *wrong;
};

static const struct lt_answer *read_stand_in(void *source, size_t batch, size_t *items)
{
	(void)batch;
	const struct stage *stage = source;
	*items = stage->stand_in.items;
	return stage->answers;
}

static void copy_first_items(const struct stage *stage, const struct lt_corpus *corpus)
{
	for (size_t batch = 0, copied = 0; copied < stage->stand_in.items && batch < corpus->batches;
	     batch++) {
		size_t items;
		const struct lt_answer *answers = corpus->read(corpus->source, batch, &items);
		items = items < stage->stand_in.items - copied ? items : stage->stand_in.items - copied;
		memcpy(stage->answers + copied * corpus->tiers, answers,
		    items * corpus->tiers * sizeof *answers);
		copied += items;
	}
}

/* Selection sampling: each item is taken with the chance of the draws left over the items left. */
static void draw_sample(struct stage *stage)
{
	const struct lt_plan *plan = stage->plan;
	size_t tiers = stage->stand_in.tiers, items = stage->stand_in.items;
	for (size_t item = 0, drawn = 0; drawn < plan->draws; item++) {
		if (lt_random_below(&stage->random, items - item) >= plan->draws - drawn)
			continue;
		bool is_dev = plan->contract.method == LT_SPLIT &&
		    lt_random_uniform(&stage->random) < plan->dev_fraction;
		stage->draws[drawn] = (struct lt_checked){ is_dev ? LT_DEV : LT_CERT, false, 1,
			stage->answers + item * tiers, stage->wrong + drawn * tiers, drawn + 1 };
		drawn++;
	}
}

static void read_pilot(struct stage *stage, const struct lt_sample *sample)
{
	enum lt_use use = stage->plan->contract.method == LT_SPLIT ? LT_DEV : LT_CERT;
	for (size_t tier = 0; tier < stage->stand_in.tiers; tier++) {
		struct lt_outcome *pilot = stage->pilot + tier * sample->count;
		stage->pilot_count = 0;
		for (const struct lt_checked *item = sample->items; item < sample->items + sample->count;
		     item++)
			if (!item->gap && item->use == use)
				pilot[stage->pilot_count++] =
				    (struct lt_outcome){ item->answers[tier].confidence, !item->wrong[tier] };
		qsort(pilot, stage->pilot_count, sizeof *pilot, lt_compare_outcomes);
	}
	stage->pilot_stride = sample->count;
}

/* The resample stays in order of confidence, which spares each fit a sort. Returns its size. */
static size_t resample_pilot(struct stage *stage, size_t tier)
{
	const struct lt_outcome *pilot = stage->pilot + tier * stage->pilot_stride;
	for (size_t i = 0; i < stage->pilot_count; i++)
		stage->picks[lt_random_below(&stage->random, stage->pilot_count)]++;
	size_t count = 0;
	for (size_t i = 0; i < stage->pilot_count; i++)
		for (; stage->picks[i] > 0; stage->picks[i]--)
			if (pilot[i].confidence >= 0)
				stage->outcomes[count++] = pilot[i];
	return count;
}

static bool answer_draws(struct stage *stage, size_t tier)
{
	size_t count = resample_pilot(stage, tier);
	size_t copies = count < SMALL_PILOT ? COPIES : 1;
	for (size_t i = count; i < copies * count; i++)
		stage->outcomes[i] = stage->outcomes[i - count];
	struct lt_calibrator curve = { .fit = LT_IDENTITY };
	bool ok = count == 0 ||
	    lt_calibrator_fit(&curve, lt_fit_for(count) == LT_ISOTONIC ? LT_ISOTONIC : LT_PLATT,
	        stage->outcomes, copies * count);
	for (size_t i = 0; ok && i < stage->plan->draws; i++) {
		double right =
		    count ? lt_calibrator_apply(&curve, stage->draws[i].answers[tier].confidence) : 0;
		stage->wrong[i * stage->stand_in.tiers + tier] = lt_random_uniform(&stage->random) >= right;
	}
	lt_calibrator_free(&curve);
	return ok;
}

/* Writes the study's coverage for target t at coverages[t * stride]. */
static bool play_study(
    struct stage *stage, const struct lt_forecast *forecasts, size_t count, double *coverages, size_t stride)
{
	draw_sample(stage);
	bool ok = true;
	for (size_t tier = 0; ok && tier < stage->stand_in.tiers; tier++)
		ok = answer_draws(stage, tier);
	const struct lt_sample sample = { stage->draws, stage->plan->draws, 0 };
	LT_SCRATCH double *errors = LT_NEW(double, 2 * count);
	if (!ok || !errors)
		return false;
	double *shares = errors + count;
	for (size_t t = 0; t < count; t++)
		errors[t] = forecasts[t].error;
	ok = lt_certified_shares(stage->plan->contract, &stage->stand_in, &sample, errors, shares, count);
	for (size_t t = 0; t < count; t++)
		coverages[t * stride] = shares[t];
	return ok;
}

static void summarize(struct lt_forecast *forecast, double *coverages, size_t studies)
{
	qsort(coverages, studies, sizeof *coverages, lt_descending);
	double total = 0, met = 0;
	for (size_t i = 0; i < studies; i++) {
		total += coverages[i];
		met += coverages[i] > 0;
	}
	*forecast = (struct lt_forecast){ forecast->error, total / (double)studies,
		coverages[studies - 1 - studies / 10], coverages[studies / 10], met / (double)studies };
}

bool lt_forecast(const struct lt_plan *plan, const struct lt_corpus *corpus, const struct lt_sample *sample,
    struct lt_forecast *forecasts, size_t count)
{
	size_t items = (size_t)fmin(
	    (double)corpus->items, fmax(SMALLEST_STAND_IN, ITEMS_PER_DRAW * (double)plan->draws));
	size_t studies = (size_t)fmin(MOST_STUDIES, fmax(FEWEST_STUDIES, DRAWS_IN_ALL / (double)plan->draws));
	LT_SCRATCH struct lt_answer *answers = LT_NEW(struct lt_answer, items * corpus->tiers);
	LT_SCRATCH struct lt_outcome *pilot = LT_NEW(struct lt_outcome, sample->count * corpus->tiers);
	LT_SCRATCH uint32_t *picks = LT_NEW(uint32_t, sample->count);
	LT_SCRATCH struct lt_outcome *outcomes = LT_NEW(struct lt_outcome, COPIES * sample->count);
	LT_SCRATCH struct lt_checked *draws = LT_NEW(struct lt_checked, plan->draws);
	LT_SCRATCH bool *wrong = LT_NEW(bool, plan->draws * corpus->tiers);
	LT_SCRATCH double *coverages = LT_NEW(double, studies *count);
	if (!answers || !pilot || !picks || !outcomes || !draws || !wrong || !coverages)
		return false;
	struct stage stage = { plan, { plan->seed },
		{ items, corpus->tiers, corpus->classes, 1, read_stand_in, &stage }, answers, pilot, 0, 0,
		picks, outcomes, draws, wrong };
	copy_first_items(&stage, corpus);
	read_pilot(&stage, sample);

	for (size_t study = 0; study < studies; study++)
		if (!play_study(&stage, forecasts, count, coverages + study, studies))
			return false;
	for (size_t t = 0; t < count; t++)
		summarize(&forecasts[t], coverages + t * studies, studies);
	return true;
}

size_t lt_planned_size(size_t items, double error)
{
	double size = 0.6 * cbrt((double)items * (double)items / error);
	return (size_t)fmin(floor((double)items / 2), round(fmin(fmax(size, 12 / error), 200 / error)));
}
