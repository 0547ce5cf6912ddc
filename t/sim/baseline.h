/* The usual intervals, to set beside lt_ppi's. They leave out skipped draws. */
#ifndef LT_SIM_BASELINE_H
#define LT_SIM_BASELINE_H

#include "libstat/ppi.h"

/* PPI++, or the difference estimator, plus and minus z standard errors. */
struct lt_interval textbook_interval(const struct lt_ppi_problem *problem);

/* Of Wilson's interval for a share, or the t interval for a mean, from people alone on a uniform sample of
 * this size. Like lt_ppi's, it is narrowed for a finite corpus. */
double people_alone_width(const struct lt_ppi_problem *problem, bool is_share);

#endif
