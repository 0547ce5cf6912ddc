/* Where the cells and records of CSV end, as a bit for each byte. Private to libio. */
#ifndef LT_CSV_MARKS_H
#define LT_CSV_MARKS_H

#include "libio/layout.h"

/* Of some bytes, with the first in the lowest bit. */
struct lt_csv_marks {
	uint64_t separators, line_ends; /* outside quoted cells */
	uint64_t knots;                 /* in a cell that is more than one line of text between two quotes */
};

/* Of a text that starts with a record, and a line end just after it. Start it zeroed, reuse it, and free its
 * `words`. */
struct lt_csv_map {
	struct lt_text text;
	uint64_t *words; /* the separators, the line ends and the knots, each a little-endian row of bits */
	bool has_quotes;
	size_t stride; /* the words in a row */
};

void lt_csv_map(struct lt_csv_map *map, const struct lt_layout *layout, struct lt_text text);

/* The length of the whole records at the start of the text. If that takes a map, it is left for their reader;
 * if not, the map's text is left empty. */
size_t lt_csv_whole_records(struct lt_csv_map *map, const struct lt_layout *layout, struct lt_text text);

enum { LT_MARKED_BYTES = 56 };

/* Of the LT_MARKED_BYTES from this place in the text. */
LT_INLINE struct lt_csv_marks lt_csv_marks_at(const struct lt_csv_map *map, size_t at)
{
	const char *bits = (const char *)map->words + at / 8;
	const size_t row = map->stride * sizeof *map->words;
	const uint64_t wanted = ((uint64_t)1 << LT_MARKED_BYTES) - 1;
	return (struct lt_csv_marks){ lt_word_at(bits) >> at % 8 & wanted,
		lt_word_at(bits + row) >> at % 8 & wanted, lt_word_at(bits + 2 * row) >> at % 8 & wanted };
}

#endif
