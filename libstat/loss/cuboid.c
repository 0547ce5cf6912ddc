/* One cuboid is cut into tetrahedra, and the other's six faces trim them in turn. What is left of a trimmed
 * tetrahedron is at most three more, so there is no mesh to keep consistent when faces touch or coincide. */
#include "libstat/loss/cuboid.h"

#include <math.h>
#include <string.h>

enum { FACES = 6 };

struct point {
	double at[3];
};

struct tetrahedron {
	struct point corners[4];
	size_t faces_passed;
};

/* Two prisms to begin with, and each face replaces one tetrahedron by three at most. */
struct pieces {
	struct tetrahedron stack[6 + 2 * FACES];
	size_t count;
};

/* The directions of a cuboid's own x, y and z. */
struct frame {
	struct point axes[3];
};

static struct frame frame_of(const struct lt_shape *cuboid)
{
	const double *q = cuboid->numbers + LT_CUBOID_ROTATION;
	double x = q[0], y = q[1], z = q[2], w = q[3], s = 2 / (x * x + y * y + z * z + w * w);
	return (struct frame){ {
	    { { 1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w) } },
	    { { s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w) } },
	    { { s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y) } },
	} };
}

void lt_cuboid_reach(const struct lt_shape *cuboid, double reach[3])
{
	struct frame frame = frame_of(cuboid);
	for (size_t d = 0; d < 3; d++) {
		reach[d] = 0;
		for (size_t axis = 0; axis < 3; axis++)
			reach[d] += fabs(frame.axes[axis].at[d]) * cuboid->numbers[LT_CUBOID_SIZE + axis] / 2;
	}
}

static double dot(struct point a, struct point b)
{
	return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static struct point minus(struct point a, struct point b)
{
	return (struct point){ { a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2] } };
}

static struct point moved(struct point from, struct point direction, double times)
{
	for (size_t d = 0; d < 3; d++)
		from.at[d] += times * direction.at[d];
	return from;
}

/* The corners of b as seen from a's centre along a's axes. A corner's bits say on which sides it lies. */
static void find_corners(const struct lt_shape *a, const struct lt_shape *b, struct point corners[8])
{
	struct frame seen_from = frame_of(a), own = frame_of(b);
	for (size_t i = 0; i < 8; i++) {
		struct point corner;
		for (size_t d = 0; d < 3; d++)
			corner.at[d] = b->numbers[d] - a->numbers[d];
		for (size_t axis = 0; axis < 3; axis++)
			corner = moved(corner, own.axes[axis],
			    b->numbers[LT_CUBOID_SIZE + axis] * (i >> axis & 1 ? 0.5 : -0.5));
		for (size_t axis = 0; axis < 3; axis++)
			corners[i].at[axis] = dot(corner, seen_from.axes[axis]);
	}
}

static void push(struct pieces *pieces, const struct point corners[4], size_t faces_passed)
{
	struct tetrahedron *piece = &pieces->stack[pieces->count++];
	memcpy(piece->corners, corners, sizeof piece->corners);
	piece->faces_passed = faces_passed;
}

/* The corners of one triangle, and then those of the other in the same order. */
static void push_prism(struct pieces *pieces, const struct point corners[6], size_t faces_passed)
{
	for (size_t i = 0; i < 3; i++)
		push(pieces, corners + i, faces_passed);
}

/* Pushes what lies within the piece's next face. */
static void trim(struct pieces *pieces, const struct tetrahedron *piece, const double *size)
{
	size_t axis = piece->faces_passed / 2, passed = piece->faces_passed + 1, inside = 0, outside = 4;
	double side = passed % 2 ? 1 : -1, beyond[4];
	struct point p[4];
	for (size_t i = 0; i < 4; i++) {
		double distance = side * piece->corners[i].at[axis] - size[axis] / 2;
		size_t place = distance <= 0 ? inside++ : --outside;
		p[place] = piece->corners[i];
		beyond[place] = distance;
	}
#define CUT(in, out) moved(p[in], minus(p[out], p[in]), beyond[in] / (beyond[in] - beyond[out]))
	if (inside == 1)
		push(pieces, (struct point[]){ p[0], CUT(0, 1), CUT(0, 2), CUT(0, 3) }, passed);
	else if (inside == 2)
		push_prism(pieces, (struct point[]){ p[0], CUT(0, 2), CUT(0, 3), p[1], CUT(1, 2), CUT(1, 3) },
		    passed);
	else if (inside == 3)
		push_prism(
		    pieces, (struct point[]){ p[0], p[1], p[2], CUT(0, 3), CUT(1, 3), CUT(2, 3) }, passed);
	else if (inside == 4)
		push(pieces, p, passed);
#undef CUT
}

static double volume_of(const struct point corners[4])
{
	struct point u = minus(corners[1], corners[0]), v = minus(corners[2], corners[0]);
	struct point normal = { { u.at[1] * v.at[2] - u.at[2] * v.at[1],
	    u.at[2] * v.at[0] - u.at[0] * v.at[2], u.at[0] * v.at[1] - u.at[1] * v.at[0] } };
	return fabs(dot(normal, minus(corners[3], corners[0]))) / 6;
}

double lt_cuboid_overlap(const struct lt_shape *a, const struct lt_shape *b)
{
	struct point c[8];
	find_corners(a, b, c);
	struct pieces pieces;
	pieces.count = 0;
	push_prism(&pieces, (struct point[]){ c[0], c[1], c[2], c[4], c[5], c[6] }, 0);
	push_prism(&pieces, (struct point[]){ c[3], c[1], c[2], c[7], c[5], c[6] }, 0);
	double volume = 0;
	while (pieces.count > 0) {
		struct tetrahedron piece = pieces.stack[--pieces.count];
		if (piece.faces_passed == FACES)
			volume += volume_of(piece.corners);
		else
			trim(&pieces, &piece, a->numbers + LT_CUBOID_SIZE);
	}
	return volume;
}
