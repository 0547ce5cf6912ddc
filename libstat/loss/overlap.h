/* The intersection over union (IoU) of two regions, two segments or two cuboids. */
#ifndef LT_OVERLAP_H
#define LT_OVERLAP_H

#include "libstat/loss/shape.h"

/* A shape with what every comparison needs. Along an axis that it lacks, it reaches from 0 to 1. */
struct lt_extent {
	const struct lt_shape *shape;
	double low[3], high[3];
	double measure; /* its length, area or volume */
};

struct lt_extent lt_extent_of(const struct lt_shape *shape);

/* Classes are ignored. A shape of no measure has 1 with its equal and 0 with any other. An IoU that is below
 * `least` may be given as 0. NaN if GEOS fails. */
double lt_iou(const struct lt_extent *a, const struct lt_extent *b, double least);

#endif
