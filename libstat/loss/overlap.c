#include "libstat/loss/overlap.h"

#include "libstat/loss/cuboid.h"
#include "libstat/loss/polygon.h"

/* Unlike fmin and fmax, these are one instruction each. The first gives `b` if that is NaN. */
static inline double lesser(double a, double b)
{
	return a < b ? a : b;
}

static inline double greater(double a, double b)
{
	return a > b ? a : b;
}

static void bound_polygon(struct lt_extent *extent)
{
	const struct lt_shape *polygon = extent->shape;
	for (size_t i = 0; i < polygon->count; i++) {
		double number = polygon->numbers[i];
		extent->low[i % 2] = i < 2 ? number : lesser(extent->low[i % 2], number);
		extent->high[i % 2] = i < 2 ? number : greater(extent->high[i % 2], number);
	}
	extent->measure = lt_polygon_area(polygon);
}

static void bound_cuboid(struct lt_extent *extent)
{
	const double *centre = extent->shape->numbers, *size = centre + LT_CUBOID_SIZE;
	double reach[3];
	lt_cuboid_reach(extent->shape, reach);
	for (size_t d = 0; d < 3; d++) {
		extent->low[d] = centre[d] - reach[d];
		extent->high[d] = centre[d] + reach[d];
	}
	extent->measure = size[0] * size[1] * size[2];
}

struct lt_extent lt_extent_of(const struct lt_shape *shape)
{
	const double *n = shape->numbers;
	struct lt_extent extent = shape->form == LT_BOX
	    ? (struct lt_extent){ shape, { n[0], n[1], 0 }, { n[0] + n[2], n[1] + n[3], 1 }, 0 }
	    : (struct lt_extent){ shape, { n[0], 0, 0 }, { n[1], 1, 1 }, 0 };
	extent.measure = (extent.high[0] - extent.low[0]) * (extent.high[1] - extent.low[1]);
	if (shape->form == LT_POLYGON)
		bound_polygon(&extent);
	if (shape->form == LT_CUBOID)
		bound_cuboid(&extent);
	return extent;
}

double lt_iou(const struct lt_extent *a, const struct lt_extent *b, double least)
{
	double smaller = lesser(a->measure, b->measure), sum = a->measure + b->measure, common = 1;
	if (smaller == 0)
		return lt_compare_geometry(a->shape, b->shape) == 0;
	for (size_t d = 0; d < 3; d++)
		common *= greater(0, lesser(a->high[d], b->high[d]) - greater(a->low[d], b->low[d]));
	/* That is all for boxes and segments, and for the others it is a bound. */
	common = lesser(smaller, common);
	if (common < least * (sum - common))
		return 0;
	if (a->shape->form == LT_CUBOID || a->shape->form == LT_POLYGON || b->shape->form == LT_POLYGON) {
		if (lt_compare_geometry(a->shape, b->shape) == 0)
			return 1;
		common = lesser(smaller,
		    (a->shape->form == LT_CUBOID ? lt_cuboid_overlap : lt_polygon_overlap)(
		        a->shape, b->shape));
	}
	return common / (sum - common);
}
