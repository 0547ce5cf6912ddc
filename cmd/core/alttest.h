/* The kind no_worse_than_human: from a join to its results. */
#ifndef LT_CORE_ALTTEST_H
#define LT_CORE_ALTTEST_H

#include "cmd/core/subject.h"
#include "libstat/alttest.h"

extern const char *const lt_score_names[LT_SCORES + 1]; /* ends in NULL */

/* A new array with a result for each source. The score is LT_SCORES to let the family decide. */
json_t *lt_alttest_results(const LtJoin *join, double epsilon, enum lt_score score);

#endif
