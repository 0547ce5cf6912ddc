/* Examining a docket against the log: test it if the policy says so, log that, and give the results that
 * stand. Any fault ends the program. */
#ifndef LT_EXAMINE_H
#define LT_EXAMINE_H

#include "cmd/study/ground.h"

struct lt_findings {
	const struct lt_docket *docket;
	json_t *results;             /* one for each contract; the caller releases them */
	const json_t *entry;         /* that they come from; NULL if nothing has been logged yet */
	struct lt_decision decision; /* `test` is set only if the ground allows none */
	bool other_dev_rule;         /* dev would now choose otherwise */
};

/* `rule` is the schema's standing result with a rule, for estimates on a cascade; or NULL. */
struct lt_findings lt_examine(const struct lt_ground *ground, const struct lt_docket *docket, json_t *rule);

/* Runs a logged test again. Gives NULL if the outcome is the same, and else a new string that says why not.
 */
char *lt_recompute(const struct lt_ground *ground, const struct lt_findings *findings, json_t *rule);

#endif
