/* Pool adjacent violators. Equal confidences are pooled first, so the order of the rows has no effect.
 *
 * Zadrozny and Elkan (2002), "Transforming classifier scores into accurate multiclass probability estimates".
 */
#include "libstat/isotonic.h"

#include <string.h>

#include "libstat/memory.h"

struct block {
	double low, high;
	size_t right, n;
};

static size_t pool(const struct lt_outcome *sorted, size_t n, struct block *blocks)
{
	size_t count = 0;
	for (size_t i = 0; i < n;) {
		struct block next = { .low = sorted[i].confidence, .high = sorted[i].confidence };
		for (; i < n && sorted[i].confidence == next.high; i++, next.n++)
			next.right += sorted[i].right;
		for (; count > 0 && blocks[count - 1].right * next.n >= next.right * blocks[count - 1].n;
		     count--) {
			next.low = blocks[count - 1].low;
			next.right += blocks[count - 1].right;
			next.n += blocks[count - 1].n;
		}
		blocks[count++] = next;
	}
	return count;
}

static void add_knot(struct lt_calibrator *calibrator, double x, const struct block *block)
{
	calibrator->x[calibrator->knots] = x;
	calibrator->y[calibrator->knots++] = (double)block->right / (double)block->n;
}

bool lt_isotonic_fit(struct lt_calibrator *calibrator, const struct lt_outcome *outcomes, size_t n)
{
	LT_SCRATCH struct lt_outcome *sorted = LT_NEW(struct lt_outcome, n);
	LT_SCRATCH struct block *blocks = LT_NEW(struct block, n);
	if (!sorted || !blocks)
		return false;
	memcpy(sorted, outcomes, n * sizeof *sorted);
	size_t in_order = 1;
	while (in_order < n && sorted[in_order - 1].confidence <= sorted[in_order].confidence)
		in_order++;
	if (in_order < n)
		qsort(sorted, n, sizeof *sorted, lt_compare_outcomes);
	size_t count = pool(sorted, n, blocks);

	calibrator->x = LT_NEW(double, 2 * count);
	calibrator->y = LT_NEW(double, 2 * count);
	if (!calibrator->x || !calibrator->y)
		return false;
	for (size_t b = 0; b < count; b++) {
		add_knot(calibrator, blocks[b].low, &blocks[b]);
		if (blocks[b].high > blocks[b].low)
			add_knot(calibrator, blocks[b].high, &blocks[b]);
	}
	return true;
}

double lt_isotonic_apply(const struct lt_calibrator *calibrator, double confidence)
{
	const double *x = calibrator->x, *y = calibrator->y;
	size_t low = 0, high = calibrator->knots - 1;
	if (confidence <= x[low] || confidence >= x[high])
		return y[confidence <= x[low] ? low : high];
	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;
		*(x[middle] <= confidence ? &low : &high) = middle;
	}
	return y[low] + (y[high] - y[low]) * (confidence - x[low]) / (x[high] - x[low]);
}
