#include "libio/import/importer.h"

static void free_string(void *string)
{
	g_string_free(string, TRUE);
}

struct lt_worker *lt_worker_new(struct lt_importer *importer)
{
	struct lt_worker *worker = g_new(struct lt_worker, 1);
	*worker = (struct lt_worker){ .importer = importer,
		.asked = importer->asked,
		.answer = lt_answer_new(),
		.notes = lt_notes_new(),
		.strings = g_ptr_array_new_with_free_func(free_string) };
	return worker;
}

void lt_worker_free(struct lt_worker *worker)
{
	lt_parsed_clear(&worker->outer);
	lt_parsed_clear(&worker->inner);
	lt_answer_clear(&worker->answer);
	g_clear_pointer(&worker->parts, g_array_unref);
	lt_notes_free(worker->notes);
	g_ptr_array_unref(worker->strings);
	g_free(worker);
}

GString *lt_worker_string(struct lt_worker *worker)
{
	if (worker->strings_used == worker->strings->len)
		g_ptr_array_add(worker->strings, g_string_new(NULL));
	return g_string_truncate(worker->strings->pdata[worker->strings_used++], 0);
}

struct lt_text lt_worker_unescape(struct lt_worker *worker, struct lt_text escaped)
{
	if (!memchr(escaped.at, '\\', escaped.length))
		return escaped;
	GString *plain = lt_worker_string(worker);
	lt_json_unescape(plain, escaped);
	return lt_text_in(plain);
}

struct lt_cell lt_worker_cell(struct lt_worker *worker, struct lt_value value)
{
	struct lt_text raw = lt_value_raw(value);
	if (lt_value_is_null(value))
		return lt_no_cell;
	if (lt_value_is(value, LT_JSON_STRING))
		return (struct lt_cell){ lt_worker_unescape(worker, raw), LT_STRING };
	if (lt_value_is(value, LT_JSON_PRIMITIVE))
		return (struct lt_cell){ raw, lt_is_not_finite(raw) ? LT_STRING : LT_LITERAL };
	/* It may hold a NaN, so the writer is left to decide whether it is JSON. */
	GString *compact = lt_worker_string(worker);
	lt_value_compact(compact, value);
	return (struct lt_cell){ lt_text_in(compact), LT_STRING };
}

struct lt_cell lt_worker_name(struct lt_worker *worker, struct lt_value value)
{
	bool is_name = lt_value_is(value, LT_JSON_STRING) ||
	    (lt_value_is(value, LT_JSON_PRIMITIVE) && lt_is_json_number(lt_value_raw(value)));
	struct lt_text text = is_name ? lt_text_trim(lt_worker_cell(worker, value).text) : lt_no_cell.text;
	return text.length > 0 ? (struct lt_cell){ text, LT_STRING } : lt_no_cell;
}

struct lt_cell lt_plain_cell(struct lt_worker *worker, const struct lt_cell *cell)
{
	if (cell->type == LT_ESCAPED)
		return (struct lt_cell){ lt_text_trim(lt_worker_unescape(worker, cell->text)), LT_STRING };
	return (struct lt_cell){ lt_text_trim(cell->text), cell->type };
}

struct lt_cell lt_worker_label(struct lt_worker *worker, bool is_list)
{
	struct lt_cell label = lt_answer_end(&worker->answer, is_list || worker->asked->sets);
	if (label.type == LT_ABSENT && worker->answer.lacks_shape)
		lt_note(worker, "all that was marked is left out, so a row has no label");
	else if (label.type == LT_ABSENT)
		lt_note(worker,
		    "nothing is marked, so a row has no label; if that means that nothing applies, add --sets");
	return label;
}

/* Few records need their line, so lines are counted on demand. */
size_t lt_worker_line(struct lt_worker *worker, struct lt_value value)
{
	if (!worker->record)
		return worker->line;
	worker->line += lt_count_byte(
	    (struct lt_text){ worker->counted, (size_t)(worker->record - worker->counted) }, '\n');
	worker->counted = worker->record;
	size_t into = value.in == &worker->outer ? (size_t)(lt_value_raw(value).at - worker->record) : 0;
	return worker->line + lt_count_byte((struct lt_text){ worker->record, into }, '\n');
}

void lt_note_about(struct lt_worker *worker, const struct lt_note_kind *kind, struct lt_text subject)
{
	struct lt_note *note = lt_notes_count(worker->notes, kind, subject);
	if (note->count > 1)
		return;
	note->file = worker->file;
	note->file_number = worker->importer->files_opened;
	note->line = lt_worker_line(worker, LT_NO_VALUE);
}
