/* Which items of a corpus a sample picks, and with what probability. */
#ifndef LT_DESIGN_H
#define LT_DESIGN_H

#include "cmd/core/cascade.h"

struct lt_design {
	size_t size;
	uint64_t seed;
	size_t min_per_group; /* 0 unless the index's groups are topped up */
	bool uncertain;       /* half of the size goes to the last tier's least confident items */
	/* NULL, or for a design with no top-ups, an array of distinct struct lt_key that holds all its draws.
	 */
	const GArray *candidates;
};

static inline bool lt_tops_up(const struct lt_design *design)
{
	return design->uncertain || design->min_per_group;
}

struct lt_pick {
	struct lt_key key;
	size_t draw; /* 0 for a top-up */
	double pi;
};

/* The order that numbers the draws. */
uint64_t lt_draw_order(uint64_t seed);

/* A new array of struct lt_pick: the draws in their order, then the top-ups. */
GArray *lt_pick_items(const LtCascade *cascade, const struct lt_design *design);

#endif
