#include "cmd/core/sample.h"

#include "cmd/core/join.h"
#include "cmd/core/shortlist.h"
#include "libio/number.h"

struct sheet {
	const struct lt_sample_request *request;
	LtWriter *writer;
	GString *text;
	const LtResponses *responses;
	const char *schema;
	LtPeople *people; /* who answered for that schema */
	size_t dealt, blanks, answered;
};

static char *answer_name(const struct lt_response *row)
{
	return g_strconcat(lt_request_of(row->key).text, row->annotator, "\n", row->label, NULL);
}

/* A Makefile that runs again must not wipe out what people have typed since. */
static void refuse_to_lose_answers(const char *path, const LtResponses *elsewhere)
{
	g_autoptr(GHashTable) safe = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct lt_file *file = lt_file_new(path);
	struct lt_naming usual = { 0 };
	g_autoptr(LtResponses) old = NULL;
	bool is_table = false, whole = false;
	/* Every byte is a character in Latin-1, so a sheet that was saved in another encoding is read too. */
	for (size_t attempt = 0; attempt < 2 && !whole && file->fd < 0 && lt_file_can_reread(file);
	     attempt++) {
		const struct lt_reading reading = { LT_LABELS, &usual, attempt ? "latin1" : NULL, NULL };
		g_clear_pointer(&old, lt_responses_free);
		old = lt_responses_new();
		g_autoptr(LtInput) input = lt_input_open(file, NULL);
		g_autoptr(LtTable) table = input ? lt_table_open(input, &reading, NULL) : NULL;
		is_table = is_table || table;
		whole = table && lt_responses_read(old, table, NULL);
	}
	for (guint i = 0; is_table && i < elsewhere->rows->len; i++)
		g_hash_table_add(safe, answer_name(&g_array_index(elsewhere->rows, struct lt_response, i)));
	for (guint i = 0; is_table && i < old->rows->len; i++) {
		const struct lt_response *row = &g_array_index(old->rows, struct lt_response, i);
		g_autofree char *name = answer_name(row);
		if (row->kind != LT_NO_LABEL && !g_hash_table_contains(safe, name))
			lt_die(
			    "%s:%zu: the file holds answers, and -o would replace it; write another file, and add --answers %s to carry them over",
			    row->file, row->line, row->file);
	}
	if (is_table && !whole)
		lt_die(
		    "%s: the file is a damaged labels table that may hold answers, and -o would replace it; write another file",
		    path);
	lt_file_free(file);
}

static bool any_row_has(const LtResponses *responses, enum lt_role role)
{
	for (guint i = 0; i < responses->rows->len; i++) {
		const struct lt_response *row = &g_array_index(responses->rows, struct lt_response, i);
		if (role == LT_ANNOTATOR        ? row->person != LT_NOBODY
		        : role == LT_SPLIT_ROLE ? row->half == LT_DEV_HALF
		                                : row->saw_machine)
			return true;
	}
	return false;
}

/* Cells are numbered by their roles. */
static void add_columns(const struct sheet *sheet, const struct lt_scan *scan, const GPtrArray *fields)
{
	const struct {
		enum lt_role role;
		enum lt_content content;
		bool wanted;
	} columns[] = {
		{ LT_ID, LT_WORDS, true },
		{ LT_SCHEMA, LT_WORDS, lt_scan_column(scan, LT_SCHEMA) != NULL },
		{ LT_LABEL, LT_LABEL_VALUES, true },
		{ LT_ANNOTATOR, LT_WORDS,
		    sheet->request->annotators->len > 0 || any_row_has(sheet->responses, LT_ANNOTATOR) },
		{ LT_DRAW, LT_NUMBERS, true },
		{ LT_PI, LT_NUMBERS, true },
		/* A label that was dev must not come back as one that tests. */
		{ LT_SPLIT_ROLE, LT_WORDS, any_row_has(sheet->responses, LT_SPLIT_ROLE) },
		{ LT_REQUEST, LT_WORDS, sheet->request->sheet },
		{ LT_SAW_MACHINE, LT_WORDS, any_row_has(sheet->responses, LT_SAW_MACHINE) },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
		if (columns[i].wanted)
			lt_writer_add(sheet->writer, lt_role_names[columns[i].role], columns[i].content,
			    columns[i].role);
	lt_add_shown_fields(sheet->writer, fields, &scan->options->naming);
}

/* As it was typed, but for a decimal comma, which would not be read as one in another table. */
static struct lt_cell label_cell(const struct lt_response *answer)
{
	return answer->kind == LT_NUMBER && strchr(answer->typed.text.at, ',') ? lt_string_cell(answer->label)
	                                                                       : answer->typed;
}

static void write_row(
    struct sheet *sheet, const struct lt_drawn *item, const char *annotator, const struct lt_response *answer)
{
	const struct lt_row *row = lt_fullest_row(item->rows);
	struct lt_digits draw = lt_format_number((double)item->pick.draw),
	                 pi = lt_format_number(lt_tidy(item->pick.pi));
	struct lt_request request = lt_request_of(item->pick.key);
	const struct lt_cell cells[LT_ROLES] = {
		[LT_ID] = { lt_row_text(row, LT_ID), LT_STRING },
		[LT_SCHEMA] = lt_row_cell(row, LT_SCHEMA),
		[LT_LABEL] = answer ? label_cell(answer) : lt_no_cell,
		[LT_ANNOTATOR] = lt_string_cell(annotator),
		[LT_DRAW] = lt_string_cell(item->pick.draw ? draw.text : NULL),
		[LT_PI] = lt_string_cell(pi.text),
		[LT_SPLIT_ROLE] = lt_string_cell(lt_half_name(answer ? answer->half : LT_NO_HALF)),
		[LT_REQUEST] = lt_string_cell(request.text),
		[LT_SAW_MACHINE] = answer
		    ? (struct lt_cell){ lt_text_of(answer->saw_machine ? "true" : "false"), LT_LITERAL }
		    : lt_no_cell,
	};
	lt_write_row(sheet->writer, sheet->text, cells, row);
	sheet->blanks += !answer;
	sheet->answered += answer != NULL;
}

static struct lt_answers answers_to(struct sheet *sheet, const struct lt_drawn *item)
{
	if (item->schema != sheet->schema) {
		g_clear_pointer(&sheet->people, lt_people_free);
		sheet->people = lt_people_new(sheet->responses, sheet->schema = item->schema,
		    !g_str_equal(item->schema, LT_DEFAULT_SCHEMA));
	}
	const struct lt_item *known = lt_keymap_get(sheet->people->item_at, item->pick.key);
	if (!known)
		return (struct lt_answers){ 0 };
	/* A second opinion that could not overrule the request's answer must not do so from a new sample. */
	return known->requested.count ? known->requested : known->blind.count ? known->blind : known->all;
}

/* A row for each answer that exists, and then a blank one for each person who is still needed. */
static void write_item(struct sheet *sheet, const struct lt_drawn *item)
{
	const struct lt_sample_request *request = sheet->request;
	const GPtrArray *annotators = request->annotators;
	struct lt_answers answers = answers_to(sheet, item);
	bool shared =
	    lt_falls_within(item->pick.key, lt_order(request->design.seed, "overlap"), request->overlap);
	size_t needed = shared ? request->overlap_k : 1, written = answers.count;
	for (size_t i = 0; i < answers.count; i++)
		write_row(sheet, item, answers.at[i]->annotator, answers.at[i]);
	for (size_t turn = sheet->dealt; written < needed; turn++) {
		const char *annotator = annotators->len ? annotators->pdata[turn % annotators->len] : NULL;
		bool has_answered = false;
		for (size_t i = 0; annotator && i < answers.count; i++)
			has_answered = has_answered || g_str_equal(answers.at[i]->annotator, annotator);
		if (!has_answered) {
			write_row(sheet, item, annotator, NULL);
			written++;
		}
	}
	sheet->dealt += needed;
}

static void warn_of_formulas(const GArray *drawn, const GPtrArray *fields)
{
	for (guint i = 0; i < drawn->len; i++) {
		const struct lt_row *row = lt_fullest_row(g_array_index(drawn, struct lt_drawn, i).rows);
		size_t hint = 0;
		for (guint f = 0; f < fields->len; f++) {
			if (lt_is_formula(
			        lt_row_find(row, ((struct lt_column *)fields->pdata[f])->name.at, &hint)
			            ->text)) {
				lt_warn(
				    "%s:%zu: a spreadsheet would take a field here for a formula; if people will use one, add --sheet",
				    row->file, row->line);
				return;
			}
		}
	}
}

/* The answers may cover more than these predictions, as for a shard. But if none fits, the ids have been
 * changed. */
static void check_answers(const struct lt_options *options, const LtIndex *index, const struct sheet *sheet)
{
	const LtPeople *people = sheet->people;
	for (guint i = 0; i < people->items->len; i++) {
		struct lt_key key = lt_people_item(people, i)->key;
		if (lt_index_find(index, key) < index->partitions[lt_partition_of(key)].count)
			return;
	}
	g_autoptr(LtCascade) cascade = lt_cascade_or_all(options, index, sheet->schema);
	lt_check_ids(cascade, people);
}

static void warn_of_other_seed(const LtResponses *responses, const GArray *drawn)
{
	const struct lt_response *first = NULL;
	for (guint i = 0; i < responses->rows->len; i++) {
		const struct lt_response *row = &g_array_index(responses->rows, struct lt_response, i);
		first = row->draw == 1 ? row : first;
		for (guint d = 0; row->draw == 1 && d < drawn->len; d++)
			if (lt_key_equal(g_array_index(drawn, struct lt_drawn, d).pick.key, row->key))
				return;
	}
	if (first)
		lt_warn(
		    "%s:%zu: the first draw of that sample is not in this one; to continue it, give the same --seed",
		    first->file, first->line);
}

void lt_write_sample(struct lt_options *options, const struct lt_sample_request *request)
{
	bool answered = request->answer_files->len > 0;
	g_autoptr(LtResponses) responses =
	    answered ? lt_load_responses(options, request->answer_files) : lt_responses_new();
	if (options->output)
		refuse_to_lose_answers(options->output, responses);
	g_autoptr(LtIndex) index = lt_index_new(options->schemes, request->by);
	index->ids_only = !request->merge && !lt_tops_up(&request->design);
	struct lt_scan scan = { .options = options, .bare_items = true };
	g_autoptr(GArray) drawn =
	    (request->merge ? lt_draw_from_shortlists : lt_draw_sample)(&scan, index, &request->design);
	g_autoptr(GPtrArray) fields = lt_blind_fields(scan.columns, drawn, request->show);

	enum lt_format format =
	    lt_format_for(options->output, request->sheet && scan.format == LT_JSONL ? LT_CSV : scan.format);
	g_autoptr(LtWriter) writer = lt_writer_new(format, request->sheet);
	g_autoptr(GString) text = g_string_new(NULL);
	struct sheet sheet = { .request = request, .writer = writer, .text = text, .responses = responses };
	add_columns(&sheet, &scan, fields);
	lt_write_header(writer, text);
	for (guint i = 0; i < drawn->len; i++)
		write_item(&sheet, &g_array_index(drawn, struct lt_drawn, i));
	if (sheet.answered == 0)
		check_answers(options, index, &sheet);
	g_clear_pointer(&sheet.people, lt_people_free);

	LtOutput *output = lt_begin_output(options->output);
	lt_put(output, text);
	lt_end_output(output);
	if (!request->sheet && format != LT_JSONL)
		warn_of_formulas(drawn, fields);
	warn_of_other_seed(responses, drawn);
	if (answered && sheet.blanks > 0)
		lt_warn("%s row%s of the sample still need%s an answer", lt_format_count(sheet.blanks).text,
		    lt_plural(sheet.blanks), sheet.blanks == 1 ? "s" : "");
	lt_scan_clear(&scan);
}
