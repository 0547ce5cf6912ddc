/* Reading labels as their scheme means them: what people's answers come to, and whether the machine agrees.
 * An answer that the scheme cannot take ends the program. Values last as long as the judge. */
#ifndef LT_JUDGE_H
#define LT_JUDGE_H

#include "cmd/core/cascade.h"
#include "cmd/core/people.h"

typedef struct lt_judge {
	const LtScheme *scheme;
	const LtCascade *cascade;
	const LtPeople *people;
	bool grades_machine; /* if not, no label is right or wrong, and the notes are silent on that */
	struct lt_metric metric;
	double tolerance;
	double min, max;               /* the ends of a scale of numbers, stated or not */
	LtSpellings *known;            /* the scheme's labels, or else the machine's */
	GArray *spellings;             /* struct lt_cell, for each of them */
	GHashTable *unknown;           /* people's labels that are not among them */
	LtSpellings *theirs;           /* one spelling of each of those; made when it is first needed */
	struct lt_judged *by_spelling; /* of the responses; a cell with no text has not been read yet */
	struct lt_verdicts *verdicts[LT_ANSWER_SETS];
	size_t ties;
	GPtrArray *owned;
} LtJudge;

struct lt_judged {
	struct lt_value value; /* its `label` is a hash of the whole label, in every family */
	struct lt_cell cell;   /* as an export writes it */
	uint64_t caseless;     /* a hash that does not depend on whose spelling stood */
	bool saw_machine;
};

/* Settles a family and a tolerance that the scheme leaves open. Without a cascade, people's own spellings
 * stand. */
LtJudge *lt_judge_new(LtScheme *scheme, const LtCascade *cascade, const LtPeople *people);
void lt_judge_free(LtJudge *judge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtJudge, lt_judge_free)

struct lt_judged lt_judge_answer(LtJudge *judge, const struct lt_response *answer);

/* A point of a continuous scale that nobody need have typed. */
struct lt_judged lt_judge_number(LtJudge *judge, double number);

/* One label from one set of an item's answers, which must not be empty. */
struct lt_judged lt_judge_people(LtJudge *judge, const struct lt_item *item, enum lt_answer_set set);

/* The `label` of a class that is named elsewhere, as in a header. False if the scheme has no such class,
 * or, without a list, if neither the machine nor anyone else ever gave it. */
bool lt_judge_class(LtJudge *judge, const char *name, uint64_t *label);

/* A tier's row for a labelled item; and its usable answer, canonical and in the scheme's spelling. */
const struct lt_kept *lt_kept_row(const LtCascade *cascade, size_t tier, const struct lt_item *item);
const char *lt_judge_machine_label(
    LtJudge *judge, size_t tier, const struct lt_item *item, const struct lt_entry *entry);

/* That answer's value. */
struct lt_value lt_judge_machine(
    LtJudge *judge, size_t tier, const struct lt_item *item, const struct lt_entry *entry);

void lt_verdicts_free(struct lt_verdicts *verdicts);

bool lt_judge_agrees(const LtJudge *judge, const struct lt_value *machine, const struct lt_value *people);

/* Whether a tier's usable answer differs from what that set of answers comes to, or the set is empty. */
bool lt_judge_is_wrong(LtJudge *judge, size_t tier, const struct lt_item *item, const struct lt_entry *entry,
    enum lt_answer_set set);

/* Adds, as new strings, what the user should know of how labels were read. */
void lt_judge_notes(const LtJudge *judge, GPtrArray *notes);

/* For traces, a new object: how many steps the sampled items have, and how many of them people labelled.
 * NULL for other families. */
json_t *lt_judge_steps(LtJudge *judge);

/* A new string that completes "A label is wrong if it ...". */
char *lt_judge_meaning(const LtJudge *judge);

#endif
