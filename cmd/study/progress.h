/* How far a schema's requests have been answered. */
#ifndef LT_PROGRESS_H
#define LT_PROGRESS_H

#include "cmd/study/study.h"
#include "libstat/policy/requests.h"

/* Sets the book's sizes and ties, and the blank rows of its asks. */
void lt_measure_progress(const LtStudy *study, struct lt_book *book);

/* Whether the study is still waiting for this item's last request. */
bool lt_is_awaited(const struct lt_book *book, const struct lt_case *item);

/* How draws are put to people, while the contracts that compare people still want some or after. */
struct lt_overlap lt_overlap_of(const LtStudy *study, const struct lt_book *book, bool for_comparing);
double lt_answers_per_draw(struct lt_overlap overlap);

/* The answers that the budget still pays for. */
size_t lt_budget_left(const LtStudy *study);

#endif
