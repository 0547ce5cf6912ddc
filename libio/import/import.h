/* Other tools' files as our tables, and a sample as Label Studio's tasks. lt-import(1) has the rules. */
#ifndef LT_IMPORT_H
#define LT_IMPORT_H

#include "libio/table.h"

enum lt_conversion {
	LT_FROM_POTATO,
	LT_FROM_LABEL_STUDIO,
	LT_FROM_OPENAI,
	LT_FROM_COCO,
	LT_FROM_ALTTEST,
	LT_FROM_WIDE,
	LT_TO_LABEL_STUDIO,
	LT_CONVERSIONS,
};

enum lt_import_as { LT_AS_LABELS, LT_AS_PREDICTIONS, LT_AS_USUAL };

/* Most members are the options of the same name, and are NULL if those were not given. */
struct lt_import {
	enum lt_conversion conversion;
	enum lt_import_as as;
	const char *schema, *source, *control, *answer_key;
	const GPtrArray *answer_columns, *missing;
	const struct lt_file *images;
	double min_score;
	bool sets, polygons, fractions;

	struct lt_reading reading; /* its kind is ignored */
	size_t threads;
	const char *output_name;
	LtOutput *output;
};

/* Converts an array of struct lt_file, and leaves the output to be committed. Whatever was left out or
 * assumed is added to `notes`, as new strings. */
bool lt_import(const struct lt_import *asked, const GPtrArray *files, GPtrArray *notes, GError **error);

#endif
