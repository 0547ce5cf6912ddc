/* The first few items of a random order, out of any number that are offered. */
#ifndef LT_LOWEST_H
#define LT_LOWEST_H

#include "libio/key.h"

struct lt_ranked {
	uint64_t rank;
	struct lt_key key;
	void *data;
};

typedef struct {
	GArray *items; /* struct lt_ranked */
	size_t wanted;
	uint64_t cutoff; /* nothing of a higher rank is worth offering */
} LtLowest;

/* With `owns_data`, an item's data is released with g_free when the item is dropped. */
LtLowest *lt_lowest_new(size_t wanted, bool owns_data);
void lt_lowest_free(LtLowest *lowest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtLowest, lt_lowest_free)

void lt_lowest_offer(LtLowest *lowest, struct lt_ranked item);

/* Leaves just the wanted items, in order. */
void lt_lowest_settle(LtLowest *lowest);

static inline struct lt_ranked *lt_lowest_at(const LtLowest *lowest, size_t place)
{
	return &g_array_index(lowest->items, struct lt_ranked, place);
}

#endif
