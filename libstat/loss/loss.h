/* How far apart two labels are, from 0 for equal labels to 1. Every loss is symmetric. */
#ifndef LT_LOSS_H
#define LT_LOSS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "libstat/loss/shape.h"

enum lt_family {
	LT_NOMINAL,
	LT_ORDINAL,
	LT_CONTINUOUS,
	LT_MULTILABEL,
	LT_REGIONS,
	LT_SEGMENTS,
	LT_OBJECTS3D,
	LT_TRACES,
	LT_FAMILIES
};

/* Whether its labels are lists of shapes or of steps. */
static inline bool lt_is_structured(enum lt_family family)
{
	return family >= LT_REGIONS && family < LT_FAMILIES;
}

/* A label as the losses see it. Each family reads only its own members. */
struct lt_value {
	uint64_t label;  /* nominal: equal exactly when the labels are */
	double position; /* ordinal: the step on the scale; continuous: the number */
	union {
		const uint64_t *members;       /* multilabel: distinct classes, ascending */
		const struct lt_shape *shapes; /* structured; a trace's steps are distinct and ascending */
	};
	size_t count;
};

struct lt_metric {
	enum lt_family family;
	double span;              /* ordinal and continuous: the distance between the scale's ends */
	void (*on_failure)(void); /* if set, it is called before a loss is given as NaN */
};

/* NaN if shapes could not be matched, for want of memory or by a failure of GEOS. */
double lt_loss(const struct lt_metric *metric, const struct lt_value *a, const struct lt_value *b);

/* Whether a label with this loss counts as right. NaN does not. */
bool lt_within_tolerance(double loss, double tolerance);

double lt_default_tolerance(enum lt_family family);

#endif
