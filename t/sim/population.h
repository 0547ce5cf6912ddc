/* A corpus with people's and the machine's value for every item, so that an estimate can be scored. */
#ifndef LT_SIM_POPULATION_H
#define LT_SIM_POPULATION_H

#include <glib.h>
#include <stdbool.h>

struct member {
	double truth, machine; /* a class's number, or a score from 0 to 1 */
	double confidence;
	size_t group;
};

struct population {
	size_t items, groups;
	size_t classes; /* 0 for scores */
	struct member members[];
};

enum machine { GOOD_MACHINE, RANDOM_MACHINE, CONSTANT_MACHINE, PERFECT_MACHINE };

struct origin {
	const char *folder; /* in ../shared/data; NULL for a synthetic corpus of two classes */
	bool scores;
	/* For a synthetic corpus. A fifth of its items are a second group, with twice the share. */
	size_t items;
	double share;
	enum machine machine;
};

/* Release it with g_free. If a real corpus is absent, marks the running test as skipped and gives NULL. */
struct population *population_new(const struct origin *origin);

#endif
