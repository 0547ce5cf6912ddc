/* The candidates of the pooled method. Private to libstat. */
#ifndef LT_PERCENTILES_H
#define LT_PERCENTILES_H

#include "libstat/lanes.h"

/* Gives each open lane the distinct thresholds that cover it in so many equal steps, and the exact size of
 * each set. False if memory ran out. */
bool lt_percentile_sets(const struct lt_trial *trial, size_t steps);

#endif
