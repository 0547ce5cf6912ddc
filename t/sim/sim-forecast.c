/* Forecasts from a pilot, against what studies of the planned size then certify on real corpora. A miss is
 * the distance from the forecast to those studies' mean coverage, over every pilot and target. */
#include "libstat/forecast.h"
#include "libstat/order.h"
#include "t/sim/scenario.h"

enum { TARGETS = 6, FULL_PILOTS = 20, SHORT_PILOTS = 3, FULL_STUDIES = 100, SHORT_STUDIES = 10 };
static const double targets[TARGETS] = { 0.02, 0.05, 0.1, 0.15, 0.2, 0.3 };

static const struct scenario scenarios[] = {
	{ "imagenet/600", { .folder = "imagenet" }, .design = { .draws = 600 }, .methods = BOTH_METHODS },
	{ "imagenet/2000", { .folder = "imagenet" }, .design = { .draws = 2000 }, .methods = POOLED_ONLY },
	{ "imdb/600", { .folder = "imdb" }, .design = { .draws = 600 }, .methods = POOLED_ONLY },
	{ "imdb/2000", { .folder = "imdb" }, .design = { .draws = 2000 }, .methods = POOLED_ONLY },
	{ "cifar10/600", { .folder = "cifar10" }, .design = { .draws = 600 }, .methods = POOLED_ONLY },
	{ "cifar10/2000", { .folder = "cifar10" }, .design = { .draws = 2000 }, .methods = POOLED_ONLY },
	{ "20news/600", { .folder = "20news" }, .design = { .draws = 600 }, .methods = POOLED_ONLY },
	{ "20news/2000", { .folder = "20news" }, .design = { .draws = 2000 }, .methods = POOLED_ONLY },
	{ "mmlu-gpt-4o/600", { .folder = "mmlu-9llms", .cascade = "gpt-4o" }, .design = { .draws = 600 },
	    .methods = POOLED_ONLY },
	{ "politeness/600", { .folder = "politeness-gpt4o" }, .design = { .draws = 600 },
	    .methods = POOLED_ONLY },
};

struct record {
	size_t pilots, studies;
	double coverages[TARGETS][FULL_STUDIES], means[TARGETS];
};

/* lt_forecast needs the random order that an index has. */
static void shuffle(struct world *world)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(study_seed(0) - 1);
	for (size_t i = 0; i < world->items; i++) {
		size_t j = i + random_below(random, world->items - i);
		struct lt_answer answer = world->answers[i];
		bool wrong = world->wrong[i];
		world->answers[i] = world->answers[j];
		world->wrong[i] = world->wrong[j];
		world->answers[j] = answer;
		world->wrong[j] = wrong;
	}
}

static void play_studies(struct world *world, const struct design *design, struct record *record)
{
	for (size_t i = 0; i < record->studies; i++) {
		struct study study = study_draw(world, design, study_seed(i));
		for (size_t t = 0; t < TARGETS; t++) {
			study.design.error = targets[t];
			record->coverages[t][i] = study_certify(&study).coverage;
			record->means[t] += record->coverages[t][i] / (double)record->studies;
		}
		study_free(&study);
	}
}

static void forecast(struct world *world, const struct design *design, size_t labels, guint32 seed,
    struct lt_forecast *forecasts)
{
	struct study pilot = study_draw(world, &(struct design){ .draws = labels }, seed);
	for (size_t i = 0; i < labels; i++)
		pilot.checked[i].use = design->method == LT_SPLIT ? LT_DEV : LT_CERT;
	for (size_t t = 0; t < TARGETS; t++)
		forecasts[t].error = targets[t];
	const struct lt_plan plan = { { .alpha = SIM_ALPHA, .method = design->method }, 0.5, design->draws,
		seed };
	const struct lt_corpus corpus = world_corpus(world);
	g_assert_true(lt_forecast(&plan, &corpus, &pilot.sample, forecasts, TARGETS));
	study_free(&pilot);
}

static void judge_pilots(
    struct world *world, const struct design *design, const struct record *record, size_t labels)
{
	/* Candidates are 1% of the corpus apart, so a range is only as fine as that. */
	const double step = 0.01;
	double misses[FULL_PILOTS * TARGETS], bias = 0, mean = 0;
	size_t count = record->pilots * TARGETS, inside = 0;
	for (size_t pilot = 0; pilot < record->pilots; pilot++) {
		struct lt_forecast forecasts[TARGETS];
		forecast(world, design, labels, study_seed(labels * FULL_STUDIES + pilot), forecasts);
		for (size_t t = 0; t < TARGETS; t++) {
			double miss = 100 * (forecasts[t].coverage - record->means[t]);
			misses[pilot * TARGETS + t] = fabs(miss);
			bias += miss / (double)count;
			mean += fabs(miss) / (double)count;
			for (size_t i = 0; i < record->studies; i++)
				inside += record->coverages[t][i] >= forecasts[t].low - step &&
				    record->coverages[t][i] <= forecasts[t].high + step;
		}
	}
	qsort(misses, count, sizeof *misses, lt_descending);
	double share_inside = percent(inside, count * record->studies);
	print_row(
	    "%zu pilots of %3zu | miss in points: median %4.1f, mean %4.1f, 90th percentile %4.1f, bias %+5.1f | in range %4.1f%%",
	    record->pilots, labels, misses[count / 2], mean, misses[count / 10], bias, share_inside);
	/* A share from n labels has a standard error of up to 50 / sqrt(n) points, and 8 in 10 from 20 pilots
	 * has one of 9. The short form has too few pilots to show more than a gross fault. */
	bool is_full = record->pilots == FULL_PILOTS;
	g_assert_cmpfloat(misses[count / 2], <, (is_full ? 2 : 5) * 50 / sqrt((double)labels));
	g_assert_cmpfloat(share_inside, >, is_full ? 80 - 2 * 9 : 40);
}

static void test_misses(const struct scenario *scenario, struct world *world, const struct design *design)
{
	(void)scenario;
	bool is_full = sim_is_full();
	struct record record = { is_full ? FULL_PILOTS : SHORT_PILOTS,
		.studies = is_full ? FULL_STUDIES : SHORT_STUDIES };
	shuffle(world);
	play_studies(world, design, &record);
	static const size_t pilots[] = { 100, 50, 300 };
	for (size_t i = 0; i < (is_full ? G_N_ELEMENTS(pilots) : 1); i++)
		judge_pilots(world, design, &record, pilots[i]);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	add_scenario_tests("forecast", scenarios, G_N_ELEMENTS(scenarios), test_misses);
	return g_test_run();
}
