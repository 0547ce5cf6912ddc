/* Traces: a label for some of the steps of each. */
#ifndef LT_TRACE_H
#define LT_TRACE_H

#include "libstat/loss/loss.h"

/* Counts of steps. */
struct lt_steps {
	size_t listed; /* by either trace, with or without a label */
	size_t labelled_by_second, labelled_by_both, differing;
};

struct lt_steps lt_compare_traces(const struct lt_value *a, const struct lt_value *b);

/* The share that differ of the steps that both label. 1 if there are none, unless neither lists a step. */
double lt_trace_loss(const struct lt_value *a, const struct lt_value *b);

#endif
