/* A contract's looks, as the log has them. They belong to a lineage, which a new id takes over from a
 * vanished one of the same kind and schema. */
#ifndef LT_HISTORY_H
#define LT_HISTORY_H

#include "cmd/study/ground.h"

/* A new array of the entries that hold results of this schema and kind, from first to last. */
GPtrArray *lt_entries_for(const struct lt_ground *ground, enum lt_kind kind);

/* A lineage is named by the entry that began it, and its place there. Gives a new string. */
char *lt_lineage_of(const struct lt_ground *ground, const GPtrArray *entries,
    const struct lt_contract *contract, size_t place);

/* The entry's test of a lineage, or NULL. */
json_t *lt_test_of(const json_t *entry, const char *lineage);

struct lt_spending lt_spending_of(const GPtrArray *entries, const char *lineage);

/* A new array that sums up each look of a lineage. */
json_t *lt_describe_looks(const GPtrArray *entries, const char *lineage);

/* These are for an entry. */
enum lt_schedule lt_schedule_in(const json_t *entry);
size_t lt_rung_in(const json_t *entry);
extern const char *const lt_schedule_names[];

#endif
