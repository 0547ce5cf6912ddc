/* The kind no_worse_than_human: from a subject to its result. */
#ifndef LT_CORE_ALTTEST_H
#define LT_CORE_ALTTEST_H

#include "cmd/core/subject.h"
#include "libstat/alttest.h"

extern const char *const lt_score_names[LT_SCORES + 1]; /* ends in NULL */

/* For a subject of one source, out of so many that are tried. The score is LT_SCORES to let the family
 * decide. */
json_t *lt_alttest_result(const LtSubject *subject, double epsilon, enum lt_score score, size_t sources);

#endif
