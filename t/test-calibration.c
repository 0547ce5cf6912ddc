/* Expected values come from scikit-learn (t/reference/calibration.py), unless worked beside the test. */
#include <glib.h>
#include <math.h>

#include "libstat/calibration.h"

struct probe {
	double confidence, platt, isotonic;
};

struct bin {
	size_t n;
	double confidence, accuracy;
};

#include "t/reference/calibration.inc"

/* Absolute tolerances. Platt's fit is iterative; the rest differ only by rounding. */
static const double converged = 1e-8, rounding = 1e-12;

static double fitted(enum lt_fit fit, const struct lt_outcome *data, size_t n, double confidence)
{
	struct lt_calibrator calibrator;
	g_assert_true(lt_calibrator_fit(&calibrator, fit, data, n));
	double calibrated = lt_calibrator_apply(&calibrator, confidence);
	lt_calibrator_free(&calibrator);
	return calibrated;
}

static void test_fits(void)
{
	size_t n = G_N_ELEMENTS(outcomes);
	for (const struct probe *at = probes; at < probes + G_N_ELEMENTS(probes); at++) {
		g_assert_cmpfloat(fitted(LT_IDENTITY, outcomes, n, at->confidence), ==, at->confidence);
		g_assert_cmpfloat_with_epsilon(
		    fitted(LT_PLATT, outcomes, n, at->confidence), at->platt, converged);
		g_assert_cmpfloat_with_epsilon(
		    fitted(LT_ISOTONIC, outcomes, n, at->confidence), at->isotonic, rounding);
	}
}

/* With two confidences the line meets both of Platt's targets: 1 / (3 + 2) and (5 + 1) / (5 + 2). */
static void test_platt_separable(void)
{
	struct lt_outcome data[8];
	for (size_t i = 0; i < 8; i++)
		data[i] = (struct lt_outcome){ i >= 3, i >= 3 };
	g_assert_cmpfloat_with_epsilon(fitted(LT_PLATT, data, 8, 0), 1.0 / 5, converged);
	g_assert_cmpfloat_with_epsilon(fitted(LT_PLATT, data, 8, 1), 6.0 / 7, converged);
}

/* With nothing to regress on, the fit is the mean target. */
static void test_platt_degenerate(void)
{
	struct lt_outcome same[10], all_right[10];
	for (size_t i = 0; i < 10; i++) {
		same[i] = (struct lt_outcome){ 1, i < 8 };
		all_right[i] = (struct lt_outcome){ (double)i / 9, true };
	}
	g_assert_cmpfloat_with_epsilon(fitted(LT_PLATT, same, 10, 0.3), (8 * 0.9 + 2 * 0.25) / 10, converged);
	g_assert_cmpfloat_with_epsilon(fitted(LT_PLATT, all_right, 10, 0.3), 11.0 / 12, converged);
	g_assert_cmpfloat_with_epsilon(fitted(LT_PLATT, same, 1, 0.3), 2.0 / 3, converged);
}

static void test_isotonic_ties_in_any_order(void)
{
	const struct lt_outcome data[] = { { 0.1, 0 }, { 0.5, 0 }, { 0.5, 1 }, { 0.7, 0 }, { 0.9, 1 } };
	const double want[] = { 0, 1.0 / 3, 1.0 / 3, 1.0 / 3, 1 };
	for (size_t order = 0; order < 120; order++) {
		struct lt_outcome rows[5] = { 0 };
		for (size_t i = 0, code = order; i < 5; code /= ++i) {
			rows[i] = rows[code % (i + 1)];
			rows[code % (i + 1)] = data[i];
		}
		for (size_t i = 0; i < 5; i++)
			g_assert_cmpfloat_with_epsilon(
			    fitted(LT_ISOTONIC, rows, 5, data[i].confidence), want[i], rounding);
		g_assert_cmpfloat(fitted(LT_ISOTONIC, rows, 5, 0), ==, 0);
		g_assert_cmpfloat(fitted(LT_ISOTONIC, rows, 5, 1), ==, 1);
	}
}

static double accuracy_between(const struct lt_outcome *data, size_t n, double low, double high)
{
	double right = 0, count = 0;
	for (size_t i = 0; i < n; i++) {
		bool inside = data[i].confidence >= low && data[i].confidence <= high;
		count += inside;
		right += inside && data[i].right;
	}
	return right / count;
}

/* The fit at x is the largest, over starts up to x, of the least mean over ends from x on. */
static void test_isotonic_max_min_formula(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int round = 0; round < 300; round++) {
		struct lt_outcome data[20] = { 0 };
		size_t n = (size_t)g_rand_int_range(random, 1, 21);
		for (size_t i = 0; i < n; i++)
			data[i] = (struct lt_outcome){ g_rand_int_range(random, 0, 9) / 8.0,
				g_rand_boolean(random) };
		double x = data[0].confidence, want = 0;
		for (int low = 0; low <= x * 8; low++) {
			double least = 1;
			for (int high = 8; high >= x * 8; high--)
				least = fmin(least, accuracy_between(data, n, low / 8.0, high / 8.0));
			want = fmax(want, least);
		}
		g_assert_cmpfloat_with_epsilon(fitted(LT_ISOTONIC, data, n, x), want, rounding);
	}
}

static double held_out_brier(enum lt_fit fit, size_t n)
{
	struct lt_outcome calibrated[G_N_ELEMENTS(outcomes)];
	g_assert_true(lt_cross_calibrate(fit, outcomes, n, calibrated));
	return lt_reliability(calibrated, n).brier;
}

static void test_cross_validation(void)
{
	size_t n = G_N_ELEMENTS(outcomes);
	g_assert_cmpfloat_with_epsilon(held_out_brier(LT_IDENTITY, n), brier, rounding);
	g_assert_cmpfloat_with_epsilon(held_out_brier(LT_PLATT, n), held_out_platt_brier, converged);
	g_assert_cmpfloat_with_epsilon(held_out_brier(LT_ISOTONIC, n), held_out_isotonic_brier, rounding);
	/* Each of two outcomes is predicted by the other. */
	g_assert_cmpfloat(held_out_brier(LT_ISOTONIC, 2), ==, outcomes[0].right != outcomes[1].right);
}

static void test_reliability(void)
{
	struct lt_reliability table = lt_reliability(outcomes, G_N_ELEMENTS(outcomes));
	g_assert_cmpfloat_with_epsilon(table.brier, brier, rounding);
	g_assert_cmpfloat_with_epsilon(table.ece, ece, rounding);
	for (size_t i = 0; i < LT_RELIABILITY_BINS; i++) {
		g_assert_cmpuint(table.bins[i].n, ==, bins[i].n);
		g_assert_cmpfloat_with_epsilon(table.bins[i].confidence, bins[i].confidence, rounding);
		g_assert_cmpfloat_with_epsilon(table.bins[i].accuracy, bins[i].accuracy, rounding);
	}
}

static void test_bin_edges(void)
{
	for (size_t tenths = 0; tenths <= 10; tenths++) {
		struct lt_reliability table =
		    lt_reliability(&(struct lt_outcome){ (double)tenths / 10, true }, 1);
		size_t bin = tenths ? tenths - 1 : 0;
		g_assert_cmpuint(table.bins[bin].n, ==, 1);
		g_assert_cmpfloat(table.bins[(bin + 1) % LT_RELIABILITY_BINS].accuracy, ==, 0);
	}
}

static void test_fit_for_size(void)
{
	g_assert_cmpint(lt_fit_for(49), ==, LT_IDENTITY);
	g_assert_cmpint(lt_fit_for(50), ==, LT_PLATT);
	g_assert_cmpint(lt_fit_for(999), ==, LT_PLATT);
	g_assert_cmpint(lt_fit_for(1000), ==, LT_ISOTONIC);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/calibration/fits", test_fits);
	g_test_add_func("/calibration/platt-separable", test_platt_separable);
	g_test_add_func("/calibration/platt-degenerate", test_platt_degenerate);
	g_test_add_func("/calibration/isotonic-ties-in-any-order", test_isotonic_ties_in_any_order);
	g_test_add_func("/calibration/isotonic-max-min-formula", test_isotonic_max_min_formula);
	g_test_add_func("/calibration/cross-validation", test_cross_validation);
	g_test_add_func("/calibration/reliability", test_reliability);
	g_test_add_func("/calibration/bin-edges", test_bin_edges);
	g_test_add_func("/calibration/fit-for-size", test_fit_for_size);
	return g_test_run();
}
