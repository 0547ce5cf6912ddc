/* Sorting and searching arrays of doubles that hold no NaN. */
#ifndef LT_ORDER_H
#define LT_ORDER_H

#include <stddef.h>

/* For qsort(3): the largest first. */
static inline int lt_descending(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;
	return (a < b) - (a > b);
}

/* How many of the descending values exceed x. It runs once per item of a corpus, so it does not branch on x.
 */
static inline size_t lt_count_above(const double *descending, size_t count, double x)
{
	size_t at = 0;
	for (; count > 1; count -= count / 2)
		at += descending[at + count / 2 - 1] > x ? count / 2 : 0;
	return at + (count == 1 && descending[at] > x);
}

#endif
