/* The parts of a structured label. */
#ifndef LT_SHAPE_H
#define LT_SHAPE_H

#include <stddef.h>
#include <stdint.h>

enum lt_form {
	LT_BOX,        /* x, y, width, height */
	LT_POLYGON,    /* x and y of each corner; it neither crosses itself nor repeats its first corner */
	LT_SEGMENT,    /* start, end */
	LT_CUBOID,     /* the centre's x, y, z; the sizes along them; the rotation's quaternion x, y, z, w */
	LT_STEP,       /* its number in the trace */
	LT_BLANK_STEP, /* likewise, for a step that has no label */
};

enum { LT_CUBOID_SIZE = 3, LT_CUBOID_ROTATION = 6, LT_CUBOID_NUMBERS = 10 };

struct lt_shape {
	enum lt_form form;
	uint64_t label;        /* equal exactly when the classes are */
	const double *numbers; /* finite; no size is negative */
	size_t count;
	const struct lt_geos *geos; /* for a polygon */
};

/* An order of the geometry alone, in which only the same form and numbers are equal. */
static inline int lt_compare_geometry(const struct lt_shape *a, const struct lt_shape *b)
{
	for (size_t i = 0; i < a->count && i < b->count; i++)
		if (a->numbers[i] != b->numbers[i])
			return a->numbers[i] < b->numbers[i] ? -1 : 1;
	return a->count != b->count ? (a->count < b->count ? -1 : 1) : (int)a->form - (int)b->form;
}

#endif
