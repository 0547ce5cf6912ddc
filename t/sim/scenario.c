#include "t/sim/scenario.h"

#include "libstat/tails.h"

enum { FULL_STUDIES = 4000, SHORT_STUDIES = 120 };

/* Small enough that a sound method passes a hundred scenarios together 99 times in 100. */
static const double chance_of_false_alarm = 1e-4;

struct job {
	const struct scenario *scenario;
	enum lt_method method;
	scenario_test *test;
};

bool sim_is_full(void)
{
	return g_strcmp0(g_getenv("LT_SIM"), "full") == 0;
}

size_t study_count(const struct scenario *scenario)
{
	size_t short_studies = scenario->short_studies ? scenario->short_studies : SHORT_STUDIES;
	return sim_is_full() ? MAX(FULL_STUDIES, short_studies) : short_studies;
}

guint32 study_seed(size_t study)
{
	const char *run = g_getenv("LT_SIM_SEED");
	guint32 offset = run ? (guint32)g_ascii_strtoull(run, NULL, 10) * 1000003 : 0;
	return g_str_hash(g_test_get_path()) + offset + (guint32)study;
}

bool plainly_above(size_t events, size_t studies, double rate)
{
	return lt_binom_at_least(events, studies, rate) < chance_of_false_alarm;
}

bool plainly_below(size_t events, size_t studies, double rate)
{
	return lt_binom_at_most(events, studies, rate) < chance_of_false_alarm;
}

double percent(size_t part, size_t whole)
{
	return whole ? 100 * (double)part / (double)whole : 0;
}

void print_row(const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	g_autofree char *figures = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	g_test_message("| %-48s | %s", g_test_get_path() + 1, figures);
}

static void test_false_claims(
    const struct scenario *scenario, struct world *world, const struct design *design)
{
	size_t studies = study_count(scenario), met = 0, false_claims = 0;
	double coverage = 0;
	for (size_t i = 0; i < studies; i++) {
		struct outcome outcome = study_play(world, design, study_seed(i));
		met += outcome.outlook.status == LT_MET;
		false_claims += outcome.false_claim;
		coverage += outcome.coverage / (double)studies;
	}
	print_row("%zu studies | met %5.1f%% | coverage %.3f | false claims %4.1f%%", studies,
	    percent(met, studies), coverage, percent(false_claims, studies));

	bool exceeds = plainly_above(false_claims, studies, SIM_ALPHA);
	if (design->omission == OMIT_NOTHING && exceeds)
		g_test_fail_printf("false claims exceed the level");
	if (design->omission != OMIT_NOTHING && !exceeds)
		g_test_fail_printf("the missing safeguard went unnoticed");
	if (plainly_below(met, studies, scenario->met_at_least))
		g_test_fail_printf("too few studies were met");
}

static void run_job(const void *data)
{
	const struct job *job = data;
	const struct scenario *scenario = job->scenario;
	g_autoptr(World) world =
	    scenario->dataset.folder ? real_world(&scenario->dataset) : synthetic_world(&scenario->shape);
	if (!world)
		return;
	g_autoptr(World) rest = scenario->drop_marked ? world_without_marked(world) : NULL;
	struct design design = scenario->design;
	design.method = job->method;
	job->test(scenario, rest ? rest : world, &design);
}

static void add_job(const char *group, struct job job)
{
	g_autofree char *path = g_strdup_printf(
	    "/%s/%s/%s", group, job.scenario->name, job.method == LT_POOLED ? "pooled" : "split");
	g_test_add_data_func_full(path, g_memdup2(&job, sizeof job), run_job, g_free);
}

void add_scenario_tests(
    const char *group, const struct scenario *scenarios, size_t count, scenario_test *test)
{
	for (const struct scenario *scenario = scenarios; scenario < scenarios + count; scenario++) {
		if (scenario->methods != SPLIT_ONLY)
			add_job(group, (struct job){ scenario, LT_POOLED, test });
		if (scenario->methods != POOLED_ONLY)
			add_job(group, (struct job){ scenario, LT_SPLIT, test });
	}
}

void add_scenarios(const char *group, const struct scenario *scenarios, size_t count)
{
	add_scenario_tests(group, scenarios, count, test_false_claims);
}
