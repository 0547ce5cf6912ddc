/* What a schema's results allow an export to accept. A malformed result ends the program. */
#ifndef LT_PERMIT_H
#define LT_PERMIT_H

#include "cmd/core/cascade.h"
#include "cmd/core/people.h"
#include "libio/result.h"
#include "libstat/policy/item.h"
#include "libstat/rule.h"

typedef struct {
	json_t *result;      /* borrowed: the one whose rule applies */
	const char *blocker; /* the contract that is not met, or NULL */
	bool certified;
	bool stale; /* the results themselves say so */
	LtScheme *scheme;
	GPtrArray *sources;
	const char *digest;
	struct lt_rule rule;
	GHashTable *class_numbers; /* canonical label -> its number in the rule, from 1 */
} LtPermit;

/* A new array of LtPermit, one for each schema that has a result with a rule, or for `only` that one. */
GPtrArray *lt_permits_from(const json_t *results, const char *only, const char *file);

/* A new one that accepts nothing, for a schema that has no rule. It takes over the scheme. */
LtPermit *lt_permit_for_none(LtScheme *scheme, GPtrArray *sources);
void lt_permit_free(LtPermit *permit);

/* `item` is NULL if nobody was asked about it. A skipped draw counted as an error that is not delivered, so
 * it waits for its answer. */
static inline enum lt_item_status lt_status_of(
    const LtPermit *permit, const struct lt_item *item, bool under_rule, bool stale)
{
	return lt_item_status((struct lt_item_facts){ .answered = item && item->all.count > 0,
	    .withheld = item && (item->standing == LT_GAP || item->left),
	    .under_rule = under_rule,
	    .stale = stale,
	    .certified = permit->certified });
}

/* An answer as the rule sees it. The class may be NULL. */
static inline struct lt_answer lt_permit_answer(
    const LtPermit *permit, double confidence, const char *class_text)
{
	bool by_class = permit->rule.classes > 1 && class_text;
	return (struct lt_answer){ confidence,
		by_class ? GPOINTER_TO_UINT(g_hash_table_lookup(permit->class_numbers, class_text)) : 0 };
}

/* The tier that speaks for an item: the one whose gate takes it; else the last that answered; else the last
 * that has a row; else the number of tiers. The permit may be NULL, for no gates. `room` is for an answer per
 * tier. */
static inline size_t lt_route_item(const LtPermit *permit, const LtCascade *cascade,
    const struct lt_entry *const *entries, struct lt_answer *room, bool *accepted)
{
	size_t tiers = cascade->tiers, last = tiers;
	for (size_t tier = 0; tier < tiers; tier++) {
		const struct lt_entry *entry = entries[tier];
		if (entry && (entry->label || last == tiers || !entries[last]->label))
			last = tier;
		if (!permit)
			continue;
		const struct lt_class *known =
		    entry && permit->rule.classes > 1 ? lt_cascade_class(cascade, tier, entry->label) : NULL;
		room[tier] = lt_permit_answer(permit,
		    entry && entry->label ? entry->confidence : LT_UNANSWERED, known ? known->text : NULL);
	}
	size_t taker = permit ? lt_rule_route(&permit->rule, room, tiers) : tiers;
	*accepted = taker < tiers && lt_rule_gate(&permit->rule, taker, room[taker].label)->accepts;
	return taker < tiers ? taker : last;
}

#endif
