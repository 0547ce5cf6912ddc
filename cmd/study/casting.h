/* What a config adds to a row of predictions: its schema and source if it names none, which side of the
 * sample it is on, and its groups. Any fault ends the program. */
#ifndef LT_CASTING_H
#define LT_CASTING_H

#include "cmd/study/predictions.h"

/* ASCII's unit separator joins names that share a cell. */
#define LT_SEPARATOR "\x1F"

typedef struct lt_casting LtCasting;

/* At first it takes every item for sampled. */
LtCasting *lt_casting_new(const LtPredictions *predictions);
void lt_casting_free(LtCasting *casting);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtCasting, lt_casting_free)

/* Compares the index that the predictions have with `sampled`, which is as for lt_predictions_scan. Returns
 * whether any item is gained. */
bool lt_take_sides(LtCasting *casting, const LtIndex *const *sampled);

void lt_cast_in(struct lt_scan *scan, LtCasting *casting);

/* After a scan: a field to group by that no table has is a slip. */
void lt_check_fields(const LtCasting *casting);

/* The row's place among the config's schemas; their number if it is of another, or of none. */
size_t lt_schema_of_row(const LtPredictions *predictions, const struct lt_row *row);

/* Reads the config's table of items, on one thread. */
void lt_visit_items(const LtPredictions *predictions, const struct lt_visitor *visitor);

#endif
