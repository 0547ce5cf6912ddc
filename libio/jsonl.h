/* Records of JSONL: one object a line. Private to libio. */
#ifndef LT_JSONL_H
#define LT_JSONL_H

#include "libio/layout.h"

typedef struct lt_jsonl_reader LtJsonlReader;

/* One for each thread. The layout must outlive it. */
LtJsonlReader *lt_jsonl_reader_new(const struct lt_layout *layout);
void lt_jsonl_reader_free(LtJsonlReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtJsonlReader, lt_jsonl_reader_free)

/* Takes the next row off a block. NULL at the end of the block, and on a fault, which sets the error. */
const struct lt_row *lt_jsonl_next(LtJsonlReader *reader, struct lt_block *block, GError **error);

/* Every key that this reader has met, as struct lt_column, in the order of meeting. */
const GArray *lt_jsonl_columns(const LtJsonlReader *reader);

#endif
