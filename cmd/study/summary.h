/* A study's results, as out/results.jsonl has them. */
#ifndef LT_SUMMARY_H
#define LT_SUMMARY_H

#include "cmd/study/round.h"

/* A new array of all results, each with a member `study`, given a prospect for each book. */
json_t *lt_study_results(const LtStudy *study, const struct lt_prospect *prospects);

#endif
