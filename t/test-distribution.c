/* Expected distances come from SciPy 1.18's jensenshannon(p, q, base=2). */
#include <glib.h>
#include <math.h>

#include "libstat/distribution.h"
#include "libstat/student.h"

/* From (1, 0) to (2/3, 1/3), and to (1/2, 1/2). */
static const double to_thirds = 0.4368918683394205, to_halves = 0.5579230452841438;

static void test_distance(void)
{
	static const struct {
		double p[3], q[3], distance;
	} pairs[] = { { { 0.2, 0.5, 0.3 }, { 0.6, 0.1, 0.3 }, 0.4248317593140143 },
		{ { 0.7, 0.3, 0 }, { 0, 0.5, 0.5 }, 0.7862737429356356 },
		{ { 0.5, 0.5 }, { 0.5001, 0.4999 }, 8.493218052424752e-05 } };
	for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
		g_assert_cmpfloat_with_epsilon(
		    lt_js_distance(pairs[i].p, pairs[i].q, 3), pairs[i].distance, 1e-11);
		g_assert_cmpfloat_with_epsilon(
		    lt_js_distance(pairs[i].q, pairs[i].p, 3), pairs[i].distance, 1e-11);
	}
}

static void test_extremes(void)
{
	for (int i = 1; i < 1000; i++) {
		double share = i / 1000.0, p[] = { share, 1 - share },
		       q[] = { nextafter(share, 1), (1000 - i) * 0.001 };
		g_assert_cmpfloat(lt_js_distance(p, q, 2), ==, 0);
	}
	g_assert_cmpfloat(lt_js_distance((double[]){ 0.25, 0.75, 0 }, (double[]){ 0, 0, 1 }, 3), ==, 1);
	g_assert_cmpfloat(lt_js_distance((double[]){ 1, 5e-324 }, (double[]){ 5e-324, 1 }, 2), ==, 1);
}

/* Votes of 2 to 1 split into halves of 1 and 2: the odd vote is alone a third of the time. A machine that
 * says (1, 0) and is right about people leaves them nothing else to answer. */
static void test_item(void)
{
	const struct lt_opinions item = { 2, (double[]){ 1, 0 }, (size_t[]){ 2, 1 }, true };
	struct lt_random random = { g_str_hash(g_test_get_path()) };
	double halves = 0;
	for (int i = 0; i < 10000; i++) {
		struct lt_item_distances distances;
		g_assert_true(lt_item_distances(&item, &random, &distances));
		g_assert_cmpfloat_with_epsilon(distances.machine, to_thirds, 1e-12);
		g_assert_cmpfloat(distances.perfect, ==, 0);
		halves += distances.halves / 10000;
	}
	g_assert_cmpfloat_with_epsilon(halves, (1 + 2 * to_halves) / 3, 0.01);
}

/* Two people who toss a coin agree half of the time, and otherwise match it exactly. */
static void test_perfect_machine(void)
{
	const struct lt_opinions item = { 2, (double[]){ 1, 0 }, (size_t[]){ 1, 1 }, false };
	struct lt_random random = { g_str_hash(g_test_get_path()) };
	double perfect = 0;
	for (int i = 0; i < 2000; i++) {
		struct lt_item_distances distances;
		g_assert_true(lt_item_distances(&item, &random, &distances));
		perfect += distances.perfect / 2000;
	}
	g_assert_cmpfloat_with_epsilon(perfect, to_halves / 2, 0.01);
}

static struct lt_mean_distance mean_of(const double *distances, size_t n, size_t gaps, double alpha)
{
	struct lt_mean_distance mean;
	g_assert_true(lt_mean_distance(distances, n, gaps, alpha, &(struct lt_random){ 0 }, &mean));
	return mean;
}

static void test_equal_distances(void)
{
	for (int tenths = 0; tenths <= 10; tenths++) {
		double distances[LT_DISTRIBUTION_ITEMS];
		for (size_t i = 0; i < LT_DISTRIBUTION_ITEMS; i++)
			distances[i] = tenths / 10.0;
		struct lt_mean_distance mean = mean_of(distances, LT_DISTRIBUTION_ITEMS, 0, 0.1);
		g_assert_cmpfloat_with_epsilon(mean.distance, tenths / 10.0, 1e-12);
		g_assert_true(0 <= mean.lower && mean.lower <= mean.distance && mean.distance <= mean.upper &&
		    mean.upper <= 1);
		/* Wilson's limit for no events: the share of items that may lie elsewhere unseen. */
		g_assert_cmpfloat_with_epsilon(mean.upper - mean.lower, 2.705543 / 22.705543, 1e-6);
	}
}

static void test_verdicts(void)
{
	double distances[1001];
	for (size_t i = 0; i <= 1000; i++)
		distances[i] = (double)i / 1000;
	struct lt_mean_distance mean = mean_of(distances, 1001, 0, 0.1), few = mean_of(distances, 19, 0, 0.1);
	g_assert_cmpfloat_with_epsilon(mean.upper - 0.5, 1.644854 * sqrt(1.0 / 12 / 1001), 0.002);
	g_assert_cmpfloat(mean_of(distances, 1001, 0, 0.01).upper, >, mean.upper);
	g_assert_cmpfloat(mean_of(distances, 1001, 1001, 0.1).upper, >, 0.75);
	g_assert_cmpfloat(mean_of(distances, 1001, 1001, 0.1).lower, <, 0.25);
	g_assert_cmpint(lt_distance_status(&mean, NAN), ==, LT_MET);
	g_assert_cmpint(lt_distance_status(&mean, mean.upper), ==, LT_MET);
	g_assert_cmpint(lt_distance_status(&mean, 0.5), ==, LT_INSUFFICIENT);
	g_assert_cmpint(lt_distance_status(&mean, 0.4), ==, LT_INFEASIBLE);
	g_assert_cmpint(lt_distance_status(&few, NAN), ==, LT_INSUFFICIENT);
	g_assert_true(isnan(mean_of(distances, 0, 5, 0.1).distance));
}

/* The first outputs of Vigna's splitmix64.c from a seed of 0. */
static void test_generator(void)
{
	struct lt_random random = { 0 };
	g_assert_cmphex(lt_random_bits(&random), ==, 0xE220A8397B1DCDAF);
	g_assert_cmphex(lt_random_bits(&random), ==, 0x6E789E6AA1B965F4);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	lt_student_setup();
	g_test_add_func("/distribution/distance", test_distance);
	g_test_add_func("/distribution/extremes", test_extremes);
	g_test_add_func("/distribution/item", test_item);
	g_test_add_func("/distribution/perfect-machine", test_perfect_machine);
	g_test_add_func("/distribution/equal-distances", test_equal_distances);
	g_test_add_func("/distribution/verdicts", test_verdicts);
	g_test_add_func("/distribution/generator", test_generator);
	return g_test_run();
}
