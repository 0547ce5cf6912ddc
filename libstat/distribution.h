/* How far the machine's distribution over an item's labels is from the spread of people's answers. */
#ifndef LT_DISTRIBUTION_H
#define LT_DISTRIBUTION_H

#include <stdbool.h>

#include "libstat/random.h"
#include "libstat/status.h"

enum { LT_DISTRIBUTION_ANSWERS = 3, LT_DISTRIBUTION_ITEMS = 20 };

/* The Jensen-Shannon distance, in base 2, between two distributions over `count` classes: from 0 to 1. */
double lt_js_distance(const double *p, const double *q, size_t count);

/* One item. Classes that nobody chose may be lumped into one, which leaves the distance as it is. */
struct lt_opinions {
	size_t classes;
	const double *machine;  /* adds up to 1 */
	const size_t *votes;    /* at least two in all */
	bool has_probabilities; /* if not, `machine` is just its label */
};

struct lt_item_distances {
	double machine;
	double halves;  /* between two random halves of the people */
	double perfect; /* expected, if the people answered by the machine's probabilities, or else by their
	                   own shares */
};

/* False if memory ran out. */
bool lt_item_distances(
    const struct lt_opinions *item, struct lt_random *random, struct lt_item_distances *distances);

struct lt_mean_distance {
	double distance;     /* NaN with no items */
	double lower, upper; /* NaN with too few */
};

/* The mean of n items' distances, with a two-sided interval. `gaps` more items were skipped, and count at
 * their worst. False if memory ran out. */
bool lt_mean_distance(const double *distances, size_t n, size_t gaps, double alpha, struct lt_random *random,
    struct lt_mean_distance *mean);

/* max_distance is NaN if there is none. */
enum lt_status lt_distance_status(const struct lt_mean_distance *mean, double max_distance);

#endif
