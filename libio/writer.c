#include "libio/writer.h"

#include "libio/json.h"
#include "libio/number.h"
#include "libio/output.h"

struct column {
	char *name;
	GString *key;       /* "name": for JSONL */
	const char *copied; /* the interned name in the input; NULL for a cell of the caller's */
	size_t cell;
	enum lt_content content;
};

struct lt_writer {
	enum lt_format format;
	char separator;
	bool sheet;
	GArray *columns;
	GHashTable *names;
};

enum lt_format lt_format_for(const char *path, enum lt_format usual)
{
	if (lt_path_ends(path, "jsonl") || lt_path_ends(path, "ndjson") || lt_path_ends(path, "json"))
		return LT_JSONL;
	return lt_path_ends(path, "csv") ? LT_CSV : lt_path_ends(path, "tsv") ? LT_TSV : usual;
}

static void clear_column(void *data)
{
	struct column *column = data;
	g_free(column->name);
	g_string_free(column->key, TRUE);
}

LtWriter *lt_writer_new(enum lt_format format, bool sheet)
{
	LtWriter *writer = g_new(LtWriter, 1);
	*writer = (LtWriter){ format, format == LT_TSV ? '\t' : ',', sheet && format != LT_JSONL,
		g_array_new(FALSE, FALSE, sizeof(struct column)), g_hash_table_new(g_str_hash, g_str_equal) };
	g_array_set_clear_func(writer->columns, clear_column);
	return writer;
}

void lt_writer_free(LtWriter *writer)
{
	g_hash_table_unref(writer->names);
	g_array_unref(writer->columns);
	g_free(writer);
}

static void add_column(LtWriter *writer, struct column column)
{
	column.key = g_string_new(NULL);
	lt_json_escape(column.key, lt_text_of(column.name));
	g_string_append_c(column.key, ':');
	g_hash_table_add(writer->names, column.name);
	g_array_append_val(writer->columns, column);
}

void lt_writer_add(LtWriter *writer, const char *name, enum lt_content content, size_t cell)
{
	add_column(writer, (struct column){ .name = g_strdup(name), .cell = cell, .content = content });
}

enum lt_content lt_content_of(enum lt_role role)
{
	if (role == LT_LABEL)
		return LT_LABEL_VALUES;
	return role == LT_CONFIDENCE || role == LT_PROBABILITY || role == LT_PI || role == LT_DRAW
	    ? LT_NUMBERS
	    : LT_WORDS;
}

void lt_writer_copy(LtWriter *writer, const struct lt_column *column, const char *const *reserved)
{
	g_autoptr(GString) name = g_string_new(column->name.at);
	for (; reserved && *reserved; reserved++)
		if (lt_same_name(lt_text_in(name), lt_text_of(*reserved)))
			g_string_prepend(name, "item_");
	while (g_hash_table_contains(writer->names, name->str))
		g_string_prepend(name, "item_");
	add_column(writer,
	    (struct column){ .name = g_strdup(name->str),
	        .copied = column->name.at,
	        .content = lt_content_of(column->role) });
}

/* Columns with a role are found by it, since the input's files may spell their names differently. */
void lt_writer_extend(
    LtWriter *writer, const GArray *columns, enum lt_role added, enum lt_content content, bool keep_old)
{
	const char *const reserved[] = { lt_role_names[added], NULL };
	bool has_role[LT_ROLES] = { false };
	for (guint i = 0; i < columns->len; i++) {
		const struct lt_column *column = &g_array_index(columns, struct lt_column, i);
		bool clashes = reserved[0] && column->role != added &&
		    lt_same_name(column->name, lt_text_of(reserved[0]));
		if (column->role >= LT_ROLES || clashes || (column->role == added && keep_old)) {
			lt_writer_copy(writer, column, reserved);
		} else if (column->role != added && !has_role[column->role]) {
			lt_writer_add(writer, column->name.at, lt_content_of(column->role), column->role);
			has_role[column->role] = true;
		}
	}
	if (reserved[0])
		lt_writer_add(writer, reserved[0], content, LT_ROLES);
}

void lt_write_extended(const LtWriter *writer, GString *out, struct lt_cell added, const struct lt_row *row)
{
	struct lt_cell cells[LT_ROLES + 1];
	for (size_t role = 0; role < LT_ROLES; role++)
		cells[role] = *row->role[role];
	cells[LT_ROLES] = added;
	static const enum lt_role numeric[] = { LT_LABEL, LT_HUMAN, LT_CONFIDENCE, LT_CALIBRATED, LT_PI };
	struct lt_digits rooms[G_N_ELEMENTS(numeric)];
	for (size_t i = 0; row->decimal_comma && i < G_N_ELEMENTS(numeric); i++)
		cells[numeric[i]] = lt_row_with_point(row, numeric[i], &rooms[i]);
	lt_write_row(writer, out, cells, row);
}

bool lt_is_formula(struct lt_text text)
{
	struct lt_text trimmed = lt_text_trim(text);
	double number;
	return trimmed.length > 0 && strchr("=+-@", trimmed.at[0]) && !lt_parse_number(trimmed, &number);
}

static bool needs_quotes(const LtWriter *writer, struct lt_text text)
{
	/* A sheet may be opened where a semicolon or a tab separates too, and would start a new cell. */
	char separator = writer->separator, second = writer->sheet ? ';' : separator,
	     third = writer->sheet ? '\t' : separator;
	unsigned char special = 0;
	for (size_t i = 0; i < text.length; i++) {
		char byte = text.at[i];
		special |= (byte == separator) | (byte == second) | (byte == third) | (byte == '"') |
		    (byte == '\n') | (byte == '\r');
	}
	return special;
}

static void write_delimited_text(const LtWriter *writer, GString *out, struct lt_text text)
{
	bool quoted = needs_quotes(writer, text);
	char *to = lt_reserve(out, 2 * text.length + 3);
	if (quoted)
		*to++ = '"';
	if (writer->sheet && lt_is_formula(text))
		*to++ = '\'';
	for (const char *quote; quoted && (quote = memchr(text.at, '"', text.length));) {
		size_t length = (size_t)(quote - text.at) + 1;
		to = mempcpy(to, text.at, length);
		*to++ = '"';
		text = lt_text_after(text, length);
	}
	to = mempcpy(to, text.at, text.length);
	if (quoted)
		*to++ = '"';
	lt_extend_to(out, to);
}

static inline void write_delimited(const LtWriter *writer, GString *out, const struct lt_cell *cell)
{
	if (cell->text.length == 0)
		return;
	if (cell->type == LT_BARE && writer->format == LT_CSV && !writer->sheet) {
		lt_append(out, cell->text);
	} else if (cell->type == LT_ESCAPED) {
		g_autoptr(GString) plain = g_string_sized_new(cell->text.length);
		lt_json_unescape(plain, cell->text);
		write_delimited_text(writer, out, lt_text_in(plain));
	} else {
		write_delimited_text(writer, out, cell->text);
	}
}

/* By the strict grammar, and on one line: other programs refuse what we let through on reading. */
static bool is_json_array(struct lt_text text)
{
	if (text.at[0] != '[')
		return false;
	for (size_t i = 0; i < text.length; i++)
		if ((unsigned char)text.at[i] < ' ')
			return false;
	struct lt_json json = { 0 };
	bool valid = !lt_json_parse(&json, text);
	for (unsigned i = 0; valid && i < json.count; i++)
		valid = json.tokens[i].type != JSMN_PRIMITIVE ||
		    !lt_is_not_finite(lt_token_text(text, &json.tokens[i]));
	lt_json_clear(&json);
	return valid;
}

static void write_json(GString *out, const struct lt_cell *cell, enum lt_content content)
{
	struct lt_text text = cell->text;
	double number;
	if (cell->type == LT_ABSENT || (content != LT_WORDS && text.length == 0)) {
		lt_append(out, lt_text_of("null"));
	} else if (cell->type == LT_ESCAPED) {
		lt_append(out, (struct lt_text){ text.at - 1, text.length + 2 });
	} else if (cell->type == LT_LITERAL || (content == LT_NUMBERS && lt_is_json_number(text)) ||
	    (content == LT_LABEL_VALUES && is_json_array(text))) {
		lt_append(out, text);
	} else if (content == LT_NUMBERS && lt_parse_number(lt_text_trim(text), &number)) {
		g_string_append(out, lt_format_number(number).text);
	} else {
		lt_json_escape(out, text);
	}
}

static inline void write_byte(GString *out, char byte)
{
	char *to = lt_reserve(out, 1);
	*to = byte;
	lt_extend_to(out, to + 1);
}

void lt_write_header(const LtWriter *writer, GString *out)
{
	if (writer->sheet)
		g_string_append(out, LT_UTF8_MARK);
	for (guint i = 0; writer->format != LT_JSONL && i < writer->columns->len; i++) {
		write_delimited_text(
		    writer, out, lt_text_of(g_array_index(writer->columns, struct column, i).name));
		write_byte(out, i + 1 < writer->columns->len ? writer->separator : '\n');
	}
}

void lt_write_row(const LtWriter *writer, GString *out, const struct lt_cell *cells, const struct lt_row *row)
{
	const struct column *column = (struct column *)writer->columns->data,
	                    *end = column + writer->columns->len;
	size_t hint = 0;
	char opening = '{';
	for (; column < end; column++) {
		const struct lt_cell *cell =
		    column->copied ? lt_row_find(row, column->copied, &hint) : &cells[column->cell];
		if (writer->format != LT_JSONL) {
			write_delimited(writer, out, cell);
			write_byte(out, column + 1 < end ? writer->separator : '\n');
		} else if (cell != &lt_no_cell) {
			write_byte(out, opening);
			lt_append(out, lt_text_in(column->key));
			write_json(out, cell, column->content);
			opening = ',';
		}
	}
	if (writer->format == LT_JSONL)
		lt_append(out, lt_text_of(opening == '{' ? "{}\n" : "}\n"));
}
