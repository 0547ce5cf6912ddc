/* People skip the items that the machine gets wrong. The corpora are synthetic. */
#include "t/sim/scenario.h"

/* clang-format off */
#define JUST_ABOVE { .items = 5000, .bands = { { 1, 0.105 } } }
#define RISING { .items = 5000, .bands = { { 0.4, 0.02 }, { 0.7, 0.12 }, { 1, 0.3 } } }
#define SKIPPING .error = 0.1, .draws = 600, .skip_wrong = 0.5, .skip_right = 0.005
/* clang-format on */

static const struct scenario scenarios[] = {
	{ "just-above", .shape = JUST_ABOVE, .design = { SKIPPING } },
	{ "rising", .shape = RISING, .design = { SKIPPING }, .met_at_least = 0.4 },
	{ "lost-just-above", .shape = JUST_ABOVE,
	    .design = { .error = 0.1, .draws = 600, .skip_wrong = 0.1, .skips_lost = true } },
	{ "lost-rising", .shape = RISING,
	    .design = { .error = 0.1, .draws = 600, .skip_wrong = 0.03, .skips_lost = true },
	    .met_at_least = 0.05 },
	{ "WITHOUT-gaps", .shape = RISING, .design = { SKIPPING, .omission = OMIT_GAPS } },
};

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	add_scenarios("skips", scenarios, G_N_ELEMENTS(scenarios));
	return g_test_run();
}
