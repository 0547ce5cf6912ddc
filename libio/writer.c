#include "libio/writer.h"

#include "libio/json.h"
#include "libio/number.h"
#include "libio/output.h"

struct column {
	char *name;
	GString *key;       /* ,"name": for JSONL */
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
	column.key = g_string_new(",");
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
	/* At the start of a line, a reader takes it for the mark of a file that was joined on. */
	if (lt_text_starts(text, LT_UTF8_MARK))
		return true;
	const struct lt_sought usual = lt_seek('"', '\n', '\r');
	/* A sheet may be opened where a semicolon or a tab separates too, and would start a new cell. */
	const struct lt_sought separators =
	    writer->sheet ? lt_seek(writer->separator, ';', '\t') : lt_seek_one(writer->separator);
	char padded[LT_WINDOW];
	for (size_t at = 0; at < text.length; at += LT_WINDOW) {
		const char *window = lt_window_at(text.at + at, text.at + text.length, padded);
		if (lt_window_marks(window, &usual) | lt_window_marks(window, &separators))
			return true;
	}
	return false;
}

static char *double_quotes(char *to, struct lt_text text)
{
	const struct lt_sought quote = lt_seek_one('"');
	const char *start = text.at, *end = start + text.length;
	char padded[LT_WINDOW];
	for (const char *window = start; window < end; window += LT_WINDOW) {
		for (uint64_t marks = lt_window_marks(lt_window_at(window, end, padded), &quote); marks;
		     marks &= marks - 1) {
			/* The quote ends one piece, and starts the next. */
			const char *found = window + __builtin_ctzll(marks);
			to = mempcpy(to, start, (size_t)(found + 1 - start));
			start = found;
		}
	}
	return mempcpy(to, start, (size_t)(end - start));
}

static void write_delimited_text(const LtWriter *writer, GString *out, struct lt_text text)
{
	bool quoted = needs_quotes(writer, text);
	char *to = lt_reserve(out, 2 * text.length + 3);
	if (quoted)
		*to++ = '"';
	if (writer->sheet && lt_is_formula(text))
		*to++ = '\'';
	to = double_quotes(to, text);
	if (quoted)
		*to++ = '"';
	lt_extend_to(out, to);
}

static void write_delimited(const LtWriter *writer, GString *out, const struct lt_cell *cell)
{
	if (cell->type == LT_ESCAPED) {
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
		valid = json.tokens[i].type != LT_JSON_PRIMITIVE ||
		    !lt_is_not_finite(lt_token_text(text, &json.tokens[i]));
	lt_json_clear(&json);
	return valid;
}

static void write_json(GString *out, const struct lt_cell *cell, enum lt_content content)
{
	struct lt_text text = cell->text;
	double number;
	if (content != LT_WORDS && text.length == 0) {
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

void lt_write_header(const LtWriter *writer, GString *out)
{
	if (writer->sheet)
		g_string_append(out, LT_UTF8_MARK);
	for (guint i = 0; writer->format != LT_JSONL && i < writer->columns->len; i++) {
		write_delimited_text(
		    writer, out, lt_text_of(g_array_index(writer->columns, struct column, i).name));
		g_string_append_c(out, i + 1 < writer->columns->len ? writer->separator : '\n');
	}
}

/* The end of a row as it is written, which stays in registers where a GString's would not. */
struct pen {
	GString *out;
	char *at, *limit;
};

LT_INLINE struct pen pen_for(GString *out)
{
	return (struct pen){ out, out->str + out->len, out->str + out->allocated_len };
}

LT_INLINE void make_room(struct pen *pen, size_t length)
{
	if (G_LIKELY(length < (size_t)(pen->limit - pen->at)))
		return;
	lt_extend_to(pen->out, pen->at);
	lt_reserve(pen->out, length);
	*pen = pen_for(pen->out);
}

LT_INLINE const struct lt_cell *cell_for(
    const struct column *column, const struct lt_cell *cells, const struct lt_row *row, size_t *hint)
{
	return column->copied ? lt_row_find(row, column->copied, hint) : &cells[column->cell];
}

/* Most cells are written as they are, so each is copied first, and written again if it proves to need more.
 */
static void write_delimited_row(
    const LtWriter *writer, GString *out, const struct lt_cell *cells, const struct lt_row *row)
{
	const struct column *column = (struct column *)writer->columns->data,
	                    *end = column + writer->columns->len;
	const char separator = writer->separator;
	const bool sheet = writer->sheet;
	const struct column *const first = column;
	struct pen pen = pen_for(out);
	for (size_t hint = 0; column < end; column++) {
		const struct lt_cell *cell = cell_for(column, cells, row, &hint);
		struct lt_text text = cell->text;
		make_room(&pen, text.length + 1);
		if (!sheet && cell->type != LT_ESCAPED &&
		    !(column == first && lt_text_starts(text, LT_UTF8_MARK)) &&
		    lt_copy_if_plain(pen.at, text.at, text.length, separator)) {
			pen.at += text.length;
		} else {
			lt_extend_to(out, pen.at);
			write_delimited(writer, out, cell);
			lt_reserve(out, 1);
			pen = pen_for(out);
		}
		*pen.at++ = column + 1 < end ? separator : '\n';
	}
	lt_extend_to(out, pen.at);
}

/* Whether write_json would make a string of the cell's own text. */
LT_INLINE bool is_words(const struct lt_cell *cell, enum lt_content content)
{
	return cell->type == LT_STRING &&
	    (content == LT_WORDS ||
	        (content == LT_LABEL_VALUES && cell->text.length > 0 && cell->text.at[0] != '['));
}

static void write_json_row(
    const LtWriter *writer, GString *out, const struct lt_cell *cells, const struct lt_row *row)
{
	const struct column *column = (struct column *)writer->columns->data,
	                    *end = column + writer->columns->len;
	const size_t start = out->len;
	struct pen pen = pen_for(out);
	for (size_t hint = 0; column < end; column++) {
		const struct lt_cell *cell = cell_for(column, cells, row, &hint);
		if (cell == &lt_no_cell)
			continue;
		struct lt_text key = lt_text_in(column->key), text = cell->text;
		make_room(&pen, key.length + text.length + strlen("null"));
		pen.at = mempcpy(pen.at, key.at, key.length);
		if (cell->type == LT_ABSENT) {
			pen.at = mempcpy(pen.at, "null", strlen("null"));
		} else if (is_words(cell, column->content) &&
		    lt_copy_if_plain(pen.at + 1, text.at, text.length, '\\')) {
			pen.at[0] = pen.at[text.length + 1] = '"';
			pen.at += text.length + 2;
		} else {
			lt_extend_to(out, pen.at);
			write_json(out, cell, column->content);
			pen = pen_for(out);
		}
	}
	lt_extend_to(out, pen.at);
	lt_append(out, out->len == start ? lt_text_of("{}\n") : lt_text_of("}\n"));
	out->str[start] = '{';
}

void lt_write_row(const LtWriter *writer, GString *out, const struct lt_cell *cells, const struct lt_row *row)
{
	(writer->format == LT_JSONL ? write_json_row : write_delimited_row)(writer, out, cells, row);
}
