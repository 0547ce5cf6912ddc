/* One pass over the predictions, or over stored indexes. Any fault ends the program. */
#ifndef LT_SCAN_H
#define LT_SCAN_H

#include "cmd/core/options.h"
#include "libio/indexer.h"

struct lt_scan {
	struct lt_options *options;
	bool bare_items;      /* rows need no label */
	bool tally_only;      /* makes no entries, and so finds no duplicate ids */
	bool needs_rows;      /* refuses a stored index, as a scan with a visit does */
	bool takes_indexes;   /* even though it has a visit */
	const LtKeymap *keep; /* the items whose rows the index keeps whole; may be NULL */

	/* All of these may be NULL. */
	void (*begin)(void *data, const struct lt_scan *scan); /* once the first header is known */
	/* As in struct lt_visitor, for the rows of the index's schemas. */
	bool (*visit)(void *data, size_t thread, const struct lt_row *row,
	    const struct lt_prediction *prediction, GString *out, GError **error);
	/* Gives the row another schema, source or group before it is indexed. What it gives lasts until the
	 * thread's next call. */
	const struct lt_row *(*recast)(
	    void *casting, size_t thread, const struct lt_row *row, GError **error);
	void *casting;
	bool visits_other_schemas; /* then it gets their rows too, with only a key and a part */
	void *data;
	LtOutput *output;
	const char *misfit; /* the complaint about a source or schema that an index with streams lacks */

	/* What the scan found. Release it with lt_scan_clear. */
	enum lt_format format; /* of the first file */
	GArray *columns;       /* struct lt_column: of all files, each once */
};

/* Fills an empty index, and finishes it. */
void lt_scan(struct lt_scan *scan, LtIndex *index);

/* Visits the rows of a finished index again, and checks that they have not changed. */
void lt_rescan(struct lt_scan *scan, LtIndex *index);

/* Call this first if there may be a second pass. */
void lt_allow_rescan(const struct lt_options *options);

void lt_scan_clear(struct lt_scan *scan);

/* The first column with a role, or NULL. */
const struct lt_column *lt_scan_column(const struct lt_scan *scan, enum lt_role role);

/* Appends the columns whose interned names are not yet in the set. */
void lt_merge_columns(GArray *all, GHashTable *names, const GArray *more);

/* Reads a table from start to end. */
void lt_visit_table(
    const struct lt_file *file, const struct lt_reading *reading, const struct lt_visitor *visitor);

#endif
