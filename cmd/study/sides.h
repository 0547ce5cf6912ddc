/* Which of a schema's items a study has gained since its sample. Looking each row up in an index would miss
 * the cache every time, so two indexes are compared in their order, and the smaller side goes into a map. */
#ifndef LT_SIDES_H
#define LT_SIDES_H

#include "libio/index.h"

enum lt_side { LT_SAMPLED, LT_GAINED, LT_SIDES };

struct lt_sides {
	LtKeymap *keys; /* of one side; NULL if every item is sampled */
	enum lt_side of_keys;
};

/* An index's items under one or two schemas; the second may be NULL. */
struct lt_items {
	const LtIndex *index;
	const char *schemas[2];
};

/* For the items in `all`. The caller frees the keys. */
struct lt_sides lt_find_sides(struct lt_items all, struct lt_items sampled);

static inline enum lt_side lt_side_of(const struct lt_sides *sides, struct lt_key key)
{
	return (lt_keymap_get(sides->keys, key) != NULL) == (sides->of_keys == LT_GAINED) ? LT_GAINED
	                                                                                  : LT_SAMPLED;
}

#endif
