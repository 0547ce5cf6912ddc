/* Records of CSV and TSV. Private to libio. */
#ifndef LT_CSV_H
#define LT_CSV_H

#include "libio/csv-marks.h"

typedef struct lt_csv_reader LtCsvReader;

/* One for each thread. The layout must outlive it. */
LtCsvReader *lt_csv_reader_new(const struct lt_layout *layout);
void lt_csv_reader_free(LtCsvReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtCsvReader, lt_csv_reader_free)

/* Takes the next row off a block, passing over blank ones and repeated headers. NULL at the end of the block,
 * and on a fault, which sets the error. Only then may the reader be given another block. */
const struct lt_row *lt_csv_next(LtCsvReader *reader, struct lt_block *block, GError **error);

/* Takes one record as an array of struct lt_text that borrow from the reader; NULL if it is malformed. */
GArray *lt_csv_next_names(LtCsvReader *reader, struct lt_block *block);

/* Spares the reader the mapping of its next block, which is the start of this map's text. */
void lt_csv_borrow_map(LtCsvReader *reader, const struct lt_csv_map *map);

#endif
