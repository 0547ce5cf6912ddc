/* The human labels that a whole study takes: its draws, and the items that its rule leaves out. The excess is
 * what that comes to beyond the floor, which is the cost of the best threshold, known in advance. */
#include "libstat/forecast.h"
#include "libstat/order.h"
#include "t/sim/course.h"
#include "t/sim/scenario.h"

enum { SHORT_STUDIES = 6, FULL_STUDIES = 1000, OTHER_STUDIES = 200, MOST_ROUNDS = 8 };

struct row {
	struct dataset dataset;
	double error;
	double ladder;                /* the mean cost of the ladder with three entry points */
	double floor, split, bargain; /* NaN where they are not known */
};

/* The ladder's costs are means of 400 to 1,000 studies at commit 6f02885. The constants of libstat/staging.c
 * were chosen on these rows and the benchmark's. */
/* clang-format off */
#define ROW(folder, source, error, ladder) { { folder, source, 0 }, error, ladder, NAN, NAN, NAN }
static const struct row also_tuned_on[] = {
	ROW("snli", "roberta-base", 0.02, 7762),
	ROW("snli", "roberta-base", 0.05, 2898),
	ROW("snli", "roberta-base", 0.1, 686),
	ROW("mmlu-9llms", "gpt-4o", 0.1, 708),
	ROW("mmlu-9llms", "gpt-4o-mini", 0.15, 816),
	ROW("mmlu-9llms", "llama3.1-70b", 0.05, 1751),
	ROW("mmlu-9llms", "llama3.1-405b", 0.1, 620),
	ROW("mmlu-9llms", "qwen2.5-72b-instruct", 0.2, 269),
	ROW("misinfo-gpt4o", NULL, 0.2, 1428),
	ROW("politeness-gpt4o", NULL, 0.3, 3403),
	ROW("pairwise-judges", "gpt-4-turbo", 0.15, 433),
	ROW("cifar10", NULL, 0.02, 2957),
	ROW("20news", NULL, 0.03, 2448),
	ROW("imdb", NULL, 0.15, 556),
	ROW("imagenet", NULL, 0.2, 4358),
};

/* These had no part in choosing them. */
static const struct row set_aside[] = {
	ROW("mmlu-9llms", "qwen2.5-32b-coder-instruct", 0.1, 1256),
	ROW("mmlu-9llms", "qwen2.5-32b-coder-instruct", 0.2, 603),
	ROW("mmlu-9llms", "qwen2.5-72b-instruct", 0.1, 859),
	ROW("mmlu-9llms", "llama3.1-70b", 0.15, 567),
	ROW("mmlu-9llms", "llama3.1-8b", 0.2, 1114),
	ROW("mmlu-9llms", "llama3.1-405b", 0.05, 1479),
	ROW("mmlu-9llms", "gpt-4o", 0.05, 1490),
	ROW("mmlu-9llms", "gpt-4o", 0.15, 458),
	ROW("mmlu-9llms", "gpt-4o-mini", 0.1, 1353),
	ROW("snli", "bert-base-uncased", 0.03, 6748),
	ROW("snli", "roberta-base", 0.07, 1558),
	ROW("cifar10", NULL, 0.03, 2293),
	ROW("20news", NULL, 0.02, 3509),
	ROW("20news", NULL, 0.07, 975),
	ROW("imdb", NULL, 0.03, 13796),
	ROW("imagenet", NULL, 0.15, 9540),
	ROW("misinfo-gpt4o", NULL, 0.25, 426),
	ROW("politeness-gpt4o", NULL, 0.35, 2138),
	ROW("pairwise-judges", "gpt-3.5-turbo", 0.25, 292),
};
/* clang-format on */

static int by_confidence(const void *left, const void *right, void *data)
{
	const struct world *world = data;
	return lt_descending(&world->answers[*(const size_t *)left].confidence,
	    &world->answers[*(const size_t *)right].confidence);
}

static double floor_of(struct world *world, double error)
{
	g_autofree size_t *order = g_new(size_t, world->items);
	for (size_t i = 0; i < world->items; i++)
		order[i] = i;
	qsort_r(order, world->items, sizeof *order, by_confidence, world);
	size_t wrong = 0, best = 0;
	for (size_t i = 0; i < world->items && world->answers[order[i]].confidence >= 0; i++) {
		wrong += world->wrong[order[i]];
		bool ends_ties = i + 1 == world->items || by_confidence(&order[i], &order[i + 1], world) != 0;
		best = ends_ties && (double)wrong <= error * (double)(i + 1) + 1e-9 ? i + 1 : best;
	}
	return (double)(world->items - best);
}

struct cost {
	double mean, deviation;
	size_t studies, rounds, false_claims;
};

static struct cost cost_of(const struct world *world, struct design design, size_t studies)
{
	struct cost cost = { .studies = sim_is_full() ? studies : SHORT_STUDIES };
	double squares = 0;
	for (size_t i = 0; i < cost.studies; i++) {
		struct course_outcome outcome =
		    course_play(world, &design, &(struct habit){ .skips_audits = true }, study_seed(i));
		double labels = (double)(world->items - outcome.delivered);
		cost.mean += labels / (double)cost.studies;
		squares += labels * labels / (double)cost.studies;
		cost.rounds = MAX(cost.rounds, outcome.rounds);
		cost.false_claims += outcome.false_claim;
	}
	cost.deviation = sqrt(fmax(0, squares - cost.mean * cost.mean));
	g_assert_false(plainly_above(cost.false_claims, cost.studies, SIM_ALPHA));
	return cost;
}

/* The benchmark's figures are means of 200 studies. */
static void reproduce(const char *name, struct cost cost, double published, bool must_agree)
{
	double error = cost.deviation * sqrt(1 / (double)cost.studies + 1.0 / 200);
	print_row("    %-6s %5.0f, where the benchmark has %5.0f +- %.0f", name, cost.mean, published, error);
	if (must_agree)
		g_assert_cmpfloat_with_epsilon(cost.mean, published, 4 * error);
}

/* Gives the ratio of the rival's excess to ours, or NaN if the corpus is absent. */
static double play_row(const struct row *row, double rival, bool must_agree)
{
	g_autoptr(World) world = real_world(&row->dataset);
	if (!world)
		return NAN;
	double floor = floor_of(world, row->error);
	struct design design = { .method = LT_POOLED, .error = row->error };
	struct cost cost = cost_of(world, design, isnan(row->bargain) ? FULL_STUDIES / 2 : FULL_STUDIES);
	double ratio = (rival - floor) / (cost.mean - floor);
	print_row(
	    "%s %s %g | floor %.0f | cost %.0f +- %.0f | rival %.0f | ratio %.2f | %zu rounds | false claims %.1f%%",
	    row->dataset.folder, row->dataset.cascade ? row->dataset.cascade : "", row->error, floor,
	    cost.mean, cost.deviation / sqrt((double)cost.studies), rival, ratio, cost.rounds,
	    percent(cost.false_claims, cost.studies));
	g_assert_cmpuint(cost.rounds, <=, MOST_ROUNDS);
	if (isnan(row->floor))
		return ratio;
	g_assert_cmpfloat(floor, ==, row->floor);
	if (sim_is_full()) {
		reproduce("split",
		    cost_of(world, (struct design){ .method = LT_SPLIT, .error = row->error }, OTHER_STUDIES),
		    row->split, must_agree);
		design.draws = lt_planned_size(world->items, row->error);
		reproduce("ladder", cost_of(world, design, OTHER_STUDIES), row->ladder, must_agree);
	}
	return ratio;
}

/* A few studies a row tell the mean only roughly. */
static void judge_mean(double sum_of_logs, size_t rows, double at_least)
{
	double mean = exp(sum_of_logs / (double)rows);
	if (isnan(mean))
		return;
	print_row("geometric mean of the ratios %.3f", mean);
	g_assert_cmpfloat(mean, >=, sim_is_full() ? at_least : 0.75 * at_least);
}

struct benchmark {
	const char *path;
	double ratio_at_least;
	/* On hard corpora the benchmark's ladder lacks our strictest entry point, and its split study draws
	 * on past 4H. */
	bool must_agree;
};

static void test_against_bargain(const void *data)
{
	const struct benchmark *benchmark = data;
	g_autofree char *text = NULL;
	if (!g_file_get_contents(benchmark->path, &text, NULL, NULL)) {
		g_test_skip_printf("%s is absent", benchmark->path);
		return;
	}
	g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
	g_assert_cmpstr(g_strchomp(lines[0]), ==, "dataset,source,error,items,floor,split,pooled,bargain");
	double sum_of_logs = 0;
	for (char **line = lines + 1; *line; line++) {
		g_auto(GStrv) cells = g_strsplit(*line, ",", -1);
		const struct row row = { { cells[0], g_str_equal(cells[1], "classifier") ? NULL : cells[1],
			                     0 },
			.error = g_ascii_strtod(cells[2], NULL), .floor = g_ascii_strtod(cells[4], NULL),
			.split = g_ascii_strtod(cells[5], NULL), .ladder = g_ascii_strtod(cells[6], NULL),
			.bargain = g_ascii_strtod(cells[7], NULL) };
		sum_of_logs += log(play_row(&row, row.bargain, benchmark->must_agree));
	}
	judge_mean(sum_of_logs, g_strv_length(lines) - 1, benchmark->ratio_at_least);
}

struct table {
	const struct row *rows;
	size_t count;
};

static void test_against_ladder(const void *data)
{
	const struct table *table = data;
	double sum_of_logs = 0;
	for (const struct row *row = table->rows; row < table->rows + table->count; row++)
		sum_of_logs += log(play_row(row, row->ladder, false));
	judge_mean(sum_of_logs, table->count, 1);
}

int main(int argc, char **argv)
{
	static const struct benchmark usual = { "../shared/bench/human-labels.csv", 1.6, true },
	                              hard = { "../shared/bench/human-labels-hard.csv", 1, false };
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	g_test_add_data_func("/cost/usual", &usual, test_against_bargain);
	g_test_add_data_func("/cost/hard", &hard, test_against_bargain);
	static const struct table tuned = { also_tuned_on, G_N_ELEMENTS(also_tuned_on) },
	                          fresh = { set_aside, G_N_ELEMENTS(set_aside) };
	g_test_add_data_func("/cost/also-tuned-on", &tuned, test_against_ladder);
	g_test_add_data_func("/cost/set-aside", &fresh, test_against_ladder);
	return g_test_run();
}
