/* Fitting each source's confidence to people's labels. Any fault ends the program. */
#ifndef LT_CALIBRATE_H
#define LT_CALIBRATE_H

#include "cmd/core/options.h"
#include "libstat/calibration.h"

extern const char *const lt_fit_names[LT_FITS + 1]; /* ends in NULL */

/* `fit` is LT_FITS to let the labels decide. Writes a result for each source or, with `apply`, the
 * predictions with the column `calibrated`. */
void lt_calibrate(struct lt_options *options, enum lt_fit fit, bool apply);

#endif
