#include "libio/import/importer.h"

struct lt_cells lt_usual_cells(const struct lt_import *asked)
{
	struct lt_cells cells;
	for (size_t role = 0; role < LT_ROLES; role++)
		cells.of[role] = lt_no_cell;
	cells.of[LT_SCHEMA] = lt_string_cell(asked->schema);
	cells.of[LT_SOURCE] = lt_string_cell(asked->source);
	return cells;
}

void lt_choose_columns(struct lt_importer *importer, enum lt_format usual, unsigned roles)
{
	static const enum lt_role order[] = { LT_ID, LT_SCHEMA, LT_SOURCE, LT_ANNOTATOR, LT_LABEL,
		LT_CONFIDENCE, LT_DRAW, LT_PI, LT_SPLIT_ROLE, LT_REQUEST, LT_SAW_MACHINE };
	const struct lt_import *asked = importer->asked;
	roles |= LT_HAS(LT_ID) | LT_HAS(LT_LABEL) | (asked->schema ? LT_HAS(LT_SCHEMA) : 0) |
	    (asked->source && importer->predicts ? LT_HAS(LT_SOURCE) : 0);
	importer->writer = lt_writer_new(lt_format_for(asked->output_name, usual), false);
	for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
		if (roles & LT_HAS(order[i]))
			lt_writer_add(
			    importer->writer, lt_role_names[order[i]], lt_content_of(order[i]), order[i]);
}

bool lt_begin_rows(const struct lt_importer *importer, GError **error)
{
	if (importer->asked->source && !importer->predicts)
		return lt_fail(
		    error, "--source names a model, but these are read as labels; add --as predictions");
	g_autoptr(GString) header = g_string_new(NULL);
	lt_write_header(importer->writer, header);
	return lt_output_write(importer->asked->output, lt_text_in(header), error);
}

const char *lt_id_key(const struct lt_import *asked, const char *usual)
{
	const char *given = asked->reading.naming->name[LT_ID];
	return given ? given : usual;
}

bool lt_import(const struct lt_import *asked, const GPtrArray *files, GPtrArray *notes, GError **error)
{
	static bool (*const conversions[LT_CONVERSIONS])(struct lt_importer *, GError **) = {
		[LT_FROM_POTATO] = lt_from_potato,
		[LT_FROM_LABEL_STUDIO] = lt_from_label_studio,
		[LT_FROM_OPENAI] = lt_from_openai,
		[LT_FROM_COCO] = lt_from_coco,
		[LT_FROM_ALTTEST] = lt_from_alttest,
		[LT_FROM_WIDE] = lt_from_wide,
		[LT_TO_LABEL_STUDIO] = lt_to_label_studio,
	};
	g_autofree struct lt_worker **workers = g_new(struct lt_worker *, asked->threads);
	g_autoptr(GHashTable) copied = g_hash_table_new(NULL, NULL);
	struct lt_importer importer = { asked, files, asked->as == LT_AS_PREDICTIONS, .copied = copied,
		.workers = workers };
	for (size_t i = 0; i < asked->threads; i++)
		workers[i] = lt_worker_new(&importer);
	bool ok = conversions[asked->conversion](&importer, error);
	for (size_t i = 1; i < asked->threads; i++)
		lt_notes_merge(workers[0]->notes, workers[i]->notes);
	ok = ok && lt_notes_tell(workers[0]->notes, notes, error);
	for (size_t i = 0; i < asked->threads; i++)
		lt_worker_free(workers[i]);
	g_clear_pointer(&importer.writer, lt_writer_free);
	return ok;
}
