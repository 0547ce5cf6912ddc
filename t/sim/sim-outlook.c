/* What an unmet contract says: how often "infeasible" is wrong, and how often a projection comes true.
 * Neither is guaranteed, so the limits here are set a little beyond the measured rates, to catch a decline.
 */
#include "t/sim/scenario.h"

/* clang-format off */
#define GOOD_HEAD { .items = 10000, .bands = { { 0.3, 0.03 }, { 1, 0.4 } } }
/* clang-format on */

static const struct scenario scenarios[] = {
	{ "imagenet-60", .dataset = { .folder = "imagenet" }, .design = { .error = 0.05, .draws = 60 } },
	{ "imagenet-200", .dataset = { .folder = "imagenet" }, .design = { .error = 0.05, .draws = 200 } },
	{ "cifar10-100", .dataset = { .folder = "cifar10" }, .design = { .error = 0.02, .draws = 100 } },
	{ "imdb-100", .dataset = { .folder = "imdb" }, .design = { .error = 0.05, .draws = 100 } },
	{ "misinfo-150", .dataset = { .folder = "misinfo-gpt4o" }, .design = { .error = 0.2, .draws = 150 } },
	{ "mmlu-8b-200", .dataset = { .folder = "mmlu-9llms", .cascade = "llama3.1-8b" },
	    .design = { .error = 0.1, .draws = 200 } },
	{ "good-head-100", .shape = GOOD_HEAD, .design = { .error = 0.1, .draws = 100 } },
	{ "good-head-300", .shape = GOOD_HEAD, .design = { .error = 0.1, .draws = 300 } },
	{ "flat-good-100", .shape = { .items = 10000, .bands = { { 1, 0.05 } } },
	    .design = { .error = 0.1, .draws = 100 } },
};

static const struct scenario hopeless[] = {
	{ "one-confidence", .shape = { .items = 10000, .levels = 1, .bands = { { 1, 0.2 } } },
	    .design = { .error = 0.1, .draws = 200 } },
	{ "flat", .shape = { .items = 10000, .bands = { { 1, 0.3 } } },
	    .design = { .error = 0.1, .draws = 400 } },
};

struct ranked {
	double confidence;
	bool wrong;
};

static int surest_first(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;
	return (a->confidence < b->confidence) - (a->confidence > b->confidence);
}

/* The largest share of the corpus that a threshold covers within the target. */
static double best_coverage(const struct world *world, double error)
{
	g_autofree struct ranked *items = g_new(struct ranked, world->items);
	for (size_t i = 0; i < world->items; i++)
		items[i] = (struct ranked){ world->answers[i].confidence, world->wrong[i] };
	qsort(items, world->items, sizeof *items, surest_first);
	size_t best = 0, wrong = 0;
	for (size_t n = 1; n <= world->items && items[n - 1].confidence >= 0; n++) {
		wrong += items[n - 1].wrong;
		bool ends_a_tie = n == world->items || items[n].confidence < items[n - 1].confidence;
		best = ends_a_tie && (double)wrong <= error * (double)n ? n : best;
	}
	return (double)best / (double)world->items;
}

static int ascending(const void *left, const void *right)
{
	size_t a = *(const size_t *)left, b = *(const size_t *)right;
	return (a > b) - (a < b);
}

static void test_feasible(const struct scenario *scenario, struct world *world, const struct design *design)
{
	size_t studies = study_count(scenario), met = 0, infeasible = 0, projected = 0, came_true = 0;
	g_autofree size_t *needed = g_new0(size_t, studies);
	for (size_t i = 0; i < studies; i++) {
		struct lt_outlook outlook = study_play(world, design, study_seed(i)).outlook;
		met += outlook.status == LT_MET;
		infeasible += outlook.status == LT_INFEASIBLE;
		if (outlook.labels_needed == 0 || outlook.labels_needed > world->items)
			continue;
		g_assert_cmpuint(outlook.labels_needed, >, design->draws);
		struct design continued = *design;
		continued.draws = needed[projected++] = outlook.labels_needed;
		came_true += study_play(world, &continued, study_seed(i)).outlook.status == LT_MET;
	}
	qsort(needed, projected, sizeof *needed, ascending);
	double best = best_coverage(world, design->error);
	print_row(
	    "%zu studies | best coverage %.2f | met %4.1f%% | infeasible %4.1f%% | projected %4.1f%% (median %zu), then met %4.1f%%",
	    studies, best, percent(met, studies), percent(infeasible, studies), percent(projected, studies),
	    needed[projected / 2], percent(came_true, projected));
	g_assert_cmpfloat(best, >=, 0.2);
	g_assert_false(plainly_above(infeasible, studies, 0.15));
	g_assert_false(plainly_below(came_true, projected, design->method == LT_POOLED ? 0.25 : 0.05));
}

static void test_hopeless(const struct scenario *scenario, struct world *world, const struct design *design)
{
	size_t studies = study_count(scenario), infeasible = 0;
	for (size_t i = 0; i < studies; i++)
		infeasible += study_play(world, design, study_seed(i)).outlook.status == LT_INFEASIBLE;
	print_row("%zu studies | infeasible %4.1f%%", studies, percent(infeasible, studies));
	g_assert_false(plainly_below(infeasible, studies, 0.6));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	add_scenario_tests("outlook", scenarios, G_N_ELEMENTS(scenarios), test_feasible);
	add_scenario_tests("hopeless", hopeless, G_N_ELEMENTS(hopeless), test_hopeless);
	return g_test_run();
}
