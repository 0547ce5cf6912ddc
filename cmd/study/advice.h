/* What a study tells its user: how far it is, what to do next, and what is wrong. */
#ifndef LT_ADVICE_H
#define LT_ADVICE_H

#include "cmd/study/round.h"

/* Each of these takes a prospect for each book. */

/* A new array of all results, each with a member `study`. With `is_behind`, a run would change something. */
json_t *lt_study_results(const LtStudy *study, const struct lt_prospect *prospects, bool is_behind);

/* A new array of sentences on what needs a person. They depend on the date, so no file holds them. */
GPtrArray *lt_study_alarms(const LtStudy *study, const struct lt_prospect *prospects);

#endif
