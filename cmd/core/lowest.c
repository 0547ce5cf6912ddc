#include "cmd/core/lowest.h"

static void free_data(void *item)
{
	g_free(((struct lt_ranked *)item)->data);
}

LtLowest *lt_lowest_new(size_t wanted, bool owns_data)
{
	LtLowest *lowest = g_new(LtLowest, 1);
	*lowest = (LtLowest){ g_array_new(FALSE, FALSE, sizeof(struct lt_ranked)), wanted,
		wanted ? UINT64_MAX : 0 };
	if (owns_data)
		g_array_set_clear_func(lowest->items, free_data);
	return lowest;
}

void lt_lowest_free(LtLowest *lowest)
{
	g_array_unref(lowest->items);
	g_free(lowest);
}

static int by_rank(const void *left, const void *right)
{
	const struct lt_ranked *a = left, *b = right;
	return a->rank != b->rank ? (a->rank < b->rank ? -1 : 1) : lt_key_compare(a->key, b->key);
}

void lt_lowest_settle(LtLowest *lowest)
{
	g_array_sort(lowest->items, by_rank);
	if (lowest->items->len <= lowest->wanted)
		return;
	g_array_set_size(lowest->items, (guint)lowest->wanted);
	lowest->cutoff = lowest->wanted ? lt_lowest_at(lowest, lowest->wanted - 1)->rank : 0;
}

void lt_lowest_offer(LtLowest *lowest, struct lt_ranked item)
{
	g_array_append_val(lowest->items, item);
	if (lowest->items->len > 2 * lowest->wanted)
		lt_lowest_settle(lowest);
}
