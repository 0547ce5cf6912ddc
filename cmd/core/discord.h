/* Whether the people behind a test differ from each other by more than its target. */
#ifndef LT_DISCORD_H
#define LT_DISCORD_H

#include "cmd/core/judge.h"

/* If some draws have several blind answers, a result of selective_risk gains the metric people_disagreement,
 * and a note if that is above `error`. */
void lt_add_discord(json_t *result, LtJudge *judge, double error);

#endif
