/* How a study that sizes itself runs the pooled method: a pilot, and then one test on as many draws as the
 * pilot calls for. Private to libstat. */
#ifndef LT_STAGING_H
#define LT_STAGING_H

#include "libstat/lanes.h"

/* How many of the first draws are scouts. */
size_t lt_scout_count(const struct lt_trial *trial);

/* For the test after a pilot: settles the stages of a lane's counted sets, and adds to `shares` the part of
 * the level that enters the walk at each. */
void lt_stage_lane(const struct lt_trial *trial, struct lt_lane *lane, double level, double *shares);

/* For a pilot whose sets are counted: the draws in all that the test after it should have. */
size_t lt_draws_after_pilot(const struct lt_trial *trial);

#endif
