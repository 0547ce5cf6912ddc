/* Potato's JSONL, CSV and TSV exports, which have a row for each item and annotator. */
#include "libio/import/potato.h"

struct potato_row {
	struct lt_worker *worker;
	struct lt_cell user;
	bool is_machine;
};

static void add_entry(struct lt_worker *worker, struct lt_potato_entry entry)
{
	const char *wanted = worker->asked->schema;
	if (entry.value.text.length == 0)
		return;
	if (wanted && !lt_text_equal(entry.scheme, lt_text_of(wanted)))
		lt_note_on(worker, "left out an answer to the scheme %s", entry.scheme);
	else
		g_array_append_val(worker->parts, entry);
}

/* JSONL has {scheme: {name: value}}. */
static bool add_nested(struct lt_worker *worker, struct lt_text text, GError **error)
{
	struct lt_value labels;
	if (lt_parse_value(&worker->outer, text, &labels) || !lt_value_is(labels, LT_JSON_OBJECT))
		return lt_refuse(worker, labels, error, "'labels' must be an object");
	LT_EACH_CHILD (key, labels) {
		struct lt_text scheme = lt_worker_cell(worker, key).text;
		struct lt_value stored = lt_value_under(key);
		if (!lt_value_is(stored, LT_JSON_OBJECT)) {
			add_entry(worker,
			    (struct lt_potato_entry){
			        scheme, lt_no_cell.text, lt_worker_cell(worker, stored) });
			continue;
		}
		LT_EACH_CHILD (name, stored)
			add_entry(worker,
			    (struct lt_potato_entry){ scheme, lt_worker_cell(worker, name).text,
			        lt_worker_cell(worker, lt_value_under(name)) });
	}
	return true;
}

/* CSV has a column scheme.name. Names often have dots, and schemes seldom. */
static void add_flat(struct lt_worker *worker, struct lt_text column, struct lt_cell value)
{
	const char *wanted = worker->asked->schema, *end = column.at + column.length;
	const char *dot = lt_find_byte(
	    column.at + (wanted && lt_text_starts(column, wanted) ? strlen(wanted) : 0), end, '.');
	struct lt_text scheme = { column.at, (size_t)(dot - column.at) };
	add_entry(worker,
	    (struct lt_potato_entry){ scheme, lt_text_after(column, scheme.length + (dot < end)), value });
}

static bool read_origin(struct potato_row *read, struct lt_cell origin, GError **error)
{
	struct lt_worker *worker = read->worker;
	struct lt_value object;
	if (origin.type == LT_LITERAL && !lt_parse_value(&worker->inner, origin.text, &object))
		origin.text = lt_value_raw(lt_value_member(object, "kind"));
	read->is_machine = lt_text_is(origin.text, "llm") || lt_text_is(origin.text, "tool");
	return read->is_machine || origin.text.length == 0 || lt_text_is(origin.text, "human") ||
	    lt_refuse(worker, LT_NO_VALUE, error, "'annotator_origin' must be human, tool or llm");
}

static bool read_column(struct potato_row *read, struct lt_text name, struct lt_cell cell, GError **error)
{
	struct lt_worker *worker = read->worker;
	bool is_nested = worker->importer->table_format == LT_JSONL;
	if (lt_text_is(name, "user_id"))
		read->user = (struct lt_cell){ cell.text, LT_STRING };
	else if (lt_text_is(name, "annotator_origin"))
		return read_origin(read, cell, error);
	else if (is_nested && lt_text_is(name, "labels"))
		return add_nested(worker, cell.text, error);
	else if (is_nested && !lt_text_is(cell.text, "{}"))
		lt_note_on(worker, "left out a row's %s", name);
	else if (!is_nested && !lt_text_is(name, "annotator_origin_detail"))
		add_flat(worker, name, cell);
	return true;
}

static int by_scheme(const void *left, const void *right)
{
	return lt_order_of_texts(
	    ((const struct lt_potato_entry *)left)->scheme, ((const struct lt_potato_entry *)right)->scheme);
}

static bool write_schemes(struct lt_worker *worker, struct lt_cells cells, GError **error)
{
	g_array_sort(worker->parts, by_scheme); /* which is stable */
	const struct lt_potato_entry *entries = (const struct lt_potato_entry *)worker->parts->data;
	size_t before = worker->out->len, count = worker->parts->len;
	for (size_t start = 0, end = 0; start < count; start = end) {
		while (end < count && lt_text_equal(entries[end].scheme, entries[start].scheme))
			end++;
		if (!lt_write_potato_scheme(worker, cells, entries + start, end - start, error))
			return false;
	}
	if (worker->out->len > before)
		return true;
	lt_answer_begin(&worker->answer);
	cells.of[LT_LABEL] = lt_worker_label(worker, false);
	lt_put_cells(worker, &cells);
	return true;
}

static bool convert(struct lt_worker *worker, const struct lt_row *row, GError **error)
{
	if (!worker->parts)
		worker->parts = g_array_new(FALSE, FALSE, sizeof(struct lt_potato_entry));
	g_array_set_size(worker->parts, 0);
	struct potato_row read = { worker, lt_no_cell, false };
	for (size_t i = 0; i < row->count; i++) {
		const struct lt_column *column = &row->columns[i];
		if (row->cells[i].text.length > 0 && column->role != LT_ID && column->role != LT_UNNAMED &&
		    !read_column(&read, column->name, lt_plain_cell(worker, &row->cells[i]), error))
			return false;
	}
	if (read.user.type == LT_ABSENT)
		return lt_row_fail(
		    row, error, "the row has no 'user_id'; give one of Potato's JSONL, CSV or TSV exports");
	if (read.is_machine != worker->importer->predicts) {
		lt_note_on(worker,
		    "left out a row of %s, as --as labels takes people and --as predictions machines",
		    read.user.text);
		return true;
	}
	struct lt_cells cells = lt_usual_cells(worker->asked);
	cells.of[LT_ID] = (struct lt_cell){ lt_row_text(row, LT_ID), LT_STRING };
	cells.of[LT_ANNOTATOR] = cells.of[LT_SOURCE] = read.user;
	return write_schemes(worker, cells, error);
}

static bool begin(struct lt_importer *importer, const LtTable *table, GError **error)
{
	lt_choose_columns(importer, lt_table_format(table),
	    LT_HAS(LT_SCHEMA) | LT_HAS(importer->predicts ? LT_SOURCE : LT_ANNOTATOR));
	return lt_begin_rows(importer, error);
}

bool lt_from_potato(struct lt_importer *importer, GError **error)
{
	/* A scheme may have any name, so no other column has a role. */
	struct lt_naming naming = { 0 };
	for (enum lt_role role = 0; role < LT_GROUP; role++)
		naming.name[role] = role == LT_ID ? lt_id_key(importer->asked, "instance_id") : "";
	struct lt_table_format format = { importer->asked->reading, false, begin, convert, NULL };
	format.reading.kind = LT_ITEMS;
	format.reading.naming = &naming;
	return lt_read_all_tables(importer, &format, error);
}
