/* How a judge settles what a scheme leaves open: its family, its tolerance and its scale. */
#include "cmd/core/judge-parts.h"

#include "cmd/core/structured.h"

/* A bit for each kind of label that people gave. */
static unsigned kinds_of(const LtPeople *people)
{
	unsigned kinds = 0;
	for (guint i = 0; i < people->answers->len; i++)
		kinds |= 1U << ((const struct lt_response *)people->answers->pdata[i])->kind;
	return kinds;
}

void lt_settle_family(LtScheme *scheme, const LtCascade *cascade, const LtPeople *people)
{
	unsigned kinds = cascade ? lt_cascade_tally(cascade).kinds & ~(1U << LT_NO_LABEL) : kinds_of(people);
	/* People may type a set of one as a bare word. */
	bool of_sets = cascade ? kinds == 1U << LT_SET : (kinds & 1U << LT_SET) != 0;
	if (scheme->family == LT_FAMILIES)
		scheme->family = lt_structured_family(cascade, people);
	if (scheme->family == LT_FAMILIES)
		scheme->family = of_sets ? LT_MULTILABEL : LT_NOMINAL;
	if (isnan(scheme->tolerance))
		scheme->tolerance = lt_default_tolerance(scheme->family);
	if (scheme->family == LT_NOMINAL && scheme->tolerance > 0)
		lt_die(
		    "--tolerance needs labels with a distance; add --family ordinal, continuous or multilabel");
	if (scheme->truth == LT_DAWID_SKENE && scheme->family != LT_NOMINAL && scheme->family != LT_ORDINAL)
		lt_die(
		    "--truth dawid_skene needs nominal or ordinal labels; %s ones resolve to the median or the medoid",
		    lt_family_names[scheme->family]);
	if (!cascade || kinds == 0)
		return;
	bool has_words = kinds & (1U << LT_WORD | 1U << LT_NUMBER);
	if (lt_is_structured(scheme->family) && !(kinds >> LT_SET))
		lt_die("%s: --family %s needs labels that are lists of %s, and there are none", cascade->file,
		    lt_family_names[scheme->family], lt_shapes_expected(scheme->family));
	if (!lt_is_structured(scheme->family) && kinds >> LT_REGION_LIST && !has_words)
		lt_die(
		    "%s: the labels are shapes or steps, which the family %s cannot score; use regions, segments, objects3d or traces",
		    cascade->file, lt_family_names[scheme->family]);
	if (kinds & 1U << LT_STRUCTURE && !has_words)
		lt_die(
		    "%s: the labels are JSON structures that cannot be scored; labeltest-tables(5) gives the keys of regions, segments, cuboids and traces",
		    cascade->file);
	if (scheme->family == LT_CONTINUOUS && !(kinds & 1U << LT_NUMBER))
		lt_die("%s: --family continuous needs labels that are numbers, and there are none",
		    cascade->file);
	if (scheme->family == LT_MULTILABEL && !(kinds & 1U << LT_SET))
		lt_die(
		    "%s: --family multilabel needs labels that are JSON arrays, such as [\"cat\", \"dog\"], and there are none",
		    cascade->file);
}

static struct lt_tally range_of_answers(const LtPeople *people)
{
	struct lt_tally tally = LT_NO_ROWS;
	for (guint i = 0; i < people->answers->len; i++) {
		const struct lt_response *answer = people->answers->pdata[i];
		double number = answer->kind == LT_NUMBER ? lt_label_number(answer->label) : NAN;
		tally.min = fmin(tally.min, number);
		tally.max = fmax(tally.max, number);
	}
	return tally;
}

static void stop_unmatched(void)
{
	lt_die("an item's shapes could not be matched: memory ran out, or GEOS failed");
}

/* An unstated scale is read off the machine's labels alone, so that what counts as wrong is fixed before any
 * test. */
void lt_settle_scale(LtJudge *judge, const LtPeople *people)
{
	const LtScheme *scheme = judge->scheme;
	struct lt_tally tally = judge->cascade ? lt_cascade_tally(judge->cascade)
	    : scheme->family == LT_ORDINAL || scheme->family == LT_CONTINUOUS ? range_of_answers(people)
	                                                                      : LT_NO_ROWS;
	judge->min = isnan(scheme->min) ? tally.min : scheme->min;
	judge->max = isnan(scheme->max) ? tally.max : scheme->max;
	if (scheme->family == LT_CONTINUOUS && isnan(scheme->min) && tally.min >= 0 && tally.max <= 1 &&
	    tally.max - tally.min >= 0.5) {
		judge->min = 0;
		judge->max = 1;
	}
	judge->metric = (struct lt_metric){ scheme->family,
		scheme->labels ? scheme->spelled->len - 1 : judge->max - judge->min, stop_unmatched };
	if (scheme->family != LT_ORDINAL || scheme->labels || !isnan(scheme->min))
		return;
	for (guint i = 0;
	     tally.kinds & 1U << LT_NUMBER && !(tally.kinds & 1U << LT_WORD) && i < people->answers->len;
	     i++) {
		const struct lt_response *answer = people->answers->pdata[i];
		if (answer->kind != LT_NUMBER)
			lt_die(
			    "%s:%zu: expected a number, as the machine gives, got %s; list any other scale with --scheme-labels",
			    answer->file, answer->line, lt_q(answer->label));
	}
	if (tally.kinds & 1U << LT_WORD || kinds_of(people) & ~(1U << LT_NUMBER)) {
		if (scheme->tolerance > 0)
			lt_die(
			    "some ordinal labels are not numbers, so their order is unknown; list the scale with --scheme-labels low,middle,high");
		judge->metric.family = LT_NOMINAL;
	}
}
