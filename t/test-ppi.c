/* Expected values are worked beside each test from the textbook formulas. t/sim/sim-ppi.c checks coverage. */
#include <math.h>

#include "libstat/ppi.h"
#include "libstat/student.h"
#include "t/random.h"

static struct lt_ppi_problem share_problem(
    const struct lt_observation *observations, size_t count, double machine_mean, double items)
{
	struct lt_ppi_problem problem = { observations, count, 0, 1, machine_mean, 0, 1, items, 1, 0.05 };
	for (size_t i = 0; i < count; i++)
		problem.lowest_pi = fmin(problem.lowest_pi, observations[i].pi);
	return problem;
}

static struct lt_estimate solve(struct lt_ppi_problem problem, double growth)
{
	struct lt_estimate estimate;
	g_assert_true(lt_ppi(&problem, growth, &estimate));
	return estimate;
}

static double width(struct lt_interval interval)
{
	return interval.upper - interval.lower;
}

static void check_interval(const struct lt_ppi_problem *problem, struct lt_interval interval)
{
	g_assert_cmpfloat(problem->low, <=, interval.lower);
	g_assert_cmpfloat(interval.lower, <=, interval.estimate);
	g_assert_cmpfloat(interval.estimate, <=, interval.upper);
	g_assert_cmpfloat(interval.upper, <=, problem->high);
	g_assert_cmpfloat(width(interval), >, 0);
}

static struct lt_estimate solve_soundly(struct lt_ppi_problem problem)
{
	struct lt_estimate estimate = solve(problem, 1);
	check_interval(&problem, estimate.with_machine);
	check_interval(&problem, estimate.people_alone);
	g_assert_cmpfloat(width(estimate.with_machine), <=, width(estimate.people_alone));
	g_assert_true(estimate.weight >= 0 && estimate.weight <= 1);
	g_assert_true(estimate.effective_n > 0 && isfinite(estimate.effective_n));
	return estimate;
}

static const struct lt_observation uniform[] = { { 1, 1, 0.01, 2700 }, { 1, 0, 0.01, 300 },
	{ 0, 1, 0.01, 500 }, { 0, 0, 0.01, 6500 } };

/* People say 0.30 and the machine 0.32, of which 0.27 together. The residual's variance is var(y) - w cov. */
static void test_equal_probabilities(void)
{
	struct lt_estimate estimate = solve_soundly(share_problem(uniform, 4, 0.33, 1e6));
	double covariance = 0.27 - 0.3 * 0.32, weight = covariance / (0.32 * 0.68);
	double normal = 2 * 1.959964 * sqrt(0.99 * (0.21 - weight * covariance) / 10000);
	g_assert_cmpfloat_with_epsilon(estimate.weight, weight, 1e-12);
	g_assert_cmpfloat_with_epsilon(estimate.with_machine.estimate, 0.3 + weight * (0.33 - 0.32), 1e-12);
	g_assert_cmpfloat_with_epsilon(estimate.people_alone.estimate, 0.3, 1e-12);
	g_assert_cmpfloat_with_epsilon(width(estimate.with_machine), normal, 0.01 * normal);
	/* People alone have the variance var(y) (1/n - 1/N). */
	double variance = 0.99 * (0.21 - weight * covariance) / 10000;
	g_assert_cmpfloat_with_epsilon(estimate.effective_n, 1 / (variance / 0.21 + 1e-6), 100);
}

/* Strata of 100,000 items each. The weighted totals are 30,000 + 50,000 by people, and 28,000 + 54,000 by the
 * machine. */
static void test_unequal_probabilities(void)
{
	static const struct lt_observation strata[] = { { 1, 1, 0.01, 270 }, { 1, 0, 0.01, 30 },
		{ 0, 1, 0.01, 10 }, { 0, 0, 0.01, 690 }, { 1, 1, 0.05, 2200 }, { 1, 0, 0.05, 300 },
		{ 0, 1, 0.05, 500 }, { 0, 0, 0.05, 2000 } };
	struct lt_estimate estimate = solve_soundly(share_problem(strata, 8, 0.42, 2e5));
	g_assert_cmpfloat(estimate.weight, >, 0.7);
	g_assert_cmpfloat_with_epsilon(estimate.people_alone.estimate, 0.4, 1e-12);
	g_assert_cmpfloat_with_epsilon(estimate.with_machine.estimate,
	    estimate.weight * 0.42 + (80000 - estimate.weight * 82000) / 2e5, 1e-12);
	double variance =
	    0.99 / 1e-4 * (300 * 0.36 + 700 * 0.16) + 0.95 / 25e-4 * (2500 * 0.36 + 2500 * 0.16);
	double normal = 2 * 1.959964 * sqrt(variance) / 2e5;
	g_assert_cmpfloat_with_epsilon(width(estimate.people_alone), normal, 0.02 * normal);
}

static void test_all_agree(void)
{
	static const struct lt_observation mixed[] = { { 1, 1, 0.004, 15 }, { 0, 0, 0.004, 25 } },
	                                   none[] = { { 0, 0, 0.004, 40 } };
	g_assert_cmpfloat(solve_soundly(share_problem(mixed, 2, 0.4, 1e4)).weight, >, 0);
	/* Wilson's limit for no events, times the correction for a finite corpus. */
	g_assert_cmpfloat_with_epsilon(solve_soundly(share_problem(none, 1, 0, 1e4)).people_alone.upper,
	    sqrt(0.996) * 3.841459 / 43.841459, 1e-6);
}

static void test_census(void)
{
	static const struct lt_observation all[] = { { 1, 1, 1, 30 }, { 0, 1, 1, 10 }, { 0, 0, 1, 60 } };
	struct lt_estimate estimate = solve_soundly(share_problem(all, 3, 0.4, 100));
	g_assert_cmpfloat_with_epsilon(estimate.with_machine.estimate, 0.3, 1e-12);
	g_assert_cmpfloat(width(estimate.with_machine), <, 0.025);
}

static void test_useless_machines(void)
{
	static const struct lt_observation constant[] = { { 1, 1, 0.01, 30 }, { 0, 1, 0.01, 70 } },
	                                   contrary[] = { { 1, 0, 0.01, 30 }, { 0, 1, 0.01, 70 } };
	g_assert_cmpfloat(solve_soundly(share_problem(constant, 2, 1, 1e4)).weight, ==, 0);
	g_assert_cmpfloat(solve_soundly(share_problem(contrary, 2, 0.7, 1e4)).weight, ==, 0);
	g_assert_cmpfloat(solve_soundly(share_problem(uniform, 4, NAN, 1e6)).weight, ==, 0);
}

static void test_too_few(void)
{
	static const struct lt_observation nine[] = { { NAN, 1, 0.01, 50 }, { 1, 1, 0.01, 3 },
		{ 0, 0, 0.01, 6 } };
	for (size_t count = 0; count <= 3; count++) {
		struct lt_estimate estimate = solve(share_problem(nine, count, 0.5, 5900), 1);
		g_assert_true(isnan(estimate.with_machine.lower) && isnan(estimate.with_machine.upper));
		g_assert_cmpint(!isnan(estimate.with_machine.estimate), ==, count > 1);
		if (count == 3)
			g_assert_cmpfloat_with_epsilon(estimate.with_machine.estimate, 1.0 / 3, 1e-12);
	}
}

/* However the ten skipped items would have been answered, that interval lies inside. */
static void test_gaps(void)
{
	struct lt_observation sample[] = { { 1, 0, 0.01, 30 }, { 0, 0, 0.01, 60 }, { NAN, NAN, 0.01, 10 } };
	struct lt_interval with_gaps = solve_soundly(share_problem(sample, 3, 0, 1e4)).with_machine;
	for (int ones = 0; ones <= 10; ones++) {
		sample[0].count = 30 + ones;
		sample[1].count = 70 - ones;
		struct lt_interval answered = solve_soundly(share_problem(sample, 2, 0, 1e4)).with_machine;
		g_assert_cmpfloat(with_gaps.lower, <=, answered.lower);
		g_assert_cmpfloat(with_gaps.upper, >=, answered.upper);
	}
}

static void test_confidence_and_growth(void)
{
	struct lt_ppi_problem problem = share_problem(uniform, 4, 0.33, 1e6);
	double before = width(solve(problem, 1).with_machine);
	g_assert_cmpfloat_with_epsilon(
	    width(solve(problem, 4).with_machine) / before, sqrt(0.96 / 0.99 / 4), 0.005);
	problem.alpha = 0.2;
	g_assert_cmpfloat_with_epsilon(
	    width(solve(problem, 1).with_machine) / before, 1.281552 / 1.959964, 0.005);
}

static double any_value(GRand *random, double low, double high)
{
	size_t kind = below(random, 3);
	return kind == 0 ? low : kind == 1 ? high : low + (high - low) * g_rand_double(random);
}

static void test_always_sound(void)
{
	static const double scales[] = { 1, 1, 1e-9, 1e6, 1e99 }, pis[] = { 1e-9, 1e-3, 0.1, 0.5, 1 },
	                    counts[] = { 1, 1, 10, 1e4 }, alphas[] = { 1e-6, 0.05, 0.1, 0.5 };
	g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(g_test_get_path()));
	for (size_t round = 0; round < 20000; round++) {
		struct lt_observation sample[8];
		size_t count = 1 + below(random, G_N_ELEMENTS(sample));
		double high = ONE_OF(random, scales), low = below(random, 2) ? 0 : -high, items = 0;
		double shared_pi = below(random, 2) ? ONE_OF(random, pis) : NAN;
		for (size_t i = 0; i < count; i++) {
			double truth = any_value(random, low, high);
			sample[i] =
			    (struct lt_observation){ .truth = i > 0 && below(random, 8) == 0 ? NAN : truth };
			sample[i].machine = below(random, 3) ? truth : any_value(random, low, high);
			sample[i].pi = isnan(shared_pi) ? ONE_OF(random, pis) : shared_pi;
			sample[i].count = i == 0 ? LT_PPI_LABELS : ONE_OF(random, counts);
			items += sample[i].count / sample[i].pi;
		}
		struct lt_ppi_problem problem =
		    share_problem(sample, count, any_value(random, low, high), below(random, 4) ? items : 0);
		problem.low = problem.machine_low = low;
		problem.high = problem.machine_high = high;
		problem.alpha = ONE_OF(random, alphas);
		solve_soundly(problem);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	lt_student_setup();
	g_test_add_func("/ppi/equal-probabilities", test_equal_probabilities);
	g_test_add_func("/ppi/unequal-probabilities", test_unequal_probabilities);
	g_test_add_func("/ppi/all-agree", test_all_agree);
	g_test_add_func("/ppi/census", test_census);
	g_test_add_func("/ppi/useless-machines", test_useless_machines);
	g_test_add_func("/ppi/too-few", test_too_few);
	g_test_add_func("/ppi/gaps", test_gaps);
	g_test_add_func("/ppi/confidence-and-growth", test_confidence_and_growth);
	g_test_add_func("/ppi/always-sound", test_always_sound);
	return g_test_run();
}
