/* A confidence limit for the mean of values that have a known upper bound. */
#ifndef LT_BOUNDED_H
#define LT_BOUNDED_H

#include <stddef.h>

struct lt_tallied {
	double value, count; /* the count may be fractional */
};

/* How far a distribution may stray from the sample, by each of two measures of fit. */
struct lt_leeway {
	double pearson, likelihood;
};

/* For a two-sided interval at confidence 1 - alpha from n values, of which `fitted` numbers were estimated.
 */
struct lt_leeway lt_leeway_for(double alpha, double n, double fitted);

/* How far the true mean may lie above that of these values, given that none can exceed `bound`. The counts
 * must add up to more than 0. For a lower limit, negate the values and the bound. Allocates nothing. */
double lt_room_above(const struct lt_tallied *values, size_t count, double bound, struct lt_leeway leeway);

#endif
