#include "libstat/loss/trace.h"

#include <math.h>

static double number_at(const struct lt_value *trace, size_t place)
{
	return place < trace->count ? trace->shapes[place].numbers[0] : INFINITY;
}

struct lt_steps lt_compare_traces(const struct lt_value *a, const struct lt_value *b)
{
	struct lt_steps steps = { 0 };
	for (size_t i = 0, j = 0; i < a->count || j < b->count; steps.listed++) {
		double left = number_at(a, i), right = number_at(b, j);
		bool by_second = right <= left && b->shapes[j].form == LT_STEP;
		bool by_both = by_second && left == right && a->shapes[i].form == LT_STEP;
		steps.labelled_by_second += by_second;
		steps.labelled_by_both += by_both;
		steps.differing += by_both && a->shapes[i].label != b->shapes[j].label;
		i += left <= right;
		j += right <= left;
	}
	return steps;
}

double lt_trace_loss(const struct lt_value *a, const struct lt_value *b)
{
	struct lt_steps steps = lt_compare_traces(a, b);
	return steps.labelled_by_both ? (double)steps.differing / (double)steps.labelled_by_both
	                              : steps.listed > 0;
}
