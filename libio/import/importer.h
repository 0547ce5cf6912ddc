/* What the formats share: a worker for each thread, and the two ways to read a file. Private to this folder.
 */
#ifndef LT_IMPORTER_H
#define LT_IMPORTER_H

#include "libio/import/answer.h"
#include "libio/import/import.h"
#include "libio/import/notes.h"
#include "libio/import/splitter.h"
#include "libio/writer.h"

struct lt_importer {
	const struct lt_import *asked;
	const GPtrArray *files;
	bool predicts;      /* the output is a table of predictions */
	LtWriter *writer;   /* NULL until the rows begin */
	GHashTable *copied; /* the interned names of the input's columns that it copies */
	struct lt_worker **workers;
	size_t files_opened;
	enum lt_format table_format; /* of the table that is being read */
	void *state;                 /* the format's own */
};

struct lt_worker {
	struct lt_importer *importer;
	const struct lt_import *asked;
	const char *file;
	GString *out;
	struct lt_parsed outer, inner; /* the record, and JSON that stands in one of its strings */
	struct lt_answer answer;
	GArray *parts; /* for the format to gather a record's parts in; it makes the array */

	LtNotes *notes;
	GPtrArray *strings; /* GString: decoded text, which lasts until the next record */
	guint strings_used;
	const char *record;  /* where it starts; NULL for a row of a table */
	const char *counted; /* the place in the batch that `line` is of */
	size_t line;
};

struct lt_worker *lt_worker_new(struct lt_importer *importer);
void lt_worker_free(struct lt_worker *worker);

/* An empty string that lasts until the next record. */
GString *lt_worker_string(struct lt_worker *worker);
struct lt_text lt_worker_unescape(struct lt_worker *worker, struct lt_text escaped);

/* Absent for null. A string is decoded, and an array or object is put on one line. */
struct lt_cell lt_worker_cell(struct lt_worker *worker, struct lt_value value);

/* As text, which ids are. Absent unless the value is a string or a number. */
struct lt_cell lt_worker_name(struct lt_worker *worker, struct lt_value value);

/* Ends the worker's answer, with a note if that leaves no label. `is_list` is as --sets. */
struct lt_cell lt_worker_label(struct lt_worker *worker, bool is_list);

/* The line of a value, or of the record if there is none. */
size_t lt_worker_line(struct lt_worker *worker, struct lt_value value);

/* Sets "file:line: cause" and gives false. */
#define lt_refuse(worker, value, error, format, ...) \
	lt_fail(error, "%s:%zu: " format, (worker)->file, lt_worker_line(worker, value), ##__VA_ARGS__)

void lt_note_about(struct lt_worker *worker, const struct lt_note_kind *kind, struct lt_text subject);

/* The text is a literal, in which a %s stands for the subject. */
#define lt_note_when(when, worker, text, subject)                        \
	do {                                                             \
		static const struct lt_note_kind kind_ = { text, when }; \
		lt_note_about(worker, &kind_, subject);                  \
	} while (0)
#define lt_note_on(worker, text, subject) lt_note_when(LT_TELL, worker, text, subject)
#define lt_note(worker, text) lt_note_on(worker, text, lt_text_of(""))

/* A row of the output has a cell for each role. */
struct lt_cells {
	struct lt_cell of[LT_ROLES];
};

/* Empty but for the schema and source that were asked for. */
struct lt_cells lt_usual_cells(const struct lt_import *asked);

#define LT_HAS(role) (1U << (role))

/* Makes the writer, for id, label, these roles, and any schema or source that was asked for. */
void lt_choose_columns(struct lt_importer *importer, enum lt_format usual, unsigned roles);
bool lt_begin_rows(const struct lt_importer *importer, GError **error);

static inline void lt_put_cells(const struct lt_worker *worker, const struct lt_cells *cells)
{
	lt_write_row(worker->importer->writer, worker->out, cells->of, NULL);
}

/* The name that --column gives to ids, or else this one. */
const char *lt_id_key(const struct lt_import *asked, const char *usual);

/* Reading JSON. What `convert` appends to the worker's `out` reaches `collect` in the order of the records,
 * or the output if that is NULL. */
struct lt_json_format {
	struct lt_descent descent;
	bool (*convert)(
	    struct lt_worker *worker, const struct lt_record *record, struct lt_value value, GError **error);
	bool (*collect)(
	    struct lt_importer *importer, const char *file, struct lt_text converted, GError **error);
};
bool lt_read_json(struct lt_importer *importer, const struct lt_file *file,
    const struct lt_json_format *format, GError **error);
bool lt_read_all_json(struct lt_importer *importer, const struct lt_json_format *format, GError **error);

/* Reading tables. `begin` gets the first, and `end`, which may be NULL, each once it has been read. */
struct lt_table_format {
	struct lt_reading reading;
	bool in_order; /* on one thread */
	bool (*begin)(struct lt_importer *importer, const LtTable *table, GError **error);
	bool (*convert)(struct lt_worker *worker, const struct lt_row *row, GError **error);
	bool (*end)(struct lt_worker *worker, const LtTable *table, GError **error);
};
bool lt_read_all_tables(struct lt_importer *importer, const struct lt_table_format *format, GError **error);

/* As lt_writer_copy. Rows are streamed, so a column that turns up later can only be noted. */
void lt_copy_column(
    const struct lt_importer *importer, const struct lt_column *column, const char *const *reserved);
void lt_note_unless_copied(struct lt_worker *worker, const struct lt_column *column);

/* A cell of a table's row that is not LT_ESCAPED, and has no space around it. */
struct lt_cell lt_plain_cell(struct lt_worker *worker, const struct lt_cell *cell);

/* By bytes, for sorting. */
static inline int lt_order_of_texts(struct lt_text a, struct lt_text b)
{
	int order = memcmp(a.at, b.at, MIN(a.length, b.length));
	return order ? order : (a.length > b.length) - (a.length < b.length);
}

/* The formats. */
bool lt_from_potato(struct lt_importer *importer, GError **error);
bool lt_from_label_studio(struct lt_importer *importer, GError **error);
bool lt_from_openai(struct lt_importer *importer, GError **error);
bool lt_from_coco(struct lt_importer *importer, GError **error);
bool lt_from_alttest(struct lt_importer *importer, GError **error);
bool lt_from_wide(struct lt_importer *importer, GError **error);
bool lt_to_label_studio(struct lt_importer *importer, GError **error);

#endif
