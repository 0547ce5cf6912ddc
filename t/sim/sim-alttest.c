/* False verdicts of no_worse_than_human at its boundary: the machine plainly beats one person fewer than it
 * must, and each of the others leads it by exactly epsilon. */
#include "libstat/alttest.h"
#include "libstat/student.h"
#include "t/sim/scenario.h"

enum { FULL_PANELS = 20000, SHORT_PANELS = 5000, MAX_PEOPLE = 12 };

struct panel {
	const char *name;
	size_t people, items;
	double epsilon;
	double
	    machine_only; /* the share of items that the machine alone wins; ties are common if it is low */
	double shared;    /* the share of items on which everyone fares alike */
	bool paper_fails;
};

static const struct panel panels[] = {
	{ "3x30-common-ties", 3, 30, 0.1, 0, .paper_fails = true },
	{ "3x30-common-ties-0.15", 3, 30, 0.15, .machine_only = 0 },
	{ "3x30-common-ties-0.2", 3, 30, 0.2, .machine_only = 0 },
	{ "3x30-some-ties", 3, 30, 0.1, .machine_only = 0.1 },
	{ "3x30-rare-ties", 3, 30, 0.2, .machine_only = 0.38 },
	{ "3x30-correlated", 3, 30, 0.1, 0.02, .shared = 0.7 },
	{ "3x45-common-ties", 3, 45, 0.1, .machine_only = 0 },
	{ "3x60-common-ties-0.05", 3, 60, 0.05, .machine_only = 0 },
	{ "3x100-common-ties", 3, 100, 0.1, .machine_only = 0 },
	{ "3x100-rare-ties", 3, 100, 0.1, .machine_only = 0.43 },
	{ "3x500-common-ties", 3, 500, 0.1, .machine_only = 0.01 },
	{ "4x50-common-ties", 4, 50, 0.15, .machine_only = 0 },
	{ "7x40-common-ties", 7, 40, 0.2, .machine_only = 0 },
	{ "7x100-correlated", 7, 100, 0.2, 0.1, .shared = 0.7 },
	{ "12x60-common-ties", 12, 60, 0.15, .machine_only = 0 },
	{ "12x60-rare-ties", 12, 60, 0.2, .machine_only = 0.35 },
};

static void play(const struct panel *panel, double lead, GRand *random, struct lt_rival *rivals)
{
	size_t beaten = (panel->people + 1) / 2 - 1;
	for (size_t person = 0; person < panel->people; person++)
		rivals[person] =
		    (struct lt_rival){ panel->items, .machine_only = person < beaten ? panel->items / 2 : 0 };
	for (size_t item = 0; item < panel->items; item++) {
		double common = g_rand_double(random);
		bool is_shared = g_rand_double(random) < panel->shared;
		for (size_t person = beaten; person < panel->people; person++) {
			double luck = is_shared ? common : g_rand_double(random);
			rivals[person].person_only += luck < panel->machine_only + lead;
			rivals[person].machine_only += 1 - luck <= panel->machine_only;
		}
	}
}

struct verdicts {
	size_t panels, passed, met;
};

static struct verdicts count_verdicts(const struct panel *panel, double lead, double alpha)
{
	struct verdicts verdicts = { sim_is_full() ? FULL_PANELS : SHORT_PANELS, 0, 0 };
	g_autoptr(GRand) random = g_rand_new_with_seed(study_seed(0));
	for (size_t i = 0; i < verdicts.panels; i++) {
		struct lt_rival rivals[MAX_PEOPLE];
		struct lt_alttest test;
		play(panel, lead, random, rivals);
		g_assert_true(lt_alttest(rivals, panel->people, panel->epsilon, alpha, &test));
		verdicts.passed += test.passed;
		verdicts.met += test.passed && test.p <= alpha;
	}
	return verdicts;
}

static void test_boundary(const void *data)
{
	const struct panel *panel = data;
	static const double alphas[] = { 0.1, 0.05 };
	for (const double *alpha = alphas; alpha < alphas + G_N_ELEMENTS(alphas); alpha++) {
		struct verdicts wrong = count_verdicts(panel, panel->epsilon, *alpha);
		print_row("%zu panels | confidence %.2f | falsely met %4.1f%% | by the paper's rule %4.1f%%",
		    wrong.panels, 1 - *alpha, percent(wrong.met, wrong.panels),
		    percent(wrong.passed, wrong.panels));
		g_assert_false(plainly_above(wrong.met, wrong.panels, *alpha));
		if (panel->paper_fails)
			g_assert_true(plainly_above(wrong.passed, wrong.panels, *alpha));
	}
}

/* So that the test cannot pass by never claiming anything. */
static void test_power(void)
{
	const struct panel level = { "level", 3, 100, 0.2, .machine_only = 0.15 };
	struct verdicts verdicts = count_verdicts(&level, 0, 0.05);
	print_row("%zu panels | met %4.1f%%", verdicts.panels, percent(verdicts.met, verdicts.panels));
	g_assert_false(plainly_below(verdicts.met, verdicts.panels, 0.9));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	lt_student_setup();
	for (size_t i = 0; i < G_N_ELEMENTS(panels); i++) {
		g_autofree char *path = g_strconcat("/alttest/", panels[i].name, NULL);
		g_test_add_data_func(path, &panels[i], test_boundary);
	}
	g_test_add_func("/alttest/as-good-as-people", test_power);
	return g_test_run();
}
