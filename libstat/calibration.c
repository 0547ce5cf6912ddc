#include "libstat/calibration.h"

#include <math.h>

#include "libstat/isotonic.h"
#include "libstat/memory.h"
#include "libstat/platt.h"

enum { FOLDS = 5 };

bool lt_calibrator_fit(
    struct lt_calibrator *calibrator, enum lt_fit fit, const struct lt_outcome *outcomes, size_t n)
{
	*calibrator = (struct lt_calibrator){ .fit = fit };
	if (fit == LT_PLATT)
		lt_platt_fit(calibrator, outcomes, n);
	return fit != LT_ISOTONIC || lt_isotonic_fit(calibrator, outcomes, n);
}

double lt_calibrator_apply(const struct lt_calibrator *calibrator, double confidence)
{
	switch (calibrator->fit) {
	case LT_PLATT:
		return lt_platt_apply(calibrator, confidence);
	case LT_ISOTONIC:
		return lt_isotonic_apply(calibrator, confidence);
	default:
		return confidence;
	}
}

void lt_calibrator_free(struct lt_calibrator *calibrator)
{
	free(calibrator->x);
	free(calibrator->y);
	*calibrator = (struct lt_calibrator){ .fit = LT_IDENTITY };
}

enum lt_fit lt_fit_for(size_t n)
{
	return n < 50 ? LT_IDENTITY : n < 1000 ? LT_PLATT : LT_ISOTONIC;
}

bool lt_cross_calibrate(
    enum lt_fit fit, const struct lt_outcome *outcomes, size_t n, struct lt_outcome *calibrated)
{
	LT_SCRATCH struct lt_outcome *training = LT_NEW(struct lt_outcome, n);
	bool ok = training != NULL;
	for (size_t fold = 0; ok && fold < FOLDS; fold++) {
		size_t count = 0;
		for (size_t i = 0; i < n; i++)
			if (i % FOLDS != fold)
				training[count++] = outcomes[i];
		struct lt_calibrator calibrator;
		ok = lt_calibrator_fit(&calibrator, fit, training, count);
		for (size_t i = fold; ok && i < n; i += FOLDS)
			calibrated[i] =
			    (struct lt_outcome){ lt_calibrator_apply(&calibrator, outcomes[i].confidence),
				    outcomes[i].right };
		lt_calibrator_free(&calibrator);
	}
	return ok;
}

struct lt_reliability lt_reliability(const struct lt_outcome *outcomes, size_t n)
{
	struct lt_reliability table = { 0 };
	for (size_t i = 0; i < n; i++) {
		double confidence = outcomes[i].confidence, right = outcomes[i].right;
		size_t bin = 0;
		while (bin + 1 < LT_RELIABILITY_BINS && confidence > (double)(bin + 1) / LT_RELIABILITY_BINS)
			bin++;
		table.bins[bin].n++;
		table.bins[bin].confidence += confidence;
		table.bins[bin].accuracy += right;
		table.brier += (confidence - right) * (confidence - right) / (double)n;
	}
	for (size_t bin = 0; bin < LT_RELIABILITY_BINS; bin++) {
		double count = fmax(1, (double)table.bins[bin].n);
		table.ece += fabs(table.bins[bin].confidence - table.bins[bin].accuracy) / (double)n;
		table.bins[bin].confidence /= count;
		table.bins[bin].accuracy /= count;
	}
	return table;
}

int lt_compare_outcomes(const void *left, const void *right)
{
	const struct lt_outcome *a = left, *b = right;
	return a->confidence != b->confidence
	    ? (a->confidence > b->confidence) - (a->confidence < b->confidence)
	    : a->right - b->right;
}
