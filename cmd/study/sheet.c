#include "cmd/study/sheet.h"

#include <sys/stat.h>

#include "cmd/study/ledger.h"
#include "cmd/study/progress.h"
#include "cmd/study/shown.h"
#include "cmd/study/view.h"

char *lt_round_name(size_t round)
{
	return g_strdup_printf("requests/round-%03zu.csv", round);
}

size_t lt_round_named(const char *name)
{
	size_t round = g_ascii_strtoull(name + strcspn(name, "0123456789"), NULL, 10);
	g_autofree char *usual = lt_round_name(round);
	return g_str_equal(name, usual) ? round : 0;
}

void lt_make_folder(const LtConfig *config, const char *name)
{
	g_autofree char *path = lt_config_path(config, name);
	if (mkdir(path, ACCESSPERMS) != 0 && errno != EEXIST)
		lt_die("%s: %s", path, g_strerror(errno));
}

struct line {
	const struct lt_book *book;
	struct lt_key key;
	const char *annotator;
	size_t draw;
	size_t place; /* in the log */
};

/* Draws come in their order. The rest are mixed, so that nobody can tell an audit from an item that the
 * machine was unsure of. */
static int in_sheet_order(const void *left, const void *right)
{
	const struct line *a = left, *b = right;
	if (a->book != b->book)
		return a->book->place < b->book->place ? -1 : 1;
	if (a->draw != b->draw)
		return a->draw - 1 < b->draw - 1 ? -1 : 1;
	int order = lt_key_compare(a->key, b->key);
	return order ? order : (a->place > b->place) - (a->place < b->place);
}

static void add_lines(const LtStudy *study, const json_t *ask, GArray *lines)
{
	const struct lt_book *book = lt_book_named(study, lt_get_string(ask, "schema"));
	if (!book)
		return;
	const json_t *rows = json_object_get(ask, "rows"), *draws = json_object_get(ask, "draws");
	g_autoptr(LtKeymap) new_draws = lt_keymap_new(json_array_size(draws));
	for (size_t i = 0; i < json_array_size(draws); i++)
		lt_keymap_put(new_draws, lt_key_in(study->log, ask, json_array_get(draws, i)),
		    GSIZE_TO_POINTER(book->sizes.requested + i + 1));
	LT_EACH (row, rows) {
		struct line line = { book, lt_key_in(study->log, ask, json_array_get(row, 0)),
			json_string_value(json_array_get(row, 1)), 0, lines->len };
		const struct lt_case *item = lt_keymap_get(book->case_at, line.key);
		if (lt_member_is(ask, "purpose", lt_purpose_names[LT_FOR_DRAW]))
			line.draw = item && item->draw ? item->draw
			                               : GPOINTER_TO_SIZE(lt_keymap_get(new_draws, line.key));
		g_array_append_val(lines, line);
	}
}

static LtWriter *writer_for(const LtStudy *study, const GPtrArray *fields)
{
	const struct lt_humans *humans = &study->config->humans;
	static const enum lt_role roles[] = { LT_ID, LT_SCHEMA, LT_LABEL, LT_ANNOTATOR, LT_DRAW,
		LT_SPLIT_ROLE, LT_REQUEST };
	bool names_people = humans->annotators->len > 0;
	for (guint b = 0; b < study->books->len; b++)
		names_people = names_people || lt_overlap_of(study, study->books->pdata[b], true).share > 0;
	LtWriter *writer = lt_writer_new(LT_CSV, true);
	for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
		if ((roles[i] != LT_ANNOTATOR || names_people) &&
		    (roles[i] != LT_SPLIT_ROLE || humans->dev_fraction > 0))
			lt_writer_add(writer, lt_role_names[roles[i]], lt_content_of(roles[i]), roles[i]);
	lt_add_shown_fields(writer, fields, &study->config->naming);
	return writer;
}

GString *lt_round_sheet(const LtStudy *study, const json_t *asks)
{
	g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(struct line));
	LT_EACH (ask, asks)
		add_lines(study, ask, lines);
	g_array_sort(lines, in_sheet_order);
	g_autoptr(LtShown) shown = lt_shown_new(study);
	for (guint i = 0; i < lines->len; i++)
		lt_shown_want(shown, g_array_index(lines, struct line, i).book,
		    g_array_index(lines, struct line, i).key);
	g_autoptr(GPtrArray) fields = lt_shown_fetch(shown);
	g_autoptr(LtWriter) writer = writer_for(study, fields);
	GString *text = g_string_new(NULL);
	lt_write_header(writer, text);
	for (guint i = 0; i < lines->len; i++) {
		const struct line *line = &g_array_index(lines, struct line, i);
		const struct lt_row *row = lt_shown_row(shown, line->book, line->key);
		if (!row)
			continue;
		struct lt_digits draw = lt_format_number((double)line->draw);
		struct lt_request request = lt_request_of(line->key);
		const struct lt_cell cells[LT_ROLES] = {
			[LT_ID] = { lt_row_text(row, LT_ID), LT_STRING },
			[LT_SCHEMA] = lt_string_cell(line->book->name),
			[LT_LABEL] = lt_no_cell,
			[LT_ANNOTATOR] = lt_string_cell(line->annotator),
			[LT_DRAW] = lt_string_cell(line->draw ? draw.text : NULL),
			[LT_SPLIT_ROLE] = lt_string_cell(lt_half_name(!line->draw ? LT_NO_HALF
			        : lt_is_dev(study, line->key)                     ? LT_DEV_HALF
			                                                          : LT_CERT_HALF)),
			[LT_REQUEST] = lt_string_cell(request.text),
		};
		lt_write_row(writer, text, cells, row);
	}
	return text;
}

void lt_write_round(const LtStudy *study, size_t round, const GString *sheet)
{
	g_autofree char *name = lt_round_name(round), *path = lt_config_path(study->config, name);
	lt_make_folder(study->config, "requests");
	lt_write_text(path, sheet);
}
