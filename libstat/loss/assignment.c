/* Rows join one at a time, each along the shortest augmenting path. A column has a price and a row a profit,
 * which together cover the weight of every pair and equal that of a chosen one. A path ends at a free column,
 * or at a row that gives up its own. The search visits only allowed pairs, and none beyond the nearest end.
 *
 * Jonker and Volgenant (1987), "A shortest augmenting path algorithm for dense and sparse linear assignment
 * problems", Computing 38, 325-340. */
#include "libstat/loss/assignment.h"

#include <math.h>

#include "libstat/memory.h"

/* How a search came to a column. A row that stays unpaired ends a path with the pair LT_UNPAIRED. */
struct step {
	size_t row, pair;
};

struct market {
	const struct lt_pairs *pairs;
	size_t *chosen;
	size_t *owner; /* by column: a row, or LT_UNPAIRED */
	double *price;
	/* The search: its columns, of which the first `settled` have their final distance. */
	uint32_t *reached;
	size_t settled, reached_count;
	double *distance; /* by column; infinite if it has not been reached */
	struct step *step;
	struct step end;
	double end_distance;
};

/* Goes on from a row that lies at `here`. `base` is that plus the row's profit. */
static void explore(struct market *market, size_t row, double here, double base)
{
	const struct lt_pairs *pairs = market->pairs;
	if (base < market->end_distance) {
		market->end_distance = base;
		market->end = (struct step){ row, LT_UNPAIRED };
	}
	for (size_t pair = pairs->starts[row], last = pairs->starts[row + 1]; pair < last; pair++) {
		uint32_t column = pairs->column[pair];
		double distance = base + market->price[column] - pairs->weight[pair];
		/* Rounding must not reopen a settled column. */
		distance = distance > here ? distance : here;
		double known = market->distance[column];
		if (distance >= (known < market->end_distance ? known : market->end_distance))
			continue;
		if (market->owner[column] == LT_UNPAIRED) {
			market->end_distance = distance;
			market->end = (struct step){ row, pair };
			continue;
		}
		if (known == INFINITY)
			market->reached[market->reached_count++] = column;
		market->distance[column] = distance;
		market->step[column] = (struct step){ row, pair };
	}
}

/* Settles the nearest column, unless an end is as near. */
static bool settle_nearest(struct market *market)
{
	size_t nearest = SIZE_MAX;
	double least = market->end_distance;
	for (size_t i = market->settled; i < market->reached_count; i++) {
		if (market->distance[market->reached[i]] < least) {
			least = market->distance[market->reached[i]];
			nearest = i;
		}
	}
	if (nearest == SIZE_MAX)
		return false;
	uint32_t column = market->reached[nearest];
	market->reached[nearest] = market->reached[market->settled];
	market->reached[market->settled++] = column;
	return true;
}

static void augment(struct market *market)
{
	const uint32_t *column = market->pairs->column;
	for (struct step step = market->end;;) {
		size_t before = market->chosen[step.row];
		market->chosen[step.row] = step.pair;
		if (step.pair != LT_UNPAIRED)
			market->owner[column[step.pair]] = step.row;
		if (before == LT_UNPAIRED)
			return;
		step = market->step[column[before]];
	}
}

static void add_row(struct market *market, size_t row)
{
	market->chosen[row] = LT_UNPAIRED;
	market->settled = market->reached_count = 0;
	market->end_distance = INFINITY;
	explore(market, row, -INFINITY, 0);
	while (settle_nearest(market)) {
		uint32_t column = market->reached[market->settled - 1];
		size_t owner = market->owner[column];
		double here = market->distance[column],
		       profit = market->pairs->weight[market->chosen[owner]] - market->price[column];
		explore(market, owner, here, here + profit);
	}
	augment(market);
	for (size_t i = 0; i < market->reached_count; i++) {
		uint32_t column = market->reached[i];
		if (i < market->settled)
			market->price[column] += market->end_distance - market->distance[column];
		market->distance[column] = INFINITY;
	}
}

bool lt_assign(const struct lt_pairs *pairs, size_t *chosen)
{
	LT_SCRATCH size_t *owner = LT_NEW(size_t, pairs->columns);
	LT_SCRATCH double *price = LT_NEW(double, pairs->columns);
	LT_SCRATCH double *distance = LT_NEW(double, pairs->columns);
	LT_SCRATCH uint32_t *reached = LT_NEW(uint32_t, pairs->columns);
	LT_SCRATCH struct step *step = LT_NEW(struct step, pairs->columns);
	if (!owner || !price || !distance || !reached || !step)
		return false;
	for (size_t column = 0; column < pairs->columns; column++) {
		owner[column] = LT_UNPAIRED;
		distance[column] = INFINITY;
	}
	struct market market = { .pairs = pairs,
		.chosen = chosen,
		.owner = owner,
		.price = price,
		.reached = reached,
		.distance = distance,
		.step = step };
	for (size_t row = 0; row < pairs->rows; row++)
		add_row(&market, row);
	return true;
}
