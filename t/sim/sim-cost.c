/* The human labels that a whole study takes: its draws, and the items that its rule leaves out. The excess is
 * what that comes to beyond the floor, which is the cost of the best threshold, known in advance. */
#include "libstat/order.h"
#include "t/sim/course.h"
#include "t/sim/scenario.h"

enum { SHORT_STUDIES = 10, FULL_STUDIES = 400 };

struct row {
	struct dataset dataset;
	double error;
};

static const struct row rows[] = {
	{ { "cifar10" }, 0.05 },
	{ { "cifar10" }, 0.1 },
	{ { "20news" }, 0.05 },
	{ { "20news" }, 0.1 },
	{ { "imdb" }, 0.05 },
	{ { "imdb" }, 0.1 },
	{ { "imagenet" }, 0.05 },
	{ { "imagenet" }, 0.1 },
	{ { "snli", "bert-base-uncased" }, 0.05 },
	{ { "snli", "bert-base-uncased" }, 0.1 },
	{ { "imagenet" }, 0.02 },
	{ { "imdb" }, 0.01 },
	{ { "mmlu-9llms", "llama3.1-8b" }, 0.05 },
	{ { "mmlu-9llms", "llama3.2-3b" }, 0.1 },
	/* Set aside. */
	{ { "snli", "roberta-base" }, 0.02 },
	{ { "snli", "roberta-base" }, 0.05 },
	{ { "snli", "roberta-base" }, 0.1 },
	{ { "mmlu-9llms", "gpt-4o" }, 0.1 },
	{ { "mmlu-9llms", "gpt-4o-mini" }, 0.15 },
	{ { "mmlu-9llms", "llama3.1-70b" }, 0.05 },
	{ { "mmlu-9llms", "llama3.1-405b" }, 0.1 },
	{ { "mmlu-9llms", "qwen2.5-72b-instruct" }, 0.2 },
	{ { "misinfo-gpt4o" }, 0.2 },
	{ { "politeness-gpt4o" }, 0.3 },
	{ { "pairwise-judges", "gpt-4-turbo" }, 0.15 },
	{ { "cifar10" }, 0.02 },
	{ { "20news" }, 0.03 },
	{ { "imdb" }, 0.15 },
	{ { "imagenet" }, 0.2 },
};

static int by_confidence(const void *left, const void *right, void *data)
{
	const struct world *world = data;
	return lt_descending(&world->answers[*(const size_t *)left].confidence,
	    &world->answers[*(const size_t *)right].confidence);
}

static size_t floor_of(struct world *world, double error)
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
	return world->items - best;
}

static void test_row(const void *data)
{
	const struct row *row = data;
	g_autoptr(World) world = real_world(&row->dataset);
	if (!world)
		return;
	size_t studies = g_strcmp0(g_getenv("LT_SIM"), "full") == 0 ? FULL_STUDIES : SHORT_STUDIES;
	for (enum lt_method method = LT_POOLED; method <= LT_SPLIT; method++) {
		double cost = 0, squares = 0;
		size_t rounds = 0, false_claims = 0;
		for (size_t i = 0; i < studies; i++) {
			struct course_outcome outcome =
			    course_play(world, &(struct design){ .method = method, .error = row->error },
			        &(struct habit){ .skips_audits = true }, study_seed(i));
			double labels = (double)(world->items - outcome.delivered);
			cost += labels / (double)studies;
			squares += labels * labels / (double)studies;
			rounds = MAX(rounds, outcome.rounds);
			false_claims += outcome.false_claim;
		}
		print_row("%s | floor %5zu | cost %5.0f +- %3.0f | at most %zu rounds | false claims %4.1f%%",
		    method == LT_POOLED ? "pooled" : "split ", floor_of(world, row->error), cost,
		    sqrt(fmax(0, squares - cost * cost) / (double)studies), rounds,
		    percent(false_claims, studies));
		g_assert_false(plainly_above(false_claims, studies, SIM_ALPHA));
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (const struct row *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
		g_autofree char *path = g_strdup_printf("/cost/%s/%s/%g", row->dataset.folder,
		    row->dataset.cascade ? row->dataset.cascade : "classifier", row->error);
		g_test_add_data_func(path, row, test_row);
	}
	return g_test_run();
}
