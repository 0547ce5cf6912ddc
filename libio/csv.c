/* A line with no quote is split where it lies; libcsv decodes the rest. A quote opens a quoted cell
 * only at the start of one (RFC 4180); elsewhere it is text, as in 5" disk. */
#include "libio/csv.h"

#include <csv.h>
#include <stdint.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

struct lt_csv_reader {
	const struct lt_layout *layout;
	struct lt_row row;
	struct lt_cell *cells;
	size_t count, room;     /* cells of the present record, which may be more than there is room for */
	bool filled_beyond;     /* a cell past the room held text */
	const char *next_quote; /* in the present block, or its end; NULL between blocks */
	struct csv_parser parser;
	GString *decoded;
	struct lt_text unpassed; /* the record that is being decoded, less `passed` cells */
	size_t passed;
};

static int is_never(unsigned char byte)
{
	(void)byte;
	return 0;
}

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

	/* Spaces belong to their cells, and records are already cut apart when libcsv sees them. */
	csv_init(&reader->parser, 0);
	csv_set_delim(&reader->parser, (unsigned char)layout->separator);
	csv_set_space_func(&reader->parser, is_never);
	csv_set_term_func(&reader->parser, is_never);
	csv_set_realloc_func(&reader->parser, g_realloc);
	csv_set_free_func(&reader->parser, g_free);
	return reader;
}

void lt_csv_reader_free(LtCsvReader *reader)
{
	csv_free(&reader->parser);
	g_string_free(reader->decoded, TRUE);
	g_free(reader->cells);
	g_free(reader);
}

static inline bool opens_cell(const struct lt_layout *layout, const char *start, const char *quote)
{
	if (quote == start || quote[-1] == layout->separator || quote[-1] == layout->newline)
		return true;
	const size_t mark = strlen(LT_UTF8_MARK);
	return (size_t)(quote - start) >= mark && memcmp(quote - mark, LT_UTF8_MARK, mark) == 0 &&
	    (quote - mark == start || (quote - mark)[-1] == layout->newline);
}

/* The quote that closes the cell opened at `quote`, or `end`. */
static inline const char *closing_quote(const char *quote, const char *end)
{
	while ((quote = lt_find_byte(quote + 1, end, '"')) + 1 < end && quote[1] == '"')
		quote++;
	return quote;
}

size_t lt_csv_whole_records(const struct lt_layout *layout, struct lt_text text)
{
	const char *end = text.at + text.length, *whole = text.at;
	const char *line_end = text.at, *quote = lt_find_byte(text.at, end, '"');
	for (;; quote = lt_find_byte(quote + 1, end, '"')) {
		/* Everything from line_end up to the quote is outside quoted cells. */
		if (line_end < quote) {
			const char *last = memrchr(line_end, layout->newline, (size_t)(quote - line_end));
			whole = last ? last + 1 : whole;
		}
		if (quote == end ||
		    (opens_cell(layout, text.at, quote) && (quote = closing_quote(quote, end)) == end))
			return (size_t)(whole - text.at);
		if (line_end < quote)
			line_end = lt_find_byte(quote, end, layout->newline);
	}
}

static inline void add_cell(LtCsvReader *reader, struct lt_text text, enum lt_cell_type type)
{
	if (reader->count < reader->room)
		reader->cells[reader->count] = (struct lt_cell){ text, type };
	else
		reader->filled_beyond = reader->filled_beyond || lt_text_trim(text).length > 0;
	reader->count++;
}

enum { STRIDE = 32 };

/* A bit for each of the next STRIDE bytes before `end` that is this one. */
static inline uint32_t byte_mask(const char *at, const char *end, char byte)
{
#ifdef __SSE2__
	if (G_LIKELY(end - at >= STRIDE)) {
		const __m128i *halves = (const __m128i *)at, wanted = _mm_set1_epi8(byte);
		return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128(halves), wanted)) |
		    (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128(halves + 1), wanted))
		    << STRIDE / 2;
	}
#endif
	uint32_t mask = 0;
	for (const char *found = at, *stop = at + MIN(end - at, STRIDE);
	     (found = lt_find_byte(found, stop, byte)) < stop; found++)
		mask |= 1U << (found - at);
	return mask;
}

static inline void split_plain(LtCsvReader *reader, struct lt_text line, const char *block_end)
{
	char separator = reader->layout->separator;
	enum lt_cell_type type = separator == ',' && reader->layout->newline == '\n' ? LT_BARE : LT_STRING;
	const char *start = line.at, *end = line.at + line.length;
	for (size_t done = 0; done < line.length; done += STRIDE) {
		uint64_t in_line = ((uint64_t)1 << MIN(line.length - done, STRIDE)) - 1;
		for (uint64_t mask = byte_mask(line.at + done, block_end, separator) & in_line; mask;
		     mask &= mask - 1) {
			const char *stop = line.at + done + __builtin_ctzll(mask);
			add_cell(reader, (struct lt_text){ start, (size_t)(stop - start) }, type);
			start = stop + 1;
		}
	}
	add_cell(reader, (struct lt_text){ start, (size_t)(end - start) }, type);
}

static inline bool is_r_blank(struct lt_text cell)
{
	return lt_text_equal(cell, lt_text_of("NA"));
}

static void empty_r_blanks(LtCsvReader *reader)
{
	for (size_t i = 0; i < reader->count && i < reader->room; i++)
		if (is_r_blank(reader->cells[i].text))
			reader->cells[i].text.length = 0;
}

/* libcsv does not say whether the present cell was in quotes, so this catches up with it in the record. */
static bool was_quoted(LtCsvReader *reader)
{
	const char *at = reader->unpassed.at, *end = at + reader->unpassed.length;
	for (; reader->passed < reader->count; reader->passed++)
		at = lt_find_byte(*at == '"' ? closing_quote(at, end) : at, end, reader->layout->separator) +
		    1;
	reader->unpassed = (struct lt_text){ at, (size_t)(end - at) };
	return *at == '"';
}

static void add_decoded(void *bytes, size_t length, void *data)
{
	LtCsvReader *reader = data;
	if (is_r_blank((struct lt_text){ bytes, length }) && reader->layout->quotes_text &&
	    !was_quoted(reader))
		length = 0;
	struct lt_text text = { reader->decoded->str + reader->decoded->len, length };
	if (length > 0)
		lt_append(reader->decoded, (struct lt_text){ bytes, length });
	add_cell(reader, text, LT_STRING);
}

static void decode(LtCsvReader *reader, struct lt_text record)
{
	reader->unpassed = record;
	reader->passed = 0;
	reader->decoded->len = 0;
	lt_reserve(reader->decoded, record.length); /* so that earlier cells never move */
	csv_set_blk_size(&reader->parser, record.length + 1);
	csv_parse(&reader->parser, record.at, record.length, add_decoded, NULL, reader);
	csv_fini(&reader->parser, add_decoded, NULL, reader);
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

/* Takes a record that holds a quote off the block. Returns NULL, or its fault. */
static const char *take_quoted(LtCsvReader *reader, struct lt_block *block)
{
	const struct lt_layout *layout = reader->layout;
	const char *start = block->text.at, *end = start + block->text.length;
	const char *line_end = lt_find_byte(start, end, layout->newline), *quote = reader->next_quote;
	const size_t first_line = block->line;
	for (; quote < line_end; quote = lt_find_byte(quote + 1, end, '"')) {
		if (!opens_cell(layout, start, quote))
			continue;
		if ((quote = closing_quote(quote, end)) == end)
			return "a quoted cell is never closed; add the closing quote, or remove the opening one";
		for (; line_end < quote; line_end = lt_find_byte(line_end + 1, end, layout->newline))
			block->line++;
		if (quote + 1 < line_end && quote[1] != layout->separator &&
		    quote + 1 < before_returns(quote, line_end))
			return block->line > first_line
			    ? "text follows a closing quote on a later line; is a quote left open on this one?"
			    : "text follows a closing quote; a quote inside a quoted cell must be doubled";
	}
	struct lt_text record = { start, (size_t)(before_returns(start, line_end) - start) };
	if (block->line > first_line && swallows_rows(layout, record))
		return "a quoted cell runs over lines that look like rows (if it is one cell, put a name of the header in quotes)";
	reader->next_quote = quote;
	block->line++;
	block->text = lt_text_after(block->text, (size_t)(line_end - start) + (line_end < end));
	decode(reader, record);
	return NULL;
}

/* Takes a record off a block that is not empty, and gives its first line. Returns NULL, or its fault. */
static inline const char *take_record(LtCsvReader *reader, struct lt_block *block, struct lt_text *line)
{
	const char *end = block->text.at + block->text.length;
	if (lt_text_starts(block->text, LT_UTF8_MARK)) /* files that were joined with cat */
		block->text = lt_text_after(block->text, strlen(LT_UTF8_MARK));
	if (!reader->next_quote)
		reader->next_quote = lt_find_byte(block->text.at, end, '"');
	reader->count = 0;
	reader->filled_beyond = false;
	struct lt_block rest = *block;
	*line = lt_take_line(&rest, reader->layout->newline);
	if (reader->next_quote < rest.text.at)
		return take_quoted(reader, block);
	split_plain(reader, *line, end);
	if (G_UNLIKELY(reader->layout->quotes_text))
		empty_r_blanks(reader);
	*block = rest;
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

/* What to do about a line that went wrong, if it looks as if its writer quotes in another way. */
static const char *quoting_advice(const struct lt_layout *layout, struct lt_text line)
{
	if (layout->quotes_text && memmem(line.at, line.length, "\\\"", 2))
		return "; \\\" does not escape a quote, so in R add qmethod = \"double\"";
	if (layout->separator == '\t' && !layout->quotes_text && memchr(line.at, '"', line.length))
		return "; if this TSV has no quoting, add it with: sed 's/\"/\"\"/g; s/[^\\t\\r]\\+/\"&\"/g' FILE";
	return "";
}

static void refuse_width(const LtCsvReader *reader, struct lt_text line, GError **error)
{
	const char *cause = reader->count < reader->room
	    ? "complete the row if it was cut short, or delete it if it is not part of the table"
	    : reader->count == reader->room + 1
	    ? "a cell that holds the separator must be in quotes, and a column of row names needs a name (in R, add row.names = FALSE)"
	    : "a cell that holds the separator must be in quotes";
	(void)lt_row_fail(&reader->row, error, "the row has %zu %s and the header has %zu; %s%s",
	    reader->count, reader->count == 1 ? "cell" : "cells", reader->room, cause,
	    quoting_advice(reader->layout, line));
}

const struct lt_row *lt_csv_next(LtCsvReader *reader, struct lt_block *block, GError **error)
{
	struct lt_row *row = &reader->row;
	while (block->text.length > 0) {
		struct lt_text line;
		row->line = block->line;
		const char *fault = take_record(reader, block, &line);
		if (fault) {
			(void)lt_row_fail(row, error, "%s%s", fault, quoting_advice(reader->layout, line));
			break;
		}
		if (is_blank(reader) || lt_text_equal(line, lt_text_in(reader->layout->header)))
			continue;
		if (reader->count == reader->room || pad_row(reader))
			return row;
		refuse_width(reader, line, error);
		break;
	}
	reader->next_quote = NULL;
	return NULL;
}

GArray *lt_csv_next_names(LtCsvReader *reader, struct lt_block *block)
{
	struct lt_text line;
	struct lt_block counted = *block;
	if (block->text.length == 0 || take_record(reader, &counted, &line))
		return NULL;
	reader->room = MIN(reader->count, LT_MAX_COLUMNS + 1);
	reader->cells = g_renew(struct lt_cell, reader->cells, reader->room);
	reader->next_quote = NULL;
	take_record(reader, block, &line);
	GArray *names = g_array_new(FALSE, FALSE, sizeof(struct lt_text));
	for (size_t i = 0; i < reader->room; i++)
		g_array_append_val(names, reader->cells[i].text);
	return names;
}
