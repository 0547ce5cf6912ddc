/* Predictions and people's labels for one schema, side by side: what every contract starts from. */
#ifndef LT_JOIN_H
#define LT_JOIN_H

#include "cmd/core/judge.h"

typedef struct lt_join {
	struct lt_options *options;
	LtResponses *responses;
	LtIndex *index;
	const char *schema;       /* as results name it */
	const char *index_schema; /* as the predictions do */
	LtPeople *people;
	double alpha; /* the level of a logged look; 0 if the look is not logged */
} LtJoin;

/* The chance of a false claim that a test may take. */
static inline double lt_test_alpha(const LtJoin *join)
{
	return join->alpha > 0 ? join->alpha : 1 - join->options->confidence;
}

/* Reads the labels, and scans the predictions. `by` may be NULL. */
LtJoin *lt_join_new(struct lt_options *options, const char *by);

/* The same in steps, for a caller that has its own scan. */
struct lt_scan;
LtJoin *lt_join_scanned(struct lt_scan *scan, const char *by);

void lt_join_free(LtJoin *join);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtJoin, lt_join_free)

/* Dies unless the options give labels. */
void lt_require_labels(const struct lt_options *options);

/* Finds each item that people were asked about in the index. Dies, with a count and examples, if some are not
 * there. */
void lt_check_ids(const LtCascade *cascade, const LtPeople *people);

/* The members that name what a result is about: the cascade, the scheme and the predictions. */
json_t *lt_describe_subject(LtJudge *judge);

#endif
