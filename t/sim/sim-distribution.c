/* False verdicts of distributional at its boundary, where max_distance is the true mean distance. */
#include "libstat/distribution.h"
#include "libstat/order.h"
#include "libstat/student.h"
#include "t/sim/scenario.h"

enum { FULL_SAMPLES = 4000, SHORT_SAMPLES = 250, MAX_ITEMS = 300, RESAMPLES = 400 };

/* Distances are uniform from 0 to `near`, but for a share that are uniform from `far` to 1. */
struct distances {
	const char *name;
	size_t items;
	double near, far, far_share;
	double skip_far; /* the chance that people skip a far item */
	bool bootstrap_fails;
};

static const struct distances cases[] = {
	{ "rarely-far/20", 20, 0.1, 0.9, 0.05, .bootstrap_fails = true },
	{ "rarely-far/50", 50, 0.1, 0.9, .far_share = 0.05 },
	{ "rarely-far/300", 300, 0.1, 0.9, .far_share = 0.05 },
	{ "very-rarely-far/100", 100, 0.02, 0.9, 0.01, .bootstrap_fails = true },
	{ "zero-or-one/20", 20, 0, 1, .far_share = 0.125 },
	{ "zero-or-one/40", 40, 0, 1, .far_share = 0.3 },
	{ "mostly-far/20", 20, 0.1, 0.9, .far_share = 0.9 },
	{ "even/20", 20, 1, 1, .far_share = 0 },
	{ "even/100", 100, 1, 1, .far_share = 0 },
	{ "far-ones-skipped/100", 100, 0.2, 0.9, 0.1, 0.7, .bootstrap_fails = true },
};

static double bootstrap_upper(const double *distances, size_t n, struct lt_random *random)
{
	double means[RESAMPLES] = { 0 };
	for (size_t i = 0; i < RESAMPLES; i++)
		for (size_t j = 0; j < n; j++)
			means[i] += distances[lt_random_below(random, n)] / (double)n;
	qsort(means, RESAMPLES, sizeof *means, lt_descending);
	return means[(size_t)(SIM_ALPHA / 2 * RESAMPLES)];
}

/* Returns how many were answered. */
static size_t draw(const struct distances *kind, struct lt_random *random, double *distances)
{
	size_t n = 0;
	for (size_t i = 0; i < kind->items; i++) {
		double place = lt_random_uniform(random);
		if (lt_random_uniform(random) >= kind->far_share)
			distances[n++] = place * kind->near;
		else if (lt_random_uniform(random) >= kind->skip_far)
			distances[n++] = 1 - place * (1 - kind->far);
	}
	return n;
}

static void test_boundary(const void *data)
{
	const struct distances *kind = data;
	size_t samples = sim_is_full() ? FULL_SAMPLES : SHORT_SAMPLES;
	size_t met = 0, infeasible = 0, met_by_bootstrap = 0, met_with_room = 0;
	double truth = (1 - kind->far_share) * kind->near / 2 + kind->far_share * (1 + kind->far) / 2;
	struct lt_random random = { study_seed(0) };
	for (size_t i = 0; i < samples; i++) {
		double distances[MAX_ITEMS];
		size_t n = draw(kind, &random, distances);
		struct lt_mean_distance mean;
		g_assert_true(lt_mean_distance(distances, n, kind->items - n, SIM_ALPHA, &random, &mean));
		met += lt_distance_status(&mean, truth) == LT_MET;
		infeasible += lt_distance_status(&mean, truth) == LT_INFEASIBLE;
		met_with_room += lt_distance_status(&mean, truth + 1.5 / sqrt((double)kind->items)) == LT_MET;
		met_by_bootstrap += bootstrap_upper(distances, n, &random) <= truth;
	}
	print_row(
	    "%zu samples | falsely met %4.1f%% | falsely infeasible %4.1f%% | met by the plain bootstrap %4.1f%%",
	    samples, percent(met, samples), percent(infeasible, samples), percent(met_by_bootstrap, samples));
	g_assert_false(plainly_above(met + infeasible, samples, SIM_ALPHA));
	g_assert_false(plainly_below(met_with_room, samples, 0.8));
	if (kind->bootstrap_fails)
		g_assert_true(plainly_above(met_by_bootstrap, samples, SIM_ALPHA));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	lt_student_setup();
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *path = g_strconcat("/distribution/", cases[i].name, NULL);
		g_test_add_data_func(path, &cases[i], test_boundary);
	}
	return g_test_run();
}
