/* The steps of reading a stored index, which loading and mapping share. Private to libio. */
#ifndef LT_INDEX_LOADING_H
#define LT_INDEX_LOADING_H

#include "libio/hash.h"
#include "libio/index-file.h"

#define LT_INDEX_MAGIC "\x89LTINDEX"

/* Everything before the last word goes through the checksum. */
struct lt_channel {
	XXH3_state_t checksum;
	LtOutput *output;
	LtInput *input;
	GString *bytes;
	GError **error;
};

/* A stored stream and part, in the terms of the index that they are loaded into. */
struct lt_stored_stream {
	struct lt_stream *stream;
	bool overflowed;
	size_t class_count;
	uint32_t *codes; /* by stored code */
};

struct lt_stored_part {
	const struct lt_stored_stream *stored;
	uint32_t code;
};

struct lt_loading {
	struct lt_channel channel;
	LtIndex *index;
	LtIndexer *indexer;
	json_t *header;
	struct lt_stored_stream *streams;
	struct lt_stored_part *parts;
	size_t stream_count, part_count;
	size_t partitions_at; /* in the file */
	bool same_schemes;    /* the caller vouches that the index was made with these */
};

/* Reads and parses the header. Whether or not that fails, end with lt_loading_clear. */
bool lt_loading_begin(struct lt_loading *loading, LtInput *input, GError **error);
void lt_loading_clear(struct lt_loading *loading);

/* Adds the header's streams, parts and kept rows to the index; and then the entries to the indexer. */
bool lt_load_header(struct lt_loading *loading);
bool lt_load_entries(struct lt_loading *loading);

/* A stream's digest as a header has it; the text is a new string. */
char *lt_digest_as_text(const uint64_t digest[static 2]);
void lt_digest_from_text(const char *text, uint64_t digest[static 2]);

/* A manifest's list of shards; NULL for any other index. */
static inline json_t *lt_loading_shards(const struct lt_loading *loading)
{
	return json_object_get(json_object_get(loading->header, "about"), "shards");
}

/* Sets the error and gives false. */
bool lt_loading_damaged(const struct lt_loading *loading);

/* Whether the header allows an entry's part, confidence and label, as they are stored. */
static inline bool lt_entry_is_sound(const struct lt_loading *loading, const struct lt_entry *entry)
{
	if (lt_entry_part(entry) >= loading->part_count ||
	    !(entry->confidence >= 0 && entry->confidence <= 1))
		return false;
	const struct lt_stored_stream *stored = loading->parts[lt_entry_part(entry)].stored;
	return !stored->stream->scheme ||
	    (entry->label & LT_UNLISTED ? stored->overflowed : entry->label <= stored->class_count);
}

#endif
