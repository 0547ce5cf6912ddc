/* Stored indexes, in the format of labeltest-index(5). */
#ifndef LT_INDEX_FILE_H
#define LT_INDEX_FILE_H

#include "libio/indexer.h"
#include "libio/input.h"
#include "libio/output.h"

bool lt_is_stored_index(const LtInput *input);

/* Writes a finished index. The bytes depend only on the set of rows. */
bool lt_index_store(const LtIndex *index, LtOutput *output, GError **error);

/* Adds a stored index to one that is being built, as if its rows were read again. */
bool lt_index_load(LtIndex *index, LtIndexer *indexer, LtInput *input, GError **error);

#endif
