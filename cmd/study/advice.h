/* What a study tells its user: what to do next, and what is wrong. */
#ifndef LT_ADVICE_H
#define LT_ADVICE_H

#include "cmd/study/round.h"

/* Each of these takes a prospect for each book. */

/* New arrays of sentences on what to do next: for the results, and for a user to act on from where they are.
 * With `is_behind`, a run would change something. `command` is set to that run, or to NULL if none is called
 * for. */
json_t *lt_stored_steps(const LtStudy *study, const struct lt_prospect *prospects);
json_t *lt_shown_steps(
    const LtStudy *study, const struct lt_prospect *prospects, bool is_behind, const char **command);

/* A new array of sentences on what needs a person. They depend on the date, so no file holds them. */
GPtrArray *lt_study_alarms(const LtStudy *study, const struct lt_prospect *prospects);

#endif
