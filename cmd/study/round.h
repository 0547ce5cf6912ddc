/* Choosing what the next round asks people for. */
#ifndef LT_ROUND_H
#define LT_ROUND_H

#include "cmd/study/inventory.h"

/* A schema's contracts and items, as the planner sees them. */
struct lt_prospect {
	LtReview *review;
	LtInventory *inventory;
	size_t wanted;            /* draws, by any contract */
	size_t wanted_to_compare; /* by those that compare people */
	bool is_due;              /* some test should be run before anything is planned */
	bool is_stale;
};

struct lt_prospect lt_prospect_of(LtStudy *study, struct lt_book *book);
void lt_prospect_clear(struct lt_prospect *prospect);

/* Given a prospect for each book. */
bool lt_any_is_due(const LtStudy *study, const struct lt_prospect *prospects);

/* Whether the schema's items that no rule accepts are for people to label. If only shares are wanted, nobody
 * needs a label for every item. */
bool lt_labels_every_item(const struct lt_book *book);

/* A new array of the asks for a round's entry, given a prospect for each book. It may be empty. */
json_t *lt_plan_round(const LtStudy *study, const struct lt_prospect *prospects);

#endif
