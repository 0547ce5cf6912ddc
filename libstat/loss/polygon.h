/* Polygons, through the C API of GEOS. The caller supplies its functions, so that a program need not load the
 * library until it meets a polygon. */
#ifndef LT_POLYGON_H
#define LT_POLYGON_H

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>
#include <stdbool.h>

#include "libstat/loss/shape.h"

#define LT_GEOS_FUNCTIONS(F)           \
	F(GEOS_init_r)                 \
	F(GEOS_finish_r)               \
	F(GEOSCoordSeq_create_r)       \
	F(GEOSCoordSeq_setXY_r)        \
	F(GEOSGeom_createLinearRing_r) \
	F(GEOSGeom_createPolygon_r)    \
	F(GEOSGeom_createRectangle_r)  \
	F(GEOSGeom_destroy_r)          \
	F(GEOSisValid_r)               \
	F(GEOSIntersection_r)          \
	F(GEOSArea_r)

struct lt_geos {
#define LT_GEOS_MEMBER(name) __typeof__(name) *(name);
	LT_GEOS_FUNCTIONS(LT_GEOS_MEMBER)
#undef LT_GEOS_MEMBER
};

/* Exactly 0 if its corners lie on a line, up to rounding. */
double lt_polygon_area(const struct lt_shape *polygon);

/* Whether it lies on a line, or else its outline neither crosses nor touches itself. */
bool lt_polygon_is_sound(const struct lt_shape *polygon);

/* The area common to two shapes that have some: a polygon, and a polygon or a box. NaN if GEOS fails. */
double lt_polygon_overlap(const struct lt_shape *a, const struct lt_shape *b);

#endif
