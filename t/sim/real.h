/* The public corpora in ../shared/data, in which every item has a human label. */
#ifndef LT_SIM_REAL_H
#define LT_SIM_REAL_H

#include "t/sim/world.h"

struct dataset {
	const char *folder;
	const char *cascade; /* sources, cheapest first, with commas between; NULL if there is only one */
	double tolerance;    /* above 0 for labels that are numbers */
};

/* If the corpus is absent, marks the running test as skipped and gives NULL. */
struct world *real_world(const struct dataset *dataset);

/* The rows under a file's header, each split into at most five fields, or NULL if there is no such file. */
GPtrArray *real_rows(const char *folder, const char *name, const char *header);

#endif
