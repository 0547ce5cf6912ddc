/* A byte is inside a quoted cell if an odd number of quotes come before it, which can be worked out for a
 * window of bytes at a time (Langdale and Lemire, 2019, "Parsing gigabytes of JSON per second"). But a quote
 * opens a cell only at the start of one (RFC 4180). Elsewhere it is text, as in 5" disk, and is struck out.
 */
#include "libio/csv-marks.h"

struct marking {
	struct lt_sought quote, newline, separator;
	struct lt_text text;
	bool met_quote;
	/* What a window leaves for the next. The first is all ones or none; the others are a bit. */
	uint64_t inside, may_open, closed;
};

LT_INLINE struct marking marking_for(const struct lt_layout *layout, struct lt_text text)
{
	return (struct marking){ lt_seek_one('"'), lt_seek_one(layout->newline),
		lt_seek_one(layout->separator), text, false, 0, 1, 0 };
}

/* Files that were joined with cat have a UTF-8 mark at the start of a line. */
static bool follows_mark(struct lt_text text, size_t at, char newline)
{
	const size_t mark = strlen(LT_UTF8_MARK);
	return at >= mark && lt_text_starts(lt_text_after(text, at - mark), LT_UTF8_MARK) &&
	    (at == mark || text.at[at - mark - 1] == newline);
}

/* Each bit becomes the parity of itself and all below it. */
LT_INLINE uint64_t running_parity(uint64_t bits)
{
#pragma GCC unroll 6
	for (unsigned shift = 1; shift < LT_WINDOW; shift *= 2)
		bits ^= bits << shift;
	return bits;
}

LT_INLINE struct lt_csv_marks mark_window(struct marking *marking, size_t at)
{
	char padded[LT_WINDOW];
	const char *window =
	    lt_window_at(marking->text.at + at, marking->text.at + marking->text.length, padded);
	uint64_t quotes = lt_window_marks(window, &marking->quote),
	         lines = lt_window_marks(window, &marking->newline),
	         separators = lt_window_marks(window, &marking->separator);
	uint64_t ends = lines | separators, inside = marking->inside;
	while (quotes) {
		marking->met_quote = true;
		inside = running_parity(quotes) ^ marking->inside;
		/* A quote may also open straight after one that closed, since those two stand for one. */
		uint64_t strays = quotes & inside & ~((ends | quotes) << 1 | marking->may_open);
		while (strays &&
		    follows_mark(
		        marking->text, at + (size_t)__builtin_ctzll(strays), marking->newline.first[0]))
			strays &= strays - 1;
		if (!strays)
			break;
		quotes ^= strays & -strays;
		inside = marking->inside;
	}
	uint64_t closings = quotes & ~inside,
	         knots = ((closings << 1 | marking->closed) & ~ends) | (lines & inside);
	marking->inside = -(inside >> (LT_WINDOW - 1));
	marking->may_open = (ends | quotes) >> (LT_WINDOW - 1);
	marking->closed = closings >> (LT_WINDOW - 1);
	return (struct lt_csv_marks){ separators & ~inside, lines & ~inside, knots };
}

LT_WIDEST_VECTORS void lt_csv_map(struct lt_csv_map *map, const struct lt_layout *layout, struct lt_text text)
{
	const size_t windows = text.length / LT_WINDOW + 1;
	if (map->stride <= windows) {
		g_free(map->words);
		map->stride = windows + windows / 8 + 1;
		map->words = g_new0(uint64_t, 3 * map->stride);
	}
	map->text = text;
	uint64_t *separators = map->words, *line_ends = separators + map->stride,
	         *knots = line_ends + map->stride;
	struct marking marking = marking_for(layout, text);
	for (size_t i = 0; i < windows; i++) {
		struct lt_csv_marks marks = mark_window(&marking, i * LT_WINDOW);
		separators[i] = GUINT64_TO_LE(marks.separators);
		line_ends[i] = GUINT64_TO_LE(marks.line_ends);
		knots[i] = GUINT64_TO_LE(marks.knots);
	}
	map->has_quotes = marking.met_quote;
	const uint64_t end = GUINT64_TO_LE((uint64_t)1 << text.length % LT_WINDOW);
	line_ends[windows - 1] |= end;
	knots[windows - 1] |= end; /* a quote may still be open */
}

size_t lt_csv_whole_records(struct lt_csv_map *map, const struct lt_layout *layout, struct lt_text text)
{
	map->text = lt_text_of("");
	if (!memchr(text.at, '"', text.length))
		return lt_whole_lines(text, layout->newline);
	lt_csv_map(map, layout, text);
	const uint64_t *line_ends = map->words + map->stride;
	size_t window = text.length / LT_WINDOW;
	uint64_t lines = GUINT64_FROM_LE(line_ends[window]) ^ (uint64_t)1 << text.length % LT_WINDOW;
	while (!lines && window > 0) {
		window--;
		lines = GUINT64_FROM_LE(line_ends[window]);
	}
	return lines ? (window + 1) * LT_WINDOW - (size_t)__builtin_clzll(lines) : 0;
}
