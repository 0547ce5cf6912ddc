/* Which sets were drawn with equal probabilities, when the sample as a whole was not. Private to libstat. */
#ifndef LT_UNIFORM_H
#define LT_UNIFORM_H

#include "libstat/lanes.h"

/* Whether pi differs among the cert draws, or among the dev draws. */
bool lt_drawn_unequally(const struct lt_sample *sample);

/* Sets `unequal` in the open lanes' sets, which must be counted already. False if memory ran out. */
bool lt_mark_unequal_sets(const struct lt_trial *trial);

#endif
