/* The pooled method's candidates for a cascade: one sequence of rules, from confidences alone. Each is tested
 * on all that it accepts. Private to libstat. */
#ifndef LT_TIERS_H
#define LT_TIERS_H

#include "libstat/lanes.h"

/* Gives the verdict one lane, whose sets are the rules and bear the leading tier's thresholds, and counts
 * them. False if memory ran out. */
bool lt_cascade_sets(struct lt_trial *trial, size_t steps);

#endif
