/* False claims when Dawid-Skene resolves the answers of synthetic people. It is fitted to the sample alone,
 * and the claim is scored against a fit to their answers on the whole corpus. */
#include "libstat/dawid-skene.h"
#include "t/sim/scenario.h"

enum { PEOPLE = 6, PANEL = 3, CLASSES = 3 };

/* Two are experts, and the last mostly says class 0. */
static const double accuracy[PEOPLE] = { 0.98, 0.97, 0.85, 0.8, 0.7, 0.4 };

static const struct scenario scenarios[] = {
	{ "flat", .shape = { .items = 4000, .classes = CLASSES, .bands = { { 1, 0.1 } } },
	    .design = { .draws = 400 }, .methods = POOLED_ONLY, .short_studies = 30 },
	{ "rising", .shape = { .items = 4000, .classes = CLASSES, .bands = { { 0.5, 0.01 }, { 1, 0.3 } } },
	    .design = { .error = 0.15, .draws = 400 }, .met_at_least = 0.4, .short_studies = 30 },
};

static void vote(GRand *random, uint32_t truth, struct lt_vote *votes)
{
	size_t people[PEOPLE] = { 0, 1, 2, 3, 4, 5 };
	shuffle_front(random, people, PEOPLE, PANEL);
	for (size_t v = 0; v < PANEL; v++) {
		uint32_t mistake = people[v] + 1 == PEOPLE
		    ? 0
		    : (truth + 1 + (uint32_t)random_below(random, CLASSES - 1)) % CLASSES;
		votes[v] = (struct lt_vote){ (uint32_t)people[v],
			g_rand_double(random) < accuracy[people[v]] ? truth : mistake };
	}
}

static uint64_t lot(const void *data, size_t item, uint32_t label)
{
	(void)data;
	return (item + label) % CLASSES;
}

static void resolve(struct lt_ballot *ballots, size_t items)
{
	g_assert_true(lt_dawid_skene(&(struct lt_election){ ballots, items, PEOPLE, CLASSES, lot, NULL }));
}

static struct outcome play(
    struct world *world, const struct design *design, const struct lt_ballot *all, guint32 seed)
{
	struct study study = study_draw(world, design, seed);
	g_autofree struct lt_ballot *ballots = g_new(struct lt_ballot, design->draws);
	g_autofree bool *wrong = g_new(bool, design->draws);
	for (size_t i = 0; i < design->draws; i++)
		ballots[i] = all[study.checked[i].answers - world->answers];
	resolve(ballots, design->draws);
	for (size_t i = 0; i < design->draws; i++) {
		wrong[i] = ballots[i].label != study.checked[i].answers->label;
		study.checked[i].wrong = &wrong[i];
	}
	struct outcome outcome = study_certify(&study);
	study_free(&study);
	return outcome;
}

static void test_resolved(const struct scenario *scenario, struct world *world, const struct design *design)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(study_seed(0));
	g_autofree struct lt_vote *votes = g_new(struct lt_vote, PANEL * world->items);
	g_autofree struct lt_ballot *ballots = g_new(struct lt_ballot, world->items);
	for (size_t i = 0; i < world->items; i++) {
		vote(random, (world->answers[i].label + world->wrong[i]) % CLASSES, votes + PANEL * i);
		ballots[i] = (struct lt_ballot){ .votes = votes + PANEL * i, .count = PANEL };
	}
	resolve(ballots, world->items);
	size_t errors = 0;
	for (size_t i = 0; i < world->items; i++)
		errors += world->wrong[i] = ballots[i].label != world->answers[i].label;

	/* With no target, it is put just below the error of the whole corpus. */
	struct design aimed = *design;
	aimed.error = design->error > 0 ? design->error : (double)(errors - 1) / (double)world->items;
	size_t studies = study_count(scenario) / (sim_is_full() ? 2 : 1), met = 0, false_claims = 0;
	for (size_t i = 1; i <= studies; i++) {
		struct outcome outcome = play(world, &aimed, ballots, study_seed(i));
		met += outcome.outlook.status == LT_MET;
		false_claims += outcome.false_claim;
	}
	print_row("%zu studies | met %5.1f%% | false claims %4.1f%%", studies, percent(met, studies),
	    percent(false_claims, studies));
	g_assert_false(plainly_above(false_claims, studies, SIM_ALPHA));
	g_assert_false(plainly_below(met, studies, scenario->met_at_least));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	add_scenario_tests("dawid-skene", scenarios, G_N_ELEMENTS(scenarios), test_resolved);
	return g_test_run();
}
