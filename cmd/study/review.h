/* Where a schema's contracts stand in a study. Any fault ends the program. */
#ifndef LT_REVIEW_H
#define LT_REVIEW_H

#include "cmd/core/permit.h"
#include "cmd/study/examine.h"
#include "cmd/study/study.h"

/* Which dockets to look at: those of some kinds, a bit for each; and of them only the one with this contract,
 * unless that is NULL. */
struct lt_agenda {
	unsigned kinds;
	const char *contract;
	bool may_test;
	enum lt_occasion occasion;
};

bool lt_is_on(const struct lt_agenda *agenda, const struct lt_contract *contract);

typedef struct {
	LtStudy *study;
	struct lt_book *book;
	GArray *dockets;
	GArray *findings;         /* struct lt_findings: for those on the agenda, and for the tested rule */
	const json_t *rule_entry; /* that the tested rule comes from, or NULL */
	json_t *rule;             /* its result, if it is in force */
} LtReview;

LtReview *lt_review_new(LtStudy *study, struct lt_book *book, const struct lt_agenda *agenda);
void lt_review_free(LtReview *review);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtReview, lt_review_free)

static inline const struct lt_findings *lt_findings_at(const LtReview *review, size_t place)
{
	return &g_array_index(review->findings, struct lt_findings, place);
}

/* Appends the results of the contracts on an agenda to an array. */
void lt_review_results(const LtReview *review, const struct lt_agenda *agenda, json_t *results);

/* These two are new, and are for a review of all the kinds with rules. The people know which items are
 * withheld. */
LtPermit *lt_review_permit(const LtReview *review);
LtPeople *lt_review_people(const LtReview *review, enum lt_side side);

/* Runs the logged tests again, and dies unless they give the results that stand. */
void lt_review_verify(const LtReview *review);

#endif
