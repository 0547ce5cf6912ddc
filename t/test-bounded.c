/* Expected values come from SciPy (t/reference/bounded.py). */
#include <glib.h>
#include <math.h>

#include "libstat/bounded.h"
#include "libstat/student.h"

enum { VALUES = 4 };

struct share {
	double k, n, wilson, ratio;
};

struct sample {
	double values[VALUES], counts[VALUES];
	double pearson, ratio; /* upper limits, under a bound of 1 */
};

#include "t/reference/bounded.inc"

/* So little leeway by one measure that the other decides. */
static const double none = 1e-6;

static void test_shares(void)
{
	for (const struct share *at = shares; at < shares + G_N_ELEMENTS(shares); at++) {
		const struct lt_tallied values[] = { { 1, at->k }, { 0, at->n - at->k } };
		double wilson = at->wilson - at->k / at->n, ratio = at->ratio - at->k / at->n;
		g_assert_cmpfloat_with_epsilon(
		    lt_room_above(values, 2, 1, (struct lt_leeway){ z_squared, none }), wilson,
		    1e-6 * wilson);
		g_assert_cmpfloat_with_epsilon(
		    lt_room_above(values, 2, 1, (struct lt_leeway){ none, z_squared }), ratio, 1e-6 * ratio);
	}
}

static double upper_limit(const struct sample *sample, double scale, double shift, struct lt_leeway leeway)
{
	struct lt_tallied values[VALUES];
	double sum = 0, n = 0;
	for (size_t i = 0; i < VALUES; i++) {
		values[i] = (struct lt_tallied){ scale * sample->values[i] + shift, sample->counts[i] };
		sum += sample->counts[i] * sample->values[i];
		n += sample->counts[i];
	}
	return sum / n + lt_room_above(values, VALUES, scale + shift, leeway) / scale;
}

static void test_primal(void)
{
	for (const struct sample *at = samples; at < samples + G_N_ELEMENTS(samples); at++) {
		g_assert_cmpfloat_with_epsilon(
		    upper_limit(at, 1, 0, (struct lt_leeway){ z_squared, none }), at->pearson, 1e-6);
		g_assert_cmpfloat_with_epsilon(
		    upper_limit(at, 1, 0, (struct lt_leeway){ none, z_squared }), at->ratio, 1e-6);
	}
}

static void test_any_scale(void)
{
	const struct lt_leeway both = { z_squared, z_squared };
	for (const struct sample *at = samples; at < samples + G_N_ELEMENTS(samples); at++) {
		double further = fmax(at->pearson, at->ratio);
		g_assert_cmpfloat_with_epsilon(upper_limit(at, 1e100, 0, both), further, 1e-6);
		g_assert_cmpfloat_with_epsilon(upper_limit(at, 1e-100, 0, both), further, 1e-6);
		g_assert_cmpfloat_with_epsilon(upper_limit(at, 1, -1e4, both), further, 1e-6);
	}
}

static void test_all_on_the_bound(void)
{
	for (int bound = -1; bound <= 1; bound++) {
		double room =
		    lt_room_above(&(struct lt_tallied){ bound, 20 }, 1, bound, lt_leeway_for(0.05, 20, 1));
		g_assert_true(room >= 0 && room < 1e-9);
	}
}

static void test_leeway(void)
{
	g_assert_cmpfloat_with_epsilon(lt_leeway_for(0.05, 30, 1).pearson, z_squared, 1e-9);
	g_assert_cmpfloat_with_epsilon(lt_leeway_for(0.05, 1e9, 2).likelihood, z_squared, 1e-3);
	g_assert_cmpfloat(lt_leeway_for(0.05, 30, 2).likelihood, >, lt_leeway_for(0.05, 30, 1).likelihood);
	g_assert_true(isfinite(lt_leeway_for(1e-9, 1, 2).likelihood));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	lt_student_setup();
	g_test_add_func("/bounded/shares", test_shares);
	g_test_add_func("/bounded/primal", test_primal);
	g_test_add_func("/bounded/any-scale", test_any_scale);
	g_test_add_func("/bounded/all-on-the-bound", test_all_on_the_bound);
	g_test_add_func("/bounded/leeway", test_leeway);
	return g_test_run();
}
