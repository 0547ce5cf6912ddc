/* What a study's other files show of its log. A log that was removed or cut back together with its record is
 * whole in itself, and only they tell. Any fault ends the program. */
#ifndef LT_TRACES_H
#define LT_TRACES_H

#include "cmd/study/study.h"

/* Whether there are requests or results, so that there must be a log. */
bool lt_has_traces(const LtConfig *config);

/* A new object: the path of each file in out/ that quotes the log's last hash, and that hash. Ask before the
 * log is opened, or another program may get ahead of it. */
json_t *lt_quoted_hashes(const LtConfig *config);

/* Refuses a log that lacks one of those hashes, or the round of a file in requests/. It has been replayed. */
void lt_check_traces(const LtStudy *study, json_t *quoted);

#endif
