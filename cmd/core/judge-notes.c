/* What a judge tells the user, in words. */
#include "cmd/core/judge.h"

#include "libio/number.h"

static void note_unknown_labels(const LtJudge *judge, GPtrArray *notes)
{
	const size_t most_shown = 5;
	g_autoptr(GList) labels = g_list_sort(g_hash_table_get_keys(judge->unknown), (GCompareFunc)strcmp);
	if (!labels || lt_spellings_list(judge->known)->len == 0)
		return;
	GString *note = g_string_new("People gave labels that the machine never does: ");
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
	if (!scheme->labels && lt_spellings_twin(judge->known))
		g_ptr_array_add(notes,
		    g_strdup_printf(
		        "The machine writes %s in more than one way, and each counts as a label of its own. If they are one, list the labels with --scheme-labels.",
		        lt_q(lt_spellings_twin(judge->known))));
	if (judge->grades_machine && scheme->family != LT_MULTILABEL && scheme->tolerance > 0 &&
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

char *lt_judge_meaning(const LtJudge *judge)
{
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
