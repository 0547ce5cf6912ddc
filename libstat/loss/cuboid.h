/* Cuboids in any rotation. */
#ifndef LT_CUBOID_H
#define LT_CUBOID_H

#include "libstat/loss/shape.h"

/* How far it reaches from its centre along x, y and z. */
void lt_cuboid_reach(const struct lt_shape *cuboid, double reach[3]);

/* The volume that is in both. */
double lt_cuboid_overlap(const struct lt_shape *a, const struct lt_shape *b);

#endif
