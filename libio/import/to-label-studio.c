/* A sample, or a study's round, as an array of tasks that hold nothing of the machine's. */
#include "libio/import/label-studio.h"

static bool check_blind(const char *file, const struct lt_column *column, GError **error)
{
	static const char *const telling[] = { "confidence", "calibrated", "source", "machine_label",
		"label_origin" };
	for (size_t i = 0; i < G_N_ELEMENTS(telling); i++)
		if (lt_same_name(column->name, lt_text_of(telling[i])))
			return lt_fail(error,
			    "%s: the column '%s' would show people the machine's answer; give a sample from lt-sample, or a study's round",
			    file, column->name.at);
	return true;
}

static bool begin(struct lt_importer *importer, const LtTable *table, GError **error)
{
	const GArray *columns = lt_table_columns(table);
	importer->writer = lt_writer_new(LT_JSONL, false);
	for (size_t i = 0; i < G_N_ELEMENTS(lt_task_keys); i++)
		lt_writer_add(importer->writer, lt_task_keys[i].key, LT_WORDS, lt_task_keys[i].role);
	for (guint i = 0; i < columns->len; i++) {
		const struct lt_column *column = &g_array_index(columns, struct lt_column, i);
		if (!check_blind(((const struct lt_file *)importer->files->pdata[0])->name, column, error))
			return false;
		if (column->role == LT_FIELD)
			lt_copy_column(importer, column, (const char *const[]){ "id", NULL });
	}
	return lt_output_write(importer->asked->output, lt_text_of("["), error);
}

/* A sheet has an apostrophe before text that would be a formula. */
static struct lt_text unguarded(const struct lt_row *row, struct lt_text text)
{
	bool is_guarded = lt_row_text(row, LT_REQUEST).length > 0 && lt_text_starts(text, "'") &&
	    lt_is_formula(lt_text_after(text, 1));
	return lt_text_after(text, is_guarded);
}

static bool is_wanted(struct lt_worker *worker, const struct lt_row *row)
{
	const char *wanted = worker->asked->schema;
	struct lt_text schema = unguarded(row, lt_row_text(row, LT_SCHEMA));
	if (wanted && schema.length > 0 && !lt_text_equal(schema, lt_text_of(wanted)))
		lt_note_on(worker, "left out a row of the schema %s", schema);
	else if (lt_row_text(row, LT_LABEL).length > 0)
		lt_note(worker, "left out a row that has its answer already");
	else
		return true;
	return false;
}

static bool convert(struct lt_worker *worker, const struct lt_row *row, GError **error)
{
	(void)error;
	size_t *tasks = worker->importer->state;
	if (!is_wanted(worker, row))
		return true;
	/* As strings, which come back from Label Studio digit for digit. */
	struct lt_cells cells = lt_usual_cells(worker->asked);
	struct lt_digits room;
	for (size_t i = 0; i < G_N_ELEMENTS(lt_task_keys); i++) {
		enum lt_role role = lt_task_keys[i].role;
		struct lt_text text =
		    role == LT_PI ? lt_row_with_point(row, role, &room).text : lt_row_text(row, role);
		if (text.length > 0)
			cells.of[role] = (struct lt_cell){ unguarded(row, text), LT_STRING };
	}
	g_autofree struct lt_row *shown = lt_row_copy(row);
	for (size_t i = 0; i < row->count; i++)
		((struct lt_cell *)shown->cells)[i].text = unguarded(row, shown->cells[i].text);

	g_string_append(worker->out, (*tasks)++ ? ",\n{\"data\":" : "\n{\"data\":");
	lt_write_row(worker->importer->writer, worker->out, cells.of, shown);
	worker->out->str[worker->out->len - 1] = '}'; /* in place of the line end */
	return true;
}

static bool end(struct lt_worker *worker, const LtTable *table, GError **error)
{
	(void)error;
	const GArray *columns = lt_table_columns(table);
	for (guint i = 0; i < columns->len; i++) {
		const struct lt_column *column = &g_array_index(columns, struct lt_column, i);
		if (column->role == LT_FIELD)
			lt_note_unless_copied(worker, column);
	}
	return true;
}

bool lt_to_label_studio(struct lt_importer *importer, GError **error)
{
	size_t tasks = 0;
	struct lt_table_format format = { importer->asked->reading, true, begin, convert, end };
	format.reading.kind = LT_LABELS;
	importer->state = &tasks;
	bool ok = lt_read_all_tables(importer, &format, error);
	importer->state = NULL;
	return ok && lt_output_write(importer->asked->output, lt_text_of("\n]\n"), error);
}
