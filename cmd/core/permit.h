/* What a schema's results allow an export to accept. A malformed result ends the program. */
#ifndef LT_PERMIT_H
#define LT_PERMIT_H

#include "cmd/core/cascade.h"
#include "libio/result.h"
#include "libstat/rule.h"

typedef struct {
	json_t *result;      /* borrowed: the one whose rule applies */
	const char *blocker; /* the contract that is not met, or NULL */
	bool certified;
	LtScheme *scheme;
	GPtrArray *sources;
	const char *digest;
	struct lt_rule rule;
	GHashTable *class_numbers; /* canonical label -> its number in the rule, from 1 */
} LtPermit;

/* A new array of LtPermit, one for each schema that has a result with a rule, or for `only` that one. */
GPtrArray *lt_permits_from(const json_t *results, const char *only, const char *file);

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
size_t lt_route_item(const LtPermit *permit, const LtCascade *cascade, const struct lt_entry *const *entries,
    struct lt_answer *room, bool *accepted);

#endif
