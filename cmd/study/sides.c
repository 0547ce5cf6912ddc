#include "cmd/study/sides.h"

struct cursor {
	const LtIndex *index;
	bool *counts; /* by part */
	size_t partition, at;
};

static struct cursor cursor_for(struct lt_items items)
{
	struct cursor cursor = { .index = items.index, .counts = g_new(bool, items.index->parts->len) };
	for (guint i = 0; i < items.index->parts->len; i++) {
		const char *schema = lt_part_at(items.index, i)->stream->schema;
		cursor.counts[i] =
		    g_strcmp0(schema, items.schemas[0]) == 0 || g_strcmp0(schema, items.schemas[1]) == 0;
	}
	return cursor;
}

/* An entry of the partition's next item, or NULL. */
static inline const struct lt_entry *next_item(struct cursor *cursor, const struct lt_entry *last)
{
	const struct lt_partition *partition = &cursor->index->partitions[cursor->partition];
	while (cursor->at < partition->count) {
		const struct lt_entry *entry = lt_partition_at(partition, cursor->at++);
		if (cursor->counts[lt_entry_part(entry)] && !(last && lt_same_item(entry, last)))
			return entry;
	}
	return NULL;
}

/* Counts both sides, and puts the items of one in the map if there is one. */
static void compare(
    struct cursor all, struct cursor sampled, size_t counts[LT_SIDES], const struct lt_sides *sides)
{
	for (size_t p = 0; p < LT_PARTITIONS; p++) {
		all.partition = sampled.partition = p;
		all.at = sampled.at = 0;
		const struct lt_entry *known = next_item(&sampled, NULL);
		for (const struct lt_entry *entry = NULL; (entry = next_item(&all, entry));) {
			struct lt_key key = lt_entry_key(entry, p);
			while (known && lt_key_compare(lt_entry_key(known, p), key) < 0)
				known = next_item(&sampled, known);
			enum lt_side side = known && lt_same_item(known, entry) ? LT_SAMPLED : LT_GAINED;
			counts[side]++;
			if (sides->keys && side == sides->of_keys)
				lt_keymap_put(sides->keys, key, sides->keys);
		}
	}
}

struct lt_sides lt_find_sides(struct lt_items all, struct lt_items sampled)
{
	struct cursor ours = cursor_for(all), theirs = cursor_for(sampled);
	struct lt_sides sides = { 0 };
	size_t counts[LT_SIDES] = { 0 };
	compare(ours, theirs, counts, &sides);
	if (counts[LT_GAINED] > 0) {
		sides.of_keys = counts[LT_GAINED] <= counts[LT_SAMPLED] ? LT_GAINED : LT_SAMPLED;
		sides.keys = lt_keymap_new(counts[sides.of_keys]);
		compare(ours, theirs, counts, &sides);
	}
	g_free(ours.counts);
	g_free(theirs.counts);
	return sides;
}
