/* The index of a corpus: 24 bytes for each row of its predictions, and the rows of labelled items whole.
 * Indexers (indexer.h) fill it from rows or from stored indexes; lt_index_finish makes it ready to read. */
#ifndef LT_INDEX_H
#define LT_INDEX_H

#include <jansson.h>
#include <math.h>
#include <pthread.h>

#include "libio/key.h"
#include "libio/row.h"
#include "libio/scheme.h"

enum {
	LT_PARTITIONS = 256,
	LT_BLOCK_ENTRIES = 256,
	LT_PART_BITS = 24,
	LT_MAX_STREAMS = 10000,
	LT_MAX_PARTS = 1000000,
	/* A stream whose labels exceed either of these, or are shapes, has overflowed: they are not classes.
	 */
	LT_MAX_CLASSES = 100000,
	LT_MAX_CLASS_BYTES = 8 << 20,
};

/* An entry's label is 0 for no usable answer; or the code of one of its stream's classes; or, in a stream
 * that has overflowed, LT_UNLISTED with the coarse bits of a number, or with those of a NaN and a kind. */
#define LT_UNLISTED 0x80000000u
uint32_t lt_unlisted_code(enum lt_label_kind kind, double number);
enum lt_label_kind lt_unlisted_kind(uint32_t code);

struct lt_entry {
	uint64_t hash;     /* of the key */
	double confidence; /* -0.0 if the row has none, which every comparison takes for 0 */
	uint32_t label;
	uint32_t
	    tag; /* the key's last 8 bits, above the code of the part; its other 8 choose the partition */
};

struct lt_class {
	const char *text;        /* canonical */
	struct lt_cell spelling; /* as the scheme, or else the predictions, write it */
	enum lt_label_kind kind;
	uint32_t code;
};

/* Sums over rows, in any order. Only `outside` depends on the scheme. */
struct lt_tally {
	uint64_t rows, with_confidence;
	uint64_t outside; /* answers that are not among the scheme's labels */
	uint64_t digest[2];
	uint64_t keys;   /* a sum that tells whether two streams have the same ids; it is not stored */
	unsigned kinds;  /* a bit for each enum lt_label_kind */
	double min, max; /* of the labels that are numbers; NaN if none is */
};
#define LT_NO_ROWS ((struct lt_tally){ .min = NAN, .max = NAN })
void lt_tally_add(struct lt_tally *sum, const struct lt_tally *more);

/* Where a row is. The file is borrowed, and NULL for no row. */
struct lt_place {
	const char *file;
	size_t line;
};

/* By the file's name and then the line. Gives whether `other` took its place. */
bool lt_keep_earlier(struct lt_place *place, struct lt_place other);

/* The rows of one source for one schema. */
struct lt_stream {
	const char *schema, *source; /* equal schemas are one string */
	const LtScheme *scheme;      /* NULL if this schema is passed over */
	uint32_t code;
	GPtrArray *classes; /* struct lt_class, by code - 1; once finished, in the order of their texts */
	GHashTable *class_of;
	size_t class_bytes;
	bool overflowed;
	bool respelled;          /* some class is written in two ways */
	_Atomic bool has_fields; /* some row fills one; known only to a scan that looks */
	struct lt_tally tally;
	_Atomic size_t second_rows; /* of items that an earlier source has too; unknown in a mapped index */
	struct lt_place first[LT_LABEL_KINDS]; /* for messages; [] has none, and broken JSON is a structure */
};

/* The rows of one stream with one value of the --by column. */
struct lt_part {
	struct lt_stream *stream;
	const char *group;
	uint32_t code;
};

struct lt_kept {
	struct lt_key key;
	const struct lt_stream *stream;
	const char *label; /* canonical, whether or not the scheme admits it */
	const char *row;   /* a JSON object with every cell as text */
	const char *file;  /* NULL if the row is from a stored index */
	size_t line;
};

struct lt_entry_block {
	struct lt_entry *entries;
	size_t count;
};

struct lt_partition {
	GArray *blocks; /* once finished, all but the last are full, and the entries are sorted */
	size_t count;
};

typedef struct lt_index {
	GPtrArray *schemes; /* LtScheme: the schemas to read */
	const char *by;     /* the column that groups are from, or NULL */
	bool keeps_fields;  /* if not, a kept row is {}, and only its label is known */
	bool ids_only;      /* rows are checked in full, but no confidence or digest can be read from it */
	json_t *about;      /* owned, or NULL: whatever its maker wants stored with it */
	/* Once finished, these are sorted by their names, whatever order the rows came in. */
	GPtrArray *streams, *parts;
	GArray *kept;
	struct lt_partition partitions[LT_PARTITIONS];

	pthread_mutex_t lock; /* for all of the index, while indexers run */
	GStringChunk *strings;
	GHashTable *stream_of, *part_of;
	GPtrArray *slabs;
	size_t threads;       /* that finished it */
	GMappedFile *mapping; /* if not NULL, the blocks lie in it, and cannot be written to */
} LtIndex;

/* The schemes must outlive the index. One with no name stands for every schema. */
LtIndex *lt_index_new(GPtrArray *schemes, const char *by);
void lt_index_free(LtIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtIndex, lt_index_free)

/* These two take the lock, and make what they do not find. An empty schema or source is the default one.
 * lt_index_part gives NULL past the limits, and lt_index_class a code of 0 in a stream that has overflowed.
 */
struct lt_part *lt_index_part(
    LtIndex *index, struct lt_text schema, struct lt_text source, struct lt_text group);
struct lt_class lt_index_class(LtIndex *index, struct lt_stream *stream, const struct lt_class *wanted);

/* One thread's supply of blocks. Start it zeroed. */
struct lt_slab {
	struct lt_entry *entries;
	size_t blocks_left;
};

/* Room for LT_BLOCK_ENTRIES, which the index owns. */
struct lt_entry *lt_index_block(LtIndex *index, struct lt_slab *slab);

/* Takes the lock, and copies the strings. */
void lt_index_keep(LtIndex *index, struct lt_kept kept);

struct lt_duplicates {
	size_t count;
	struct lt_key key; /* of one of them */
	const struct lt_stream *stream;
};

/* Sorts the index, after its indexers have closed. Reports the rows whose id came before in their stream. */
struct lt_duplicates lt_index_finish(LtIndex *index, size_t threads);

/* The rest read a finished index. */

static inline struct lt_entry *lt_partition_at(const struct lt_partition *partition, size_t at)
{
	return g_array_index(partition->blocks, struct lt_entry_block, at / LT_BLOCK_ENTRIES).entries +
	    at % LT_BLOCK_ENTRIES;
}

/* Blocks lie scattered, so the processor cannot guess where a pass goes next. This is the block to prefetch.
 */
static inline const struct lt_entry *lt_block_after(const struct lt_partition *partition, size_t block)
{
	return g_array_index(
	    partition->blocks, struct lt_entry_block, MIN(block + 1, partition->blocks->len - 1))
	    .entries;
}

static inline uint32_t lt_entry_part(const struct lt_entry *entry)
{
	return entry->tag & ((1U << LT_PART_BITS) - 1);
}

static inline struct lt_part *lt_part_at(const LtIndex *index, size_t code)
{
	return index->parts->pdata[code];
}

static inline bool lt_same_item(const struct lt_entry *a, const struct lt_entry *b)
{
	return a->hash == b->hash && a->tag >> LT_PART_BITS == b->tag >> LT_PART_BITS;
}

static inline bool lt_entry_precedes(const struct lt_entry *a, const struct lt_entry *b)
{
	return a->hash < b->hash || (a->hash == b->hash && a->tag < b->tag);
}

static inline size_t lt_partition_of(struct lt_key key)
{
	return key.spare >> 8;
}

static inline struct lt_key lt_entry_key(const struct lt_entry *entry, size_t partition)
{
	return (struct lt_key){ entry->hash, (uint16_t)(partition << 8 | entry->tag >> LT_PART_BITS) };
}

/* The place in its partition of an item's first entry; the partition's count if it has none. */
size_t lt_index_find(const LtIndex *index, struct lt_key key);

/* NULL if that row was not kept. */
const struct lt_kept *lt_index_kept(const LtIndex *index, struct lt_key key, const struct lt_stream *stream);
int lt_compare_kept(const void *left, const void *right);

#endif
