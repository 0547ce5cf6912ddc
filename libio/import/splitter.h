/* Cuts a stream of JSON into records, so that a document of any size is parsed a piece at a time.
 * The splitter goes into the outer arrays and objects and checks their punctuation. Each value that it does
 * not go into is a record, of which it finds only the end. Values may follow one another, as in JSONL. */
#ifndef LT_SPLITTER_H
#define LT_SPLITTER_H

#include "libio/input.h"
#include "libio/layout.h"

enum { LT_SPLIT_DEPTH = 2 };

/* For each depth, the opening brackets of the containers to go into. */
struct lt_descent {
	const char *enters[LT_SPLIT_DEPTH];
};

struct lt_record {
	struct lt_text text;
	struct lt_text key;  /* still escaped; `at` is NULL unless the record is a member of an object */
	const char *section; /* the key of the inner container that holds it, or NULL */
};

/* About 256 KiB of whole records. It depends on the bytes alone. */
struct lt_batch {
	struct lt_block block;
	GArray *records;
	GString *bytes;
	GStringChunk *sections;
};

struct lt_batch lt_batch_new(void);
void lt_batch_clear(struct lt_batch *batch);

typedef struct lt_splitter LtSplitter;
LtSplitter *lt_splitter_new(LtInput *input, struct lt_descent descent);
void lt_splitter_free(LtSplitter *splitter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtSplitter, lt_splitter_free)

/* False at the end, and on a fault, which sets the error. The records before a fault come first. */
bool lt_splitter_next(LtSplitter *splitter, struct lt_batch *batch, GError **error);

#endif
