/* When a schema needs fresh draws, and from which corpus. Any fault ends the program. */
#ifndef LT_SAMPLES_H
#define LT_SAMPLES_H

#include "cmd/study/study.h"

/* Gives the study its index. Returns whether it had to scan for that. */
bool lt_index_study(LtStudy *study);

/* Begins a sample for each schema that has none, or whose draws can no longer test its predictions. Then
 * stores what was scanned. */
void lt_settle_samples(LtStudy *study, bool scanned);

/* Whether any of these sources has other predictions than the sample's, and is not declared untuned. */
bool lt_may_be_tuned(const LtStudy *study, const struct lt_book *book, const struct lt_draws *sample,
    const GPtrArray *sources);

/* Gives each case its draw in the current sample, if there is one. */
void lt_number_draws(const LtStudy *study, struct lt_book *book);

/* The items of one side. */
size_t lt_items_of(const LtStudy *study, const struct lt_book *book, enum lt_side side);

#endif
