#include "libio/key.h"

#include "libio/hash.h"

LT_FLATTEN struct lt_key lt_key_of(struct lt_text id)
{
	XXH128_hash_t hash = XXH3_128bits(id.at, id.length);
	return (struct lt_key){ hash.low64, (uint16_t)hash.high64 };
}

uint64_t lt_order(uint64_t seed, const char *purpose)
{
	return XXH3_64bits_withSeed(purpose, strlen(purpose), seed);
}

LT_FLATTEN uint64_t lt_rank(struct lt_key key, uint64_t order)
{
	const uint64_t words[2] = { GUINT64_TO_LE(key.hash), GUINT64_TO_LE(key.spare) };
	return XXH3_64bits_withSeed(words, sizeof words, order);
}

bool lt_falls_within(struct lt_key key, uint64_t order, double share)
{
	return (double)(lt_rank(key, order) >> 11) * 0x1p-53 < share;
}

struct lt_request lt_request_of(struct lt_key key)
{
	struct lt_request request = { "r" };
	for (size_t i = sizeof request.text - 2; i > 0; i--) {
		request.text[i] = "0123456789abcdef"[key.hash & 15];
		key =
		    (struct lt_key){ key.hash >> 4 | (uint64_t)key.spare << 60, (uint16_t)(key.spare >> 4) };
	}
	return request;
}

bool lt_request_parse(struct lt_text text, struct lt_key *key)
{
	if (text.length != sizeof(struct lt_request) - 1 || g_ascii_tolower(text.at[0]) != 'r')
		return false;
	struct lt_key read = { 0 };
	for (size_t i = 1; i < text.length; i++) {
		if (!g_ascii_isxdigit(text.at[i]))
			return false;
		read.spare = (uint16_t)((uint64_t)read.spare << 4 | read.hash >> 60);
		read.hash = read.hash << 4 | (uint64_t)g_ascii_xdigit_value(text.at[i]);
	}
	*key = read;
	return true;
}

struct slot {
	struct lt_key key;
	void *value;
};

struct lt_keymap {
	size_t mask, used;
	struct slot *slots;
	/* Nearly every look-up misses. A few bits for each slot settle most of them without leaving the
	 * cache. */
	uint16_t *filter;
};

static LtKeymap with_room(size_t keys)
{
	size_t slots = (size_t)1 << g_bit_storage(MAX(keys + keys / 2, MIN(8 * keys, 4096)));
	return (LtKeymap){ slots - 1, 0, g_new0(struct slot, slots), g_new0(uint16_t, slots) };
}

LtKeymap *lt_keymap_new(size_t expected)
{
	LtKeymap map = with_room(expected);
	return g_memdup2(&map, sizeof map);
}

void lt_keymap_free(LtKeymap *map)
{
	g_free(map->slots);
	g_free(map->filter);
	g_free(map);
}

static uint16_t filter_bit(struct lt_key key)
{
	return (uint16_t)(1U << (key.hash >> 60));
}

static size_t slot_of(const LtKeymap *map, struct lt_key key)
{
	size_t slot = key.hash & map->mask;
	while (map->slots[slot].value && !lt_key_equal(map->slots[slot].key, key))
		slot = (slot + 1) & map->mask;
	return slot;
}

static void place(LtKeymap *map, struct slot filled)
{
	struct slot *slot = &map->slots[slot_of(map, filled.key)];
	map->used += !slot->value;
	map->filter[filled.key.hash & map->mask] |= filter_bit(filled.key);
	*slot = filled;
}

void lt_keymap_put(LtKeymap *map, struct lt_key key, void *value)
{
	if (4 * map->used >= 3 * map->mask) {
		LtKeymap larger = with_room(2 * map->mask);
		for (size_t i = 0; i <= map->mask; i++)
			if (map->slots[i].value)
				place(&larger, map->slots[i]);
		g_free(map->slots);
		g_free(map->filter);
		*map = larger;
	}
	place(map, (struct slot){ key, value });
}

void *lt_keymap_get(const LtKeymap *map, struct lt_key key)
{
	return map->filter[key.hash & map->mask] & filter_bit(key) ? map->slots[slot_of(map, key)].value
	                                                           : NULL;
}
