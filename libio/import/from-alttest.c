/* The nested JSON of github.com/nitaytech/AltTest: {annotator or model: {item: label}}, or just {item:
 * label}. */
#include "libio/import/importer.h"

static bool convert(
    struct lt_worker *worker, const struct lt_record *record, struct lt_value label, GError **error)
{
	if (!record->key.at || lt_value_is(label, LT_JSON_OBJECT))
		return lt_refuse(worker, label, error,
		    "expected {\"annotator\": {\"item\": label, ...}, ...}, or {\"item\": label, ...}");
	lt_note_when(LT_FAIL_IF_SEVERAL, worker,
	    "some labels are under an annotator or model, and some are not",
	    lt_text_of(record->section ? "nested" : "flat"));
	struct lt_cells cells = lt_usual_cells(worker->asked);
	cells.of[LT_ID] = (struct lt_cell){ lt_worker_unescape(worker, record->key), LT_STRING };
	cells.of[LT_LABEL] = lt_worker_cell(worker, label);
	if (lt_text_trim(cells.of[LT_ID].text).length == 0)
		return lt_refuse(worker, label, error, "an item's id is empty");
	if (record->section) {
		cells.of[LT_ANNOTATOR] = cells.of[LT_SOURCE] = lt_string_cell(record->section);
		if (worker->asked->source && !g_str_equal(record->section, worker->asked->source)) {
			lt_note_on(
			    worker, "left out a prediction of the source %s", cells.of[LT_SOURCE].text);
			return true;
		}
	}
	lt_put_cells(worker, &cells);
	return true;
}

bool lt_from_alttest(struct lt_importer *importer, GError **error)
{
	lt_choose_columns(importer, LT_JSONL, LT_HAS(importer->predicts ? LT_SOURCE : LT_ANNOTATOR));
	return lt_begin_rows(importer, error) &&
	    lt_read_all_json(importer, &(struct lt_json_format){ { { "{", "{" } }, convert, NULL }, error);
}
