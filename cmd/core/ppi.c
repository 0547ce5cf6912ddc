#include "cmd/core/ppi.h"

#include <float.h>

#include "cmd/core/evidence.h"
#include "libio/report/report.h"

#define COUNT(count) lt_format_count(count).text

struct gathering {
	bool grouped;
	double max_width;
	json_t *estimates;
	size_t intervals, too_wide;
	double widest, most_labels;
	double growth;       /* that every interval so far would need */
	bool hopeless;       /* some interval would be too wide even with the whole corpus drawn */
	GPtrArray *thin;     /* the groups with no interval at all */
	const void *covered; /* the last group that had one */
};

static double width_at(const struct lt_question *question, double growth)
{
	struct lt_interval interval = lt_answer_question(question, growth).with_machine;
	return interval.upper - interval.lower;
}

/* How many times larger the sample must be to hold every item of the question. */
static double growth_to_census(const struct lt_ppi_problem *problem)
{
	double draws = 0, growth = 1;
	for (size_t i = 0; i < problem->count; i++) {
		draws += problem->observations[i].count;
		growth = fmax(growth, 1 / problem->observations[i].pi);
	}
	return fmax(growth, problem->items / draws);
}

/* Bisects between a growth that is short and one that is enough. */
static double growth_for(const struct lt_question *question, double max_width, double short_of, double enough)
{
	while (enough / short_of > 1.01) {
		double tried = sqrt(enough * short_of);
		*(width_at(question, tried) > max_width ? &short_of : &enough) = tried;
	}
	return enough;
}

static void add_estimate(void *data, const struct lt_question *question)
{
	struct gathering *gathering = data;
	struct lt_estimate estimate = lt_answer_question(question, 1);
	struct lt_interval ours = estimate.with_machine, theirs = estimate.people_alone;
	json_array_append_new(gathering->estimates,
	    json_pack("{s:s?, s:s?, s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "group",
	        gathering->grouped ? question->group->name : NULL, "label", question->label, "measure",
	        question->measure, "estimate", lt_json_figure(ours.estimate), "lower",
	        lt_json_figure(ours.lower), "upper", lt_json_figure(ours.upper), "machine_only",
	        lt_json_figure(question->machine_only), "human_only", lt_json_figure(theirs.estimate),
	        "human_lower", lt_json_figure(theirs.lower), "human_upper", lt_json_figure(theirs.upper), "n",
	        lt_json_count((size_t)estimate.n), "effective_n",
	        lt_json_figure(round(10 * estimate.effective_n) / 10), "weight",
	        lt_json_figure(estimate.weight)));
	gathering->most_labels = fmax(gathering->most_labels, estimate.n);
	/* A group's first question is about all of its labels. */
	if (question->group != gathering->covered && isnan(ours.lower))
		g_ptr_array_add(gathering->thin, (char *)question->group->name);
	gathering->covered = question->group;
	if (isnan(ours.lower))
		return;
	gathering->intervals++;
	gathering->widest = fmax(gathering->widest, ours.upper - ours.lower);
	if (!(ours.upper - ours.lower > gathering->max_width))
		return;
	gathering->too_wide++;
	if (gathering->hopeless || width_at(question, gathering->growth) <= gathering->max_width)
		return;
	double census = fmax(gathering->growth, growth_to_census(&question->problem));
	gathering->hopeless = width_at(question, census) > gathering->max_width;
	gathering->growth = growth_for(question, gathering->max_width, gathering->growth, census);
}

static size_t labels_needed(const LtSurvey *survey, const struct gathering *gathering)
{
	double draws = (double)(survey->answered + survey->gaps + survey->lost),
	       items = (double)survey->census->subject->cascade->items;
	if (gathering->hopeless)
		return (size_t)(survey->gaps + survey->lost ? draws : items + 1);
	if (gathering->too_wide > 0)
		return (size_t)fmin(items, ceil(draws * gathering->growth));
	double largest = 1;
	for (guint i = 0; i < survey->census->groups->len; i++)
		largest =
		    fmax(largest, (double)g_array_index(survey->census->groups, struct lt_group, i).items);
	return gathering->intervals > 0 ? 0 : (size_t)fmax(draws + 1, ceil(LT_PPI_LABELS * items / largest));
}

static void state_intervals(
    GString *out, const LtSurvey *survey, const struct gathering *gathering, double confidence)
{
	static const char *const subjects[] = { "each label's true share", "the true mean",
		"the machine's accuracy" };
	const json_t *first = json_array_get(gathering->estimates, 0);
	g_autofree char *list = lt_few_estimates(gathering->estimates, lt_estimand_names[survey->estimand]);
	g_string_append_printf(
	    out, "With %s confidence, %s", lt_format_term(confidence).text, subjects[survey->estimand]);
	if (!gathering->grouped && survey->estimand != LT_PREVALENCE) {
		struct lt_limits limits =
		    lt_format_limits(lt_get_number(first, "lower"), lt_get_number(first, "upper"), 1);
		g_string_append_printf(out, " lies between %s and %s. The estimate is %.*f.",
		    limits.lower.text, limits.upper.text, MIN(limits.decimals, DBL_DIG),
		    lt_get_number(first, "estimate"));
	} else if (list) {
		g_string_append_printf(
		    out, "%s lies in its interval: %s.", gathering->grouped ? " in a group" : "", list);
	} else {
		g_string_append_printf(out, "%s lies in its interval; the widest is %.3g wide.",
		    gathering->grouped ? " in a group" : "", gathering->widest);
	}
	if (gathering->intervals > 1)
		g_string_append_printf(out, " The level is per interval, not for %s at once.",
		    gathering->intervals == 2 ? "both" : "all");
}

static char *statement_of(const LtSurvey *survey, const struct gathering *gathering, size_t needed)
{
	const LtJoin *join = survey->census->subject->join;
	GString *out = g_string_new(NULL);
	if (gathering->intervals == 0)
		g_string_append_printf(out,
		    "An interval needs %d labels, and %s %s. That takes about %s in all%s.", LT_PPI_LABELS,
		    gathering->grouped ? "no group has more than" : "there are",
		    COUNT((size_t)gathering->most_labels), COUNT(needed),
		    needed > survey->census->subject->cascade->items ? ", and the corpus has too few items"
		                                                     : "");
	else
		state_intervals(out, survey, gathering, join->options->confidence);
	if (gathering->too_wide > 0 && gathering->intervals == 1)
		g_string_append_printf(
		    out, " That is wider than %s: ", lt_format_number(gathering->max_width).text);
	else if (gathering->too_wide > 0)
		g_string_append_printf(out, " %s of them %s wider than %s: ", COUNT(gathering->too_wide),
		    gathering->too_wide == 1 ? "is" : "are", lt_format_number(gathering->max_width).text);
	if (gathering->hopeless)
		g_string_append(out,
		    survey->gaps + survey->lost ? "the skipped draws must be answered first."
		                                : "the corpus has too few items for that.");
	else if (gathering->too_wide > 0)
		g_string_append_printf(out, "narrowing takes about %s labels in all%s.", COUNT(needed),
		    survey->unequal
		        ? ", with the top-ups or strata grown in proportion (for lt-sample, --min-per-group)"
		        : "");
	if (gathering->intervals > 0 && gathering->thin->len > 0)
		g_string_append_printf(out, " With fewer than %d labels, there is no interval for %s.",
		    LT_PPI_LABELS, lt_q_list(gathering->thin));
	g_autofree char *gaps = lt_describe_gaps(join->people, NULL, "counted at their worst");
	if (gaps)
		g_string_append_printf(out, " %s", gaps);
	return g_string_free(out, FALSE);
}

static void add_notes(const LtSurvey *survey, GPtrArray *notes)
{
	const LtSubject *subject = survey->census->subject;
	const LtPeople *people = subject->join->people;
	size_t skipped_top_ups = 0;
	bool uses_top_ups = survey->unequal && people->numbered;
	for (guint i = 0; uses_top_ups && i < people->items->len; i++)
		skipped_top_ups += lt_people_item(people, i)->standing == LT_TOP_UP_GAP;
	if (skipped_top_ups)
		g_ptr_array_add(notes,
		    g_strdup_printf(
		        "Skipped top-ups, which count at their worst: %s.", COUNT(skipped_top_ups)));
	if (uses_top_ups && !people->planned)
		g_ptr_array_add(notes,
		    g_strdup("Top-ups have no draw number, so a few deleted ones could not be noticed."));
	if (survey->stands_for > 0)
		g_ptr_array_add(notes,
		    g_strdup_printf(
		        "Going by column pi, the labels stand for about %s of the %s items, so rows are missing. %s",
		        COUNT((size_t)round(survey->stands_for)), COUNT(subject->cascade->items),
		        people->numbered
		            ? "The top-ups were left out."
		            : "The intervals assume that every stratum lost the same share of them, at random."));
	else if (survey->unused_top_ups)
		g_ptr_array_add(notes,
		    g_strdup_printf("Top-ups that count only once the last draw is answered: %s.",
		        COUNT(survey->unused_top_ups)));
	if (survey->estimand == LT_MEAN && !subject->judge->scheme->labels &&
	    isnan(subject->judge->scheme->min))
		g_ptr_array_add(notes,
		    g_strdup_printf(
		        "The intervals assume that people's values lie from %s to %s. If that is not their scale, state it with --min-value and --max-value.",
		        lt_format_number(survey->low).text, lt_format_number(survey->high).text));
	if (survey->estimand == LT_PREVALENCE && !lt_cascade_has_classes(subject->cascade))
		g_ptr_array_add(notes,
		    g_strdup(
		        "The machine gives too many distinct sets to count their members, so the estimates are people's alone."));
}

json_t *lt_ppi_result(const LtSubject *subject, enum lt_estimand estimand, double max_width)
{
	const LtJoin *join = subject->join;
	estimand = estimand == LT_ESTIMANDS ? lt_usual_estimand(subject->judge->scheme->family) : estimand;
	subject->judge->grades_machine = estimand == LT_MACHINE_ACCURACY;
	g_autoptr(LtSurvey) survey = lt_survey_new(subject, estimand, false);
	g_autoptr(GPtrArray) thin = g_ptr_array_new(), notes = g_ptr_array_new_with_free_func(g_free);
	struct gathering gathering = { .grouped = join->index->by != NULL,
		.max_width = max_width,
		.estimates = json_array(),
		.widest = NAN,
		.growth = 1,
		.thin = thin };
	lt_survey_questions(survey, 1 - join->options->confidence, add_estimate, &gathering);

	size_t needed = labels_needed(survey, &gathering);
	g_autofree char *statement = statement_of(survey, &gathering, needed);
	add_notes(survey, notes);
	const struct lt_result result = { .kind = "ppi",
		.method = survey->unequal ? "horvitz_thompson" : "ppi++",
		.status = gathering.intervals > 0 && gathering.too_wide == 0 ? LT_MET : LT_INSUFFICIENT,
		.statement = statement,
		.labels_used = survey->answered,
		.labels_needed = needed };
	return lt_subject_result(subject, result,
	    json_pack("{s:o, s:{s:o}, s:o}", "widest", lt_json_figure(gathering.widest), "sample", "gaps",
	        lt_json_count(survey->gaps + survey->lost), "estimates", gathering.estimates),
	    json_pack("{s:s, s:s?, s:o?}", "estimand", lt_estimand_names[estimand], "by", join->index->by,
	        "max_width", json_real(max_width)),
	    notes);
}
