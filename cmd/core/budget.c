#include "cmd/core/budget.h"

#include "cmd/core/estimands.h"
#include "cmd/core/evidence.h"
#include "cmd/core/risk.h"
#include "libio/number.h"
#include "libstat/forecast.h"
#include "libstat/settest.h"

#define COUNT(count) lt_format_count(count).text

static const double targets[] = { 0.02, 0.05, 0.1, 0.15, 0.2, 0.3 };
enum { TARGETS = G_N_ELEMENTS(targets) };

struct planning {
	const LtSubject *subject;
	const struct lt_budget *budget;
	struct lt_plan plan;
	size_t items, pilot;
	double answers_per_item;
	bool can_project;
	struct lt_forecast forecasts[TARGETS];
	double growth; /* from the pilot to the budget */
	json_t *widths;
};

static double answers_per_item(const LtPeople *people)
{
	double answers = 0, items = 0;
	for (guint i = 0; i < people->items->len; i++) {
		items += lt_people_item(people, i)->standing == LT_DRAWN;
		answers += lt_people_item(people, i)->standing == LT_DRAWN
		    ? (double)lt_people_item(people, i)->requested.count
		    : 0;
	}
	return items > 0 ? answers / items : 1;
}

static json_t *describe_target(const struct planning *planning, size_t t)
{
	const struct lt_forecast *forecast = &planning->forecasts[t];
	double fewest = lt_fewest_labels(targets[t], planning->plan.contract.alpha),
	       known = planning->can_project ? 1 : NAN;
	size_t planned = lt_planned_size(planning->items, targets[t]);
	planned = planning->plan.draws ? MIN(planned, planning->plan.draws) : planned;
	double price = planning->budget->reward_usd * planning->answers_per_item;
	return json_pack("{s:f, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "error", targets[t], "coverage",
	    lt_json_figure(known * forecast->coverage), "coverage_low", lt_json_figure(known * forecast->low),
	    "coverage_high", lt_json_figure(known * forecast->high), "chance_met",
	    lt_json_figure(known * forecast->chance_met), "fewest_labels", lt_json_count((size_t)fewest),
	    "fewest_usd", lt_json_figure(fewest * price), "planned_size", lt_json_count(planned),
	    "planned_usd", lt_json_figure((double)planned * price));
}

static void add_width(void *data, const struct lt_question *question)
{
	const struct planning *planning = data;
	struct lt_estimate estimate = lt_answer_question(question, planning->growth);
	json_array_append_new(planning->widths,
	    json_pack("{s:s?, s:s?, s:o, s:o}", "group",
	        planning->subject->join->index->by ? question->group->name : NULL, "label", question->label,
	        "width", lt_json_figure(estimate.with_machine.upper - estimate.with_machine.lower),
	        "human_only_width",
	        lt_json_figure(estimate.people_alone.upper - estimate.people_alone.lower)));
}

static void project(struct planning *planning, const LtEvidence *evidence)
{
	const LtSubject *subject = planning->subject;
	for (size_t t = 0; t < TARGETS; t++)
		planning->forecasts[t].error = targets[t];
	lt_need_memory(
	    lt_forecast(&planning->plan, &evidence->corpus, &evidence->sample, planning->forecasts, TARGETS));
	subject->judge->ties = 0; /* the survey counts them again */
	g_autoptr(LtSurvey) survey = lt_survey_new(subject, lt_usual_estimand(subject->judge->scheme->family),
	    planning->plan.contract.method == LT_SPLIT);
	planning->growth =
	    (double)planning->plan.draws / (double)(survey->answered + survey->gaps + survey->lost);
	lt_survey_questions(survey, planning->plan.contract.alpha, add_width, planning);
}

static char *statement_of(const struct planning *planning)
{
	GString *out = g_string_new(NULL);
	const char *pilot = planning->plan.contract.method == LT_SPLIT ? "dev labels" : "labels";
	if (!planning->can_project) {
		if (lt_draws_unequal(planning->subject->join->people))
			g_string_printf(out,
			    "A projection needs a uniform pilot, and these labels were drawn with unequal probabilities (column pi).");
		else if (planning->pilot < LT_PILOT_LABELS)
			g_string_printf(out, "A projection needs %d %s, and there are %zu.", LT_PILOT_LABELS,
			    pilot, planning->pilot);
		else
			g_string_printf(out, "A projection needs a budget that pays for at least one item.");
		g_string_append(out,
		    " At best, with no error in the sample, the fewest labels that can certify an error of");
		for (size_t t = 0; t < TARGETS; t++)
			g_string_append_printf(out, "%s %s %s%.0f", t ? "," : "",
			    lt_format_percent(targets[t]).text, t ? "" : "are ",
			    lt_fewest_labels(targets[t], planning->plan.contract.alpha));
		return g_string_free(g_string_append_c(out, '.'), FALSE);
	}
	g_string_printf(out, "Going by %s %s, a sample of %s would certify about", COUNT(planning->pilot),
	    pilot, COUNT(planning->plan.draws));
	for (size_t t = 0; t < TARGETS; t++)
		g_string_append_printf(out, "%s %.0f%% %s %s", t ? "," : "",
		    100 * planning->forecasts[t].coverage, t ? "at" : "of the corpus at an error of",
		    lt_format_percent(targets[t]).text);
	return g_string_free(g_string_append(out, ". This is a projection, and promises nothing."), FALSE);
}

json_t *lt_budget_result(const LtSubject *subject, const struct lt_budget *budget)
{
	const LtJoin *join = subject->join;
	bool has_labels = join->people->answers->len > 0;
	enum lt_method method = has_labels
	    ? lt_choose_method(join, subject->cascade, LT_METHOD_BY_LABELS, budget->per_class)
	    : LT_POOLED;
	if (budget->per_class)
		lt_require_classes(subject->judge);
	g_autoptr(LtEvidence) evidence = lt_evidence_new(subject->judge, join->people, 0, method == LT_SPLIT);
	struct planning planning = { .subject = subject,
		.budget = budget,
		.plan = { .contract = { 0, 1 - join->options->confidence, budget->per_class, method },
		    .dev_fraction = (double)evidence->dev / (double)MAX(evidence->dev + evidence->cert, 1),
		    .seed = lt_order(subject->judge->scheme->seed, "forecast") },
		.items = evidence->corpus.items,
		.pilot = method == LT_SPLIT ? evidence->dev : evidence->cert,
		.answers_per_item = answers_per_item(join->people),
		.widths = json_array() };
	double affordable =
	    isnan(budget->answers) ? 0 : floor(budget->answers / planning.answers_per_item + 1e-9);
	planning.plan.draws = (size_t)fmin(affordable, (double)planning.items);
	/* Labels that are all dev say nothing of how the rest will be split. */
	planning.plan.dev_fraction = evidence->cert ? planning.plan.dev_fraction : 0.5;
	planning.can_project =
	    planning.pilot >= LT_PILOT_LABELS && planning.plan.draws > 0 && !lt_draws_unequal(join->people);
	if (planning.can_project)
		project(&planning, evidence);

	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
	if (affordable > (double)planning.items)
		g_ptr_array_add(notes, g_strdup("The budget pays for more than the whole corpus."));
	if (planning.answers_per_item > 1)
		g_ptr_array_add(notes,
		    g_strdup_printf("An item is taken to cost %.3g answers, as it has so far.",
		        planning.answers_per_item));
	char *gaps = lt_describe_gaps(
	    join->people, NULL, "would count against the machine in a test, but not in this projection");
	if (gaps)
		g_ptr_array_add(notes, gaps);
	json_t *rows = json_array();
	for (size_t t = 0; t < TARGETS; t++)
		json_array_append_new(rows, describe_target(&planning, t));
	g_autofree char *statement = statement_of(&planning);
	const struct lt_result result = { .kind = "budget_first",
		.method = lt_method_names[method],
		.status = planning.can_project ? LT_MET : LT_INSUFFICIENT,
		.statement = statement,
		.labels_used = planning.pilot,
		.labels_needed = planning.pilot >= LT_PILOT_LABELS
		    ? 0
		    : (size_t)ceil(LT_PILOT_LABELS /
		          (method == LT_SPLIT ? fmax(planning.plan.dev_fraction, 0.01) : 1)) };
	json_t *terms = json_pack("{s:o, s:o, s:o, s:b, s:s?}", "human_labels",
	    isnan(budget->answers) ? json_null() : lt_json_count((size_t)budget->answers), "human_usd",
	    lt_json_figure(budget->answers * budget->reward_usd), "reward_usd",
	    lt_json_figure(budget->reward_usd), "per_class", budget->per_class, "by", join->index->by);
	return lt_subject_result(subject, result,
	    json_pack("{s:o, s:o, s:o}", "sample_size", lt_json_count(planning.plan.draws), "targets", rows,
	        "widths", planning.widths),
	    terms, notes);
}
