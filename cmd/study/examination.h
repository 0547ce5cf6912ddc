/* Private to the files that examine a docket. */
#ifndef LT_EXAMINATION_H
#define LT_EXAMINATION_H

#include "cmd/study/examine.h"

typedef struct {
	const struct lt_ground *ground;
	const struct lt_docket *docket;
	struct lt_docket sorted; /* by terms, so that the order in a config is no edit */
	LtCascade *cascade;
	json_t *marks; /* the members of an entry that say what it is about */
	json_t *rule;  /* an array of one result, or NULL */

	/* From the log. */
	GPtrArray *of_kind, *lineages;
	GPtrArray *entries; /* of those lineages */
	GArray *looks;      /* struct lt_look, for each of them */
	struct lt_situation situation;
} LtExamination;

LtExamination *lt_examination_new(
    const struct lt_ground *ground, const struct lt_docket *docket, json_t *rule);
void lt_examination_free(LtExamination *examination);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtExamination, lt_examination_free)

/* Reads the log, and sets the situation. */
void lt_review_looks(LtExamination *examination);

/* New results of a logged test, run again at its levels on the first `draws`; with `as_then`, on the items
 * that were labelled at the time. */
json_t *lt_hear_again(
    const LtExamination *examination, const json_t *entry, size_t draws, bool as_then, uint64_t *choice);

/* New results of the sorted docket on these people. */
json_t *lt_hear_people(const LtExamination *examination, LtPeople *people, struct lt_hearing *hearing);

/* The people for a test, to give back with lt_release_view. */
LtPeople *lt_view(const LtExamination *examination, size_t draws, const json_t *entry);
void lt_release_view(const LtExamination *examination, LtPeople *people);

static inline json_t *lt_logged_test(const json_t *entry, size_t place)
{
	return json_array_get(json_object_get(entry, "tests"), place);
}

static inline json_t *lt_logged_result(const json_t *entry, size_t place)
{
	return json_object_get(lt_logged_test(entry, place), "result");
}

#endif
