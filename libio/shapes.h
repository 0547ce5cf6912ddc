/* Structured labels: lists of regions, of segments, of cuboids or of a trace's steps. */
#ifndef LT_SHAPES_H
#define LT_SHAPES_H

#include "libio/json.h"
#include "libio/label.h"
#include "libstat/loss/loss.h"

enum { LT_MAX_SHAPES = 5000, LT_MAX_CORNERS = 10000 };

/* One label at a time; reading another reuses the memory. */
typedef struct lt_shapes {
	enum lt_label_kind kind;
	enum lt_label_kind meant; /* the kind that its keys point to, even if it is malformed */
	GString *fault;           /* empty unless it is malformed */
	char *as_json;            /* NULL unless it was written as Python prints it */
	size_t count;
	struct lt_named_shape {
		struct lt_shape shape; /* its `label` is set only in a value */
		size_t name;           /* where its class starts in `names` */
	} * list;
	GString *names, *escaped, *name;
	double *numbers;
	size_t list_room, numbers_room, numbers_used;
	struct lt_json json;
} LtShapes;

LtShapes *lt_shapes_new(void);
void lt_shapes_free(LtShapes *shapes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtShapes, lt_shapes_free)

/* A quick look at a trimmed label. If this is false, so is lt_shapes_read. */
bool lt_may_be_shapes(struct lt_text text);

/* Whether a trimmed label has the keys of shapes. If so, `kind` is one of the lists; or LT_STRUCTURE, with a
 * fault; or LT_SET, for Potato's form of []; or LT_NO_LABEL, for a trace that labels none of its steps. */
bool lt_shapes_read(LtShapes *shapes, struct lt_text text);

/* Likewise for one that may be shapes, and that has these tokens. */
bool lt_shapes_read_parsed(LtShapes *shapes, struct lt_text text, const struct lt_json *json);

/* A shape's class, canonical; "" for a blank step. */
static inline const char *lt_shape_class(const LtShapes *shapes, size_t place)
{
	return shapes->names->str + shapes->list[place].name;
}

void lt_shape_set_class(LtShapes *shapes, size_t place, struct lt_text canonical);

/* Sorts the shapes, and replaces `out` by their canonical text. */
void lt_shapes_write(LtShapes *shapes, GString *out);

/* Equal for labels with one canonical text, and far quicker than writing that. Results depend on it. */
uint64_t lt_shapes_digest(const LtShapes *shapes);

/* The shapes in their present order as the losses take them, in one block to release with g_free. */
struct lt_shape *lt_shapes_copy(const LtShapes *shapes);

/* The family of a kind that is a list of shapes, or else LT_FAMILIES; and the kind of a structured family. */
enum lt_family lt_family_of_kind(enum lt_label_kind kind);
enum lt_label_kind lt_kind_of_family(enum lt_family family);

/* Completes "expected ..." for a structured family, with an example. */
const char *lt_shapes_expected(enum lt_family family);

#endif
