/* Items that people label beyond the draws are not delivered, which can leave the rest worse than the
 * set that was tested. The corpora are synthetic. */
#include "t/sim/scenario.h"

/* clang-format off */
/* With the error-free group the error is 6.3%; without it, 10.5%. */
#define EASY_GROUP { .items = 4000, .bands = { { 1, 0.105 } }, .marking = MARK_HIDDEN, .marked_share = 0.4 }
#define SMALL_EASY_GROUP { .items = 4000, .bands = { { 0.4, 0.02 }, { 1, 0.16 } }, .marking = MARK_HIDDEN, .marked_share = 0.15 }
#define DOUBTFUL_HALF .marking = MARK_DOUBTFUL, .marked_share = 0.5
#define DRAWS .error = 0.1, .draws = 600
/* clang-format on */

static const struct scenario scenarios[] = {
	{ "easy-group", .shape = EASY_GROUP, .design = { DRAWS, .top_ups = SIZE_MAX } },
	{ "small-easy-group", .shape = SMALL_EASY_GROUP, .design = { DRAWS, .top_ups = SIZE_MAX },
	    .met_at_least = 0.4 },
	{ "easy-group-skipped",
	    .shape = { .items = 4000,
	        .bands = { { 1, 0.105 } },
	        .marking = MARK_HIDDEN,
	        .marked_share = 0.3 },
	    .design = { DRAWS, .top_ups = SIZE_MAX, .top_up_skips = 0.1 } },
	{ "uncertain", .shape = { .items = 3000, .bands = { { 0.5, 0.02 }, { 1, 0.2 } }, DOUBTFUL_HALF },
	    .design = { DRAWS, .top_ups = 600 }, .met_at_least = 0.5 },
	{ "uncertain-but-right",
	    .shape = { .items = 2500, .bands = { { 0.5, 0.14 }, { 1, 0.02 } }, DOUBTFUL_HALF },
	    .design = { DRAWS, .top_ups = 600 } },
	{ "WITHOUT-top-ups", .shape = EASY_GROUP,
	    .design = { DRAWS, .top_ups = SIZE_MAX, .omission = OMIT_TOP_UPS }, .methods = POOLED_ONLY },
	/* Labels from outside the requests leave the corpus. Left in, they are undeclared top-ups. */
	{ "outside-labels", .shape = SMALL_EASY_GROUP, .drop_marked = true, .design = { DRAWS },
	    .met_at_least = 0.5 },
	{ "WITHOUT-removing-outside-labels", .shape = SMALL_EASY_GROUP,
	    .design = { DRAWS, .top_ups = SIZE_MAX, .omission = OMIT_TOP_UPS }, .short_studies = 2000 },
};

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	add_scenarios("top-ups", scenarios, G_N_ELEMENTS(scenarios));
	return g_test_run();
}
