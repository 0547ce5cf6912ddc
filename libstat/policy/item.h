/* Whose label an item gets. */
#ifndef LT_ITEM_H
#define LT_ITEM_H

#include <stdbool.h>

enum lt_item_status {
	LT_PENDING,
	LT_PENDING_RECERT,
	LT_ACCEPTED,
	LT_ACCEPTED_UNCERTIFIED,
	LT_HUMAN_LABEL,
	LT_ITEM_STATUSES
};

struct lt_item_facts {
	bool answered;   /* by a person */
	bool withheld;   /* the test counted on a person's label for it */
	bool under_rule; /* a rule that nothing blocks accepts it */
	bool stale;      /* that rule was tested on other predictions */
	bool certified;  /* that rule was tested at all */
};

static inline enum lt_item_status lt_item_status(struct lt_item_facts item)
{
	if (item.answered)
		return LT_HUMAN_LABEL;
	if (item.withheld || !item.under_rule)
		return LT_PENDING;
	return item.stale ? LT_PENDING_RECERT : item.certified ? LT_ACCEPTED : LT_ACCEPTED_UNCERTIFIED;
}

#endif
