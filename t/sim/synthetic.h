/* Synthetic corpora. Errors are laid evenly, not drawn, so every threshold has the error that was asked for.
 */
#ifndef LT_SIM_SYNTHETIC_H
#define LT_SIM_SYNTHETIC_H

#include "t/sim/world.h"

enum { MAX_BANDS = 5 };

/* The items from the end of the band before up to a share of the corpus, most confident first. */
struct band {
	double up_to, error;
};

enum marking {
	MARK_NONE,
	MARK_DOUBTFUL, /* the least confident items of the first tier */
	MARK_CLASS,    /* class 0 */
	MARK_HIDDEN,   /* items at every confidence, which only their error tells apart */
};

/* Members left at zero give one tier, one class, no ties and no marks. */
struct shape {
	size_t items, tiers, classes;
	size_t levels;                /* distinct confidences */
	struct band bands[MAX_BANDS]; /* the last ends at 1; they hold in each tier and class */
	double unanswered;            /* share of the items */
	enum marking marking;
	double marked_share;
	double marked_error; /* MARK_CLASS and MARK_HIDDEN: stands in for the bands */
};

struct world *synthetic_world(const struct shape *shape);

/* A copy without the marked items. */
struct world *world_without_marked(const struct world *world);

#endif
