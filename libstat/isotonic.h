/* Isotonic regression. Private to libstat: see calibration.h. */
#ifndef LT_ISOTONIC_H
#define LT_ISOTONIC_H

#include "libstat/calibration.h"

bool lt_isotonic_fit(struct lt_calibrator *calibrator, const struct lt_outcome *outcomes, size_t n);
double lt_isotonic_apply(const struct lt_calibrator *calibrator, double confidence);

#endif
