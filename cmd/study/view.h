/* A study's cases as the people that contracts and the export read. */
#ifndef LT_VIEW_H
#define LT_VIEW_H

#include "cmd/core/design.h"
#include "cmd/study/study.h"

/* New people for one side, of whom the first `draws` are the sample. Given the entry of a test of a rule, the
 * other labelled items are those that it knew. */
LtPeople *lt_view_of(
    const LtStudy *study, const struct lt_book *book, enum lt_side side, size_t draws, const json_t *entry);

/* New people with every draw and top-up so far, which show what has changed since a result. */
LtPeople *lt_view_of_requests(const LtStudy *study, const struct lt_book *book);

/* Takes dev draws out of the sample, and top-ups, whose probabilities hold only beside all of the draws. */
void lt_keep_only_cert(LtPeople *people);

/* Drops all that is not an answer to a draw or a top-up, so that later labels cannot move a logged figure. */
void lt_keep_only_sample(LtPeople *people);

/* The items that were labelled when a rule was tested, and that the test did not use. */
LtKeymap *lt_untested_in(const LtStudy *study, const json_t *entry);

/* Dev only chooses the rule, so for that any edit of its answers counts. */
void lt_take_dev_edits(const struct lt_book *book, LtPeople *people);

/* A new array of struct lt_pick: the first `draws` of the current sample, and the top-ups that go with them.
 */
GArray *lt_picks_of(const LtStudy *study, const struct lt_book *book, size_t draws);

/* Gives the people the top-ups and the probabilities of that design, if all of its top-ups are answered. */
void lt_add_top_ups(const LtStudy *study, const struct lt_book *book, LtPeople *people, size_t draws);

/* Whether some contract speaks of the whole corpus, and not just of the labels that it accepts. */
bool lt_has_figures(const struct lt_book *book);

/* Whether a draw must be answered. One that has a label from outside need not be for a rule, whose test can
 * do without it; an estimate for the whole corpus cannot. */
bool lt_needs_answer(const struct lt_book *book, const struct lt_case *item);

bool lt_is_dev(const LtStudy *study, struct lt_key key);

static inline struct lt_answers lt_answers_in(const GPtrArray *answers)
{
	return (struct lt_answers){ answers ? (const struct lt_response **)answers->pdata : NULL,
		lt_count_of(answers) };
}

#endif
