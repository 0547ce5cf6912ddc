/* What becomes of items that were labelled outside the random requests. */
#ifndef LT_OUTSIDE_H
#define LT_OUTSIDE_H

#include <stdbool.h>
#include <stddef.h>

/* Whether they may leave both the corpus and the sample. Of the corpus's `items`, `outside` were so
 * labelled, `draws` were drawn, and `both` are both. If not, the draws stay and the others are LT_EXTRA. */
bool lt_outside_may_leave(size_t outside, size_t draws, size_t both, size_t items);

#endif
