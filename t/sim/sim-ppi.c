/* How often 95% ppi intervals cover the truth, and how wide they are. A row gives the worst coverage and the
 * range of widths over every label, in each group and in the whole corpus. */
#include "libstat/student.h"
#include "t/sim/baseline.h"
#include "t/sim/sampler.h"
#include "t/sim/scenario.h"

enum { FULL_DRAWS = 2000, SHORT_DRAWS = 100, SIZES = 3, MAX_TARGETS = 18 };
static const double alpha = 0.05, least_coverage = 0.935;
static const size_t whole_corpus = SIZE_MAX;

struct survey {
	const char *name;
	struct origin origin;
	size_t sizes[SIZES]; /* 30, 100 and 1,000 if there are none */
	bool class_scores;   /* precision, recall and the overlap behind F1, in place of shares */
	double skip_wrong;   /* the chance that people skip an item of class 1 that the machine missed */
	double widest;       /* against people alone, at 1,000 uniform labels; 0 for no limit */
	bool textbook_fails; /* at 30 labels */
};

#define SYNTHETIC(share_, machine_)                                      \
	{                                                                \
		.items = 50000, .share = (share_), .machine = (machine_) \
	}

static const struct survey surveys[] = {
	{ "misinfo", { .folder = "misinfo-gpt4o" }, .widest = 1 },
	{ "politeness", { .folder = "politeness-gpt4o" }, .widest = 1 },
	{ "sentiment-score", { .folder = "sentiment-score-gpt4o", .scores = true }, .widest = 0.75 },
	{ "rare", SYNTHETIC(0.01, GOOD_MACHINE), .textbook_fails = true },
	{ "rare-random", SYNTHETIC(0.01, RANDOM_MACHINE), .textbook_fails = true },
	{ "good", SYNTHETIC(0.3, GOOD_MACHINE), .widest = 0.75 },
	{ "random", SYNTHETIC(0.3, RANDOM_MACHINE), .widest = 1.1 },
	{ "constant", SYNTHETIC(0.3, CONSTANT_MACHINE), .widest = 1.1 },
	{ "perfect", SYNTHETIC(0.3, PERFECT_MACHINE), .widest = 0.5 },
	{ "skips", SYNTHETIC(0.3, GOOD_MACHINE), .skip_wrong = 0.5 },
	{ "mostly-sampled", { .items = 1000, .share = 0.3 }, .sizes = { 800, 990, 999 } },
	{ "mostly-sampled-rare", { .items = 1000, .share = 0.01 }, .sizes = { 800, 950, 997 } },
	{ "class-scores-misinfo", { .folder = "misinfo-gpt4o" }, .class_scores = true },
	{ "class-scores", SYNTHETIC(0.1, GOOD_MACHINE), .class_scores = true },
	{ "class-scores-skips", SYNTHETIC(0.1, GOOD_MACHINE), .class_scores = true, .skip_wrong = 0.5 },
};

struct job {
	const struct survey *survey;
	enum sampling sampling;
	size_t labels;
};

enum measure { MEAN, SHARE, PRECISION, RECALL, OVERLAP };

/* One quantity to estimate, and how its intervals have done. */
struct target {
	enum measure measure;
	size_t group;
	double label, truth;
	struct lt_ppi_problem problem;
	size_t reported, covered, covered_by_textbook;
	double width, people_alone_width;
};

/* False if the item is no part of the target. As in lt-ppi, a skipped item may be of any class. */
static bool observe(
    const struct target *target, const struct member *member, bool skipped, struct lt_observation *seen)
{
	bool truly = member->truth == target->label, said = member->machine == target->label;
	*seen = (struct lt_observation){ truly && said, 0, 1, 1 };
	if (target->measure == MEAN)
		*seen = (struct lt_observation){ member->truth, member->machine, 1, 1 };
	if (target->measure == SHARE)
		*seen = (struct lt_observation){ truly, said, 1, 1 };
	seen->truth = skipped ? NAN : seen->truth;
	if (target->group != whole_corpus && target->group != member->group)
		return false;
	return target->measure <= SHARE || (target->measure != RECALL && said) ||
	    (target->measure != PRECISION && (truly || skipped));
}

static struct target target_new(
    const struct population *population, enum measure measure, size_t group, size_t label)
{
	struct target target = { measure, group, (double)label,
		.problem = { .high = 1, .machine_low = 1, .alpha = alpha } };
	struct lt_ppi_problem *problem = &target.problem;
	for (size_t i = 0; i < population->items; i++) {
		struct lt_observation seen;
		if (!observe(&target, &population->members[i], false, &seen))
			continue;
		problem->items++;
		target.truth += seen.truth;
		problem->machine_mean += seen.machine;
		problem->machine_low = MIN(problem->machine_low, seen.machine);
		problem->machine_high = MAX(problem->machine_high, seen.machine);
	}
	target.truth /= problem->items;
	problem->machine_mean = measure <= SHARE ? problem->machine_mean / problem->items : NAN;
	problem->items = measure <= PRECISION ? problem->items : 0;
	return target;
}

static size_t list_targets(
    const struct survey *survey, const struct population *population, struct target *targets)
{
	enum measure first = survey->class_scores ? PRECISION : population->classes ? SHARE : MEAN;
	size_t count = 0, groups = population->groups > 1 ? population->groups : 0;
	for (enum measure measure = first; measure <= (survey->class_scores ? OVERLAP : first); measure++)
		for (size_t group = 0; group <= groups; group++)
			for (size_t label = 0; label < MAX(1, population->classes) && count < MAX_TARGETS;
			     label++)
				targets[count++] = target_new(
				    population, measure, group < groups ? group : whole_corpus, label);
	return count;
}

static void tally(GArray *observations, struct lt_observation seen, bool merge)
{
	for (guint i = 0; merge && i < observations->len; i++) {
		struct lt_observation *at = &g_array_index(observations, struct lt_observation, i);
		if (at->pi == seen.pi && at->machine == seen.machine &&
		    (at->truth == seen.truth || (isnan(at->truth) && isnan(seen.truth)))) {
			at->count++;
			return;
		}
	}
	g_array_append_val(observations, seen);
}

static bool covers(struct lt_interval interval, double truth)
{
	return interval.lower <= truth + 1e-12 && truth - 1e-12 <= interval.upper;
}

static void estimate(struct target *target, const struct sampler *sampler, size_t size, const bool *skipped)
{
	g_autoptr(GArray) observations = g_array_new(FALSE, FALSE, sizeof(struct lt_observation));
	struct lt_ppi_problem problem = target->problem;
	problem.lowest_pi = 1;
	for (size_t i = 0; i < size; i++) {
		const struct member *member = &sampler->population->members[sampler->order[i]];
		struct lt_observation seen;
		bool belongs = observe(target, member, skipped[i], &seen);
		seen.pi = sampler->pi[sampler->order[i]];
		if (belongs)
			tally(observations, seen, target->measure != MEAN);
		if (target->measure <= SHARE || target->group == whole_corpus ||
		    target->group == member->group)
			problem.lowest_pi = MIN(problem.lowest_pi, seen.pi);
	}
	problem.observations = (struct lt_observation *)observations->data;
	problem.count = observations->len;
	struct lt_estimate result;
	g_assert_true(lt_ppi(&problem, 1, &result));
	if (!(result.n >= LT_PPI_LABELS))
		return;
	g_assert_cmpfloat(result.with_machine.lower, <, result.with_machine.upper);
	target->reported++;
	target->covered += covers(result.with_machine, target->truth);
	target->covered_by_textbook += covers(textbook_interval(&problem), target->truth);
	target->width += result.with_machine.upper - result.with_machine.lower;
	target->people_alone_width += people_alone_width(&problem, target->measure != MEAN);
}

static void judge(const struct job *job, const struct target *targets, size_t count, size_t draws)
{
	double worst = 100, textbook = 100, narrowest = INFINITY, widest = 0;
	bool textbook_failed = false;
	for (const struct target *at = targets; at < targets + count; at++) {
		/* The full form takes the stated figure as it stands, and otherwise chance is allowed for. */
		if (at->reported >= FULL_DRAWS ? (double)at->covered < least_coverage * (double)at->reported
		                               : plainly_below(at->covered, at->reported, least_coverage))
			g_test_fail_printf("measure %d of label %g in group %zd: covered %zu times in %zu",
			    at->measure, at->label, (ssize_t)at->group, at->covered, at->reported);
		if (2 * at->reported < draws)
			continue;
		textbook_failed |= plainly_below(at->covered_by_textbook, at->reported, least_coverage);
		worst = MIN(worst, percent(at->covered, at->reported));
		textbook = MIN(textbook, percent(at->covered_by_textbook, at->reported));
		narrowest = MIN(narrowest, at->width / at->people_alone_width);
		widest = MAX(widest, at->width / at->people_alone_width);
	}
	print_row("%zu draws | covers %5.1f%% | textbook %5.1f%% | width %.2f to %.2f of people alone", draws,
	    worst, textbook, narrowest, widest);
	g_assert_cmpfloat(widest, >, 0);
	if (job->survey->widest > 0 && job->sampling == UNIFORM && job->labels == 1000)
		g_assert_cmpfloat(widest, <, job->survey->widest);
	if (job->survey->textbook_fails && job->labels == 30)
		g_assert_true(textbook_failed);
}

static void test_coverage(const void *data)
{
	const struct job *job = data;
	g_autofree struct population *population = population_new(&job->survey->origin);
	if (!population)
		return;
	struct target targets[MAX_TARGETS];
	size_t count = list_targets(job->survey, population, targets);
	size_t draws = sim_is_full() ? FULL_DRAWS : SHORT_DRAWS;
	struct sampler sampler = sampler_new(population, job->sampling, job->labels);
	g_autofree bool *skipped = g_new0(bool, population->items);
	g_autoptr(GRand) random = g_rand_new_with_seed(study_seed(0));
	for (size_t draw = 0; draw < draws; draw++) {
		size_t size = sampler_draw(&sampler, random);
		for (size_t i = 0; job->survey->skip_wrong > 0 && i < size; i++) {
			const struct member *member = &population->members[sampler.order[i]];
			skipped[i] = member->truth > member->machine &&
			    g_rand_double(random) < job->survey->skip_wrong;
		}
		for (size_t i = 0; i < count; i++)
			estimate(&targets[i], &sampler, size, skipped);
	}
	sampler_free(&sampler);
	judge(job, targets, count, draws);
}

static void add_survey(const struct survey *survey)
{
	static const char *const names[SAMPLINGS] = { "uniform", "uncertain", "by-group" };
	static const size_t usual[SIZES] = { 30, 100, 1000 };
	/* A corpus that is mostly sampled has no room for top-ups, and the scores have no groups. */
	enum sampling last = survey->sizes[0] ? UNIFORM : survey->origin.scores ? UNCERTAIN : BY_GROUP;
	for (enum sampling sampling = UNIFORM; sampling <= last; sampling++) {
		for (size_t i = 0; i < SIZES; i++) {
			struct job job = { survey, sampling, survey->sizes[0] ? survey->sizes[i] : usual[i] };
			g_autofree char *path =
			    g_strdup_printf("/ppi/%s/%s/%zu", survey->name, names[sampling], job.labels);
			g_test_add_data_func_full(path, g_memdup2(&job, sizeof job), test_coverage, g_free);
		}
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	lt_student_setup();
	for (size_t i = 0; i < G_N_ELEMENTS(surveys); i++)
		add_survey(&surveys[i]);
	return g_test_run();
}
