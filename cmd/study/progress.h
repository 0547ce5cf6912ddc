/* How far a schema's requests have been answered. */
#ifndef LT_PROGRESS_H
#define LT_PROGRESS_H

#include "cmd/study/study.h"
#include "libstat/policy/requests.h"

/* Sets the book's sizes and ties, and the blank rows of its asks. */
void lt_measure_progress(const LtStudy *study, struct lt_book *book);

/* Over all schemas. A blank row that holds nothing up is neither. */
struct lt_round_rows {
	size_t answered, awaited;
};
struct lt_round_rows lt_rows_of_round(const LtStudy *study, const json_t *round);

/* Whether the study is still waiting for this item's last request. */
bool lt_is_awaited(const struct lt_book *book, const struct lt_case *item);

/* Whether a result has been drawn up without waiting for the rest of this draw's last request. */
bool lt_is_given_up(const struct lt_book *book, const struct lt_case *item);

/* How draws are put to people, while the contracts that compare people still want some or after. */
struct lt_overlap lt_overlap_of(const LtStudy *study, const struct lt_book *book, bool for_comparing);
double lt_answers_per_draw(struct lt_overlap overlap);

/* How many of them a draw goes to, which chance alone decides. */
size_t lt_people_for(const LtStudy *study, const struct lt_book *book, struct lt_key key, bool for_comparing);

/* Whether a draw has been put to fewer than a comparison takes. Leaving it out would bias that, since the
 * items that were answered for other reasons are mostly the hard ones. */
bool lt_lacks_panel(const LtStudy *study, const struct lt_book *book, const struct lt_case *item);

/* The answers that the budget still pays for. */
size_t lt_budget_left(const LtStudy *study);

#endif
