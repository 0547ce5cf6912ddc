#include "libstat/loss/matching.h"

#include <math.h>

#include "libstat/loss/assignment.h"
#include "libstat/loss/overlap.h"
#include "libstat/memory.h"

/* Half of [0.1, 0.3] must not fall short of a half. */
static const double rounding = 1e-12;

/* Two pairs at 0.5 tie with one at 1, and leave fewer shapes over. This much for each pair decides for them.
 */
static const double bonus = 0x1p-36;

static int compare_lists(const struct lt_value *a, const struct lt_value *b)
{
	int order = (a->count > b->count) - (a->count < b->count);
	for (size_t i = 0; order == 0 && i < a->count; i++) {
		const struct lt_shape *left = &a->shapes[i], *right = &b->shapes[i];
		order = lt_compare_geometry(left, right);
		order = order ? order : (left->label > right->label) - (left->label < right->label);
	}
	return order;
}

static bool make_room(struct lt_pairs *pairs, size_t room)
{
	uint32_t *column = realloc(pairs->column, room * sizeof *column);
	pairs->column = column ? column : pairs->column;
	double *weight = realloc(pairs->weight, room * sizeof *weight);
	pairs->weight = weight ? weight : pairs->weight;
	return column && weight;
}

static bool find_pairs(
    struct lt_pairs *pairs, const struct lt_value *a, const struct lt_value *b, double least)
{
	LT_SCRATCH struct lt_extent *columns = LT_NEW(struct lt_extent, b->count);
	size_t room = b->count + 1;
	if (!columns || !make_room(pairs, room))
		return false;
	for (size_t j = 0; j < b->count; j++)
		columns[j] = lt_extent_of(&b->shapes[j]);
	for (size_t i = 0, count = 0; i < a->count; i++) {
		if (count + b->count > room) {
			room *= 2;
			if (!make_room(pairs, room))
				return false;
		}
		struct lt_extent row = lt_extent_of(&a->shapes[i]);
		for (size_t j = 0; j < b->count; j++) {
			double iou =
			    a->shapes[i].label == b->shapes[j].label ? lt_iou(&row, &columns[j], least) : 0;
			if (isnan(iou))
				return false;
			pairs->column[count] = (uint32_t)j;
			pairs->weight[count] = iou + bonus;
			count += iou >= least;
		}
		pairs->starts[i + 1] = count;
	}
	return true;
}

static double mean_of(const struct lt_pairs *pairs, const size_t *chosen)
{
	double total = 0, places = (double)(pairs->rows + pairs->columns);
	for (size_t row = 0; row < pairs->rows; row++) {
		if (chosen[row] != LT_UNPAIRED) {
			total += pairs->weight[chosen[row]] - bonus;
			places--;
		}
	}
	return total < places ? total / places : 1;
}

double lt_mean_iou(const struct lt_value *a, const struct lt_value *b, double least)
{
	int order = compare_lists(a, b);
	if (order == 0 || a->count == 0 || b->count == 0)
		return order == 0;
	/* The same list gives the rows either way round, so that even the rounding is symmetric. */
	const struct lt_value *rows = order < 0 ? a : b, *columns = order < 0 ? b : a;
	LT_SCRATCH size_t *starts = LT_NEW(size_t, rows->count + 1);
	LT_SCRATCH size_t *chosen = LT_NEW(size_t, rows->count);
	struct lt_pairs pairs = { rows->count, columns->count, starts, NULL, NULL };
	bool solved = starts && chosen && find_pairs(&pairs, rows, columns, least - rounding) &&
	    lt_assign(&pairs, chosen);
	double mean = solved ? mean_of(&pairs, chosen) : NAN;
	free(pairs.column);
	free(pairs.weight);
	return mean;
}
