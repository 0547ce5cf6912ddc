/* One pass over a schema's items: what each one's status is, and which of them a round could ask about. */
#ifndef LT_INVENTORY_H
#define LT_INVENTORY_H

#include "cmd/core/lowest.h"
#include "cmd/study/review.h"

typedef struct {
	size_t items[LT_SIDES][LT_ITEM_STATUSES];
	size_t under_rule[LT_SIDES]; /* whoever has labelled them */
	size_t unasked;              /* pending items that are not with people */
	/* Each of these is in its random order. */
	LtLowest *for_people;
	LtLowest *for_audit[LT_SIDES];
} LtInventory;

/* The review must be of all the kinds with rules. */
LtInventory *lt_inventory_new(const LtReview *review);
void lt_inventory_free(LtInventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtInventory, lt_inventory_free)

static inline size_t lt_items_with(const LtInventory *inventory, enum lt_item_status status)
{
	return inventory->items[LT_SAMPLED][status] + inventory->items[LT_GAINED][status];
}

#endif
