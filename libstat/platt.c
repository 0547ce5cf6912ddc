/* A logistic regression on the log-odds of the confidence, so that slope 1 and intercept 0 change
 * nothing. Platt's smoothed targets keep the fit finite when the outcomes are separable.
 *
 * Platt (1999), "Probabilistic outputs for support vector machines".
 * Lin, Lin and Weng (2007), Machine Learning 68, 267-276, for Newton's method with backtracking. */
#include "libstat/platt.h"

#include <math.h>

static double log_odds(double confidence)
{
	const double edge = 1e-6; /* stated confidences of exactly 0 and 1 are common */
	double p = fmin(fmax(confidence, edge), 1 - edge);
	return log(p / (1 - p));
}

static double sigmoid(double z)
{
	return 1 / (1 + exp(-z));
}

struct problem {
	const struct lt_outcome *outcomes;
	size_t n;
	double target[2]; /* for wrong and right outcomes */
	double centre;    /* of the log-odds; centring keeps the Hessian well conditioned */
};

struct point {
	double slope, intercept;
	double cost, gradient[2], hessian[3];
};

static struct point evaluate(const struct problem *problem, double slope, double intercept)
{
	const double ridge = 1e-12; /* one distinct confidence leaves the slope undetermined */
	struct point at = { .slope = slope, .intercept = intercept, .hessian = { ridge, 0, ridge } };
	for (size_t i = 0; i < problem->n; i++) {
		double x = log_odds(problem->outcomes[i].confidence) - problem->centre;
		double z = slope * x + intercept, p = sigmoid(z),
		       target = problem->target[problem->outcomes[i].right];
		at.cost += fmax(z, 0) + log1p(exp(-fabs(z))) - target * z;
		at.gradient[0] += (p - target) * x;
		at.gradient[1] += p - target;
		at.hessian[0] += p * (1 - p) * x * x;
		at.hessian[1] += p * (1 - p) * x;
		at.hessian[2] += p * (1 - p);
	}
	return at;
}

/* Takes one damped Newton step. False once there is nothing left to gain. */
static bool improve(const struct problem *problem, struct point *at)
{
	const double *g = at->gradient, *h = at->hessian;
	double determinant = h[0] * h[2] - h[1] * h[1];
	double slope_step = (h[1] * g[1] - h[2] * g[0]) / determinant;
	double intercept_step = (h[1] * g[0] - h[0] * g[1]) / determinant;
	if (!(-(slope_step * g[0] + intercept_step * g[1]) > 1e-18))
		return false;
	for (int halvings = 0; halvings < 30; halvings++) {
		struct point next = evaluate(problem, at->slope + ldexp(slope_step, -halvings),
		    at->intercept + ldexp(intercept_step, -halvings));
		if (next.cost <= at->cost * (1 + 1e-13)) {
			*at = next;
			return true;
		}
	}
	return false;
}

void lt_platt_fit(struct lt_calibrator *calibrator, const struct lt_outcome *outcomes, size_t n)
{
	double right = 0, first = log_odds(outcomes[0].confidence), offset = 0;
	for (size_t i = 0; i < n; i++) {
		right += outcomes[i].right;
		offset += log_odds(outcomes[i].confidence) - first;
	}
	double wrong = (double)n - right;
	const struct problem problem = { outcomes, n, { 1 / (wrong + 2), (right + 1) / (right + 2) },
		first + offset / (double)n };

	struct point at = evaluate(&problem, 0, log((right + 1) / (wrong + 1)));
	for (int step = 0; step < 100 && improve(&problem, &at); step++)
		;
	calibrator->slope = at.slope;
	calibrator->intercept = at.intercept - at.slope * problem.centre;
}

double lt_platt_apply(const struct lt_calibrator *calibrator, double confidence)
{
	return sigmoid(calibrator->slope * log_odds(confidence) + calibrator->intercept);
}
