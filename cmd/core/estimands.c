/* A class's problems have only a few kinds of observation for each pi: by whether people and the machine gave
 * the class, and whether the item was skipped. So a thousand classes cost little more than their labels. */
#include "cmd/core/estimands.h"

enum { TRULY = 1, SAID = 2, SKIPPED = 4, KINDS = 8 };

/* The units of a group that share a pi. */
struct stratum {
	double pi, answered, gaps;
	double of_class[KINDS]; /* for the class at hand; those that are neither TRULY nor SAID are not
	                           counted */
};

struct touch {
	uint32_t stratum, kind;
};

struct asking {
	const LtSurvey *survey;
	double alpha;
	void (*ask)(void *data, const struct lt_question *question);
	void *data;
	const struct lt_group *group;
	const struct lt_unit *units;
	size_t count;
	GArray *observations, *strata;
	GPtrArray *touches; /* by class, an array of struct touch for the units that have it on either side */
};

static void observe(const struct asking *asking, double truth, double machine, double pi, double count)
{
	struct lt_observation observation = { truth, machine, pi, count };
	if (count > 0)
		g_array_append_val(asking->observations, observation);
}

/* Asks about the observations so far, and clears them. */
static void ask_about(const struct asking *asking, struct lt_question question)
{
	const LtSurvey *survey = asking->survey;
	double lowest_pi = asking->count ? asking->units[0].pi : survey->lowest_pi;
	observe(asking, NAN, NAN, lowest_pi, (double)survey->lost);
	question.group = asking->group;
	question.problem.observations = (struct lt_observation *)asking->observations->data;
	question.problem.count = asking->observations->len;
	question.problem.lowest_pi =
	    question.problem.items == (double)asking->group->items ? survey->lowest_pi : lowest_pi;
	question.problem.alpha = asking->alpha;
	asking->ask(asking->data, &question);
	g_array_set_size(asking->observations, 0);
}

static void ask_about_values(const struct asking *asking)
{
	const LtSurvey *survey = asking->survey;
	const struct lt_group *group = asking->group;
	bool is_mean = survey->estimand == LT_MEAN;
	struct lt_spread spread = is_mean ? group->value : group->confidence;
	double mean = spread.sum / (double)(is_mean ? group->answered : group->items);
	mean = is_mean || spread.high > 0 ? mean : NAN;
	for (size_t i = 0; i < asking->count; i++)
		observe(asking, asking->units[i].truth, asking->units[i].machine, asking->units[i].pi, 1);
	ask_about(asking,
	    (struct lt_question){ .measure = lt_estimand_names[survey->estimand],
	        .machine_only = mean,
	        .problem = { .low = is_mean ? survey->low : 0,
	            .high = is_mean ? survey->high : 1,
	            .machine_mean = mean,
	            .machine_low = spread.low,
	            .machine_high = spread.high,
	            .items = (double)group->items } });
}

static bool has_class(struct lt_classes classes, uint32_t number)
{
	for (size_t i = 0; i < classes.count; i++)
		if (classes.at[i] == number)
			return true;
	return false;
}

static void touch_class(const struct asking *asking, uint32_t number, uint32_t kind)
{
	struct touch touch = { asking->strata->len - 1, kind };
	g_array_append_val((GArray *)asking->touches->pdata[number], touch);
}

static struct stratum *stratum_at(const struct asking *asking, guint place)
{
	return &g_array_index(asking->strata, struct stratum, place);
}

static void sort_into_strata(const struct asking *asking)
{
	g_array_set_size(asking->strata, 0);
	for (const struct lt_unit *unit = asking->units; unit < asking->units + asking->count; unit++) {
		if (unit == asking->units || unit->pi != unit[-1].pi)
			g_array_append_val(asking->strata, ((struct stratum){ .pi = unit->pi }));
		struct stratum *stratum = stratum_at(asking, asking->strata->len - 1);
		*(unit->gap ? &stratum->gaps : &stratum->answered) += 1;
		for (size_t i = 0; i < unit->machine_classes.count; i++) {
			uint32_t number = unit->machine_classes.at[i];
			touch_class(asking, number,
			    SAID |
			        (unit->gap                                      ? SKIPPED
			                : has_class(unit->true_classes, number) ? TRULY
			                                                        : 0));
		}
		for (size_t i = 0; i < unit->true_classes.count; i++)
			if (!has_class(unit->machine_classes, unit->true_classes.at[i]))
				touch_class(asking, unit->true_classes.at[i], TRULY);
	}
}

static void ask_prevalence(const struct asking *asking, const char *label, double said)
{
	for (struct stratum *at = stratum_at(asking, 0); at < stratum_at(asking, asking->strata->len); at++) {
		const double *n = at->of_class;
		observe(asking, 1, 1, at->pi, n[TRULY | SAID]);
		observe(asking, 1, 0, at->pi, n[TRULY]);
		observe(asking, 0, 1, at->pi, n[SAID]);
		observe(asking, 0, 0, at->pi, at->answered - n[TRULY | SAID] - n[TRULY] - n[SAID]);
		observe(asking, NAN, 1, at->pi, n[SKIPPED | SAID]);
		observe(asking, NAN, 0, at->pi, at->gaps - n[SKIPPED | SAID]);
	}
	double items = (double)asking->group->items;
	ask_about(asking,
	    (struct lt_question){ .label = label,
	        .measure = "prevalence",
	        .machine_only = said / items,
	        .problem = { .high = 1,
	            .machine_mean = said / items,
	            .machine_low = said == items,
	            .machine_high = said > 0,
	            .items = items } });
}

/* Each is the share that is right of some of the items: those that the machine gave the class, those that
 * people did, and those that either did. A skipped item may be among the last two, whatever the machine said.
 */
static void ask_scores(const struct asking *asking, const char *label, double said)
{
	static const struct {
		const char *measure;
		double said, truly;
	} scores[] = { { "precision", 1, 0 }, { "recall", 0, 1 }, { "f1", 1, 1 } };
	for (size_t i = 0; i < G_N_ELEMENTS(scores); i++) {
		bool is_precision = scores[i].truly == 0;
		for (struct stratum *at = stratum_at(asking, 0); at < stratum_at(asking, asking->strata->len);
		     at++) {
			const double *n = at->of_class;
			observe(asking, 1, 0, at->pi, n[TRULY | SAID]);
			observe(asking, 0, 0, at->pi, scores[i].said * n[SAID] + scores[i].truly * n[TRULY]);
			observe(asking, NAN, 0, at->pi, is_precision ? n[SKIPPED | SAID] : at->gaps);
		}
		ask_about(asking,
		    (struct lt_question){ .label = label,
		        .measure = scores[i].measure,
		        .machine_only = NAN,
		        .problem = { .high = 1,
		            .machine_mean = NAN,
		            .items = is_precision && said > 0 ? said : 0 },
		        .is_overlap = scores[i].said == scores[i].truly });
	}
}

static void ask_about_class(const struct asking *asking, uint32_t number)
{
	const LtCensus *census = asking->survey->census;
	GArray *touches = asking->touches->pdata[number];
	for (struct stratum *at = stratum_at(asking, 0); at < stratum_at(asking, asking->strata->len); at++)
		memset(at->of_class, 0, sizeof at->of_class);
	for (guint i = 0; i < touches->len; i++) {
		struct touch touch = g_array_index(touches, struct touch, i);
		stratum_at(asking, touch.stratum)->of_class[touch.kind]++;
	}
	g_array_set_size(touches, 0);
	const GArray *counts = asking->group->counts;
	double said = number < counts->len ? (double)g_array_index(counts, size_t, number) : 0;
	said = lt_cascade_has_classes(census->subject->cascade) ? said : NAN;
	(asking->survey->estimand == LT_PREVALENCE ? ask_prevalence : ask_scores)(
	    asking, census->names->pdata[number], said);
}

void lt_survey_questions(const LtSurvey *survey, double alpha,
    void (*ask)(void *data, const struct lt_question *question), void *data)
{
	const LtCensus *census = survey->census;
	g_autoptr(GArray) order = lt_census_order(census),
	                  observations = g_array_new(FALSE, FALSE, sizeof(struct lt_observation));
	g_autoptr(GArray) strata = g_array_sized_new(FALSE, FALSE, sizeof(struct stratum), 1);
	g_autoptr(GPtrArray) touches = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	for (guint i = 0; i < order->len; i++)
		g_ptr_array_add(touches, g_array_new(FALSE, FALSE, sizeof(struct touch)));
	struct asking asking = { survey, alpha, ask, data, NULL, NULL, 0, observations, strata, touches };
	for (guint g = 0, next = 0; g < census->groups->len; g++) {
		asking.group = &g_array_index(census->groups, struct lt_group, g);
		asking.units = next < survey->units->len ? &g_array_index(survey->units, struct lt_unit, next)
		                                         : &(struct lt_unit){ 0 };
		for (asking.count = 0; next < survey->units->len &&
		     g_array_index(survey->units, struct lt_unit, next).group == g;
		     next++)
			asking.count++;
		if (asking.group->items == 0)
			continue;
		if (survey->estimand != LT_PREVALENCE)
			ask_about_values(&asking);
		sort_into_strata(&asking);
		for (guint i = 0; i < order->len; i++)
			ask_about_class(&asking, g_array_index(order, uint32_t, i));
	}
}

static struct lt_interval f1_of(struct lt_interval overlap)
{
	return (struct lt_interval){ 2 * overlap.estimate / (1 + overlap.estimate),
		2 * overlap.lower / (1 + overlap.lower), 2 * overlap.upper / (1 + overlap.upper) };
}

struct lt_estimate lt_answer_question(const struct lt_question *question, double growth)
{
	struct lt_estimate estimate;
	lt_need_memory(lt_ppi(&question->problem, growth, &estimate));
	if (question->is_overlap)
		estimate.with_machine = estimate.people_alone = f1_of(estimate.people_alone);
	return estimate;
}
