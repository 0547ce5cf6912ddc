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

struct column {
	size_t owner; /* a row, or LT_UNPAIRED */
	double price;
	size_t place; /* in `reached` */
	struct step step;
};

struct market {
	const struct lt_pairs *pairs;
	size_t *chosen;
	struct column *columns;
	/* By column, what a way must undercut: its distance less its price. That is infinite until the search
	 * reaches the column, and minus infinity once it is settled. */
	double *bar;
	/* The columns that the search has reached, and their distances, of which the first `settled` are
	 * final. */
	uint32_t *reached;
	double *distance;
	size_t settled, reached_count;
	struct step end;
	double end_distance;
};

/* `base` is the row's distance plus its profit. */
static void explore(struct market *market, size_t row, double base)
{
	const struct lt_pairs pairs = *market->pairs;
	struct column *columns = market->columns;
	double *bar = market->bar, *distances = market->distance, end_distance = market->end_distance;
	if (base < end_distance) {
		end_distance = base;
		market->end = (struct step){ row, LT_UNPAIRED };
	}
	for (size_t pair = pairs.starts[row], last = pairs.starts[row + 1]; pair < last; pair++) {
		uint32_t number = pairs.column[pair];
		double way = base - pairs.weight[pair];
		if (way >= bar[number])
			continue;
		struct column *column = &columns[number];
		double distance = way + column->price;
		if (distance >= end_distance)
			continue;
		if (column->owner == LT_UNPAIRED) {
			end_distance = distance;
			market->end = (struct step){ row, pair };
			continue;
		}
		if (bar[number] == INFINITY)
			market->reached[column->place = market->reached_count++] = number;
		bar[number] = way;
		distances[column->place] = distance;
		column->step = (struct step){ row, pair };
	}
	market->end_distance = end_distance;
}

/* Several minima at once, so that no comparison waits for the one before. */
static double least_of(const double *numbers, size_t count)
{
	enum { LANES = 4 };
	double least[LANES] = { INFINITY, INFINITY, INFINITY, INFINITY };
	size_t i = 0;
	for (; i + LANES <= count; i += LANES)
		for (size_t lane = 0; lane < LANES; lane++)
			least[lane] = least[lane] < numbers[i + lane] ? least[lane] : numbers[i + lane];
	for (; i < count; i++)
		least[0] = fmin(least[0], numbers[i]);
	return fmin(fmin(least[0], least[1]), fmin(least[2], least[3]));
}

/* Settles the nearest column and goes on from its owner, unless an end is as near. */
static bool advance(struct market *market)
{
	size_t first = market->settled, nearest = first;
	double least = least_of(market->distance + first, market->reached_count - first);
	if (least >= market->end_distance)
		return false;
	while (market->distance[nearest] != least)
		nearest++;
	uint32_t number = market->reached[nearest];
	market->reached[nearest] = market->reached[first];
	market->distance[nearest] = market->distance[first];
	market->columns[market->reached[nearest]].place = nearest;
	market->reached[first] = number;
	market->distance[first] = least;
	market->settled++;
	market->bar[number] = -INFINITY;
	const struct column *column = &market->columns[number];
	double profit = market->pairs->weight[market->chosen[column->owner]] - column->price;
	explore(market, column->owner, least + profit);
	return true;
}

static void augment(struct market *market)
{
	const uint32_t *column = market->pairs->column;
	for (struct step step = market->end;;) {
		size_t before = market->chosen[step.row];
		market->chosen[step.row] = step.pair;
		if (step.pair != LT_UNPAIRED)
			market->columns[column[step.pair]].owner = step.row;
		if (before == LT_UNPAIRED)
			return;
		step = market->columns[column[before]].step;
	}
}

static void add_row(struct market *market, size_t row)
{
	market->chosen[row] = LT_UNPAIRED;
	market->settled = market->reached_count = 0;
	market->end_distance = INFINITY;
	explore(market, row, 0);
	while (advance(market))
		continue;
	augment(market);
	for (size_t i = 0; i < market->settled; i++)
		market->columns[market->reached[i]].price += market->end_distance - market->distance[i];
	for (size_t i = 0; i < market->reached_count; i++)
		market->bar[market->reached[i]] = INFINITY;
}

bool lt_assign(const struct lt_pairs *pairs, size_t *chosen)
{
	LT_SCRATCH struct column *columns = LT_NEW(struct column, pairs->columns);
	LT_SCRATCH double *bar = LT_NEW(double, pairs->columns);
	LT_SCRATCH uint32_t *reached = LT_NEW(uint32_t, pairs->columns);
	LT_SCRATCH double *distance = LT_NEW(double, pairs->columns);
	if (!columns || !bar || !reached || !distance)
		return false;
	for (size_t i = 0; i < pairs->columns; i++) {
		columns[i].owner = LT_UNPAIRED;
		bar[i] = INFINITY;
	}
	struct market market = { .pairs = pairs,
		.chosen = chosen,
		.columns = columns,
		.bar = bar,
		.reached = reached,
		.distance = distance };
	/* Rows that come sorted by position would each displace all before them. A prime stride scatters
	 * them. */
	const uint64_t stride = 2654435761;
	for (size_t i = 0; i < pairs->rows; i++)
		add_row(&market, i * stride % pairs->rows);
	return true;
}
