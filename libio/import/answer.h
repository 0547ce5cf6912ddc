/* Building a label from the classes or shapes that someone marked. */
#ifndef LT_ANSWER_H
#define LT_ANSWER_H

#include "libio/import/value.h"
#include "libio/row.h"
#include "libstat/loss/shape.h"

/* A coordinate. One that needs no conversion keeps the digits that it came with. */
struct lt_figure {
	double number;
	struct lt_text digits; /* empty if the number has been computed */
};

struct lt_answer {
	GString *list; /* the JSON array so far, not yet closed */
	size_t count;
	bool lacks_shape;     /* one was marked that cannot be scored */
	struct lt_cell alone; /* the label, if the only part is a class or a number */
	GArray *figures;      /* of the shape at hand: x, y, width, height; x, y, x, y...; or start, end */
	GString *geometry;    /* of the last shape that was ended, as members of a JSON object */
};

struct lt_answer lt_answer_new(void);
void lt_answer_clear(struct lt_answer *answer);

void lt_answer_begin(struct lt_answer *answer);

/* The cell must last until the answer has been written. */
void lt_answer_add_class(struct lt_answer *answer, struct lt_cell class);
void lt_answer_add_shape(struct lt_answer *answer, struct lt_text class, struct lt_text geometry);

/* With `as_set`, a lone class is a set of one, and nothing is the empty set, unless a shape was left out. */
struct lt_cell lt_answer_end(struct lt_answer *answer, bool as_set);

/* A value that is not a number becomes NaN, which lt_end_geometry refuses. */
void lt_add_figure(struct lt_answer *answer, struct lt_value value);

/* Adds these members of an object, from a list that ends in NULL. */
void lt_add_figures(struct lt_answer *answer, struct lt_value object, const char *const *keys);

/* Adds an array of [x, y] or of {"x": x, "y": y}. */
void lt_add_points(struct lt_answer *answer, struct lt_value points);

/* Turns the figures into a box, a polygon or a segment. Returns NULL, or the fault as a static string. */
const char *lt_end_geometry(struct lt_answer *answer, enum lt_form shape);

#endif
