/* The last step of a study's run: the next round, the results, and what to do next. Any fault ends the
 * program. */
#ifndef LT_PLAN_H
#define LT_PLAN_H

#include "cmd/study/study.h"

/* Each returns the exit status. */

/* Writes the round and out/results.jsonl. Speaks if either is new; with `quiet`, only if something is wrong.
 */
int lt_plan(LtStudy *study, bool quiet);

/* These two change nothing. */
int lt_show_status(LtStudy *study);
int lt_verify_results(LtStudy *study);

#endif
