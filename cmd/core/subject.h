/* The machine that an estimate is about: one source, or a cascade whose label for an item is that of the
 * tier that would deliver it. Any fault ends the program. */
#ifndef LT_SUBJECT_H
#define LT_SUBJECT_H

#include "cmd/core/join.h"
#include "cmd/core/permit.h"
#include "cmd/core/sample-check.h"

typedef struct {
	const LtJoin *join;
	LtCascade *cascade;
	LtJudge *judge;
	LtEvidence *draws;
	LtSampleCheck *check; /* of the draws; lt_subject_result ends it */
	GPtrArray *permits;   /* these two are NULL without a rule */
	const LtPermit *permit;
	const struct lt_entry **entries; /* of the item at hand, as lt_cascade_next leaves them */
	struct lt_answer *answers;
} LtSubject;

/* Results that say which tier of a cascade speaks for an item. */
struct lt_given_rule {
	const json_t *results; /* NULL if there are none */
	const char *file;
};

/* The sources that the options name, or the rule. Without a rule, the last tier that answered an item stands.
 * Checks the labels against the predictions. */
LtSubject *lt_subject_new(const LtJoin *join, const struct lt_given_rule *rule);

void lt_subject_free(LtSubject *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtSubject, lt_subject_free)

/* The usable answer that stands for the item at hand, and its tier; NULL if there is none. */
static inline const struct lt_entry *lt_subject_answer(const LtSubject *subject, size_t *tier)
{
	bool accepted;
	size_t tiers = subject->cascade->tiers;
	*tier = tiers == 1
	    ? 0
	    : lt_route_item(subject->permit, subject->cascade, subject->entries, subject->answers, &accepted);
	const struct lt_entry *entry = *tier < tiers ? subject->entries[*tier] : NULL;
	return entry && entry->label ? entry : NULL;
}

/* Takes a labelled item in hand, and does likewise. */
const struct lt_entry *lt_subject_find(const LtSubject *subject, const struct lt_item *item, size_t *tier);

/* Skipped draws, for a contract that needs several answers to an item. */
struct lt_skips {
	size_t gaps;     /* with no answer */
	size_t short_of; /* put to enough people, of whom too few answered */
	double per_item; /* how many of these would have counted, for each item that does */
};
struct lt_skips lt_count_skips(const LtPeople *people, size_t needed);

/* Appends a sentence for each kind that there is. */
void lt_state_skips(GString *out, const LtPeople *people, struct lt_skips skips, const char *consequence);

/* A study's planner sees to this by itself. */
static inline const char *lt_overlap_advice(const LtPeople *people)
{
	return people->planned ? "" : " Give more items to several people, as with lt-sample --overlap.";
}

/* Whether the draws differ in pi, so that a plain mean of them is not the corpus's. */
bool lt_draws_unequal(const LtPeople *people);

/* The blind answers to a draw, copied into `room`. Other people may add theirs in a file of their own. But
 * such a file never replaces an answer to the request: people recheck only disagreements. */
struct lt_answers lt_opinions_of(const struct lt_item *item, GPtrArray *room);

/* Adds a note if some draws have opinions from such a file. */
void lt_note_added_opinions(const LtPeople *people, GPtrArray *notes);

/* Completes a result: adds the notes on the labels, and names the subject. It takes over `metrics` and
 * `terms`. */
json_t *lt_subject_result(
    const LtSubject *subject, struct lt_result result, json_t *metrics, json_t *terms, GPtrArray *notes);

#endif
