/* Two contracts on one synthetic corpus: false claims under their shared rule, and under the intersection
 * of rules that were tested apart. */
#include "t/sim/scenario.h"

enum { LOOSE, TIGHT, CONTRACTS };

/* The scenario is that of the contract with the loose tolerance, at SIM_ALPHA. */
struct pair {
	struct scenario scenario;
	/* With the tight tolerance these items are wrong as well. Only the error rates are read. */
	struct shape tight_shape;
	double tight_error, tight_alpha;
	bool tight_per_class;
	bool intersection_fails;
};

/* clang-format off */
/* A clean head starts the walk. After it, every threshold has an error of 0.101 times `scale`. */
#define PLATEAU(scale) .bands = { { 0.3, 0.01 * (scale) }, { 0.35, 0.65 * (scale) }, { 1, 0.101 * (scale) } }
/* clang-format on */

/* Where tight rates are a whole multiple of the loose ones, the errors nest and both rates are exact. */
static const struct pair pairs[] = {
	{ { "both-just-above", .shape = { .items = 10000, .bands = { { 1, 0.0505 } } },
	      .design = { .error = 0.05, .draws = 600 } },
	    .tight_shape = { .bands = { { 1, 0.101 } } }, .tight_error = 0.1, .tight_alpha = 0.05 },
	{ { "both-plateau", .shape = { .items = 10000, PLATEAU(0.5) },
	      .design = { .error = 0.05, .draws = 1200 }, .met_at_least = 0.5 },
	    .tight_shape = { PLATEAU(1) }, .tight_error = 0.1, .tight_alpha = 0.1 },
	{ { "loose-plateau", .shape = { .items = 10000, PLATEAU(1) },
	      .design = { .error = 0.1, .draws = 600 }, .met_at_least = 0.5 },
	    .tight_shape = { .bands = { { 1, 0.05 } } }, .tight_error = 0.35, .tight_alpha = 0.01 },
	{ { "tight-plateau", .shape = { .items = 10000, PLATEAU(0.2) },
	      .design = { .error = 0.1, .draws = 1000 }, .met_at_least = 0.5 },
	    .tight_shape = { PLATEAU(1) }, .tight_error = 0.1, .tight_alpha = 0.02 },
	{ { "cascade-per-class", .shape = { .items = 10000, .tiers = 2, .classes = 2, PLATEAU(0.5) },
	      .design = { .error = 0.05, .draws = 4000 }, .methods = SPLIT_ONLY, .met_at_least = 0.5 },
	    .tight_shape = { PLATEAU(1) }, .tight_error = 0.1, .tight_alpha = 0.05, .tight_per_class = true },
	/* The gross errors are confident ones. The whole corpus dilutes them, but the tight contract keeps
	   only the head. */
	{ { "gross-when-sure", .shape = { .items = 10000, .bands = { { 0.2, 0.08 }, { 1, 0.002 } } },
	      .design = { .error = 0.05, .draws = 2000 } },
	    .tight_shape = { .bands = { { 0.2, 0.08 }, { 1, 0.9 } } }, .tight_error = 0.25,
	    .tight_alpha = 0.1, .intersection_fails = true },
	/* Likewise they are in class 0, which alone passes the tight contract's test of each class. */
	{ { "gross-in-one-class",
	      .shape = { .items = 10000,
	          .classes = 4,
	          .bands = { { 1, 0.002 } },
	          .marking = MARK_CLASS,
	          .marked_error = 0.07 },
	      .design = { .error = 0.05, .draws = 2000 } },
	    .tight_shape = { .bands = { { 1, 0.5 } }, .marked_error = 0.07 }, .tight_error = 0.25,
	    .tight_alpha = 0.1, .tight_per_class = true, .intersection_fails = true },
};

/* One contract, and its view of the corpus and of a study. */
struct side {
	struct world *world;
	struct design design;
	double alpha;
	struct study study;
};

struct tally {
	size_t met, false_claims[CONTRACTS];
	double coverage;
};

static struct world *tight_world(const struct pair *pair, const struct world *loose)
{
	struct shape shape = pair->scenario.shape;
	for (size_t b = 0; b < MAX_BANDS; b++)
		shape.bands[b] = pair->tight_shape.bands[b];
	shape.marked_error = pair->tight_shape.marked_error;
	struct world *world = synthetic_world(&shape);
	for (size_t at = 0; at < world->items * world->tiers; at++)
		world->wrong[at] |= loose->wrong[at];
	return world;
}

static void certify(const struct side *own, const struct side *other, bool shared, struct lt_verdict *verdict)
{
	const struct lt_corpus corpus = world_corpus(own->world);
	const struct lt_partner partner = { other->design.error, other->alpha, &other->study.sample };
	const struct lt_risk_contract contract = { .error = own->design.error,
		.alpha = own->alpha,
		.per_class = own->design.per_class || (shared && other->design.per_class),
		.method = own->design.method,
		.partners = &partner,
		.partner_count = shared };
	g_assert_true(lt_selective_risk(&contract, &corpus, &own->study.sample, verdict));
}

/* Delivers the labels that both contracts' rules accept. */
static void play(const struct side *sides, bool shared, struct tally *tally)
{
	const struct world *world = sides[LOOSE].world;
	struct lt_verdict loose, tight;
	certify(&sides[LOOSE], &sides[TIGHT], shared, &loose);
	certify(&sides[TIGHT], &sides[LOOSE], shared, &tight);
	size_t accepted = 0, delivered = 0, wrong[CONTRACTS] = { 0 };
	for (size_t i = 0; i < world->items; i++) {
		const struct lt_answer *answers = &world->answers[i * world->tiers];
		size_t tier = accepting_tier(&loose.rule, answers);
		bool agreed = tier == accepting_tier(&tight.rule, answers);
		g_assert_true(agreed || !shared);
		if (!agreed || tier == world->tiers)
			continue;
		accepted++;
		if (sides[LOOSE].study.withheld[i])
			continue;
		delivered++;
		for (size_t c = 0; c < CONTRACTS; c++)
			wrong[c] += sides[c].world->wrong[i * world->tiers + tier];
	}
	tally->met += loose.outlook.status == LT_MET && tight.outlook.status == LT_MET;
	tally->coverage += (double)accepted / (double)world->items;
	for (size_t c = 0; c < CONTRACTS; c++)
		tally->false_claims[c] += (double)wrong[c] > sides[c].design.error * (double)delivered + 1e-9;
	lt_verdict_free(&loose);
	lt_verdict_free(&tight);
}

static void test_false_claims(
    const struct scenario *scenario, struct world *world, const struct design *design)
{
	const struct pair *pair = (const struct pair *)scenario;
	g_autoptr(World) tight = tight_world(pair, world);
	struct side sides[CONTRACTS] = { { world, *design, .alpha = SIM_ALPHA },
		{ tight, *design, .alpha = pair->tight_alpha } };
	sides[TIGHT].design.error = pair->tight_error;
	sides[TIGHT].design.per_class = pair->tight_per_class;

	size_t studies = study_count(scenario);
	struct tally shared = { 0 }, apart = { 0 };
	for (size_t i = 0; i < studies; i++) {
		for (size_t c = 0; c < CONTRACTS; c++) /* one seed, so the same draws */
			sides[c].study = study_draw(sides[c].world, &sides[c].design, study_seed(i));
		play(sides, true, &shared);
		if (pair->intersection_fails)
			play(sides, false, &apart);
		for (size_t c = 0; c < CONTRACTS; c++)
			study_free(&sides[c].study);
	}
	print_row(
	    "%zu studies | met %5.1f%% | coverage %.3f | false claims %4.1f%% of %.0f%%, %4.1f%% of %.0f%%",
	    studies, percent(shared.met, studies), shared.coverage / (double)studies,
	    percent(shared.false_claims[LOOSE], studies), 100 * SIM_ALPHA,
	    percent(shared.false_claims[TIGHT], studies), 100 * pair->tight_alpha);
	if (pair->intersection_fails)
		print_row("tested apart | met %5.1f%% | coverage %.3f | false claims %4.1f%%, %4.1f%%",
		    percent(apart.met, studies), apart.coverage / (double)studies,
		    percent(apart.false_claims[LOOSE], studies), percent(apart.false_claims[TIGHT], studies));

	for (size_t c = 0; c < CONTRACTS; c++)
		if (plainly_above(shared.false_claims[c], studies, sides[c].alpha))
			g_test_fail_printf("false claims exceed the level");
	if (pair->intersection_fails && !plainly_above(apart.false_claims[LOOSE], studies, SIM_ALPHA))
		g_test_fail_printf("the untested intersection went unnoticed");
	if (plainly_below(shared.met, studies, scenario->met_at_least))
		g_test_fail_printf("too few studies were met");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	for (size_t p = 0; p < G_N_ELEMENTS(pairs); p++)
		add_scenario_tests("shared", &pairs[p].scenario, 1, test_false_claims);
	return g_test_run();
}
