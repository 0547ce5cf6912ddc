/* Platt scaling. Private to libstat: see calibration.h. */
#ifndef LT_PLATT_H
#define LT_PLATT_H

#include "libstat/calibration.h"

void lt_platt_fit(struct lt_calibrator *calibrator, const struct lt_outcome *outcomes, size_t n);
double lt_platt_apply(const struct lt_calibrator *calibrator, double confidence);

#endif
