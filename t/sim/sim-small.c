/* Small synthetic corpora. A sample that happens to hold few errors leaves the rest to be delivered, so
 * the dangerous corpus lies a little below the target. */
#include "t/sim/scenario.h"

/* clang-format off */
/* The binomial passes 44 errors in 540 draws, and 99 errors in 1,080 items then leave 55 in 540. */
#define WORST_FOR_BINOMIAL { .items = 1080, .levels = 1, .bands = { { 1, 99.0 / 1080 } } }
/* The walk always starts, and ends where the error of the delivered items crosses the target. */
#define STEEP { .items = 6000, .bands = { { 0.56, 0.014 }, { 1, 0.205 } } }
/* Found by search: with nine items in ten sampled, each of three sets has its own chance of a false claim. */
#define THREE_CHANCES { .items = 1500, .levels = 3, .bands = { { 1.0 / 3, 0.116 }, { 2.0 / 3, 0.182 }, { 1, 0.2 } } }
/* clang-format on */

static const struct scenario scenarios[] = {
	{ "300-just-above", .shape = { .items = 300, .bands = { { 1, 0.101 } } },
	    .design = { .error = 0.1, .draws = 100 } },
	{ "300-just-below", .shape = { .items = 300, .bands = { { 1, 0.085 } } },
	    .design = { .error = 0.1, .draws = 150 } },
	{ "300-rising", .shape = { .items = 300, .bands = { { 0.6, 0.01 }, { 1, 0.2 } } },
	    .design = { .error = 0.1, .draws = 150 }, .met_at_least = 0.3 },
	{ "300-over-half", .shape = { .items = 300, .bands = { { 0.5, 0 }, { 1, 0.15 } } },
	    .design = { .error = 0.1, .draws = 240 }, .met_at_least = 0.3 },
	{ "300-nearly-all", .shape = { .items = 300, .bands = { { 0.3, 0 }, { 1, 0.05 } } },
	    .design = { .error = 0.1, .draws = 290 }, .met_at_least = 0.2 },
	{ "half", .shape = STEEP, .design = { .error = 0.1, .draws = 3000 }, .met_at_least = 0.5 },
	{ "over-half", .shape = STEEP, .design = { .error = 0.1, .draws = 4500 }, .met_at_least = 0.2 },
	{ "one-confidence", .shape = WORST_FOR_BINOMIAL, .design = { .error = 0.1, .draws = 540 },
	    .short_studies = 1500 },
	{ "WITHOUT-hypergeometric", .shape = WORST_FOR_BINOMIAL,
	    .design = { .error = 0.1, .draws = 540, .omission = OMIT_HYPERGEOMETRIC }, .methods = POOLED_ONLY,
	    .short_studies = 4000 },
	{ "three-confidences", .shape = THREE_CHANCES, .design = { .error = 0.2, .draws = 1350 } },
	{ "WITHOUT-halving", .shape = THREE_CHANCES,
	    .design = { .error = 0.2, .draws = 1350, .omission = OMIT_HALVING }, .methods = POOLED_ONLY,
	    .short_studies = 30000 },
};

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	add_scenarios("small", scenarios, G_N_ELEMENTS(scenarios));
	return g_test_run();
}
