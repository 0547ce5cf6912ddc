/* Where an axis of a plot puts its values and its ticks. */
#ifndef LT_SCALE_H
#define LT_SCALE_H

#include "libio/number.h"
#include "libio/report/plot.h"

/* For ratios, these are powers of ten. */
struct lt_scale {
	enum lt_unit unit;
	double low, high;
	double first, step; /* of the ticks */
	size_t ticks;
};

/* `axis` is one of the plot's two. The ticks are round, and few enough for a phone. */
struct lt_scale lt_scale_of(const struct lt_plot *plot, const struct lt_axis *axis);

/* In percent of the axis. Values beyond its ends are below 0 or above 100. */
double lt_scale_place(const struct lt_scale *scale, double value);

double lt_tick_value(const struct lt_scale *scale, size_t tick);
struct lt_digits lt_tick_label(const struct lt_scale *scale, size_t tick);

#endif
