/* Reading the rows of a CSV, TSV or JSONL table, on several threads. */
#ifndef LT_TABLE_H
#define LT_TABLE_H

#include "libio/format.h"
#include "libio/input.h"
#include "libio/output.h"
#include "libio/row.h"

struct lt_reading {
	enum lt_table_kind kind;
	struct lt_naming *naming;
	const char *encoding;                             /* NULL for UTF-8 */
	void (*progress)(const char *file, size_t lines); /* may be NULL; is given 0 lines at the end */
};

typedef struct lt_table LtTable;

/* Reads as far as the header. The input and the reading must outlive the table. */
LtTable *lt_table_open(LtInput *input, const struct lt_reading *reading, GError **error);
void lt_table_free(LtTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtTable, lt_table_free)

enum lt_format lt_table_format(const LtTable *table);

/* An array of struct lt_column. For JSONL these are the keys of the first rows, until lt_table_read
 * has added the others in the order of their names. */
const GArray *lt_table_columns(const LtTable *table);

struct lt_visitor {
	/* Called for each row. `thread` is below `threads`, and calls with the same one never overlap; with
	 * one thread, rows come in order. Text that is appended to `out` reaches the output in the order of
	 * the rows. */
	bool (*visit)(void *data, size_t thread, const struct lt_row *row, GString *out, GError **error);
	void *data;
	size_t threads;
	LtOutput *output; /* may be NULL */
};

/* Visits every row, once. On failure the error is the first in the file. */
bool lt_table_read(LtTable *table, const struct lt_visitor *visitor, GError **error);

#endif
