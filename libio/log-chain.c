#include "libio/log-chain.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <stdatomic.h>

#include "libio/pipeline.h"

enum { BYTES_PER_THREAD = 1 << 20, MOST_THREADS = 4 };

/* One line that is no entry fails the log. Beyond this many, the rest would cost memory and explain nothing.
 */
enum { MOST_STRAY_LINES = 1000 };

struct hashing {
	const struct lt_chain *chain;
	atomic_size_t next;
};

struct lt_hash lt_hash_of(struct lt_text text)
{
	struct sha256_ctx context;
	uint8_t digest[SHA256_DIGEST_SIZE];
	sha256_init(&context);
	sha256_update(&context, text.length, (const uint8_t *)text.at);
	sha256_digest(&context, sizeof digest, digest);
	struct lt_hash hash = { "" };
	base16_encode_update(hash.hex, sizeof digest, digest);
	return hash;
}

json_t *lt_parse_log_line(struct lt_text line)
{
	return lt_text_starts(line, "{") ? json_loadb(line.at, line.length, JSON_ALLOW_NUL, NULL) : NULL;
}

/* A line holds the hash before it as text, so no line waits for another. */
static void hash_links(void *data, size_t thread)
{
	(void)thread;
	struct hashing *hashing = data;
	for (size_t place; (place = atomic_fetch_add(&hashing->next, 1)) < hashing->chain->links->len;) {
		struct lt_link *link = lt_chain_at(hashing->chain, place);
		link->hash = lt_hash_of(link->line);
	}
}

void lt_chain_split(struct lt_chain *chain, struct lt_text bytes)
{
	size_t threads = MIN(1 + bytes.length / BYTES_PER_THREAD, MIN(g_get_num_processors(), MOST_THREADS));
	size_t strays = 0;
	for (const char *end; (end = memchr(bytes.at, '\n', bytes.length));) {
		struct lt_link link = { .line = { bytes.at, (size_t)(end - bytes.at) } };
		g_array_append_val(chain->links, link);
		bytes = lt_text_after(bytes, link.line.length + 1);
		if (!lt_text_starts(link.line, LT_ENTRY_START) && ++strays == MOST_STRAY_LINES)
			bytes.length = 0;
	}
	/* No proper beginning of an object is an object, so a line that parses was written to its end. */
	struct lt_link last = { .line = bytes, .entry = lt_parse_log_line(bytes) };
	chain->unended = last.entry != NULL;
	if (chain->unended)
		g_array_append_val(chain->links, last);
	else
		chain->torn = bytes;
	lt_in_parallel(threads, hash_links, &(struct hashing){ .chain = chain });
}

const struct lt_hash *lt_chain_hash_before(const struct lt_chain *chain, size_t place)
{
	static const struct lt_hash zeros = {
		"0000000000000000000000000000000000000000000000000000000000000000"
	};
	return place > 0 ? &lt_chain_at(chain, place - 1)->hash : &zeros;
}
