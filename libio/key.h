/* An item's key, and the random orders that come from it.
 * Stored samples, indexes and results depend on every bit of this: t/test-key.c pins it. */
#ifndef LT_KEY_H
#define LT_KEY_H

#include "libio/text.h"

/* 80 bits of the XXH3 of an id. Among a billion ids, two collide with a chance of 4 in 10 million. */
struct lt_key {
	uint64_t hash;
	uint16_t spare;
};

struct lt_key lt_key_of(struct lt_text id);

static inline bool lt_key_equal(struct lt_key a, struct lt_key b)
{
	return a.hash == b.hash && a.spare == b.spare;
}

/* The order of an index, so that looking up sorted keys walks it from end to end. */
static inline int lt_key_compare(struct lt_key a, struct lt_key b)
{
	if (a.spare >> 8 != b.spare >> 8 || a.hash == b.hash)
		return a.spare - b.spare;
	return a.hash < b.hash ? -1 : 1;
}

/* An order is named by a seed and a purpose. Orders with different names are independent. */
uint64_t lt_order(uint64_t seed, const char *purpose);

/* An item's place in an order: the lowest comes first. */
uint64_t lt_rank(struct lt_key key, uint64_t order);

/* Whether the item is among about this share of all items, the first in the order. */
bool lt_falls_within(struct lt_key key, uint64_t order, double share);

/* A key as a sheet carries it: "r" and 20 hex digits, which no spreadsheet takes for a number. */
struct lt_request {
	char text[22];
};
struct lt_request lt_request_of(struct lt_key key);
bool lt_request_parse(struct lt_text text, struct lt_key *key);

/* A map from keys to pointers that are not NULL. Readers may share it. */
typedef struct lt_keymap LtKeymap;
LtKeymap *lt_keymap_new(size_t expected);
void lt_keymap_free(LtKeymap *map);
void lt_keymap_put(LtKeymap *map, struct lt_key key, void *value);
void *lt_keymap_get(const LtKeymap *map, struct lt_key key);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtKeymap, lt_keymap_free)

#endif
