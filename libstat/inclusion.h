/* The exact chance that a sampling design picks an item. */
#ifndef LT_INCLUSION_H
#define LT_INCLUSION_H

#include <stddef.h>

/* `draws` of `items` are drawn uniformly. Then a group of `size` is filled up to `minimum`, or taken whole.
 */
double lt_pi_filled_group(size_t draws, size_t items, size_t size, size_t minimum);

/* `draws` of `items` are drawn uniformly. Then `more` are drawn from the rest of a stratum,
 * whose `size` is at least draws + more. */
double lt_pi_topped_stratum(size_t draws, size_t items, size_t size, size_t more);

/* The chance of being picked by either of two independent designs. */
double lt_pi_either(double first, double second);

#endif
