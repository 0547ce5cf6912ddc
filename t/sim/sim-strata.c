/* Stratified samples that draw too few of the items that the machine gets wrong. The corpora are synthetic.
 */
#include "t/sim/scenario.h"

/* clang-format off */
#define BY_CONFIDENCE { .items = 5000, .bands = { { 0.6, 0.02 }, { 1, 0.4 } }, .marking = MARK_DOUBTFUL, .marked_share = 0.4 }
#define BY_CLASS { .items = 5000, .classes = 4, .bands = { { 1, 0.01 } }, .marking = MARK_CLASS, .marked_error = 0.45 }
#define BY_HIDDEN .bands = { { 1, 0.005 } }, .marking = MARK_HIDDEN, .marked_share = 0.15, .marked_error = 0.7
/* clang-format on */

static const struct scenario scenarios[] = {
	{ "confidence-few-doubtful", .shape = BY_CONFIDENCE,
	    .design = { .error = 0.1, .draws = 400, .marked_draws = 5 }, .met_at_least = 0.5 },
	{ "confidence-many-doubtful", .shape = BY_CONFIDENCE,
	    .design = { .error = 0.1, .draws = 800, .marked_draws = 500 }, .met_at_least = 0.5 },
	{ "stratum-nearly-whole",
	    .shape = { .items = 3000,
	        .levels = 6,
	        .bands = { { 1.0 / 6, 0.116 }, { 2.0 / 6, 0.182 }, { 1, 0.2 } },
	        .marking = MARK_DOUBTFUL,
	        .marked_share = 0.5 },
	    .design = { .error = 0.2, .draws = 1400, .marked_draws = 50 }, .methods = POOLED_ONLY,
	    .met_at_least = 0.1 },
	{ "class", .shape = BY_CLASS, .design = { .error = 0.1, .draws = 300, .marked_draws = 5 } },
	{ "class-per-class", .shape = BY_CLASS,
	    .design = { .error = 0.1, .draws = 900, .marked_draws = 100, .per_class = true },
	    .met_at_least = 0.5 },
	{ "hidden", .shape = { .items = 5000, BY_HIDDEN },
	    .design = { .error = 0.1, .draws = 600, .marked_draws = 30 } },
	{ "hidden-rarely-drawn", .shape = { .items = 5000, BY_HIDDEN },
	    .design = { .error = 0.1, .draws = 600, .marked_draws = 6 } },
	{ "hidden-per-class", .shape = { .items = 5000, .classes = 3, BY_HIDDEN },
	    .design = { .error = 0.1, .draws = 600, .marked_draws = 3, .per_class = true } },
	{ "hidden-cascade", .shape = { .items = 5000, .tiers = 2, BY_HIDDEN },
	    .design = { .error = 0.1, .draws = 600, .marked_draws = 4 }, .methods = SPLIT_ONLY },
	{ "WITHOUT-pi", .shape = { .items = 5000, BY_HIDDEN },
	    .design = { .error = 0.1, .draws = 600, .marked_draws = 30, .omission = OMIT_PI } },
};

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	add_scenarios("strata", scenarios, G_N_ELEMENTS(scenarios));
	return g_test_run();
}
