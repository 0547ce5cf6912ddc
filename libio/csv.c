/* A record is split where it lies, and only a cell with quotes or line ends inside it is copied. */
#include "libio/csv.h"

struct lt_csv_reader {
	const struct lt_layout *layout;
	struct lt_csv_map map, own_map;
	bool is_plain; /* no cell of it is quoted, or is R's blank */
	bool in_block; /* the map is of the block at hand */
	struct lt_row row;
	struct lt_cell *cells;
	size_t count, room; /* cells of the present record, which may be more than there is room for */
	bool filled_beyond; /* a cell past the room held text */
	size_t inner_lines; /* the line ends inside its cells */
	GString *decoded;
};

LtCsvReader *lt_csv_reader_new(const struct lt_layout *layout)
{
	LtCsvReader *reader = g_new0(LtCsvReader, 1);
	reader->layout = layout;
	reader->room = layout->columns->len;
	reader->cells = g_new0(struct lt_cell, reader->room + 1);
	reader->decoded = g_string_new(NULL);
	reader->row = (struct lt_row){ .file = layout->file,
		.decimal_comma = layout->separator == ';',
		.count = reader->room,
		.columns = (struct lt_column *)layout->columns->data,
		.cells = reader->cells };
	lt_row_assign_roles(&reader->row);
	return reader;
}

void lt_csv_reader_free(LtCsvReader *reader)
{
	g_string_free(reader->decoded, TRUE);
	g_free(reader->own_map.words);
	g_free(reader->cells);
	g_free(reader);
}

/* Python's csv module, on Windows, ends lines in CR CR LF unless it is told not to. */
static inline const char *before_returns(const char *start, const char *line_end)
{
	while (line_end > start && line_end[-1] == '\r')
		line_end--;
	return line_end;
}

static bool looks_like_row(const struct lt_layout *layout, struct lt_text line)
{
	struct lt_block cells = { line, 0 };
	for (guint i = 0; i < layout->columns->len; i++)
		if (lt_take_line(&cells, '\t').length == 0 &&
		    g_array_index(layout->columns, struct lt_column, i).role == LT_ID)
			return false;
	return lt_count_byte(line, '\t') + 1 == layout->columns->len;
}

/* Many programs write TSV with no quoting. If one cell then starts with a quote and a later one ends with
 * one, the rows between them pass for a single cell. That is suspected when each line is a whole row by
 * itself. */
static bool swallows_rows(const struct lt_layout *layout, struct lt_text record)
{
	if (layout->separator != '\t' || layout->columns->len < 2 ||
	    memchr(layout->header->str, '"', layout->header->len))
		return false;
	for (struct lt_block lines = { record, 0 }; lines.text.length > 0;) {
		struct lt_text line = lt_take_line(&lines, layout->newline);
		if (line.length > 0 && !looks_like_row(layout, line))
			return false;
	}
	return true;
}

/* As mempcpy, but a short run is copied with what follows it, in one step. */
LT_INLINE char *copy_run(char *to, const char *start, const char *stop, const char *block_end)
{
	const ptrdiff_t step = (ptrdiff_t)2 * LT_VECTOR;
	if (stop - start > step || block_end - start < step)
		return mempcpy(to, start, (size_t)(stop - start));
	return (char *)memcpy(to, start, (size_t)step) + (stop - start);
}

/* Copies what follows a cell's opening quote, with one quote for each two, and counts its lines. Gives the
 * closing quote, or `end`. */
LT_INLINE const char *undouble(LtCsvReader *reader, const char *start, const char *end)
{
	const char *block_end = reader->map.text.at + reader->map.text.length;
	const struct lt_sought sought = lt_seek('"', '"', reader->layout->newline);
	/* There is room for the rest of the block, so that earlier cells never move. */
	char *to = lt_reserve(reader->decoded, (size_t)(block_end - start)), padded[LT_WINDOW];
	for (const char *window = start; window < end; window += LT_WINDOW) {
		for (uint64_t marks = lt_window_marks(lt_window_at(window, block_end, padded), &sought);
		     marks; marks &= marks - 1) {
			const char *found = window + __builtin_ctzll(marks);
			if (found >= end)
				break;
			if (G_UNLIKELY(*found != '"' || found < start)) {
				reader->inner_lines += *found != '"';
				continue;
			}
			to = copy_run(to, start, found, block_end);
			if (found + 1 == end || found[1] != '"') {
				lt_extend_to(reader->decoded, to);
				return found;
			}
			*to++ = '"';
			start = found + 2;
			marks &= marks - 1; /* the second quote, unless that is in the next window */
		}
	}
	return end;
}

/* Replaces a cell that starts with a quote by its text. Returns NULL, or its fault. */
G_GNUC_NO_INLINE static const char *untie(LtCsvReader *reader, struct lt_text *cell)
{
	size_t earlier = reader->decoded->len;
	const char *end = cell->at + cell->length, *quote = undouble(reader, cell->at + 1, end);
	if (quote == end)
		return "a quoted cell is never closed; add the closing quote, or remove the opening one";
	*cell = lt_text_after(lt_text_in(reader->decoded), earlier);
	if (quote + 1 == end)
		return NULL;
	return reader->inner_lines
	    ? "text follows a closing quote on a later line; is a quote left open on this one?"
	    : "text follows a closing quote; a quote inside a quoted cell must be doubled";
}

/* Returns NULL, or its fault. */
LT_INLINE const char *add_cell(
    LtCsvReader *reader, size_t place, const char *start, const char *stop, bool knotted, bool plain)
{
	struct lt_text cell = { start, (size_t)(stop - start) };
	if (plain || start == stop || *start != '"') {
		if (!plain && reader->layout->quotes_text && lt_text_equal(cell, lt_text_of("NA")))
			cell.length = 0;
	} else if (!knotted) {
		cell = (struct lt_text){ start + 1, cell.length - 2 };
	} else {
		struct lt_text untied = cell;
		const char *fault = untie(reader, &untied);
		if (fault)
			return fault;
		cell = untied;
	}
	if (G_LIKELY(place < reader->room))
		reader->cells[place] = (struct lt_cell){ cell, LT_STRING };
	else
		reader->filled_beyond = reader->filled_beyond || lt_text_trim(cell).length > 0;
	return NULL;
}

/* Takes a record off the block that is mapped, and gives its text. Returns NULL, or its fault. With
 * `plain`, a constant, the compiler leaves out all that concerns quotes. */
LT_INLINE const char *take_record(
    LtCsvReader *reader, struct lt_block *block, struct lt_text *record, bool plain)
{
	const char *first = block->text.at, *end = first + block->text.length, *fault;
	if (G_UNLIKELY(lt_text_starts(block->text, LT_UTF8_MARK))) /* files that were joined with cat */
		first += strlen(LT_UTF8_MARK);
	reader->filled_beyond = false;
	reader->inner_lines = reader->decoded->len = 0;
	size_t count = 0;
	const char *start = first, *window = first, *line_end;
	uint64_t knots = 0; /* of the cell at hand, and maybe of some before it */
	for (;; window += LT_MARKED_BYTES) {
		struct lt_csv_marks marks =
		    lt_csv_marks_at(&reader->map, (size_t)(window - reader->map.text.at));
		uint64_t in_record = marks.line_ends ^ (marks.line_ends - 1);
		for (uint64_t left = marks.separators & in_record; left; left &= left - 1) {
			const char *stop = window + __builtin_ctzll(left);
			if ((fault = add_cell(reader, count++, start, stop,
			         knots | (marks.knots & (left ^ (left - 1))), plain)))
				return fault;
			start = stop + 1;
			knots = 0;
		}
		knots |= marks.knots & in_record;
		if (marks.line_ends) {
			line_end = window + __builtin_ctzll(marks.line_ends);
			break;
		}
	}
	const char *stop = before_returns(start, line_end);
	if ((fault = add_cell(reader, count++, start, stop, knots, plain)))
		return fault;
	reader->count = count;
	*record = (struct lt_text){ first, (size_t)(stop - first) };
	if (G_UNLIKELY(reader->inner_lines) && swallows_rows(reader->layout, *record))
		return "a quoted cell runs over lines that look like rows (if it is one cell, put a name of the header in quotes)";
	const char *next = line_end + (line_end < end);
	*block = (struct lt_block){ { next, (size_t)(end - next) }, block->line + reader->inner_lines + 1 };
	return NULL;
}

static bool is_blank(const LtCsvReader *reader)
{
	for (size_t i = 0; i < reader->count && i < reader->room; i++)
		if (lt_text_trim(reader->cells[i].text).length > 0)
			return false;
	return !reader->filled_beyond;
}

/* Spreadsheets pad the header with nameless columns, which rows need not have. */
static bool pad_row(LtCsvReader *reader)
{
	for (size_t i = reader->count; i < reader->room; i++) {
		if (reader->row.columns[i].role != LT_UNNAMED)
			return false;
		reader->cells[i] = lt_no_cell;
	}
	return !reader->filled_beyond;
}

/* What to do about a record that went wrong, if its first line looks as if its writer quotes in another way.
 */
static const char *quoting_advice(const struct lt_layout *layout, struct lt_text record)
{
	struct lt_text line = lt_take_line(&(struct lt_block){ record, 0 }, layout->newline);
	if (layout->quotes_text && memmem(line.at, line.length, "\\\"", 2))
		return "; \\\" does not escape a quote, so in R add qmethod = \"double\"";
	if (layout->separator == '\t' && !layout->quotes_text && memchr(line.at, '"', line.length))
		return "; if this TSV has no quoting, add it with: sed 's/\"/\"\"/g; s/[^\\t\\r]\\+/\"&\"/g' FILE";
	return "";
}

static void refuse_width(const LtCsvReader *reader, struct lt_text record, GError **error)
{
	const char *cause = reader->count < reader->room
	    ? "complete the row if it was cut short, or delete it if it is not part of the table"
	    : reader->count == reader->room + 1
	    ? "a cell that holds the separator must be in quotes, and a column of row names needs a name (in R, add row.names = FALSE)"
	    : "a cell that holds the separator must be in quotes";
	(void)lt_row_fail(&reader->row, error, "the row has %zu %s and the header has %zu; %s%s",
	    reader->count, reader->count == 1 ? "cell" : "cells", reader->room, cause,
	    quoting_advice(reader->layout, record));
}

void lt_csv_borrow_map(LtCsvReader *reader, const struct lt_csv_map *map)
{
	reader->map = *map;
	reader->is_plain = !map->has_quotes && !reader->layout->quotes_text;
	reader->in_block = true;
}

const struct lt_row *lt_csv_next(LtCsvReader *reader, struct lt_block *block, GError **error)
{
	struct lt_row *row = &reader->row;
	if (G_UNLIKELY(!reader->in_block)) {
		lt_csv_map(&reader->own_map, reader->layout, block->text);
		lt_csv_borrow_map(reader, &reader->own_map);
	}
	while (block->text.length > 0) {
		struct lt_text record;
		row->line = block->line;
		const char *fault = reader->is_plain ? take_record(reader, block, &record, true)
		                                     : take_record(reader, block, &record, false);
		if (fault) {
			(void)lt_row_fail(
			    row, error, "%s%s", fault, quoting_advice(reader->layout, block->text));
			break;
		}
		if (is_blank(reader) || lt_text_equal(record, lt_text_in(reader->layout->header)))
			continue;
		if (reader->count == reader->room || pad_row(reader))
			return row;
		refuse_width(reader, record, error);
		break;
	}
	reader->in_block = false;
	return NULL;
}

GArray *lt_csv_next_names(LtCsvReader *reader, struct lt_block *block)
{
	struct lt_text record;
	struct lt_block counted = *block;
	lt_csv_map(&reader->own_map, reader->layout, block->text);
	reader->map = reader->own_map;
	if (block->text.length == 0 || take_record(reader, &counted, &record, false))
		return NULL;
	reader->room = MIN(reader->count, LT_MAX_COLUMNS + 1);
	reader->cells = g_renew(struct lt_cell, reader->cells, reader->room);
	take_record(reader, block, &record, false);
	GArray *names = g_array_new(FALSE, FALSE, sizeof(struct lt_text));
	for (size_t i = 0; i < reader->room; i++)
		g_array_append_val(names, reader->cells[i].text);
	return names;
}
