#include "libio/responses.h"

#include <math.h>

#include "libio/literal.h"
#include "libio/number.h"
#include "libio/writer.h"

struct reader {
	LtResponses *responses;
	GString *scratch;
};

LtResponses *lt_responses_new(void)
{
	LtResponses *responses = g_new(LtResponses, 1);
	*responses = (LtResponses){ .rows = g_array_new(FALSE, FALSE, sizeof(struct lt_response)),
		.people = g_ptr_array_new(),
		.spellings = g_array_new(FALSE, FALSE, sizeof(guint)),
		.person_of = g_hash_table_new(g_str_hash, g_str_equal),
		.spelling_of = g_hash_table_new(g_str_hash, g_str_equal),
		.strings = g_string_chunk_new(16 << 10) };
	g_ptr_array_add(responses->people, (char *)"");
	return responses;
}

void lt_responses_free(LtResponses *responses)
{
	g_array_unref(responses->rows);
	g_ptr_array_unref(responses->people);
	g_array_unref(responses->spellings);
	g_hash_table_unref(responses->person_of);
	g_hash_table_unref(responses->spelling_of);
	g_string_chunk_free(responses->strings);
	g_free(responses);
}

bool lt_response_key(const struct lt_row *row, struct lt_key *key, GError **error)
{
	if (lt_request_parse(lt_row_text(row, LT_REQUEST), key))
		return true;
	*key = lt_key_of(lt_row_text(row, LT_ID));
	return lt_row_text(row, LT_ID).length > 0 || lt_row_lacks_id(row, error);
}

enum lt_half lt_half_named(struct lt_text text)
{
	return lt_text_is(text, "dev") ? LT_DEV_HALF : lt_text_is(text, "cert") ? LT_CERT_HALF : LT_NO_HALF;
}

const char *lt_half_name(enum lt_half half)
{
	return half == LT_DEV_HALF ? "dev" : half == LT_CERT_HALF ? "cert" : NULL;
}

/* R writes NA in an empty cell. */
static struct lt_text optional(const struct lt_row *row, enum lt_role role)
{
	struct lt_text text = lt_row_text(row, role);
	return lt_text_equal(text, lt_text_of("NA")) ? lt_no_cell.text : text;
}

static bool read_flag(struct lt_text text, bool *flag)
{
	static const char *const words[] = { "", "0", "0.0", "false", "f", "no", "n", "1", "1.0", "true", "t",
		"yes", "y" };
	const size_t first_true = 7;
	for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
		*flag = i >= first_true;
		if (lt_text_is(text, words[i]))
			return true;
	}
	return false;
}

static bool read_draw(struct lt_text text, size_t *draw)
{
	/* A spreadsheet may group thousands, and then 1,000 and 1.000 are not the first draw. */
	struct lt_text ending = lt_text_after(text, text.length - MIN(text.length, 4));
	double number;
	if (lt_text_is(ending, ",000") || lt_text_is(ending, ".000") || !lt_parse_number(text, &number) ||
	    number < 1 || number > 1e15 || number != floor(number))
		return false;
	*draw = (size_t)number;
	return true;
}

static bool read_design(const struct lt_row *row, struct lt_response *response, GError **error)
{
	struct lt_text draw = optional(row, LT_DRAW), pi = optional(row, LT_PI),
	               half = optional(row, LT_SPLIT_ROLE);
	if (draw.length && !read_draw(draw, &response->draw))
		return lt_row_reject(row, LT_DRAW, "a whole number from 1 up",
		    "if it is not the order of the draws, add --column draw=", error);
	response->pi = NAN;
	if (pi.length && !(lt_parse_number(pi, &response->pi) && response->pi >= 1e-15 && response->pi <= 1))
		return lt_row_reject(
		    row, LT_PI, "an inclusion probability above 0 and at most 1", NULL, error);
	response->half = lt_half_named(half);
	if (half.length && response->half == LT_NO_HALF)
		return lt_row_reject(row, LT_SPLIT_ROLE, "dev or cert",
		    "if it is not from lt-split, add --column split=", error);
	if (!read_flag(optional(row, LT_SAW_MACHINE), &response->saw_machine))
		return lt_row_reject(row, LT_SAW_MACHINE, "true or false", NULL, error);
	if (lt_text_is(lt_row_text(row, LT_ORIGIN), "machine"))
		return lt_row_fail(row, error,
		    "this is an export, and this label is the machine's; give the files that people filled in");
	/* Someone who filled in a pending row of an export had the machine's label in front of them. */
	if (row->role[LT_ORIGIN] != &lt_no_cell && optional(row, LT_SAW_MACHINE).length == 0)
		response->saw_machine = true;
	return true;
}

static const char *save(const struct reader *reader, struct lt_text text)
{
	return text.length
	    ? g_string_chunk_insert_len(reader->responses->strings, text.at, (gssize)text.length)
	    : "";
}

static void read_annotator(const struct reader *reader, struct lt_text name, struct lt_response *response)
{
	LtResponses *responses = reader->responses;
	reader->scratch->len = 0;
	lt_append(reader->scratch, name);
	response->person = name.length
	    ? GPOINTER_TO_UINT(g_hash_table_lookup(responses->person_of, reader->scratch->str))
	    : LT_NOBODY;
	if (name.length && response->person == LT_NOBODY) {
		response->person = responses->people->len;
		g_ptr_array_add(responses->people, (char *)save(reader, name));
		g_hash_table_insert(responses->person_of, responses->people->pdata[response->person],
		    GUINT_TO_POINTER(response->person));
	}
	response->annotator = responses->people->pdata[response->person];
}

/* Most answers repeat an earlier one, and take its reading. */
static void read_label(
    const struct reader *reader, struct lt_cell typed, bool decimal_comma, struct lt_response *response)
{
	LtResponses *responses = reader->responses;
	GString *text = reader->scratch;
	const char manner = (char)('a' + 2 * (int)typed.type + decimal_comma);
	text->len = 0;
	lt_append(text, (struct lt_text){ &manner, 1 });
	lt_append(text, typed.text);
	guint known = GPOINTER_TO_UINT(g_hash_table_lookup(responses->spelling_of, text->str));
	if (known) {
		const struct lt_response *first = &g_array_index(responses->rows, struct lt_response,
		    g_array_index(responses->spellings, guint, known - 1));
		response->spelling = first->spelling;
		response->kind = first->kind;
		response->label = first->label;
		response->typed = first->typed;
		return;
	}
	const char *saved = save(reader, lt_text_in(text));
	response->spelling = responses->spellings->len;
	g_array_append_val(responses->spellings, responses->rows->len);
	g_hash_table_insert(
	    responses->spelling_of, (char *)saved, GUINT_TO_POINTER(responses->spellings->len));
	response->typed = (struct lt_cell){ { saved + 1, typed.text.length }, typed.type };
	g_autofree char *json = lt_literal_as_json(typed.text);
	if (json)
		response->typed.text = lt_text_of(save(reader, lt_text_of(json)));
	response->kind = lt_label_canonical(typed.text, decimal_comma, text);
	response->label = save(reader, lt_text_in(text));
}

static bool read_row(void *data, size_t thread, const struct lt_row *row, GString *out, GError **error)
{
	(void)thread, (void)out;
	const struct reader *reader = data;
	struct lt_digits room;
	struct lt_cell typed = lt_row_with_point(row, LT_LABEL, &room);
	if (typed.text.length == 0 && optional(row, LT_DRAW).length == 0 && optional(row, LT_PI).length == 0)
		return true;
	/* A sheet's answer may come back with the apostrophe that kept it from being a formula. */
	if (lt_text_starts(typed.text, "'") && lt_row_text(row, LT_REQUEST).length &&
	    lt_is_formula(lt_text_after(typed.text, 1)))
		typed.text = lt_text_after(typed.text, 1);

	struct lt_response response = {
		.file = row->file, .file_number = reader->responses->files, .line = row->line
	};
	if (!lt_response_key(row, &response.key, error) || !read_design(row, &response, error))
		return false;
	struct lt_key key;
	response.keyed = lt_request_parse(lt_row_text(row, LT_REQUEST), &key);
	response.id = save(reader, lt_row_text(row, LT_ID));
	response.schema = save(reader, lt_row_text(row, LT_SCHEMA));
	read_annotator(reader, lt_row_text(row, LT_ANNOTATOR), &response);
	read_label(reader, typed, row->decimal_comma, &response);
	g_array_append_val(reader->responses->rows, response);
	return true;
}

const struct lt_response *lt_responses_add(
    LtResponses *responses, const struct lt_response *about, const char *annotator, const char *label)
{
	g_autoptr(GString) scratch = g_string_new(NULL);
	const struct reader reader = { responses, scratch };
	struct lt_response response = { .key = about->key,
		.id = about->id,
		.schema = about->schema,
		.pi = NAN,
		.is_kept = true,
		.file = about->file,
		.line = about->line };
	read_annotator(&reader, lt_text_of(annotator), &response);
	read_label(&reader, lt_string_cell(label), false, &response);
	g_array_append_val(responses->rows, response);
	return &g_array_index(responses->rows, struct lt_response, responses->rows->len - 1);
}

/* A probability on only some rows of a file would weigh the others by a guess. */
static bool check_probabilities(const GArray *rows, guint first, GError **error)
{
	const struct lt_response *with = NULL, *without = NULL;
	for (guint i = rows->len; i-- > first;) {
		const struct lt_response *response = &g_array_index(rows, struct lt_response, i);
		*(isnan(response->pi) ? &without : &with) = response;
	}
	return !with || !without ||
	    lt_row_fail(without, error,
	        "column 'pi' is empty here but not on line %zu; put labels that were not sampled in a file of their own",
	        with->line);
}

bool lt_responses_read(LtResponses *responses, LtTable *table, GError **error)
{
	g_autoptr(GString) scratch = g_string_new(NULL);
	struct reader reader = { responses, scratch };
	if (responses->files == 0)
		responses->format = lt_table_format(table);
	guint first = responses->rows->len;
	bool ok = lt_table_read(
	    table, &(struct lt_visitor){ .visit = read_row, .data = &reader, .threads = 1 }, error);
	responses->files++;
	return ok && check_probabilities(responses->rows, first, error);
}
