/* Label Studio's tasks, as labelstud.io/guide/task_format gives them. */
#ifndef LT_LABEL_STUDIO_H
#define LT_LABEL_STUDIO_H

#include "libio/import/importer.h"

/* The keys of a task's data that carry a sample's columns there and back. Label Studio has an `id` of its
 * own. */
static const struct {
	enum lt_role role;
	const char *key;
} lt_task_keys[] = {
	{ LT_ID, "lt_id" },
	{ LT_SCHEMA, "lt_schema" },
	{ LT_ANNOTATOR, "lt_annotator" },
	{ LT_DRAW, "lt_draw" },
	{ LT_PI, "lt_pi" },
	{ LT_SPLIT_ROLE, "lt_split" },
	{ LT_REQUEST, "lt_request" },
};

/* One result of an annotation or a prediction, of a kind that we can write. */
struct lt_mark {
	struct lt_text control;
	struct lt_value result, value;
	struct lt_value classes; /* one, an array of them, or none for a shape with no label */
	bool is_shape;
	enum lt_form shape;
};

/* Fills the worker's parts with the marks, those of a control together, and notes the other results.
 * The answer must have been begun, since it learns whether a shape is among those. */
bool lt_find_marks(struct lt_worker *worker, struct lt_value results, GError **error);

/* Adds a mark to the worker's answer. */
bool lt_add_mark(struct lt_worker *worker, const struct lt_mark *mark, GError **error);

#endif
