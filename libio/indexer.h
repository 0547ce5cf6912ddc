/* Turns rows of predictions into entries of an index. Each thread has its own. */
#ifndef LT_INDEXER_H
#define LT_INDEXER_H

#include "libio/index.h"

/* What a row says. */
struct lt_prediction {
	struct lt_key key;
	const struct lt_part *part;
	double confidence;      /* as in struct lt_entry */
	bool usable;            /* it has a label, and the scheme admits it */
	const char *class_text; /* NULL unless the label is a class */
	struct lt_cell label;   /* a class in the spelling known so far; anything else as the row has it */
};

typedef struct lt_indexer LtIndexer;

/* Rows of the items in `keep`, which may be NULL, are kept whole. Without `entries`, rows are only tallied.
 */
LtIndexer *lt_indexer_new(LtIndex *index, const LtKeymap *keep, bool entries);

/* Hands its entries and tallies to the index, and frees it. Indexers close one at a time. */
void lt_indexer_close(LtIndexer *indexer);

/* For a row of a schema that the index passes over, only the key and the part are set. */
bool lt_indexer_add(
    LtIndexer *indexer, const struct lt_row *row, struct lt_prediction *prediction, GError **error);

/* Adds an entry whose codes are already the index's. */
void lt_indexer_append(LtIndexer *indexer, size_t partition, const struct lt_entry *entry);

/* The class of a canonical label, which the scheme may respell. Its code is 0 if the scheme does not admit
 * the label, and its text is NULL if the stream has overflowed. */
struct lt_class lt_indexer_classify(LtIndexer *indexer, struct lt_stream *stream, enum lt_label_kind kind,
    GString *canonical, struct lt_cell spelling);

#endif
