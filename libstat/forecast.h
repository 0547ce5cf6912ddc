/* What a study of a given size can be expected to certify, going by a pilot sample. It promises nothing. */
#ifndef LT_FORECAST_H
#define LT_FORECAST_H

#include "libstat/selective.h"

enum { LT_PILOT_LABELS = 20 };

struct lt_plan {
	struct lt_risk_contract contract; /* but for its error */
	double dev_fraction;              /* for LT_SPLIT */
	size_t draws;                     /* from 1 up to the corpus's items */
	uint64_t seed;
};

struct lt_forecast {
	double error;     /* the target: the caller sets it */
	double coverage;  /* the mean share of the corpus, with 0 for a study that certifies nothing */
	double low, high; /* 8 studies in 10 lie between these */
	double chance_met;
};

/* The corpus's batches must be in a random order, as an index's are. The pilot is the sample's answered
 * LT_DEV items for the split method, and its answered LT_CERT items for the pooled. False if memory ran out.
 */
bool lt_forecast(const struct lt_plan *plan, const struct lt_corpus *corpus, const struct lt_sample *sample,
    struct lt_forecast *forecasts, size_t count);

/* The sample size that a study plans for: past it, a label costs more than the coverage that it buys. */
size_t lt_planned_size(size_t items, double error);

#endif
