/* Turning a source's confidence into its chance of being right. No guarantee depends on this. */
#ifndef LT_CALIBRATION_H
#define LT_CALIBRATION_H

#include <stdbool.h>
#include <stddef.h>

struct lt_outcome {
	double confidence; /* in [0, 1] */
	bool right;
};

/* For qsort: by rising confidence, and wrong before right, so that the order of the rows has no effect. */
int lt_compare_outcomes(const void *left, const void *right);

enum lt_fit { LT_IDENTITY, LT_PLATT, LT_ISOTONIC, LT_FITS };

struct lt_calibrator {
	enum lt_fit fit;
	double slope, intercept; /* Platt: on the log-odds of the confidence */
	double *x, *y; /* isotonic: knots, ascending, joined by lines and constant beyond the ends */
	size_t knots;
};

/* Fits n >= 1 outcomes, in any order. False if memory ran out. Release it with lt_calibrator_free. */
bool lt_calibrator_fit(
    struct lt_calibrator *calibrator, enum lt_fit fit, const struct lt_outcome *outcomes, size_t n);
double lt_calibrator_apply(const struct lt_calibrator *calibrator, double confidence);
void lt_calibrator_free(struct lt_calibrator *calibrator);

/* The most flexible fit that n labels support. */
enum lt_fit lt_fit_for(size_t n);

/* Gives each of n >= 2 outcomes the confidence from a fit that did not see it, in five folds dealt
 * in turn. The outcomes must be in an order that has nothing to do with them. False if memory ran out. */
bool lt_cross_calibrate(
    enum lt_fit fit, const struct lt_outcome *outcomes, size_t n, struct lt_outcome *calibrated);

enum { LT_RELIABILITY_BINS = 10 };

struct lt_reliability {
	double brier, ece;
	/* Bin i holds the confidences in (i/10, (i+1)/10], and the first also 0. Empty bins hold zeros. */
	struct {
		size_t n;
		double confidence, accuracy;
	} bins[LT_RELIABILITY_BINS];
};

/* n is at least 1. */
struct lt_reliability lt_reliability(const struct lt_outcome *outcomes, size_t n);

#endif
