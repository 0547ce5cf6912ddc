#include "libstat/loss/loss.h"

#include <math.h>

#include "libstat/loss/matching.h"
#include "libstat/loss/trace.h"

static double scale_loss(double a, double b, double span)
{
	return a == b ? 0 : fmin(1, fabs(a - b) / span);
}

static double jaccard_loss(const struct lt_value *a, const struct lt_value *b)
{
	size_t shared = 0;
	for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
		uint64_t left = a->members[i], right = b->members[j];
		shared += left == right;
		i += left <= right;
		j += right <= left;
	}
	size_t either = a->count + b->count - shared;
	return either ? (double)(either - shared) / (double)either : 0;
}

static double overlap_loss(
    const struct lt_metric *metric, const struct lt_value *a, const struct lt_value *b, double least)
{
	double loss = 1 - lt_mean_iou(a, b, least);
	if (isnan(loss) && metric->on_failure)
		metric->on_failure();
	return loss;
}

double lt_loss(const struct lt_metric *metric, const struct lt_value *a, const struct lt_value *b)
{
	switch (metric->family) {
	case LT_ORDINAL:
	case LT_CONTINUOUS:
		return scale_loss(a->position, b->position, metric->span);
	case LT_MULTILABEL:
		return jaccard_loss(a, b);
	case LT_REGIONS:
	case LT_SEGMENTS:
		return overlap_loss(metric, a, b, 0.5);
	case LT_OBJECTS3D:
		return overlap_loss(metric, a, b, 0.25);
	case LT_TRACES:
		return lt_trace_loss(a, b);
	default:
		return a->label != b->label;
	}
}

bool lt_within_tolerance(double loss, double tolerance)
{
	return loss <= tolerance + 1e-12;
}

double lt_default_tolerance(enum lt_family family)
{
	return family == LT_CONTINUOUS ? 0.05 : lt_is_structured(family) && family != LT_TRACES ? 0.5 : 0;
}
