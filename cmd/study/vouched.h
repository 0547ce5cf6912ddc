/* Logged looks at labels that the user vouches for, outside a study. Any fault ends the program. */
#ifndef LT_VOUCHED_H
#define LT_VOUCHED_H

#include "cmd/study/ground.h"
#include "cmd/study/predictions.h"

/* Opens the log for writing, and starts it if it is new. A study's log is refused. */
LtLog *lt_open_vouched_log(const char *path);

/* As lt_predictions_new. Without --labels, the labels are the files in the config's labels/. */
LtPredictions *lt_vouched_predictions(struct lt_options *options, const LtConfig *config);

/* Logs the answers that are new, and makes the ground's people follow the log: an edit toward the machine
 * does not count, and nor, for the pooled method, do answers that were read under other predictions.
 * Gives what the people then point into, for the caller to release after them. */
GPtrArray *lt_vouch(struct lt_ground *ground, const struct lt_docket *docket);

#endif
