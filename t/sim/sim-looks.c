/* False claims over whole studies whose user peeks, retries prompts, or rechecks only disagreements.
 * A pooled study climbs the ladder if its size is given and else takes stages, and a split one takes the
 * series. */
#include "t/sim/course.h"
#include "t/sim/scenario.h"

/* A study here has dozens of looks, so there are fewer of them than in the other simulations. */
enum { SHORT_STUDIES = 12, FULL_STUDIES = 400 };

/* clang-format off */
#define FLAT(rate) .shape = { .items = 5000, .bands = { { 1, rate } } }, .design = { .error = 0.1, .draws = 200 }
/* A clean head starts the walk. After it, every threshold lies just above the target. */
#define PLATEAU .shape = { .items = 5000, .bands = { { 0.3, 0.01 }, { 0.35, 0.65 }, { 1, 0.101 } } }, \
	.design = { .error = 0.1 }
/* Two confidences. One test decides the false claim, so none of its level goes to waste. */
#define CLIFF(planned) .shape = { .items = 5000, .levels = 2, .bands = { { 0.5, 0 }, { 1, 0.202 } } }, \
	.design = { .error = 0.1, .draws = (planned) }
/* clang-format on */

static const struct scenario corpora[] = {
	{ "just-above", FLAT(0.101) },
	{ "plateau", PLATEAU, .met_at_least = 0.7 },
	{ "cliff", CLIFF(0), .met_at_least = 0.7 },
	{ "20news", .dataset = { .folder = "20news" }, .design = { .error = 0.05 }, .met_at_least = 0.7 },
	{ "snli-roberta", .dataset = { .folder = "snli", .cascade = "roberta-base" },
	    .design = { .error = 0.05 }, .met_at_least = 0.7 },
};

/* The claim is true of this corpus, until draws and audits have taken right labels out of it. */
static const struct scenario just_below[] = { { "just-below", FLAT(0.098) } };

static const struct scenario long_ladder[] = {
	{ "long-rounds", CLIFF(1000), .methods = POOLED_ONLY, .met_at_least = 0.7 },
};

/* The second is the longest opening in which a look keeps its whole share. */
static const struct scenario long_series[] = { { "long-rounds", CLIFF(1000), .methods = SPLIT_ONLY },
	{ "round-of-240", CLIFF(240), .methods = SPLIT_ONLY } };
static const struct scenario long_rounds[] = { { "long-rounds", CLIFF(1000) } };
static const struct scenario short_rounds[] = { { "cliff", CLIFF(400) } };

#define ON(scenarios) scenarios, G_N_ELEMENTS(scenarios)

/* clang-format off */
static const struct user {
	const char *name;
	const struct scenario *scenarios;
	size_t count;
	struct habit habit;
	size_t shows_excess_in; /* so many studies, if false claims are to exceed the level */
} users[] = {
	{ "peeks", ON(corpora), .habit = { .peeking = PEEKS_AT_EACH_BATCH } },
	{ "peeks-and-drains", ON(just_below), .habit = { .peeking = PEEKS_AT_EACH_BATCH } },
	{ "times-peeks", ON(corpora), .habit = { .peeking = PEEKS_WHEN_LUCKY } },
	{ "times-a-ladder", ON(long_ladder), .habit = { .peeking = PEEKS_WHEN_LUCKY } },
	{ "times-a-series", ON(long_series), .habit = { .peeking = PEEKS_WHEN_LUCKY } },
	{ "new-models", ON(corpora), .habit = { .retrying = TRIES_NEW_MODELS } },
	{ "untuned-models", ON(long_ladder), .habit = { .retrying = TRIES_NEW_MODELS, .untuned = true } },
	{ "tunes", ON(corpora), .habit = { .retrying = TUNES_THE_MODEL } },
	{ "rechecks", ON(corpora), .habit = { .rechecks = true } },

	{ "peeks-no-levels", ON(long_rounds), { .peeking = PEEKS_AT_EACH_BATCH, .without = NO_LEVELS }, 400 },
	{ "times-peeks-no-levels", ON(long_rounds), { .peeking = PEEKS_WHEN_LUCKY, .without = NO_LEVELS }, 180 },
	{ "new-models-no-levels", ON(short_rounds), { .retrying = TRIES_NEW_MODELS, .without = NO_LEVELS }, 120 },
	{ "tunes-no-held-out", ON(short_rounds), { .retrying = TUNES_THE_MODEL, .without = NO_HELD_OUT }, 30 },
	{ "rechecks-not-blind", ON(short_rounds), { .rechecks = true, .without = NO_BLIND_ANSWERS }, 120 },
	{ "times-a-series-no-portion", long_series, 1, { .peeking = PEEKS_WHEN_LUCKY, .without = NO_PORTION }, 3000 },
};
/* clang-format on */

static const struct user *user_under_test(void)
{
	g_auto(GStrv) parts = g_strsplit(g_test_get_path(), "/", -1);
	const struct user *user = users;
	while (!g_str_equal(user->name, parts[1]))
		user++;
	return user;
}

static void test_courses(const struct scenario *scenario, struct world *world, const struct design *design)
{
	const struct user *user = user_under_test();
	size_t studies = MAX(sim_is_full() ? FULL_STUDIES : SHORT_STUDIES, user->shows_excess_in);
	course_judge(world, design, &user->habit, studies, scenario->met_at_least);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	for (const struct user *user = users; user < users + G_N_ELEMENTS(users); user++)
		if (sim_is_full() || user->shows_excess_in <= FULL_STUDIES)
			add_scenario_tests(user->name, user->scenarios, user->count, test_courses);
	return g_test_run();
}
