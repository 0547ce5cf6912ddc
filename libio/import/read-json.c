/* One thread at a time splits the file, and all of them parse and convert its records. */
#include "libio/import/importer.h"
#include "libio/pipeline.h"

struct slot {
	struct lt_batch batch;
	GString *out, *packed;
	struct lt_piece piece;
};

struct pass {
	struct lt_importer *importer;
	const struct lt_json_format *format;
	const char *file;
	LtSplitter *splitter;
	struct slot *slots;
};

static bool fill_slot(void *data, size_t turn, GError **error)
{
	const struct pass *pass = data;
	return lt_splitter_next(pass->splitter, &pass->slots[turn].batch, error);
}

static bool convert_record(
    const struct pass *pass, struct lt_worker *worker, const struct lt_record *record, GError **error)
{
	worker->record = record->text.at;
	worker->strings_used = 0;
	struct lt_value value;
	const char *fault = lt_parse_value(&worker->outer, record->text, &value);
	return fault ? lt_refuse(worker, value, error, "%s", fault)
	             : pass->format->convert(worker, record, value, error);
}

static bool work_on_slot(void *data, size_t turn, size_t thread, GError **error)
{
	const struct pass *pass = data;
	struct slot *slot = &pass->slots[turn];
	struct lt_worker *worker = pass->importer->workers[thread];
	const GArray *records = slot->batch.records;
	bool ok = lt_check_utf8(
	    &(struct lt_layout){ .file = pass->file, .newline = '\n' }, slot->batch.block, error);
	/* What changes with every row is kept on this thread's stack, off the cache lines that others use. */
	GString out = *slot->out;
	out.len = 0;
	worker->out = &out;
	worker->file = pass->file;
	worker->counted = slot->batch.block.text.at;
	worker->line = slot->batch.block.line;
	for (guint i = 0; ok && i < records->len; i++)
		ok = convert_record(pass, worker, &g_array_index(records, struct lt_record, i), error);
	worker->out = NULL;
	worker->record = NULL;
	*slot->out = out;
	slot->piece = (struct lt_piece){ .text = lt_text_in(slot->out), .packed = slot->packed };
	if (ok && !pass->format->collect)
		lt_output_pack(worker->asked->output, &slot->piece);
	return ok;
}

static bool drain_slot(void *data, size_t turn, GError **error)
{
	const struct pass *pass = data;
	const struct slot *slot = &pass->slots[turn];
	const struct lt_import *asked = pass->importer->asked;
	if (asked->reading.progress)
		asked->reading.progress(pass->file, slot->batch.block.line);
	return pass->format->collect
	    ? pass->format->collect(pass->importer, pass->file, slot->piece.text, error)
	    : lt_output_put(asked->output, &slot->piece, error);
}

bool lt_read_json(struct lt_importer *importer, const struct lt_file *file,
    const struct lt_json_format *format, GError **error)
{
	const struct lt_import *asked = importer->asked;
	g_autoptr(LtInput) input = lt_input_open(file, error);
	if (!input || (asked->reading.encoding && !lt_input_convert(input, asked->reading.encoding, error)))
		return false;
	importer->files_opened++;
	g_autoptr(LtSplitter) splitter = lt_splitter_new(input, format->descent);
	size_t count = asked->threads == 1 ? 1 : 2 * asked->threads + 2;
	g_autofree struct slot *slots = g_new(struct slot, count);
	for (size_t i = 0; i < count; i++)
		slots[i] =
		    (struct slot){ lt_batch_new(), .out = g_string_new(NULL), .packed = g_string_new(NULL) };
	struct pass pass = { importer, format, file->name, splitter, slots };
	bool ok = lt_pipeline_run(
	    &(struct lt_pipeline){ asked->threads, count, &pass, fill_slot, work_on_slot, drain_slot },
	    error);
	if (asked->reading.progress)
		asked->reading.progress(file->name, 0);
	for (size_t i = 0; i < count; i++) {
		lt_batch_clear(&slots[i].batch);
		g_string_free(slots[i].out, TRUE);
		g_string_free(slots[i].packed, TRUE);
	}
	return ok;
}

bool lt_read_all_json(struct lt_importer *importer, const struct lt_json_format *format, GError **error)
{
	for (guint i = 0; i < importer->files->len; i++)
		if (!lt_read_json(importer, importer->files->pdata[i], format, error))
			return false;
	return true;
}
