/* The lines of a log and their hashes, and whether they form a chain. Private to libio. */
#ifndef LT_LOG_CHAIN_H
#define LT_LOG_CHAIN_H

#include "libio/document.h"
#include "libio/log-record.h"

enum { LT_LOG_FORMAT = 1 };
#define LT_ENTRY_START "{\"entry\":"

struct lt_link {
	struct lt_text line; /* without its end */
	struct lt_hash hash;
	json_t *entry; /* NULL until it is asked for */
};

struct lt_chain {
	char *path;
	GArray *links;
	struct lt_text torn; /* a last line that has no end and is not whole; else empty */
	bool unended;        /* the last link is whole but for its line end */
};

/* Nettle's SHA-256, which is three times as fast as GLib's. */
struct lt_hash lt_hash_of(struct lt_text text);

/* Cuts a log's bytes, which must outlive the chain, into hashed lines. */
void lt_chain_split(struct lt_chain *chain, struct lt_text bytes);

static inline struct lt_link *lt_chain_at(const struct lt_chain *chain, size_t place)
{
	return &g_array_index(chain->links, struct lt_link, place);
}

/* What the entry at this place, which may be the next, must have as `previous`. */
const struct lt_hash *lt_chain_hash_before(const struct lt_chain *chain, size_t place);

/* A new reference; NULL unless the line is a JSON object. */
json_t *lt_parse_log_line(struct lt_text line);

/* Checks the links against each other and against a sound record, and names the first damage. */
bool lt_chain_verify(const struct lt_chain *chain, const struct lt_record *record, GError **error);

#endif
