#include "libio/report/scale.h"

#include <math.h>

enum { MOST_STEPS = 5 };

static void reach(struct lt_scale *scale, double value)
{
	value = scale->unit == LT_IN_RATIOS ? log10(value) : value;
	if (isfinite(value)) {
		scale->low = fmin(scale->low, value);
		scale->high = fmax(scale->high, value);
	}
}

static void reach_points(struct lt_scale *scale, const struct lt_series *series, bool is_x)
{
	if (series->form == (is_x ? LT_LEVEL : LT_UPRIGHT))
		return;
	for (guint i = 0; i < series->points->len; i++) {
		const struct lt_point *point = &g_array_index(series->points, struct lt_point, i);
		reach(scale, is_x ? point->x : point->y);
		reach(scale, is_x ? point->low : NAN);
		reach(scale, is_x ? point->high : NAN);
	}
}

/* The least of 1, 2 and 5 times a power of ten that is this large. */
static double round_step(double least)
{
	double power = pow(10, floor(log10(least))), factor = lt_tidy(least / power);
	return power * (factor <= 1 ? 1 : factor <= 2 ? 2 : factor <= 5 ? 5 : 10);
}

struct lt_scale lt_scale_of(const struct lt_plot *plot, const struct lt_axis *axis)
{
	struct lt_scale scale = { .unit = axis->unit, .low = NAN, .high = NAN };
	reach(&scale, axis->low);
	reach(&scale, axis->high);
	for (guint i = 0; !axis->is_cut && i < plot->series->len; i++)
		reach_points(&scale, plot->series->pdata[i], axis == &plot->x);
	if (!(fabs(scale.low) < 1e100 && fabs(scale.high) < 1e100))
		scale.low = scale.high = 0;
	if (scale.high - scale.low <= 1e-9 * fmax(1e-20, fabs(scale.low)))
		scale.high = scale.low + fmax(1, fabs(scale.low));
	scale.step = round_step((scale.high - scale.low) / MOST_STEPS);
	if (scale.unit == LT_IN_COUNTS || scale.unit == LT_IN_RATIOS)
		scale.step = fmax(scale.step, 1);

	/* An end moves out to a tick, unless that would leave over half a step empty. */
	double low = lt_tidy(scale.low / scale.step), high = lt_tidy(scale.high / scale.step);
	low = fmax(floor(low), low - 0.5);
	high = fmin(ceil(high), high + 0.5);
	scale.low = low * scale.step;
	scale.high = high * scale.step;
	scale.first = ceil(low);
	scale.ticks = (size_t)(floor(high) - scale.first + 1);
	return scale;
}

double lt_scale_place(const struct lt_scale *scale, double value)
{
	double share =
	    ((scale->unit == LT_IN_RATIOS ? log10(value) : value) - scale->low) / (scale->high - scale->low);
	return fmin(1e4, fmax(-1e4, 100 * share));
}

double lt_tick_value(const struct lt_scale *scale, size_t tick)
{
	double value = (scale->first + (double)tick) * scale->step + 0.0;
	return scale->unit == LT_IN_RATIOS ? pow(10, value) : value;
}

struct lt_digits lt_tick_label(const struct lt_scale *scale, size_t tick)
{
	double value = lt_tick_value(scale, tick);
	if (scale->unit == LT_IN_COUNTS && value >= 0 && value < 1e15)
		return lt_format_count((size_t)value);
	struct lt_digits digits;
	g_snprintf(digits.text, sizeof digits.text, scale->unit == LT_IN_SHARES ? "%.10g%%" : "%.10g",
	    scale->unit == LT_IN_SHARES ? 100 * value : value);
	return digits;
}
