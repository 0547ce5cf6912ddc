#include "cmd/core/units.h"

#include <math.h>

enum side { PEOPLE, MACHINE, SIDES };

/* Over the first items, in the order of their keys, that both sides answered. */
struct comparison {
	size_t items; /* on which both have a shape */
	size_t far_larger[SIDES];
	double reach[SIDES];
	size_t boxes[SIDES], not_corners[SIDES]; /* the second have a width below x, or a height below y */
	const struct lt_response *example;
};

/* Counts a label's boxes, and gives the largest of its coordinates and sizes, or 0. */
static double survey(struct comparison *found, enum side side, LtShapes *shapes, const char *canonical)
{
	double reach = 0;
	lt_shapes_read(shapes, lt_text_of(canonical));
	for (size_t i = 0; i < shapes->count; i++) {
		const struct lt_shape *shape = &shapes->list[i].shape;
		const double *n = shape->numbers;
		for (size_t j = 0; j < shape->count; j++)
			reach = fmax(reach, fabs(n[j]));
		found->boxes[side] += shape->form == LT_BOX;
		found->not_corners[side] += shape->form == LT_BOX && (n[2] < n[0] || n[3] < n[1]);
	}
	return reach;
}

static struct comparison compare(const LtJudge *judge, size_t tier)
{
	const size_t most_items = 100;
	const double far = 4;
	struct comparison found = { 0 };
	const struct lt_stream *stream = judge->cascade->streams[tier];
	if (!stream || !lt_is_structured(judge->metric.family) || judge->metric.family == LT_TRACES)
		return found;
	g_autoptr(LtShapes) shapes = lt_shapes_new();
	for (guint i = 0; i < judge->people->items->len && found.items < most_items; i++) {
		const struct lt_item *item = lt_people_item(judge->people, i);
		const struct lt_kept *kept = lt_index_kept(judge->cascade->index, item->key, stream);
		if (!kept || item->all.count == 0)
			continue;
		const double reach[SIDES] = { survey(&found, PEOPLE, shapes, item->all.at[0]->label),
			survey(&found, MACHINE, shapes, kept->label) };
		if (reach[PEOPLE] == 0 || reach[MACHINE] == 0)
			continue;
		found.items++;
		found.example = item->all.at[0];
		for (enum side side = 0; side < SIDES; side++) {
			found.far_larger[side] += reach[side] > far * reach[!side];
			found.reach[side] = fmax(found.reach[side], reach[side]);
		}
	}
	return found;
}

/* The side whose numbers are far larger on three quarters of enough items, or SIDES. */
static enum side larger_side(const struct comparison *found)
{
	const size_t fewest_items = 5;
	for (enum side side = 0; found->items >= fewest_items && side < SIDES; side++)
		if (4 * found->far_larger[side] >= 3 * found->items)
			return side;
	return SIDES;
}

/* None of this side's boxes rules out two corners, and a good share of the other's do. */
static bool gives_corners(const struct comparison *found, enum side side)
{
	const size_t fewest_boxes = 20;
	return MIN(found->boxes[side], found->boxes[!side]) >= fewest_boxes &&
	    found->not_corners[side] == 0 && 3 * found->not_corners[!side] >= found->boxes[!side];
}

void lt_require_one_unit(const LtJudge *judge)
{
	/* A region may stick out of its image. */
	const double largest_fraction = 1.5;
	for (size_t tier = 0; judge->metric.family == LT_REGIONS && tier < judge->cascade->tiers; tier++) {
		struct comparison found = compare(judge, tier);
		enum side larger = larger_side(&found);
		if (larger != SIDES && found.reach[!larger] <= largest_fraction)
			lt_die(
			    "%s:%zu: people's regions are %sin fractions of the image, and those of the source %s are%s; give both in one unit",
			    found.example->file, found.example->line, larger == PEOPLE ? "not " : "",
			    lt_q(judge->cascade->names->pdata[tier]), larger == PEOPLE ? "" : " not");
	}
}

void lt_note_units(const LtJudge *judge, GPtrArray *notes)
{
	for (size_t tier = 0; tier < judge->cascade->tiers; tier++) {
		struct comparison found = compare(judge, tier);
		enum side larger = larger_side(&found);
		if (larger != SIDES)
			g_ptr_array_add(notes,
			    g_strdup_printf(
			        "On most items, the source %s gives far %s coordinates than people do. Check that both use the same units.",
			        lt_q(judge->cascade->names->pdata[tier]),
			        larger == MACHINE ? "larger" : "smaller"));
		if (gives_corners(&found, MACHINE) || gives_corners(&found, PEOPLE))
			g_ptr_array_add(notes,
			    g_strdup_printf(
			        "The boxes of the source %s and people's may be written differently: %s look like two corners. A box must be x, y, width and height.",
			        lt_q(judge->cascade->names->pdata[tier]),
			        gives_corners(&found, MACHINE) ? "the source's" : "people's"));
	}
}
