/* Expected values are worked from each family's definition; Jaccard's are counted on bit masks. */
#include <glib.h>
#include <math.h>

#include "libstat/loss/loss.h"

static const double rounding = 1e-15;

static double apart(enum lt_family family, double span, double a, double b)
{
	return lt_loss(&(struct lt_metric){ .family = family, .span = span },
	    &(struct lt_value){ .position = a }, &(struct lt_value){ .position = b });
}

static void test_nominal(void)
{
	const struct lt_metric metric = { .family = LT_NOMINAL };
	const struct lt_value a = { .label = 1 }, b = { .label = 1 + (UINT64_C(1) << 63) };
	g_assert_cmpfloat(lt_loss(&metric, &a, &a), ==, 0);
	g_assert_cmpfloat(lt_loss(&metric, &a, &b), ==, 1);
}

static void test_scales(void)
{
	g_assert_cmpfloat(apart(LT_ORDINAL, 4, 1, 2), ==, 0.25);
	g_assert_cmpfloat(apart(LT_ORDINAL, 4, 4, 0), ==, 1);
	g_assert_cmpfloat_with_epsilon(apart(LT_CONTINUOUS, 20, 3, -4), 0.35, rounding);
	g_assert_cmpfloat(apart(LT_CONTINUOUS, 1, -1e308, 1e308), ==, 1);
}

static void test_scale_of_one_point(void)
{
	g_assert_cmpfloat(apart(LT_CONTINUOUS, 0, 2, 2), ==, 0);
	g_assert_cmpfloat(apart(LT_CONTINUOUS, 0, 2, 3), ==, 1);
}

static struct lt_value set_of(unsigned mask, uint64_t *members)
{
	struct lt_value value = { .members = members };
	for (unsigned bit = 0; mask >> bit; bit++)
		if (mask >> bit & 1)
			members[value.count++] = bit;
	return value;
}

static void test_multilabel(void)
{
	for (unsigned a = 0; a < 64; a++) {
		for (unsigned b = 0; b < 64; b++) {
			uint64_t members[2][6];
			const struct lt_value left = set_of(a, members[0]), right = set_of(b, members[1]);
			double want =
			    a == b ? 0 : 1 - (double)__builtin_popcount(a & b) / __builtin_popcount(a | b);
			g_assert_cmpfloat_with_epsilon(
			    lt_loss(&(struct lt_metric){ .family = LT_MULTILABEL }, &left, &right), want,
			    rounding);
		}
	}
}

static void test_tolerance(void)
{
	double usual = lt_default_tolerance(LT_CONTINUOUS);
	g_assert_true(lt_within_tolerance(apart(LT_CONTINUOUS, 1, 0.75, 0.8), usual)); /* rounds above 0.05 */
	g_assert_false(lt_within_tolerance(apart(LT_CONTINUOUS, 1, 0.75, 0.800001), usual));
	g_assert_cmpfloat(lt_default_tolerance(LT_NOMINAL), ==, 0);
	g_assert_cmpfloat(lt_default_tolerance(LT_ORDINAL), ==, 0);
	g_assert_cmpfloat(lt_default_tolerance(LT_MULTILABEL), ==, 0);
}

static void test_nan_is_wrong(void)
{
	g_assert_false(lt_within_tolerance(NAN, 1));
	g_assert_false(lt_within_tolerance(0, NAN));
	g_assert_false(lt_within_tolerance(apart(LT_CONTINUOUS, 1, NAN, NAN), 0.5));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/loss/nominal", test_nominal);
	g_test_add_func("/loss/scales", test_scales);
	g_test_add_func("/loss/scale-of-one-point", test_scale_of_one_point);
	g_test_add_func("/loss/multilabel", test_multilabel);
	g_test_add_func("/loss/tolerance", test_tolerance);
	g_test_add_func("/loss/nan-is-wrong", test_nan_is_wrong);
	return g_test_run();
}
