/* Which labelled items an estimate rests on, and with what probabilities. */
#include "cmd/core/estimands.h"

#include "libio/number.h"

const char *const lt_estimand_names[LT_ESTIMANDS + 1] = { "prevalence", "mean", "accuracy", NULL };

enum lt_estimand lt_usual_estimand(enum lt_family family)
{
	return lt_is_structured(family) ? LT_MACHINE_ACCURACY
	    : family == LT_CONTINUOUS   ? LT_MEAN
	                                : LT_PREVALENCE;
}

/* Top-ups have their true pi only beside all of the draws. Until then the draws stand alone, as a uniform
 * sample. */
static bool top_ups_count(const LtPeople *people, size_t *answered)
{
	bool complete = true;
	*answered = 0;
	for (guint i = 0; i < people->items->len; i++) {
		const struct lt_item *item = lt_people_item(people, i);
		*answered += item->standing == LT_TOP_UP;
		complete = complete && item->draw <= people->last_draw && !(item->draw && isnan(item->pi));
	}
	return complete && *answered > 0;
}

static bool is_top_up(const struct lt_item *item)
{
	return item->standing == LT_TOP_UP || item->standing == LT_TOP_UP_GAP;
}

/* Each row stands for 1/pi items. If they add up to far fewer than the corpus has, rows are missing, and the
 * others' pi is not true. Gives that sum then, and otherwise 0. */
static double too_few_items(const LtSubject *subject)
{
	const double deviations = 4, slack = 0.02;
	const LtPeople *people = subject->join->people;
	double rows = 0, sum = 0, squares = 0, lowest = 1, items = (double)subject->cascade->items;
	for (guint i = 0; i < people->items->len; i++) {
		const struct lt_item *item = lt_people_item(people, i);
		if (!lt_is_draw(item) && !is_top_up(item))
			continue;
		rows++;
		sum += 1 / item->pi;
		squares += 1 / (item->pi * item->pi);
		lowest = fmin(lowest, item->pi);
	}
	/* A small sample may have missed a stratum, so one more row of the rarest kind pads the variance. */
	double deviation = sqrt(fmax(0, squares - sum * sum / rows) + 1 / (lowest * lowest));
	return sum + (double)people->lost / lowest + deviations * deviation < (1 - slack) * items ? sum : 0;
}

static double number_said(const LtSurvey *survey, const struct lt_item *item, const struct lt_judged *truth)
{
	g_autoptr(GString) canonical = g_string_new(NULL);
	lt_label_canonical(truth->cell.text, false, canonical);
	double value = lt_scale_value(survey->census->subject->judge->scheme, canonical->str);
	if (!(fabs(value) < 1e100))
		lt_die(
		    "%s:%zu: a mean needs numbers, not %s; for a scale of words, list them in order with --family ordinal --scheme-labels",
		    item->requested.at[0]->file, item->requested.at[0]->line, lt_q(canonical->str));
	return value;
}

static struct lt_unit unit_of(const LtSurvey *survey, const struct lt_item *item)
{
	LtCensus *census = survey->census;
	const LtSubject *subject = census->subject;
	size_t tier;
	const struct lt_entry *entry = lt_subject_find(subject, item, &tier);
	struct lt_unit unit = { .group = lt_census_group(census),
		.pi = item->pi,
		.gap = item->requested.count == 0,
		.truth = NAN };
	struct lt_judged truth =
	    unit.gap ? (struct lt_judged){ 0 } : lt_judge_people(subject->judge, item, LT_REQUESTED_ANSWERS);
	if (survey->estimand == LT_MEAN) {
		unit.machine = entry ? lt_census_value(census, tier, entry) : NAN;
		/* An item with no answer takes its group's mean, which leaves that mean as it is. */
		const struct lt_group *group = &g_array_index(census->groups, struct lt_group, unit.group);
		unit.machine =
		    isnan(unit.machine) ? group->value.sum / (double)MAX(group->answered, 1) : unit.machine;
		unit.truth = unit.gap ? NAN : number_said(survey, item, &truth);
		return unit;
	}
	if (census->of_classes && entry)
		unit.machine_classes = lt_census_classes(
		    census, lt_text_of(lt_judge_machine_label(subject->judge, tier, item, entry)));
	if (census->of_classes && !unit.gap)
		unit.true_classes = lt_census_classes(census, truth.cell.text);
	if (survey->estimand == LT_MACHINE_ACCURACY) {
		struct lt_value machine =
		    entry ? lt_judge_machine(subject->judge, tier, item, entry) : (struct lt_value){ 0 };
		unit.machine = entry ? fabs(entry->confidence) : 0;
		unit.truth = unit.gap
		    ? NAN
		    : (double)(entry && lt_judge_agrees(subject->judge, &machine, &truth.value));
	}
	return unit;
}

/* People's values may lie anywhere on the scale. If that is not stated, it is all that was seen. */
static void find_scale(LtSurvey *survey)
{
	const LtScheme *scheme = survey->census->subject->judge->scheme;
	double low = scheme->min, high = scheme->max;
	bool stated = scheme->labels || !isnan(low);
	for (guint i = 0; i < scheme->spelled->len; i++) {
		low = fmin(low, lt_scale_value(scheme, lt_spellings_list(scheme->labels)->pdata[i]));
		high = fmax(high, lt_scale_value(scheme, lt_spellings_list(scheme->labels)->pdata[i]));
	}
	for (guint i = 0; !stated && i < survey->census->groups->len; i++) {
		low = fmin(low, g_array_index(survey->census->groups, struct lt_group, i).value.low);
		high = fmax(high, g_array_index(survey->census->groups, struct lt_group, i).value.high);
	}
	for (guint i = 0; i < survey->units->len; i++) {
		low = fmin(low, g_array_index(survey->units, struct lt_unit, i).truth);
		high = fmax(high, g_array_index(survey->units, struct lt_unit, i).truth);
	}
	if (!stated && !(low < 0 || high > 1)) {
		low = 0;
		high = 1;
	}
	double room = low < high ? 0 : fmax(1, fabs(low));
	survey->low = low - room;
	survey->high = high + room;
	if (!(survey->high - survey->low < 1e100))
		lt_die(
		    "%s: the labels span more than the limit of 1e100; state the scale with --min-value and --max-value",
		    survey->census->subject->cascade->file);
}

static int by_group_and_pi(const void *left, const void *right)
{
	const struct lt_unit *a = left, *b = right;
	return a->group != b->group ? (a->group < b->group ? -1 : 1) : (a->pi > b->pi) - (a->pi < b->pi);
}

static void settle_probabilities(LtSurvey *survey)
{
	double uniform =
	    (double)(survey->units->len + survey->lost) / (double)survey->census->subject->cascade->items;
	double shortfall =
	    survey->stands_for > 0 ? survey->stands_for / (double)survey->census->subject->cascade->items : 1;
	survey->lowest_pi = 1;
	for (guint i = 0; i < survey->units->len; i++) {
		struct lt_unit *unit = &g_array_index(survey->units, struct lt_unit, i);
		unit->pi = survey->unequal ? unit->pi * shortfall : fmin(1, uniform);
		survey->lowest_pi = fmin(survey->lowest_pi, unit->pi);
		*(unit->gap ? &survey->gaps : &survey->answered) += 1;
	}
	g_array_sort(survey->units, by_group_and_pi);
}

static bool counts_classes(const LtSubject *subject, enum lt_estimand estimand)
{
	enum lt_family family = subject->judge->scheme->family;
	if (lt_is_structured(family) && estimand != LT_MACHINE_ACCURACY)
		lt_die("labels of the family %s have no %s; use --estimand accuracy", lt_family_names[family],
		    lt_estimand_names[estimand]);
	if (lt_is_structured(family))
		return false;
	if (estimand == LT_MEAN && family == LT_MULTILABEL)
		lt_die("sets of labels have no mean; use --estimand prevalence");
	const GPtrArray *listed =
	    subject->judge->scheme->labels ? lt_spellings_list(subject->judge->scheme->labels) : NULL;
	for (guint i = 1; estimand == LT_MEAN && listed && i < listed->len; i++)
		if (!isnan(lt_label_number(listed->pdata[i])) != !isnan(lt_label_number(listed->pdata[0])))
			lt_die(
			    "--scheme-labels mixes numbers and words, such as %s and %s, so a mean has no scale",
			    lt_q(listed->pdata[0]), lt_q(listed->pdata[i]));
	if (estimand == LT_PREVALENCE &&
	    (family == LT_CONTINUOUS ||
	        (family != LT_MULTILABEL && !lt_cascade_has_classes(subject->cascade))))
		lt_die(
		    "%s: a prevalence needs labels that are classes, at most %s of them; for numbers, use --estimand mean",
		    subject->cascade->file, lt_format_count(LT_MAX_CLASSES).text);
	return estimand != LT_MEAN && family != LT_CONTINUOUS &&
	    (family == LT_MULTILABEL || lt_cascade_has_classes(subject->cascade));
}

LtSurvey *lt_survey_new(const LtSubject *subject, enum lt_estimand estimand, bool dev_only)
{
	const LtPeople *people = subject->join->people;
	size_t top_ups;
	bool with_top_ups = top_ups_count(people, &top_ups) && !dev_only;
	double stands_for = with_top_ups || lt_draws_unequal(people) ? too_few_items(subject) : 0;
	with_top_ups = with_top_ups && stands_for == 0;
	LtSurvey *survey = g_new(LtSurvey, 1);
	*survey = (LtSurvey){ .estimand = estimand,
		.census = lt_census_new(subject, counts_classes(subject, estimand)),
		.units = g_array_new(FALSE, FALSE, sizeof(struct lt_unit)),
		.lost = people->lost,
		.stands_for = stands_for,
		.unused_top_ups = with_top_ups ? 0 : top_ups,
		.unequal = with_top_ups || lt_draws_unequal(people) };
	for (guint i = 0; i < people->items->len; i++) {
		const struct lt_item *item = lt_people_item(people, i);
		if ((lt_is_draw(item) && (!dev_only || item->half == LT_DEV_HALF)) ||
		    (is_top_up(item) && with_top_ups)) {
			struct lt_unit unit = unit_of(survey, item);
			g_array_append_val(survey->units, unit);
		}
	}
	settle_probabilities(survey);
	if (estimand == LT_MEAN)
		find_scale(survey);
	return survey;
}

void lt_survey_free(LtSurvey *survey)
{
	lt_census_free(survey->census);
	g_array_unref(survey->units);
	g_free(survey);
}
