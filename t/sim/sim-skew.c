/* The check that labels are a random sample must refuse no random one, and every plainly skewed one. */
#include "libstat/randomness.h"
#include "t/sim/scenario.h"

/* clang-format off */
#define PLAIN .bands = { { 0.5, 0.02 }, { 1, 0.4 } }
#define DOUBTFUL_HALF { .items = 5000, PLAIN, .marking = MARK_DOUBTFUL, .marked_share = 0.5 }
#define ONE_CLASS_OF_FIVE { .items = 5000, .classes = 5, PLAIN, .marking = MARK_CLASS }
/* clang-format on */

static const struct scenario random_samples[] = {
	{ "imagenet", .dataset = { .folder = "imagenet" }, .design = { .draws = 600 },
	    .methods = POOLED_ONLY },
	{ "misinfo", .dataset = { .folder = "misinfo-gpt4o" }, .design = { .draws = 600 },
	    .methods = POOLED_ONLY },
	{ "mmlu-cascade", .dataset = { .folder = "mmlu-9llms", .cascade = "llama3.2-1b,llama3.1-8b,gpt-4o" },
	    .design = { .draws = 600 }, .methods = SPLIT_ONLY },
	{ "ten-draws", .shape = ONE_CLASS_OF_FIVE, .design = { .draws = 10 }, .methods = POOLED_ONLY },
	{ "nearly-all", .shape = { .items = 300, .classes = 3, .levels = 4, PLAIN, .unanswered = 0.1 },
	    .design = { .draws = 290 }, .methods = POOLED_ONLY },
	{ "hard-items-lost", .shape = DOUBTFUL_HALF,
	    .design = { .draws = 2000, .skip_wrong = 1, .skips_lost = true }, .methods = POOLED_ONLY },
	{ "top-ups", .shape = DOUBTFUL_HALF, .design = { .draws = 300, .top_ups = 300 },
	    .methods = POOLED_ONLY },
	{ "confidence-strata", .shape = DOUBTFUL_HALF, .design = { .draws = 600, .marked_draws = 570 },
	    .methods = POOLED_ONLY },
	{ "class-strata", .shape = ONE_CLASS_OF_FIVE, .design = { .draws = 600, .marked_draws = 400 },
	    .methods = POOLED_ONLY },
};

static const struct scenario skewed_samples[] = {
	{ "mostly-doubtful", .shape = DOUBTFUL_HALF,
	    .design = { .draws = 300, .marked_draws = 225, .omission = OMIT_PI }, .methods = POOLED_ONLY },
	{ "only-doubtful", .shape = DOUBTFUL_HALF, .design = { .draws = 50, .marked_draws = 50 },
	    .methods = POOLED_ONLY },
	{ "mostly-sure", .shape = DOUBTFUL_HALF,
	    .design = { .draws = 300, .marked_draws = 75, .omission = OMIT_PI }, .methods = SPLIT_ONLY },
	{ "class-favoured", .shape = ONE_CLASS_OF_FIVE,
	    .design = { .draws = 300, .marked_draws = 120, .omission = OMIT_PI }, .methods = POOLED_ONLY },
	{ "class-shunned", .shape = ONE_CLASS_OF_FIVE,
	    .design = { .draws = 300, .marked_draws = 10, .omission = OMIT_PI }, .methods = POOLED_ONLY },
};

struct tally {
	size_t refused, unlikely;
};

static struct tally count_refusals(
    const struct scenario *scenario, struct world *world, const struct design *design)
{
	const struct lt_corpus corpus = world_corpus(world);
	size_t studies = study_count(scenario), refused = 0, unlikely = 0;
	for (size_t i = 0; i < studies; i++) {
		struct study study = study_draw(world, design, study_seed(i));
		struct lt_skew skew;
		g_assert_true(lt_find_skew(&corpus, &study.sample, &skew));
		g_assert_cmpfloat(skew.p, >=, 0);
		refused += skew.p < LT_PLAINLY;
		unlikely += skew.p < 0.01;
		study_free(&study);
	}
	print_row("%zu studies | refused %5.1f%% | p < 0.01 in %5.1f%%", studies, percent(refused, studies),
	    percent(unlikely, studies));
	return (struct tally){ refused, unlikely };
}

static void test_accepted(const struct scenario *scenario, struct world *world, const struct design *design)
{
	struct tally tally = count_refusals(scenario, world, design);
	g_assert_false(plainly_above(tally.refused, study_count(scenario), LT_PLAINLY));
	/* One in a million is too rare to measure, so the bound is also checked at one in a hundred.
	 * Confidences and classes may each spend that. */
	g_assert_false(plainly_above(tally.unlikely, study_count(scenario), 2 * 0.01));
}

static void test_refused(const struct scenario *scenario, struct world *world, const struct design *design)
{
	g_assert_cmpuint(count_refusals(scenario, world, design).refused, ==, study_count(scenario));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	add_scenario_tests("random", random_samples, G_N_ELEMENTS(random_samples), test_accepted);
	add_scenario_tests("skewed", skewed_samples, G_N_ELEMENTS(skewed_samples), test_refused);
	return g_test_run();
}
