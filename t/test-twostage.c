/* Expected values come from counting the ways in which a small urn can be drawn, with Pascal's triangle. */
#include <glib.h>
#include <math.h>
#include <stdbool.h>

#include "libstat/twostage.h"
#include "t/random.h"

enum { MOST_ITEMS = 60 };

static const double levels[] = { 0.003, 0.02, 0.05, 0.0925, 0.2, 0.4 };
enum { LEVELS = G_N_ELEMENTS(levels) };

static double pascal[MOST_ITEMS + 1][MOST_ITEMS + 1];

static void fill_pascal(void)
{
	for (size_t n = 0; n <= MOST_ITEMS; n++)
		for (size_t k = 0; k <= n; k++)
			pascal[n][k] = k == 0 ? 1 : pascal[n - 1][k - 1] + pascal[n - 1][k];
}

/* That so many draws hold their errors in one given pattern. */
static double pattern_chance(struct lt_count drawn, size_t wrong, size_t items)
{
	return drawn.errors > wrong ? 0
	                            : pascal[items - drawn.n][wrong - drawn.errors] / pascal[items][wrong];
}

static double count_chance(struct lt_count drawn, size_t wrong, size_t items)
{
	return pascal[drawn.n][drawn.errors] * pattern_chance(drawn, wrong, items);
}

static double tail(struct lt_count drawn, size_t wrong, size_t items)
{
	double sum = 0;
	for (size_t errors = 0; errors <= drawn.errors; errors++)
		sum += count_chance((struct lt_count){ drawn.n, errors }, wrong, items);
	return sum;
}

struct design {
	size_t items, percent; /* the target */
	struct lt_count scouts;
	size_t pilot, horizon;
};

static const struct design designs[] = {
	{ 24, 25, { 0, 0 }, 4, 12 },
	{ 30, 20, { 0, 0 }, 6, 7 },
	{ 30, 40, { 0, 0 }, 0, 10 },
	{ 32, 30, { 3, 0 }, 5, 15 },
	{ 32, 30, { 3, 2 }, 5, 15 },
	{ 20, 50, { 0, 0 }, 8, 40 },
	{ 44, 25, { 0, 0 }, 8, 22 },
};

typedef double Test(const struct lt_evidence *evidence, const struct lt_stages *stages, double error);

/* By the errors that the urn holds, and by level. */
struct chances {
	double of[MOST_ITEMS + 1][LEVELS];
};

/* Adds an outcome that `patterns` orders of draws lead to, wherever it is a false claim: of the whole set, or
 * of the items that nobody checked. */
static void add_outcome(
    const struct design *design, struct lt_count drawn, double patterns, double p, struct chances *chances)
{
	g_assert_true(p >= 0 && p <= 1);
	const struct lt_count scouts = design->scouts,
	                      tested = { drawn.n - scouts.n, drawn.errors - scouts.errors };
	size_t left = design->items - drawn.n;
	for (size_t wrong = drawn.errors; wrong <= drawn.errors + left; wrong++) {
		bool is_false = 100 * wrong > design->percent * design->items ||
		    100 * (wrong - drawn.errors) > design->percent * left;
		double chance =
		    patterns * pattern_chance(tested, wrong - scouts.errors, design->items - scouts.n);
		for (size_t l = 0; is_false && l < LEVELS; l++)
			chances->of[wrong][l] += p <= levels[l] ? chance : 0;
	}
}

/* That the pilot has so many errors, and a second stage of this size ends in a false claim. */
static struct chances second_stage(
    Test *test, const struct design *design, struct lt_count pilot, size_t draws)
{
	struct chances chances = { 0 };
	for (size_t errors = 0; errors <= draws; errors++) {
		const struct lt_count drawn = { design->scouts.n + pilot.n + draws,
			design->scouts.errors + pilot.errors + errors };
		const struct lt_evidence evidence = {
			.items = design->items, .n = drawn.n, .errors = drawn.errors
		};
		for (size_t last = errors; last <= (errors ? draws : 0); last++) {
			const struct lt_stages stages = { design->scouts, pilot, design->horizon,
				lt_lateness(errors, last, draws) };
			add_outcome(design, drawn,
			    pascal[pilot.n][pilot.errors] * (errors ? pascal[last - 1][errors - 1] : 1),
			    test(&evidence, &stages, (double)design->percent / 100), &chances);
		}
	}
	return chances;
}

/* No rule for the second stage's size does worse than one that knows the urn and the level, and after each
 * pilot takes the size that is likeliest to end in a false claim. Gives the largest chance of one, over its
 * level. */
static double worst_rule(Test *test, const struct design *design)
{
	struct chances total = { 0 };
	double worst = 0;
	for (struct lt_count pilot = { design->pilot, 0 }; pilot.errors <= pilot.n; pilot.errors++) {
		const struct chances before = total;
		for (size_t draws = 0; design->scouts.n + pilot.n + draws <= design->items; draws++) {
			const struct chances chances = second_stage(test, design, pilot, draws);
			for (size_t wrong = 0; wrong <= design->items; wrong++) {
				for (size_t l = 0; l < LEVELS; l++) {
					double *most = &total.of[wrong][l];
					*most = fmax(*most, before.of[wrong][l] + chances.of[wrong][l]);
					worst = fmax(worst, *most / levels[l]);
				}
			}
		}
	}
	return worst;
}

static void test_level_holds_and_is_used(void)
{
	for (const struct design *design = designs; design < designs + G_N_ELEMENTS(designs); design++) {
		double worst = worst_rule(lt_two_stage_p_value, design);
		g_test_message("%zu items: %.4f of the level", design->items, worst);
		g_assert_cmpfloat(worst, <=, 1 + 1e-9);
		g_assert_cmpfloat(worst, >, 0.9);
	}
}

static double as_one_sample(const struct lt_evidence *evidence, const struct lt_stages *stages, double error)
{
	const struct lt_stages whole = { stages->scouts, stages->pilot, evidence->n - stages->scouts.n,
		stages->lateness };
	return lt_two_stage_p_value(evidence, &whole, error);
}

/* The check above can fail. */
static void test_a_horizon_chosen_afterwards_breaks_the_level(void)
{
	g_assert_cmpfloat(worst_rule(as_one_sample, &designs[0]), >, 1.1);
}

struct sample {
	struct lt_evidence evidence;
	struct lt_stages stages;
};

static struct lt_count random_count(GRand *random, size_t most)
{
	size_t n = below(random, most + 1);
	return (struct lt_count){ n, below(random, n / 4 + 1) };
}

/* Its second stage has the expected size. */
static struct sample random_sample(GRand *random)
{
	struct lt_count scouts = random_count(random, 4), pilot = random_count(random, 10),
	                second = random_count(random, 20), extra = random_count(random, 5);
	return (struct sample){ { .items = 40 + below(random, MOST_ITEMS - 39),
		                    .n = scouts.n + pilot.n + second.n,
		                    .errors = scouts.errors + pilot.errors + second.errors,
		                    .extra = extra.n,
		                    .extra_errors = extra.errors },
		{ scouts, pilot, pilot.n + second.n, 1 } };
}

static void test_expected_size_gives_the_one_sample_tail(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (size_t round = 0; round < 5000; round++) {
		const struct sample sample = random_sample(random);
		const struct lt_evidence *all = &sample.evidence;
		const struct lt_count scouts = sample.stages.scouts,
		                      tested = { all->n - scouts.n, all->errors - scouts.errors };
		size_t percent = 5 + below(random, 45), whole = percent * all->items / 100 + 1;
		size_t delivered =
		    percent * (all->items - all->n - all->extra) / 100 + 1 + all->errors + all->extra_errors;
		size_t wrong = MIN(whole, delivered);
		double want =
		    wrong <= all->errors ? 1 : tail(tested, wrong - scouts.errors, all->items - scouts.n);
		g_assert_cmpfloat_with_epsilon(
		    lt_two_stage_p_value(all, &sample.stages, (double)percent / 100), want, 1e-9);
	}
}

/* A pattern's bits are its errors, so the last is its highest bit. */
static void test_lateness(void)
{
	enum { MOST_DRAWS = 12 };
	for (size_t draws = 1; draws <= MOST_DRAWS; draws++) {
		double as_late[MOST_DRAWS + 1][MOST_DRAWS + 1] = { 0 };
		for (unsigned pattern = 1; pattern < 1U << draws; pattern++)
			for (size_t last = 1; last <= g_bit_storage(pattern); last++)
				as_late[__builtin_popcount(pattern)][last]++;
		for (size_t errors = 1; errors <= draws; errors++)
			for (size_t last = errors; last <= draws; last++)
				g_assert_cmpfloat_with_epsilon(lt_lateness(errors, last, draws),
				    as_late[errors][last] / pascal[draws][errors], 1e-12);
		g_assert_cmpfloat(lt_lateness(0, 0, draws), ==, 1);
	}
}

static void test_upper_bound_is_where_passing_begins(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (size_t round = 0; round < 150; round++) {
		struct sample sample = random_sample(random);
		sample.evidence.items *= 1 + below(random, 100);
		sample.stages.horizon = sample.stages.pilot.n + 1 + below(random, 25);
		sample.stages.lateness = g_rand_double(random);
		double level = ONE_OF(random, levels),
		       upper = lt_two_stage_upper(&sample.evidence, &sample.stages, level);
		for (size_t percent = 1; percent < 100; percent++) {
			double error = (double)percent / 100;
			g_assert_cmpint(
			    lt_two_stage_p_value(&sample.evidence, &sample.stages, error) <= level, ==,
			    upper <= error);
		}
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	fill_pascal();
	g_test_add_func("/twostage/level-holds-and-is-used", test_level_holds_and_is_used);
	g_test_add_func("/twostage/a-horizon-chosen-afterwards-breaks-the-level",
	    test_a_horizon_chosen_afterwards_breaks_the_level);
	g_test_add_func("/twostage/expected-size-gives-the-one-sample-tail",
	    test_expected_size_gives_the_one_sample_tail);
	g_test_add_func("/twostage/lateness", test_lateness);
	g_test_add_func(
	    "/twostage/upper-bound-is-where-passing-begins", test_upper_bound_is_where_passing_begins);
	return g_test_run();
}
