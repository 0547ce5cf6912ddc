/* The share of a contract's chance of a false claim that each look may spend. The shares add up to 1. */
#ifndef LT_LEVELS_H
#define LT_LEVELS_H

#include <stdbool.h>
#include <stddef.h>

enum lt_schedule {
	LT_SERIES,   /* look k takes 6 / (pi k)^2 */
	LT_LADDER,   /* looks at sizes that were fixed before any label was seen take nine tenths */
	LT_STAGES,   /* a pilot, a look at the size that it calls for, and a last one take nineteen twentieths
	              */
	LT_ESTIMATE, /* not a test: it spends nothing */
};

/* The ladder's rungs are at a quarter, half, once, twice and four times the planned size. Stages take the
 * places of the first, the middle and the last. */
enum { LT_PILOT_RUNG = 0, LT_PLANNED_RUNG = 2, LT_LAST_RUNG = 4, LT_RUNGS = 5, LT_NO_RUNG = LT_RUNGS };

static inline bool lt_has_rungs(enum lt_schedule schedule)
{
	return schedule == LT_LADDER || schedule == LT_STAGES;
}

size_t lt_rung_size(size_t rung, size_t planned, size_t items);

/* The most draws that a pilot may call for. Past three items in ten, draws take more out of a set than they
 * add to it. */
size_t lt_most_after_pilot(size_t planned, size_t items);

double lt_rung_share(enum lt_schedule schedule, size_t rung);

/* What one contract has spent. Start it zeroed. */
struct lt_spending {
	size_t looks;
	enum lt_schedule schedule; /* of the first look, which binds the later ones */
	size_t other_looks;        /* on a ladder, those that took no rung's share */
	unsigned rungs;            /* a bit for each that did */
	size_t sample;             /* that the rungs were of: no other sample gets their shares */
};

struct lt_level {
	size_t look; /* from 1; 0 for an estimate */
	double share;
};

/* Adds a look at this rung, which may be LT_NO_RUNG, and gives its level. */
struct lt_level lt_spend(struct lt_spending *spending, enum lt_schedule schedule, size_t sample, size_t rung);

#endif
