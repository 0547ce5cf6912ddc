/* False claims over whole studies that size themselves, on synthetic corpora that are built to provoke them.
 */
#include "t/sim/course.h"
#include "t/sim/scenario.h"

enum { SHORT_STUDIES = 40, FULL_STUDIES = 5000 };

/* clang-format off */
#define JUST_ABOVE .bands = { { 1, 0.101 } }
/* A clean head starts the walk. After it, every threshold lies just above the target. */
#define PLATEAU .bands = { { 0.5, 0.01 }, { 0.6, 0.556 }, { 1, 0.101 } }
#define RISING .bands = { { 0.4, 0.02 }, { 0.7, 0.12 }, { 1, 0.3 } }
#define AT_10 .design = { .error = 0.1 }
#define SKIPPING .design = { .error = 0.1, .skip_wrong = 0.3, .skip_right = 0.002 }

static const struct scenario scenarios[] = {
	{ "just-above", .shape = { .items = 4000, JUST_ABOVE }, AT_10 },
	{ "just-above-strict", .shape = { .items = 4000, .bands = { { 1, 0.0303 } } }, .design = { .error = 0.03 } },
	/* The scouts' errors are near the rate at which they move the entry point. */
	{ "just-above-then-hard", .shape = { .items = 4000, .bands = { { 0.42, 0.101 }, { 1, 0.4 } } }, AT_10 },
	{ "plateau", .shape = { .items = 4000, PLATEAU }, AT_10, .met_at_least = 0.9 },
	{ "rising", .shape = { .items = 4000, RISING }, AT_10, .met_at_least = 0.9 },
	{ "a-fifth", .shape = { .items = 4000, .bands = { { 0.15, 0.01 }, { 0.3, 0.35 }, { 1, 0.6 } } }, AT_10,
	    .met_at_least = 0.7 },
	{ "wrong-when-sure", .shape = { .items = 4000, .bands = { { 0.05, 0.4 }, { 0.2, 0.004 }, { 1, 0.101 } } }, AT_10 },
	{ "zigzag", .shape = { .items = 4000,
	    .bands = { { 0.15, 0.102 }, { 0.2, 0.4 }, { 0.45, 0 }, { 0.5, 0.31 }, { 1, 0.101 } } }, AT_10 },
	/* With few confidences one test decides the false claim, so none of its level goes to waste. */
	{ "one-confidence", .shape = { .items = 4000, .levels = 1, JUST_ABOVE }, AT_10 },
	{ "ties-just-above", .shape = { .items = 4000, .levels = 5, JUST_ABOVE }, AT_10 },
	{ "ties-cliff", .shape = { .items = 5000, .levels = 2, .bands = { { 0.5, 0 }, { 1, 0.198 } } }, AT_10,
	    .met_at_least = 0.9 },
	{ "300-just-above", .shape = { .items = 300, JUST_ABOVE }, AT_10 },
	{ "300-just-below", .shape = { .items = 300, .bands = { { 1, 0.085 } } }, AT_10 },
	{ "300-rising", .shape = { .items = 300, .bands = { { 0.6, 0.01 }, { 1, 0.3 } } }, AT_10, .met_at_least = 0.7 },
	{ "skips-just-above", .shape = { .items = 4000, JUST_ABOVE }, SKIPPING },
	{ "skips-rising", .shape = { .items = 4000, RISING }, SKIPPING, .met_at_least = 0.9 },
	{ "cascade-just-above", .shape = { .items = 2000, .tiers = 3, JUST_ABOVE }, AT_10 },
	{ "cascade-rising", .shape = { .items = 2000, .tiers = 2, RISING }, AT_10, .met_at_least = 0.9 },
	{ "per-class-plateau", .shape = { .items = 4000, .classes = 2, PLATEAU },
	    .design = { .error = 0.1, .per_class = true }, .met_at_least = 0.7 },
};
/* clang-format on */

static void test_courses(const struct scenario *scenario, struct world *world, const struct design *design)
{
	course_judge(world, design, &(struct habit){ .skips_audits = true },
	    sim_is_full() ? FULL_STUDIES : SHORT_STUDIES, scenario->met_at_least);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	struct scenario pooled[G_N_ELEMENTS(scenarios)];
	for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++) {
		pooled[i] = scenarios[i];
		pooled[i].methods = POOLED_ONLY;
	}
	add_scenario_tests("stages", pooled, G_N_ELEMENTS(pooled), test_courses);
	return g_test_run();
}
