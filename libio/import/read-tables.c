/* Formats that are tables go through the reader that every program uses. */
#include "libio/import/importer.h"

struct pass {
	struct lt_importer *importer;
	const struct lt_table_format *format;
};

static bool visit_row(void *data, size_t thread, const struct lt_row *row, GString *out, GError **error)
{
	const struct pass *pass = data;
	struct lt_worker *worker = pass->importer->workers[thread];
	worker->file = row->file;
	worker->line = row->line;
	worker->out = out;
	worker->strings_used = 0;
	if (lt_row_text(row, LT_ID).length == 0)
		return lt_row_lacks_id(row, error);
	return pass->format->convert(worker, row, error);
}

bool lt_read_all_tables(struct lt_importer *importer, const struct lt_table_format *format, GError **error)
{
	const struct lt_import *asked = importer->asked;
	struct pass pass = { importer, format };
	const struct lt_visitor visitor = { visit_row, &pass, format->in_order ? 1 : asked->threads,
		asked->output };
	for (guint i = 0; i < importer->files->len; i++) {
		g_autoptr(LtInput) input = lt_input_open(importer->files->pdata[i], error);
		g_autoptr(LtTable) table = input ? lt_table_open(input, &format->reading, error) : NULL;
		if (!table)
			return false;
		importer->files_opened++;
		importer->table_format = lt_table_format(table);
		if ((i == 0 && !format->begin(importer, table, error)) ||
		    !lt_table_read(table, &visitor, error))
			return false;
		struct lt_worker *worker = importer->workers[0];
		worker->file = lt_input_name(input);
		worker->line = 1;
		if (format->end && !format->end(worker, table, error))
			return false;
	}
	return true;
}

void lt_copy_column(
    const struct lt_importer *importer, const struct lt_column *column, const char *const *reserved)
{
	lt_writer_copy(importer->writer, column, reserved);
	g_hash_table_add(importer->copied, (char *)column->name.at);
}

void lt_note_unless_copied(struct lt_worker *worker, const struct lt_column *column)
{
	if (!g_hash_table_contains(worker->importer->copied, column->name.at))
		lt_note_on(worker, "left out the column %s, which the first rows lack", column->name);
}
