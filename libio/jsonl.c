#include "libio/jsonl.h"

#include "libio/json.h"
#include "libio/number.h"

/* What lies before a value of a row, from the end of the value before: punctuation, spaces and the key. */
struct lead {
	lt_vector opening;    /* its first bytes */
	uint64_t present;     /* a bit for each of those */
	size_t start, length; /* in the row that the shape was taken from */
	bool quoted;          /* the value is a string */
};

struct lt_jsonl_reader {
	const struct lt_layout *layout;
	struct lt_row row;
	struct lt_json json, label;
	/* Rows mostly repeat the keys of the row before, so `columns` is kept from one to the next. */
	struct lt_column *columns;
	struct lt_cell *cells;
	size_t room;
	GString *decoded, *key;
	/* The shape of the last row that was tokenized, with one lead more for its end and line end. Empty if
	 * there is none. */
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
	lt_json_clear(&reader->label);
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
    LtJsonlReader *reader, const struct lt_column *column, enum lt_token_type type, struct lt_text text)
{
	if (type == LT_JSON_PRIMITIVE && text.at[0] == 'n')
		return lt_no_cell;
	/* Python writes a missing value as NaN. As a confidence that is an error, so it must stay visible. */
	if (type == LT_JSON_PRIMITIVE && lt_is_not_finite(text))
		return text.at[0] == 'N' && column->role != LT_CONFIDENCE
		    ? lt_no_cell
		    : (struct lt_cell){ text, LT_STRING };
	if (type != LT_JSON_STRING)
		return (struct lt_cell){ text, LT_LITERAL };
	if (!memchr(text.at, '\\', text.length))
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
	const struct lt_token *token = reader->json.tokens;
	if (token->type != LT_JSON_OBJECT)
		return lt_row_fail(row, error, "expected a JSON object");
	size_t count = (size_t)token->size;
	if (reader->known->len > LT_MAX_COLUMNS)
		return lt_row_fail(row, error, "more keys than the limit of %d", LT_MAX_COLUMNS);
	if (count > reader->room) {
		reader->room = count;
		row->columns = reader->columns = g_renew(struct lt_column, reader->columns, count);
		row->cells = reader->cells = g_renew(struct lt_cell, reader->cells, count);
	}
	bool changed = count != row->count || count == 0;
	reader->decoded->len = 0;
	lt_reserve(reader->decoded, line.length); /* so that earlier cells never move */

	token++;
	for (size_t i = 0; i < count; i++) {
		struct lt_text key = lt_token_text(line, token++);
		if (i >= row->count || !lt_text_equal(key, reader->columns[i].name)) {
			reader->columns[i] = column_named(reader, key);
			changed = true;
		}
		const struct lt_token *value = token;
		reader->cells[i] =
		    cell_of(reader, &reader->columns[i], value->type, lt_token_text(line, value));
		token += value->span;
	}
	row->count = count;
	enum lt_role twice = changed ? lt_row_assign_roles(row) : LT_ROLES;
	if (twice == LT_ROLES)
		return true;
	row->count = 0;
	return lt_row_fail(row, error, "the key '%s' comes twice", reader->layout->roles.name[twice]);
}

static void add_lead(LtJsonlReader *reader, size_t start, size_t end, bool quoted)
{
	struct lead lead = { .start = start, .length = end - start, .quoted = quoted };
	size_t opening = MIN(lead.length, LT_VECTOR);
	memcpy(&lead.opening, reader->model->str + start, opening);
	lead.present = ((uint64_t)1 << opening) - 1;
	g_array_append_val(reader->leads, lead);
}

/* Of the row that was just tokenized, given with its line end. */
static void take_shape(LtJsonlReader *reader, struct lt_text line)
{
	const struct lt_token *key = reader->json.tokens + 1;
	reader->model->len = 0;
	lt_append(reader->model, line);
	size_t start = 0;
	for (size_t i = 0; i < reader->row.count; i++, key += 1 + key[1].span) {
		add_lead(reader, start, key[1].start, key[1].type == LT_JSON_STRING);
		start = key[1].end;
	}
	add_lead(reader, start, line.length, false);
}

LT_INLINE bool starts_with_lead(
    const LtJsonlReader *reader, const struct lead *lead, const char *at, const char *end)
{
	if (G_LIKELY(lead->length <= LT_VECTOR && end - at >= LT_VECTOR))
		return !(lt_marks_of((lt_vector)(lt_vector_at(at) != lead->opening)) & lead->present);
	return (size_t)(end - at) >= lead->length &&
	    lt_same_bytes(at, reader->model->str + lead->start, lead->length);
}

/* Fills a cell with a string that has escapes, or with a value that is neither a string nor a number. Gives
 * its end, or NULL. */
G_GNUC_NO_INLINE static const char *take_any_value(
    LtJsonlReader *reader, size_t place, bool quoted, const char *at, const char *end)
{
	enum lt_token_type type = LT_JSON_STRING;
	const char *stop, *line_end = lt_find_byte(at, end, reader->layout->newline);
	if (quoted) {
		stop = lt_json_string_end(at, end);
	} else {
		bool is_label = reader->columns[place].role == LT_LABEL;
		struct lt_json *json = is_label ? &reader->label : &reader->json;
		if (lt_json_parse_member(json, (struct lt_text){ at, (size_t)(end - at) }) ||
		    json->tokens->start > 0)
			return NULL;
		type = json->tokens->type;
		stop = at + json->tokens->end;
		reader->row.label_json = is_label ? json : reader->row.label_json;
	}
	if (!stop || stop > line_end)
		return NULL;
	/* There is room for the rest of the line, so that earlier cells never move. */
	lt_reserve(reader->decoded, (size_t)(line_end - at));
	reader->cells[place] =
	    cell_of(reader, &reader->columns[place], type, (struct lt_text){ at, (size_t)(stop - at) });
	return stop;
}

/* Most rows are the row before with other values. Such a row is valid if its values are, and its keys need no
 * reading. Gives the start of the next line, or NULL if this one is not of that shape. */
LT_INLINE const char *fill_like_last(LtJsonlReader *reader, const char *at, const char *end)
{
	const struct lead *lead = (struct lead *)reader->leads->data, *last = lead + reader->leads->len - 1;
	for (struct lt_cell *cell = reader->cells; starts_with_lead(reader, lead, at, end); lead++, cell++) {
		at += lead->length;
		if (lead == last)
			return at;
		const char *stop = lead->quoted ? lt_json_plain_end(at, end) : lt_json_number_end(at, end);
		if (G_LIKELY(stop))
			*cell = (struct lt_cell){ { at, (size_t)(stop - at) },
				lead->quoted ? LT_STRING : LT_LITERAL };
		else if (!(stop = take_any_value(
		               reader, (size_t)(cell - reader->cells), lead->quoted, at, end)))
			break;
		at = stop;
	}
	return NULL;
}

G_GNUC_NO_INLINE static const struct lt_row *tokenize_next(
    LtJsonlReader *reader, struct lt_block *block, GError **error)
{
	reader->row.label_json = NULL;
	while (block->text.length > 0) {
		reader->row.line = block->line;
		struct lt_text line = lt_take_line(block, reader->layout->newline);
		if (lt_text_starts(line, LT_UTF8_MARK)) /* files that were joined with cat */
			line = lt_text_after(line, strlen(LT_UTF8_MARK));
		if (lt_text_trim(line).length == 0)
			continue;
		g_array_set_size(reader->leads, 0);
		const char *fault = lt_json_parse(&reader->json, line);
		if (fault)
			(void)lt_row_fail(&reader->row, error,
			    "%s; JSONL has one whole object on each line, as 'jq -c .' writes", fault);
		if (fault || !fill_row(reader, line, error))
			break;
		if (block->text.at[-1] == reader->layout->newline)
			take_shape(reader, (struct lt_text){ line.at, (size_t)(block->text.at - line.at) });
		return &reader->row;
	}
	return NULL;
}

const struct lt_row *lt_jsonl_next(LtJsonlReader *reader, struct lt_block *block, GError **error)
{
	const char *end = block->text.at + block->text.length;
	reader->decoded->len = 0;
	reader->row.label_json = NULL;
	const char *next = reader->leads->len > 0 ? fill_like_last(reader, block->text.at, end) : NULL;
	if (!next)
		return tokenize_next(reader, block, error);
	block->text = (struct lt_text){ next, (size_t)(end - next) };
	reader->row.line = block->line++;
	return &reader->row;
}
