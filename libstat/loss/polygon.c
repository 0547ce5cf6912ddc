#include "libstat/loss/polygon.h"

#include <math.h>

/* Twice the signed area of the triangle of the first corner and two others. */
static double turn(const double *first, const double *p, const double *q)
{
	return (p[0] - first[0]) * (q[1] - first[1]) - (p[1] - first[1]) * (q[0] - first[0]);
}

static bool is_flat(const struct lt_shape *polygon)
{
	const double *first = polygon->numbers, *end = first + polygon->count, *farthest = first;
	double length = 0;
	for (const double *p = first; p < end; p += 2) {
		double distance = fabs(p[0] - first[0]) + fabs(p[1] - first[1]);
		farthest = distance > length ? p : farthest;
		length = fmax(length, distance);
	}
	double rounding = 1e-14 * (length + fabs(first[0]) + fabs(first[1]));
	for (const double *p = first; p < end; p += 2)
		if (fabs(turn(first, farthest, p)) > rounding * length)
			return false;
	return true;
}

double lt_polygon_area(const struct lt_shape *polygon)
{
	double twice = 0;
	for (size_t i = 2; i + 2 < polygon->count; i += 2)
		twice += turn(polygon->numbers, polygon->numbers + i, polygon->numbers + i + 2);
	return is_flat(polygon) ? 0 : fabs(twice) / 2;
}

static GEOSGeometry *geometry_of(
    const struct lt_geos *geos, GEOSContextHandle_t context, const struct lt_shape *shape)
{
	const double *n = shape->numbers;
	if (shape->form == LT_BOX)
		return geos->GEOSGeom_createRectangle_r(context, n[0], n[1], n[0] + n[2], n[1] + n[3]);
	unsigned corners = (unsigned)shape->count / 2;
	GEOSCoordSequence *points = geos->GEOSCoordSeq_create_r(context, corners + 1, 2);
	for (unsigned i = 0; points && i <= corners; i++) {
		const double *corner = i < corners ? n + 2 * i : n;
		geos->GEOSCoordSeq_setXY_r(context, points, i, corner[0], corner[1]);
	}
	GEOSGeometry *ring = points ? geos->GEOSGeom_createLinearRing_r(context, points) : NULL;
	return ring ? geos->GEOSGeom_createPolygon_r(context, ring, NULL, 0) : NULL;
}

bool lt_polygon_is_sound(const struct lt_shape *polygon)
{
	if (is_flat(polygon))
		return true;
	const struct lt_geos *geos = polygon->geos;
	GEOSContextHandle_t context = geos->GEOS_init_r();
	GEOSGeometry *geometry = geometry_of(geos, context, polygon);
	bool valid = geometry && geos->GEOSisValid_r(context, geometry) == 1;
	geos->GEOSGeom_destroy_r(context, geometry);
	geos->GEOS_finish_r(context);
	return valid;
}

double lt_polygon_overlap(const struct lt_shape *a, const struct lt_shape *b)
{
	const struct lt_geos *geos = a->form == LT_POLYGON ? a->geos : b->geos;
	GEOSContextHandle_t context = geos->GEOS_init_r();
	GEOSGeometry *first = geometry_of(geos, context, a), *second = geometry_of(geos, context, b);
	GEOSGeometry *common = first && second ? geos->GEOSIntersection_r(context, first, second) : NULL;
	double area;
	if (!common || !geos->GEOSArea_r(context, common, &area))
		area = NAN;
	geos->GEOSGeom_destroy_r(context, common);
	geos->GEOSGeom_destroy_r(context, second);
	geos->GEOSGeom_destroy_r(context, first);
	geos->GEOS_finish_r(context);
	return area;
}
