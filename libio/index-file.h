/* Stored indexes, in the format of labeltest-index(5). */
#ifndef LT_INDEX_FILE_H
#define LT_INDEX_FILE_H

#include "libio/indexer.h"
#include "libio/input.h"
#include "libio/output.h"

bool lt_is_stored_index(const LtInput *input);

/* Writes a finished index. Unless it has `about`, the bytes depend only on the set of rows. */
bool lt_index_store(const LtIndex *index, LtOutput *output, GError **error);

/* Adds a stored index to one that is being built, as if its rows were read again. */
bool lt_index_load(LtIndex *index, LtIndexer *indexer, LtInput *input, GError **error);

/* Maps a plain file that lt_index_store wrote into an empty index, which is then finished and read-only. The
 * index's schemes must be those that it was made with. Without `check`, the checksum and the entries are
 * trusted. A file whose entries cannot be used as they lie, such as one with no padding, is loaded instead.
 */
bool lt_index_map(LtIndex *index, const char *path, bool check, GError **error);

#endif
