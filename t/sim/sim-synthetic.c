/* False claims on synthetic corpora that are built to provoke them. */
#include "t/sim/scenario.h"

/* clang-format off */
#define JUST_ABOVE .bands = { { 1, 0.101 } }
/* A clean head starts the walk. After it, every threshold lies just above the target. */
#define PLATEAU .bands = { { 0.3, 0.01 }, { 0.35, 0.65 }, { 1, 0.101 } }
#define RISING .bands = { { 0.4, 0.02 }, { 0.7, 0.12 }, { 1, 0.3 } }
/* clang-format on */

static const struct scenario scenarios[] = {
	{ "just-above", .shape = { .items = 10000, JUST_ABOVE }, .design = { .error = 0.1, .draws = 600 } },
	{ "just-above-few-labels", .shape = { .items = 10000, JUST_ABOVE },
	    .design = { .error = 0.1, .draws = 100 } },
	{ "just-above-strict", .shape = { .items = 10000, .bands = { { 1, 0.0203 } } },
	    .design = { .error = 0.02, .draws = 1500 } },
	{ "one-confidence", .shape = { .items = 10000, .levels = 1, JUST_ABOVE },
	    .design = { .error = 0.1, .draws = 600 } },
	{ "plateau", .shape = { .items = 10000, PLATEAU }, .design = { .error = 0.1, .draws = 600 },
	    .met_at_least = 0.5 },
	{ "rising", .shape = { .items = 10000, RISING }, .design = { .error = 0.1, .draws = 600 },
	    .met_at_least = 0.5 },
	{ "a-fifth", .shape = { .items = 10000, .bands = { { 0.16, 0.002 }, { 0.25, 0.24 }, { 1, 0.5 } } },
	    .design = { .error = 0.05, .draws = 600 }, .methods = POOLED_ONLY, .met_at_least = 0.7 },
	{ "wrong-when-sure",
	    .shape = { .items = 10000, .bands = { { 0.05, 0.4 }, { 0.2, 0.004 }, { 1, 0.101 } } },
	    .design = { .error = 0.1, .draws = 600 } },
	{ "zigzag",
	    .shape = { .items = 10000,
	        .bands = { { 0.2, 0.03 }, { 0.3, 0.3 }, { 0.5, 0.03 }, { 0.6, 0.2 }, { 1, 0.101 } } },
	    .design = { .error = 0.1, .draws = 600 }, .met_at_least = 0.2 },
	{ "ties-just-above", .shape = { .items = 10000, .levels = 5, JUST_ABOVE },
	    .design = { .error = 0.1, .draws = 600 } },
	{ "ties-step",
	    .shape = { .items = 10000,
	        .levels = 4,
	        .bands = { { 0.5, 0.01 }, { 0.75, 0.283 }, { 1, 0.101 } } },
	    .design = { .error = 0.1, .draws = 600 }, .met_at_least = 0.5 },
	{ "unanswered", .shape = { .items = 10000, PLATEAU, .unanswered = 0.1 },
	    .design = { .error = 0.1, .draws = 600 }, .met_at_least = 0.5 },
	{ "per-class-just-above", .shape = { .items = 10000, .classes = 4, JUST_ABOVE },
	    .design = { .error = 0.1, .draws = 1600, .per_class = true } },
	{ "per-class-plateau", .shape = { .items = 10000, .classes = 3, PLATEAU },
	    .design = { .error = 0.1, .draws = 1600, .per_class = true }, .met_at_least = 0.5 },
	{ "cascade-just-above", .shape = { .items = 10000, .tiers = 3, JUST_ABOVE },
	    .design = { .error = 0.1, .draws = 1000 } },
	{ "cascade-plateau", .shape = { .items = 10000, .tiers = 2, PLATEAU },
	    .design = { .error = 0.1, .draws = 1200 }, .met_at_least = 0.5 },
	{ "cascade-per-class", .shape = { .items = 10000, .tiers = 2, .classes = 2, RISING },
	    .design = { .error = 0.1, .draws = 2000, .per_class = true }, .methods = SPLIT_ONLY,
	    .met_at_least = 0.5 },
};

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	add_scenarios("synthetic", scenarios, G_N_ELEMENTS(scenarios));
	return g_test_run();
}
