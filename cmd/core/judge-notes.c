/* What a judge tells the user, in words. */
#include "cmd/core/judge.h"

#include "cmd/core/units.h"
#include "libio/document.h"
#include "libio/number.h"
#include "libstat/loss/trace.h"

static void note_unknown_labels(const LtJudge *judge, GPtrArray *notes)
{
	const size_t most_shown = 5;
	g_autoptr(GList) labels = g_list_sort(g_hash_table_get_keys(judge->unknown), (GCompareFunc)strcmp);
	if (!labels || lt_spellings_list(judge->known)->len == 0)
		return;
	GString *note = g_string_new(lt_is_structured(judge->scheme->family)
	        ? "People gave classes that the machine does not on any labelled item: "
	        : "People gave labels that the machine never does: ");
	size_t shown = 0, count = g_hash_table_size(judge->unknown);
	for (const GList *label = labels; label && shown < most_shown; label = label->next)
		g_string_append_printf(note, "%s%s (nearest: %s)", shown++ ? ", " : "", lt_q(label->data),
		    lt_q(lt_nearest(label->data, lt_spellings_list(judge->known))));
	if (count > shown)
		g_string_append_printf(note, " and %s more", lt_format_count(count - shown).text);
	g_ptr_array_add(notes, g_string_free(g_string_append_c(note, '.'), FALSE));
}

static bool looks_like_scores(const LtJudge *judge, const struct lt_tally *tally)
{
	if (judge->scheme->family != LT_NOMINAL || judge->scheme->labels ||
	    (tally->kinds & ~(1U << LT_NO_LABEL)) != 1U << LT_NUMBER)
		return false;
	const GPtrArray *known = lt_spellings_list(judge->known);
	for (guint i = 0; i < known->len; i++)
		if (strchr(known->pdata[i], '.'))
			return true;
	return false;
}

/* What R, pandas or Excel may have made of the machine's answers. */
static void note_lost_types(const LtJudge *judge, const struct lt_tally *tally, GPtrArray *notes)
{
	const GPtrArray *known = lt_spellings_list(judge->known);
	for (guint i = 0; !judge->scheme->labels && i < known->len; i++)
		if (lt_may_be_blank(known->pdata[i]))
			g_ptr_array_add(notes,
			    g_strdup_printf(
			        "The machine's %s counts as a label. If it is a blank, write it as an empty cell, or list the labels with --scheme-labels.",
			        lt_q(known->pdata[i])));
	if (judge->scheme->family == LT_NOMINAL && tally->kinds & 1U << LT_SET &&
	    tally->kinds & (1U << LT_WORD | 1U << LT_NUMBER))
		g_ptr_array_add(notes,
		    g_strdup(
		        "Only some of the machine's labels are sets, so each set was compared as one class. For sets, write each as a list, even of one, and use --family multilabel."));
}

void lt_judge_notes(const LtJudge *judge, GPtrArray *notes)
{
	const LtScheme *scheme = judge->scheme;
	struct lt_tally tally = lt_cascade_tally(judge->cascade);
	if (looks_like_scores(judge, &tally))
		g_ptr_array_add(notes,
		    g_strdup(
		        "The labels look like scores but were compared as classes, which must be equal. For scores, use --family continuous."));
	else
		note_unknown_labels(judge, notes);
	note_lost_types(judge, &tally, notes);
	lt_note_units(judge, notes);
	if (!scheme->labels && lt_spellings_twin(judge->known))
		g_ptr_array_add(notes,
		    g_strdup_printf(
		        "The machine writes %s in more than one way, and each counts as a label of its own. If they are one, list the labels with --scheme-labels.",
		        lt_q(lt_spellings_twin(judge->known))));
	if (judge->grades_machine && scheme->family < LT_MULTILABEL && scheme->tolerance > 0 &&
	    !scheme->labels && isnan(scheme->min) && !isnan(judge->min))
		g_ptr_array_add(notes,
		    g_strdup_printf(
		        "The scale was taken to run from %s to %s, going by the machine's labels. State it with --min-value and --max-value.",
		        lt_format_number(judge->min).text, lt_format_number(judge->max).text));
	if (scheme->family != judge->metric.family)
		g_ptr_array_add(notes,
		    g_strdup(
		        "The order of the ordinal labels is unknown, so they were compared as classes. List them in order with --scheme-labels."));
	if (tally.outside)
		g_ptr_array_add(notes,
		    g_strdup_printf("Machine answers outside the scheme, which count as missing: %s.",
		        lt_format_count(tally.outside).text));
	if (judge->ties)
		g_ptr_array_add(notes,
		    g_strdup_printf("People's answers were tied on %s item%s, and a lot chose among them.",
		        lt_format_count(judge->ties).text, lt_plural(judge->ties)));
}

/* Of a cascade's answers, the one with the most steps stands for the item. */
static struct lt_steps steps_of(LtJudge *judge, const struct lt_item *item)
{
	const LtCascade *cascade = judge->cascade;
	g_autofree const struct lt_entry **entries = g_new0(const struct lt_entry *, cascade->tiers + 1);
	lt_cascade_find(cascade, item->key, entries);
	struct lt_value people = lt_judge_people(judge, item, LT_REQUESTED_ANSWERS).value, longest = { 0 };
	for (size_t tier = 0; tier < cascade->tiers; tier++) {
		if (!entries[tier] || !entries[tier]->label)
			continue;
		struct lt_value machine = lt_judge_machine(judge, tier, item, entries[tier]);
		longest = machine.count > longest.count ? machine : longest;
	}
	return lt_compare_traces(&longest, &people);
}

json_t *lt_judge_steps(LtJudge *judge)
{
	if (judge->metric.family != LT_TRACES)
		return NULL;
	size_t listed = 0, checked = 0, ties = judge->ties;
	for (guint i = 0; i < judge->people->items->len; i++) {
		const struct lt_item *item = lt_people_item(judge->people, i);
		struct lt_steps steps =
		    item->requested.count ? steps_of(judge, item) : (struct lt_steps){ 0 };
		listed += steps.listed;
		checked += steps.labelled_by_second;
	}
	judge->ties = ties;
	return json_pack("{s:o, s:o, s:o}", "listed", lt_json_count(listed), "checked",
	    lt_json_count(checked), "share", lt_json_figure(listed ? (double)checked / (double)listed : NAN));
}

static char *meaning_for_structures(const LtJudge *judge)
{
	if (judge->metric.family != LT_TRACES)
		return g_strdup_printf("has a mean IoU below %s with people's %s",
		    lt_format_number(lt_tidy(1 - judge->tolerance)).text,
		    judge->metric.family == LT_OBJECTS3D ? "cuboids" : lt_family_names[judge->metric.family]);
	return g_strdup_printf(
	    "differs from people's answer on %s%s of the steps that both labelled, or there are none",
	    judge->tolerance > 0 ? "more than " : "any",
	    judge->tolerance > 0 ? lt_format_percent(judge->tolerance).text : "");
}

char *lt_judge_meaning(const LtJudge *judge)
{
	if (lt_is_structured(judge->metric.family))
		return meaning_for_structures(judge);
	double distance = lt_tidy(judge->tolerance * judge->metric.span);
	if (judge->tolerance > 0 && judge->metric.family == LT_MULTILABEL)
		return g_strdup_printf("shares less than %s of its classes with people's set (Jaccard)",
		    lt_format_percent(1 - judge->tolerance).text);
	if (judge->scheme->labels)
		distance = floor(distance);
	if (!(distance > 0))
		return g_strdup("differs from people's answer");
	return g_strdup_printf("is more than %s%s from people's answer", lt_format_number(distance).text,
	    !judge->scheme->labels ? ""
	        : distance == 1    ? " step"
	                           : " steps");
}
