/* A table with a row for each item, and a column for each annotator or model. */
#include "libio/import/importer.h"

static bool lists(const GPtrArray *names, struct lt_text name)
{
	for (guint i = 0; i < names->len; i++)
		if (lt_same_name(name, lt_text_of(names->pdata[i])))
			return true;
	return false;
}

static bool has_role_name(struct lt_text name)
{
	for (enum lt_role role = 0; role < LT_GROUP; role++)
		if (role != LT_HUMAN && lt_same_name(name, lt_text_of(lt_role_names[role])))
			return true;
	return false;
}

static bool is_written_apart(const struct lt_column *column)
{
	return column->role == LT_ID || column->role == LT_SCHEMA || column->role == LT_UNNAMED;
}

static bool holds_answers(const GPtrArray *named, const struct lt_column *column)
{
	if (is_written_apart(column))
		return false;
	return named ? lists(named, column->name) : !has_role_name(column->name);
}

static bool check_named(
    const struct lt_importer *importer, const char *file, const GPtrArray *names, GError **error)
{
	const GPtrArray *named = importer->asked->answer_columns;
	for (guint i = 0; named && i < named->len; i++) {
		if (lists(names, lt_text_of(named->pdata[i])))
			continue;
		g_autofree char *name = lt_quote(lt_text_of(named->pdata[i]));
		return lt_fail(error, "%s: --answer-columns: there is no column %s", file, name);
	}
	return names->len > 0 ||
	    lt_fail(error, "%s: there is no column of answers; name them with --answer-columns", file);
}

static bool begin(struct lt_importer *importer, const LtTable *table, GError **error)
{
	static const char *const reserved[] = { "id", "label", "annotator", "source", "confidence", NULL };
	const GArray *columns = lt_table_columns(table);
	unsigned roles = LT_HAS(importer->predicts ? LT_SOURCE : LT_ANNOTATOR);
	for (guint i = 0; i < columns->len; i++)
		roles |=
		    g_array_index(columns, struct lt_column, i).role == LT_SCHEMA ? LT_HAS(LT_SCHEMA) : 0;
	lt_choose_columns(importer, lt_table_format(table), roles);
	for (guint i = 0; i < columns->len; i++) {
		struct lt_column column = g_array_index(columns, struct lt_column, i);
		column.role = is_written_apart(&column) ? column.role : LT_FIELD;
		if (column.role == LT_FIELD && !holds_answers(importer->asked->answer_columns, &column))
			lt_copy_column(importer, &column, reserved);
	}
	return lt_begin_rows(importer, error);
}

/* Whether each column holds answers. Rows mostly have the columns of the row before. */
struct verdict {
	const char *name;
	bool holds_answers;
};

static const struct verdict *judge_columns(struct lt_worker *worker, const struct lt_row *row)
{
	if (!worker->parts)
		worker->parts = g_array_new(FALSE, TRUE, sizeof(struct verdict));
	if (worker->parts->len < row->count)
		g_array_set_size(worker->parts, (guint)row->count);
	struct verdict *verdicts = (struct verdict *)worker->parts->data;
	for (size_t i = 0; i < row->count; i++)
		if (verdicts[i].name != row->columns[i].name.at)
			verdicts[i] = (struct verdict){ row->columns[i].name.at,
				holds_answers(worker->asked->answer_columns, &row->columns[i]) };
	return verdicts;
}

static struct lt_cell answer_in(
    struct lt_worker *worker, const struct lt_row *row, size_t column, struct lt_digits *room)
{
	struct lt_cell cell = lt_plain_cell(worker, &row->cells[column]);
	const GPtrArray *missing = worker->asked->missing;
	if (!missing && lt_text_equal(cell.text, lt_text_of("NA"))) {
		lt_note(worker, "took NA for no answer; if it is a label, add --missing ''");
		return lt_no_cell;
	}
	for (guint i = 0; missing && i < missing->len; i++)
		if (lt_text_equal(cell.text, lt_text_of(missing->pdata[i])))
			return lt_no_cell;
	return row->decimal_comma
	    ? lt_row_with_point(
	          &(struct lt_row){ .decimal_comma = true, .role[LT_LABEL] = &cell }, LT_LABEL, room)
	    : cell;
}

static bool convert(struct lt_worker *worker, const struct lt_row *row, GError **error)
{
	(void)error;
	const struct lt_importer *importer = worker->importer;
	const struct verdict *verdicts = judge_columns(worker, row);
	struct lt_cells cells = lt_usual_cells(worker->asked);
	cells.of[LT_ID] = (struct lt_cell){ lt_row_text(row, LT_ID), LT_STRING };
	if (lt_row_text(row, LT_SCHEMA).length > 0)
		cells.of[LT_SCHEMA] = lt_row_cell(row, LT_SCHEMA);
	size_t before = worker->out->len;
	struct lt_digits room;
	for (size_t i = 0; i < row->count; i++) {
		if (row->columns[i].role == LT_UNNAMED && i > 0 && row->cells[i].text.length > 0)
			lt_note(worker, "left out text in a column with no name");
		if (!verdicts[i].holds_answers)
			continue;
		cells.of[LT_LABEL] = answer_in(worker, row, i, &room);
		cells.of[LT_ANNOTATOR] = cells.of[LT_SOURCE] =
		    (struct lt_cell){ row->columns[i].name, LT_STRING };
		if (importer->predicts || cells.of[LT_LABEL].text.length > 0)
			lt_write_row(importer->writer, worker->out, cells.of, row);
	}
	/* An item that nobody answered may be a gap in a sample. */
	cells.of[LT_LABEL] = cells.of[LT_ANNOTATOR] = cells.of[LT_SOURCE] = lt_no_cell;
	if (worker->out->len == before)
		lt_write_row(importer->writer, worker->out, cells.of, row);
	return true;
}

static bool end(struct lt_worker *worker, const LtTable *table, GError **error)
{
	const struct lt_importer *importer = worker->importer;
	const GArray *columns = lt_table_columns(table);
	for (guint i = 0; i < columns->len; i++) {
		const struct lt_column *column = &g_array_index(columns, struct lt_column, i);
		if (holds_answers(importer->asked->answer_columns, column)) {
			g_ptr_array_add(importer->state, (char *)column->name.at);
			if (!importer->asked->answer_columns)
				lt_note_when(LT_TELL_IF_SEVERAL, worker,
				    "took %s for columns of answers; if some are not, give --answer-columns",
				    column->name);
		} else if (!is_written_apart(column)) {
			lt_note_unless_copied(worker, column);
		}
	}
	return importer->files_opened < importer->files->len ||
	    check_named(importer, worker->file, importer->state, error);
}

bool lt_from_wide(struct lt_importer *importer, GError **error)
{
	g_autoptr(GPtrArray) taken = g_ptr_array_new(); /* the names of the columns of answers */
	importer->state = taken;
	struct lt_table_format format = { importer->asked->reading, false, begin, convert, end };
	format.reading.kind = LT_ITEMS;
	return lt_read_all_tables(importer, &format, error);
}
