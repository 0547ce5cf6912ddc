/* People recheck only the answers that differ from the machine's. So tests keep the blind answers to an item
 * whenever a later edit has moved them toward it. */
#ifndef LT_RECHECK_H
#define LT_RECHECK_H

#include "cmd/core/judge.h"

/* Of an item's answers as they were first given and as they are now, those that tests use. */
struct lt_answers lt_answers_to_test(
    LtJudge *judge, struct lt_key key, struct lt_answers blind, struct lt_answers now);

/* False for a logged answer that an edit of the scheme has overtaken. */
bool lt_scheme_takes(const LtScheme *scheme, const struct lt_response *answer);

#endif
