/* Prediction-powered inference: the mean of people's values over a corpus, from a random sample of
 * them and the machine's value for every item. A share is the mean of zeros and ones. */
#ifndef LT_PPI_H
#define LT_PPI_H

#include <stdbool.h>
#include <stddef.h>

/* With fewer answered items than this, there is an estimate but no interval. */
enum { LT_PPI_LABELS = 10 };

/* `count` sampled items that are alike. */
struct lt_observation {
	double truth;   /* NaN for a skipped draw, which counts at its worst */
	double machine; /* NaN for a skipped draw whose item is unknown */
	double pi;      /* the inclusion probability */
	double count;
};

struct lt_ppi_problem {
	const struct lt_observation *observations;
	size_t count;
	double low, high; /* people's values lie between these, and low < high */
	/* The machine's values over the corpus. With a mean of NaN the machine is not used. */
	double machine_mean, machine_low, machine_high;
	double items; /* in the corpus; 0 if that is unknown, as for the items that truly are of a class */
	double lowest_pi; /* of the whole design, which may have strata that these observations missed */
	double alpha;
};

struct lt_interval {
	double estimate, lower, upper;
};

/* Whatever cannot be computed is NaN. */
struct lt_estimate {
	struct lt_interval with_machine, people_alone;
	double weight;      /* of the machine's values, from 0 to 1 */
	double n;           /* answered items */
	double effective_n; /* the uniform sample with which people alone would do as well */
};

/* With a `growth` other than 1, gives what to expect of a like sample that many times as large.
 * False if memory ran out. */
bool lt_ppi(const struct lt_ppi_problem *problem, double growth, struct lt_estimate *estimate);

#endif
