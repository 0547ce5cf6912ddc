/* Whether the items that were labelled outside the sample leave the corpus before a test. */
#ifndef LT_CORE_OUTSIDE_H
#define LT_CORE_OUTSIDE_H

#include "cmd/core/judge.h"

/* True only if they could have been picked with no regard to the sample, or to what it found. */
bool lt_outside_labels_leave(LtJudge *judge, const LtPeople *people);

#endif
