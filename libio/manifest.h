/* A manifest stands for a corpus in shards. It is a stored index with the header of the whole, the digests
 * of each shard, and the entries of only some items. labeltest-index(5) says which. */
#ifndef LT_LIBIO_MANIFEST_H
#define LT_LIBIO_MANIFEST_H

#include "libio/file.h"
#include "libio/index.h"

/* Lists a finished index as one of the shards of `whole`, which is then stored as a manifest. */
void lt_manifest_list(LtIndex *whole, const LtIndex *shard);

/* Whether the listed shards add up to the whole. */
bool lt_manifest_adds_up(const LtIndex *whole);

/* Whether a shard is listed, as far as the schemas that both indexes read are concerned. */
bool lt_manifest_has(const LtIndex *whole, const LtIndex *shard);

/* Fills and finishes `whole`. `shard` gets the same streams and classes, under the same codes, but no rows.
 * Both must be empty, and have the same schemes. */
bool lt_manifest_load(LtIndex *whole, LtIndex *shard, const struct lt_file *file, GError **error);

#endif
