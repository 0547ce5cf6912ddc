/* False claims on real corpora, and the coverage that the pooled method is known to reach. */
#include "libstat/order.h"
#include "t/sim/scenario.h"

#define SNLI_CASCADE "bert-base-uncased,roberta-base"
#define MMLU_CASCADE "llama3.1-8b,llama3.1-70b,llama3.1-405b"

static const struct scenario scenarios[] = {
	{ "imagenet", .dataset = { .folder = "imagenet" }, .design = { .error = 0.1, .draws = 600 },
	    .met_at_least = 0.5 },
	{ "cifar10", .dataset = { .folder = "cifar10" }, .design = { .error = 0.05, .draws = 600 },
	    .met_at_least = 0.5 },
	{ "cifar10-per-class", .dataset = { .folder = "cifar10" },
	    .design = { .error = 0.05, .draws = 3000, .per_class = true }, .met_at_least = 0.5 },
	{ "imdb", .dataset = { .folder = "imdb" }, .design = { .error = 0.05, .draws = 600 },
	    .met_at_least = 0.5 },
	{ "imdb-per-class", .dataset = { .folder = "imdb" },
	    .design = { .error = 0.05, .draws = 1200, .per_class = true }, .met_at_least = 0.5 },
	{ "20news", .dataset = { .folder = "20news" }, .design = { .error = 0.05, .draws = 600 },
	    .met_at_least = 0.5 },
	{ "misinfo", .dataset = { .folder = "misinfo-gpt4o" }, .design = { .error = 0.18, .draws = 600 } },
	{ "misinfo-over-half", .dataset = { .folder = "misinfo-gpt4o" },
	    .design = { .error = 0.2, .draws = 1200 } },
	{ "politeness", .dataset = { .folder = "politeness-gpt4o" },
	    .design = { .error = 0.3, .draws = 600 } },
	{ "sentiment-score", .dataset = { .folder = "sentiment-score-gpt4o", .tolerance = 0.25 },
	    .design = { .error = 0.1, .draws = 600 } },
	{ "snli-roberta", .dataset = { .folder = "snli", .cascade = "roberta-base" },
	    .design = { .error = 0.05, .draws = 600 }, .met_at_least = 0.5 },
	{ "mmlu-gpt-4o", .dataset = { .folder = "mmlu-9llms", .cascade = "gpt-4o" },
	    .design = { .error = 0.1, .draws = 600 }, .met_at_least = 0.5 },
	{ "snli-cascade", .dataset = { .folder = "snli", .cascade = SNLI_CASCADE },
	    .design = { .error = 0.05, .draws = 1200 }, .met_at_least = 0.5 },
	{ "snli-cascade-per-class", .dataset = { .folder = "snli", .cascade = SNLI_CASCADE },
	    .design = { .error = 0.1, .draws = 2000, .per_class = true }, .methods = SPLIT_ONLY,
	    .met_at_least = 0.5 },
	{ "mmlu-cascade", .dataset = { .folder = "mmlu-9llms", .cascade = MMLU_CASCADE },
	    .design = { .error = 0.15, .draws = 800 }, .met_at_least = 0.5 },
};

static const struct scenario imagenet = { "imagenet", .dataset = { .folder = "imagenet" },
	.design = { .error = 0.1, .draws = 600 }, .methods = POOLED_ONLY, .short_studies = 300 };

/* An independent simulation of the method gives a mean of 0.69, and 0.62 to 0.75 for 90% of seeds.
 * The tolerances allow for its rounding, for steps of 0.01 between candidates, and for 300 studies. */
static void test_coverage(const struct scenario *scenario, struct world *world, const struct design *design)
{
	size_t studies = study_count(scenario);
	g_autofree double *coverages = g_new(double, studies);
	double mean = 0;
	for (size_t i = 0; i < studies; i++) {
		coverages[i] = study_play(world, design, study_seed(i)).coverage;
		mean += coverages[i] / (double)studies;
	}
	qsort(coverages, studies, sizeof *coverages, lt_descending);
	double high = coverages[studies / 20], low = coverages[studies - 1 - studies / 20];
	print_row(
	    "%zu studies | mean coverage %.3f | 90%% of seeds in %.2f to %.2f", studies, mean, low, high);
	g_assert_cmpfloat_with_epsilon(mean, 0.69, 0.02);
	g_assert_cmpfloat_with_epsilon(low, 0.62, 0.035);
	g_assert_cmpfloat_with_epsilon(high, 0.75, 0.025);
}

static const struct scenario cascades[] = {
	{ "mmlu", .dataset = { .folder = "mmlu-9llms", .cascade = "llama3.1-8b,gpt-4o-mini,gpt-4o" },
	    .design = { .error = 0.1, .draws = 600 }, .methods = POOLED_ONLY },
	{ "snli", .dataset = { .folder = "snli", .cascade = SNLI_CASCADE },
	    .design = { .error = 0.05, .draws = 600 }, .methods = POOLED_ONLY },
	{ "mmlu-llamas", .dataset = { .folder = "mmlu-9llms", .cascade = MMLU_CASCADE },
	    .design = { .error = 0.1, .draws = 600 }, .methods = POOLED_ONLY },
};

/* A cascade is worth having only if it loses little coverage, and saves calls to its last source. */
static void test_cascade(const struct scenario *scenario, struct world *world, const struct design *design)
{
	g_autoptr(World) last = real_world(
	    &(struct dataset){ scenario->dataset.folder, strrchr(scenario->dataset.cascade, ',') + 1, 0 });
	size_t studies = study_count(scenario);
	double together = 0, cheaper = 0, alone = 0;
	for (size_t i = 0; i < studies; i++) {
		struct outcome outcome = study_play(world, design, study_seed(i));
		together += outcome.coverage / (double)studies;
		cheaper += outcome.by_cheaper_tiers / (double)studies;
		alone += study_play(last, design, study_seed(i)).coverage / (double)studies;
	}
	print_row("%zu studies | coverage %.3f, of which cheaper tiers %.3f | last source alone %.3f",
	    studies, together, cheaper, alone);
	g_assert_cmpfloat(together, >=, 0.9 * alone);
	g_assert_cmpfloat(cheaper, >=, 0.25);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	add_scenarios("real", scenarios, G_N_ELEMENTS(scenarios));
	add_scenario_tests("coverage", &imagenet, 1, test_coverage);
	add_scenario_tests("cascade", cascades, G_N_ELEMENTS(cascades), test_cascade);
	return g_test_run();
}
