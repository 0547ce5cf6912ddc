#include "libio/jsonl.h"

#include "libio/json.h"
#include "libio/number.h"

/* What lies before a value of a flat row, from the end of the value before: punctuation, spaces and the key.
 */
struct lead {
	size_t start, length; /* in the row that the shape was taken from */
	bool quoted;          /* the value is a string */
};

struct lt_jsonl_reader {
	const struct lt_layout *layout;
	struct lt_row row;
	struct lt_json json;
	/* Rows mostly repeat the keys of the row before, so `columns` is kept from one to the next. */
	struct lt_column *columns;
	struct lt_cell *cells;
	size_t room;
	GString *decoded, *key;
	/* The shape of the last row that was tokenized, with one lead more for its end. Empty if it was not
	 * flat. */
	GString *model;
	GArray *leads;
	GArray *known;        /* struct lt_column */
	GHashTable *known_at; /* name -> 1 + its place in known */
};

LtJsonlReader *lt_jsonl_reader_new(const struct lt_layout *layout)
{
	LtJsonlReader *reader = g_new0(LtJsonlReader, 1);
	reader->layout = layout;
	reader->row.file = layout->file;
	reader->decoded = g_string_new(NULL);
	reader->key = g_string_new(NULL);
	reader->model = g_string_new(NULL);
	reader->leads = g_array_new(FALSE, FALSE, sizeof(struct lead));
	reader->known = g_array_new(FALSE, FALSE, sizeof(struct lt_column));
	reader->known_at = g_hash_table_new(g_str_hash, g_str_equal);
	return reader;
}

void lt_jsonl_reader_free(LtJsonlReader *reader)
{
	lt_json_clear(&reader->json);
	g_string_free(reader->decoded, TRUE);
	g_string_free(reader->key, TRUE);
	g_string_free(reader->model, TRUE);
	g_array_unref(reader->leads);
	g_array_unref(reader->known);
	g_hash_table_unref(reader->known_at);
	g_free(reader->columns);
	g_free(reader->cells);
	g_free(reader);
}

const GArray *lt_jsonl_columns(const LtJsonlReader *reader)
{
	return reader->known;
}

static struct lt_column column_named(LtJsonlReader *reader, struct lt_text escaped)
{
	reader->key->len = 0;
	lt_json_unescape(reader->key, escaped);
	struct lt_text name = lt_text_trim(lt_text_in(reader->key));
	reader->key->str[name.at + name.length - reader->key->str] = '\0';
	guint place = GPOINTER_TO_UINT(g_hash_table_lookup(reader->known_at, name.at));
	if (place == 0) {
		struct lt_column column = lt_roles_column(&reader->layout->roles, name);
		place = g_array_append_val(reader->known, column)->len;
		g_hash_table_insert(reader->known_at, (char *)column.name.at, GUINT_TO_POINTER(place));
	}
	return g_array_index(reader->known, struct lt_column, place - 1);
}

static inline struct lt_cell cell_of(
    LtJsonlReader *reader, const struct lt_column *column, jsmntype_t type, struct lt_text text, bool escapes)
{
	if (type == JSMN_PRIMITIVE && text.at[0] == 'n')
		return lt_no_cell;
	/* Python writes a missing value as NaN. As a confidence that is an error, so it must stay visible. */
	if (type == JSMN_PRIMITIVE && lt_is_not_finite(text))
		return text.at[0] == 'N' && column->role != LT_CONFIDENCE
		    ? lt_no_cell
		    : (struct lt_cell){ text, LT_STRING };
	if (type != JSMN_STRING)
		return (struct lt_cell){ text, LT_LITERAL };
	if (!escapes || !memchr(text.at, '\\', text.length))
		return (struct lt_cell){ text, LT_STRING };
	if (column->role == LT_FIELD && !column->groups)
		return (struct lt_cell){ text, LT_ESCAPED };
	size_t start = reader->decoded->len;
	lt_json_unescape(reader->decoded, text);
	return (struct lt_cell){ lt_text_after(lt_text_in(reader->decoded), start), LT_STRING };
}

static bool fill_row(LtJsonlReader *reader, struct lt_text line, GError **error)
{
	struct lt_row *row = &reader->row;
	const jsmntok_t *token = reader->json.tokens, *end = token + reader->json.count;
	if (token->type != JSMN_OBJECT)
		return lt_row_fail(row, error, "expected a JSON object");
	size_t count = (size_t)token->size;
	if (reader->known->len > LT_MAX_COLUMNS)
		return lt_row_fail(row, error, "more keys than the limit of %d", LT_MAX_COLUMNS);
	if (count > reader->room) {
		reader->room = count;
		row->columns = reader->columns = g_renew(struct lt_column, reader->columns, count);
		row->cells = reader->cells = g_renew(struct lt_cell, reader->cells, count);
	}
	bool escapes = memchr(line.at, '\\', line.length), changed = count != row->count || count == 0;
	reader->decoded->len = 0;
	lt_reserve(reader->decoded, escapes ? 2 * line.length : 0); /* so that earlier cells never move */

	token++;
	for (size_t i = 0; i < count; i++) {
		struct lt_text key = lt_token_text(line, token++);
		if (i >= row->count || !lt_text_equal(key, reader->columns[i].name)) {
			reader->columns[i] = column_named(reader, key);
			changed = true;
		}
		const jsmntok_t *value = token++;
		reader->cells[i] =
		    cell_of(reader, &reader->columns[i], value->type, lt_token_text(line, value), escapes);
		while (token < end && token->start < value->end)
			token++;
	}
	row->count = count;
	enum lt_role twice = changed ? lt_row_assign_roles(row) : LT_ROLES;
	if (twice == LT_ROLES)
		return true;
	row->count = 0;
	return lt_row_fail(row, error, "the key '%s' comes twice", reader->layout->roles.name[twice]);
}

static void take_shape(LtJsonlReader *reader, struct lt_text line)
{
	const jsmntok_t *tokens = reader->json.tokens;
	if (reader->json.count != 2 * reader->row.count + 1 || memchr(line.at, '\\', line.length))
		return;
	size_t start = 0;
	for (size_t i = 0; i < reader->row.count; i++) {
		const jsmntok_t *value = &tokens[2 * i + 2];
		struct lead lead = { start, (size_t)value->start - start, value->type == JSMN_STRING };
		g_array_append_val(reader->leads, lead);
		start = (size_t)value->end;
	}
	g_array_append_val(reader->leads, ((struct lead){ start, line.length - start, false }));
	reader->model->len = 0;
	lt_append(reader->model, line);
}

/* Most rows are the row before with other strings and numbers. Such a row is valid if its values are, and
 * needs no tokenizer, which would be the slowest step of a scan. False if this one is not of that shape. */
static inline bool fill_like_last(LtJsonlReader *reader, struct lt_text line)
{
	if (reader->leads->len == 0 || memchr(line.at, '\\', line.length))
		return false;
	const struct lead *lead = (struct lead *)reader->leads->data, *last = lead + reader->leads->len - 1;
	const char *at = line.at, *end = at + line.length, *model = reader->model->str;
	for (struct lt_cell *cell = reader->cells;; lead++, cell++) {
		if ((size_t)(end - at) < lead->length || memcmp(at, model + lead->start, lead->length) != 0)
			return false;
		at += lead->length;
		if (lead == last)
			return at == end;
		const char *stop = lt_find_byte(at, end, model[lead[1].start]);
		*cell =
		    (struct lt_cell){ { at, (size_t)(stop - at) }, lead->quoted ? LT_STRING : LT_LITERAL };
		if (!lead->quoted && !lt_is_json_number(cell->text))
			return false;
		at = stop;
	}
}

const struct lt_row *lt_jsonl_next(LtJsonlReader *reader, struct lt_block *block, GError **error)
{
	while (block->text.length > 0) {
		reader->row.line = block->line;
		struct lt_text line = lt_take_line(block, reader->layout->newline);
		if (lt_text_starts(line, LT_UTF8_MARK)) /* files that were joined with cat */
			line = lt_text_after(line, strlen(LT_UTF8_MARK));
		if (lt_text_trim(line).length == 0)
			continue;
		if (fill_like_last(reader, line))
			return &reader->row;
		g_array_set_size(reader->leads, 0);
		const char *fault = lt_json_parse(&reader->json, line);
		if (!fault && !fill_row(reader, line, error))
			break;
		if (!fault) {
			take_shape(reader, line);
			return &reader->row;
		}
		(void)lt_row_fail(&reader->row, error,
		    "%s; JSONL has one whole object on each line, as 'jq -c .' writes", fault);
		break;
	}
	return NULL;
}
