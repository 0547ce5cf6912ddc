/* The statements and notes of selective_risk and threshold_legacy. */
#include "cmd/core/risk.h"

#include "libio/report/report.h"

#define COUNT(count) lt_format_count(count).text
#define PERCENT(share) lt_format_percent(share).text
#define TERM(share) lt_format_term(share).text

static char *lane_name(const struct lt_risk *risk, const struct lt_lane *lane)
{
	const char *source = risk->judge->cascade->names->pdata[lane->tier],
	           *label = lt_lane_class(risk, lane);
	if (label && risk->judge->cascade->tiers > 1)
		return g_strdup_printf("%s from %s", label, source);
	return g_strdup(label ? label : source);
}

GPtrArray *lt_untested_classes(const struct lt_risk *risk)
{
	const struct lt_verdict *verdict = &risk->verdict;
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
	for (size_t tier = 0; verdict->untested_classes && tier < verdict->rule.tiers; tier++) {
		g_autofree bool *has_lane = g_new0(bool, verdict->rule.classes);
		for (size_t l = 0; l < verdict->lane_count; l++)
			has_lane[verdict->lanes[l].label] |= verdict->lanes[l].tier == tier;
		for (uint32_t code = 1; lt_cascade_class(risk->judge->cascade, tier, code); code++)
			if (!has_lane[code])
				g_ptr_array_add(
				    names, lane_name(risk, &(struct lt_lane){ .tier = tier, .label = code }));
	}
	return names;
}

static bool drawn_unequally(const struct lt_lane *lane)
{
	for (size_t s = 0; s < lane->count; s++)
		if (lane->sets[s].unequal && lane->sets[s].level > 0)
			return true;
	return false;
}

char *lt_risk_claim(double confidence, double error, size_t delivered)
{
	if (delivered == 0)
		return g_strdup_printf(
		    "The rule passed at an error of %s, but people have labelled every item that it accepts.",
		    TERM(error));
	return g_strdup_printf("With %s confidence, at most %s of the %s accepted machine labels are wrong.",
	    TERM(confidence), TERM(error), COUNT(delivered));
}

/* At worst, people took only right labels away. It is rounded up, to a hundredth of a percent. */
double lt_bound_on_the_rest(double error, size_t tested, size_t remaining)
{
	return fmin(1, ceil(lt_tidy(1e4 * error * (double)tested / (double)remaining)) / 1e4);
}

static void state_claim(GString *out, const struct lt_risk *risk)
{
	const struct lt_verdict *verdict = &risk->verdict;
	struct lt_set accepted = lt_accepted(verdict, SIZE_MAX);
	g_autofree char *claim =
	    lt_risk_claim(risk->confidence, risk->contract.error, lt_delivered(&accepted));
	g_string_append(out, claim);
	g_string_append_printf(
	    out, " The rule covers %s of the corpus", PERCENT(lt_risk_share(risk, accepted.items)));
	if (verdict->rule.tiers == 1 && !risk->contract.per_class && verdict->lanes[0].chosen->threshold > 0)
		g_string_append_printf(out, ": answers with a confidence of at least %s",
		    lt_format_number(verdict->lanes[0].chosen->threshold).text);
	g_string_append_c(out, '.');

	g_autoptr(GPtrArray) failed = g_ptr_array_new_with_free_func(g_free);
	for (const struct lt_lane *lane = verdict->lanes; lane < verdict->lanes + verdict->lane_count; lane++)
		if (!lt_lane_accepts(verdict, lane))
			g_ptr_array_add(failed, lane_name(risk, lane));
	if (failed->len > 0)
		g_string_append_printf(out, " Nothing passed for %s.", lt_q_list(failed));
}

static void state_need(GString *out, const struct lt_risk *risk)
{
	const LtEvidence *evidence = risk->evidence;
	const struct lt_outlook *outlook = &risk->verdict.outlook;
	size_t have = evidence->cert + evidence->dev, needed = outlook->labels_needed;
	g_string_append_printf(out, "An error of at most %s cannot be shown with %s label%s.",
	    TERM(risk->contract.error), COUNT(have), lt_plural(have));
	bool is_measured = !isnan(outlook->lowest_error);
	if (is_measured)
		g_string_append_printf(out, " %s is %s, at the most promising threshold.",
		    risk->contract.method == LT_SPLIT ? "Dev's estimate of the error"
		                                      : "The error in the sample",
		    PERCENT(outlook->lowest_error));
	/* A pilot has too little of the level for its projection to say what the next look can do. */
	if (risk->contract.staging.planned && !risk->contract.staging.pilot) {
		g_string_append(out, " This was a pilot, which sets the size of the sample.");
		return;
	}
	g_autofree char *more = have > 0
	    ? g_strdup_printf("%s in all, %s more,", COUNT(needed), COUNT(needed - MIN(have, needed)))
	    : g_strdup(COUNT(needed));
	if (evidence->cert == 0 && evidence->dev > 0 && !risk->people->planned)
		g_string_append(out,
		    " All of them are dev, so none is left to test: split them again, with a smaller --dev-fraction, unless they were used for tuning.");
	else if (needed == 0)
		g_string_append(
		    out, " The error seen is too near the target for any sample that could be drawn.");
	else if (needed > evidence->corpus.items)
		g_string_append_printf(out, " %s %s, and the corpus has too few items: %s.",
		    is_measured ? "Going by that, it would take about" : "That would take at least",
		    COUNT(needed), COUNT(evidence->corpus.items));
	else if (isnan(outlook->coverage))
		g_string_append_printf(out, " It takes about %s to tell whether it can be shown.", more);
	else
		g_string_append_printf(out, " It takes about %s for a chance to certify %s of the corpus.",
		    more, PERCENT(outlook->coverage));
}

static void state_obstacle(GString *out, const struct lt_risk *risk)
{
	struct lt_digits target = lt_format_term(risk->contract.error),
	                 lowest = lt_format_percent(risk->verdict.outlook.lowest_error);
	switch (risk->verdict.outlook.obstacle) {
	case LT_GAPS:
		g_string_append_printf(out,
		    "An error of at most %s cannot be shown until the skipped draws are answered.",
		    target.text);
		break;
	case LT_UNEQUAL:
		g_string_append(out,
		    "The sets to test were drawn with unequal probabilities (column pi), so they were not tested. Draw a uniform sample with lt-sample.");
		break;
	case LT_DEV_MARGINAL:
		g_string_append_printf(out,
		    "Nothing was tested: dev's lowest error at any threshold is %s, and the split method needs one of at most half the target of %s.",
		    lowest.text, target.text);
		break;
	case LT_NOT_CONFIRMED:
		g_string_append_printf(out,
		    "The thresholds that dev chose did not pass on cert, and all labels together put their error at about the target of %s or above.",
		    target.text);
		break;
	case LT_ERROR_HIGH:
		g_string_append_printf(out,
		    "No threshold with enough labels to judge has an error below %s: the lowest in the sample is %s.",
		    target.text, lowest.text);
		break;
	case LT_NO_SEPARATION:
		g_string_append_printf(out,
		    "The error in the sample is %s, not below %s, and confidence does not separate right from wrong: there is no stricter threshold to try.",
		    lowest.text, target.text);
		break;
	case LT_NO_ANSWERS:
		g_string_append(out, "No item has a machine answer that a rule could accept.");
		break;
	default:
		state_need(out, risk);
	}
}

static char *with_gaps(GString *out, const struct lt_risk *risk)
{
	g_autofree char *gaps =
	    lt_describe_gaps(risk->people, risk->evidence->left, "counted against the machine");
	if (gaps)
		g_string_append_printf(out, " %s", gaps);
	return g_string_free(out, FALSE);
}

char *lt_risk_statement(const struct lt_risk *risk)
{
	GString *out = g_string_new(NULL);
	(risk->verdict.outlook.status == LT_MET ? state_claim : state_obstacle)(out, risk);
	return with_gaps(out, risk);
}

char *lt_legacy_statement(const struct lt_risk *risk, double threshold)
{
	struct lt_set accepted = lt_accepted(&risk->verdict, SIZE_MAX);
	GString *out = g_string_new(NULL);
	g_string_printf(out,
	    "The %s machine labels with a confidence of at least %s are accepted uncertified, with no test.",
	    COUNT(lt_delivered(&accepted)), lt_format_number(threshold).text);
	if (accepted.n > 0)
		g_string_append_printf(out, " In the sample, %s of %s such labels were wrong (%s).",
		    COUNT(accepted.errors), COUNT(accepted.n),
		    PERCENT((double)accepted.errors / (double)accepted.n));
	else
		g_string_append(out, " People have checked none of them, so their error is unknown.");
	return with_gaps(out, risk);
}

void lt_risk_notes(const struct lt_risk *risk, GPtrArray *notes)
{
	const struct lt_verdict *verdict = &risk->verdict;
	const LtCascade *cascade = risk->judge->cascade;
	if (!risk->logged)
		g_ptr_array_add(notes, g_strdup(LT_NOT_LOGGED));
	if (risk->contract.method == LT_POOLED && risk->people->has_dev)
		g_ptr_array_add(notes,
		    g_strdup(
		        "The pooled method tested the dev labels too, so the claim holds only if nothing was tuned on them."));
	if (risk->contract.method == LT_POOLED && cascade->tiers > 1 && verdict->outlook.status == LT_MET)
		g_ptr_array_add(notes,
		    g_strdup(
		        "The sources were tested together. The bound and the curve are of all that they accept, and one source's part may be wrong more often."));
	if (risk->contract.staging.pilot)
		g_ptr_array_add(notes,
		    g_strdup_printf(
		        "The first %s draws were a pilot, which set the size of the sample. The test and its bounds allow for that.",
		        COUNT(risk->contract.staging.pilot)));
	if (verdict->level < risk->contract.alpha)
		g_ptr_array_add(notes,
		    g_strdup("Over half the corpus was sampled, so the level of the tests was halved."));
	g_autoptr(GPtrArray) untested = lt_untested_classes(risk);
	if (untested->len > 0)
		g_ptr_array_add(notes,
		    g_strdup_printf(
		        "These classes are too small to test with this sample, and so are not accepted: %s.",
		        lt_q_list(untested)));
	g_autoptr(GPtrArray) unequal = g_ptr_array_new_with_free_func(g_free);
	for (const struct lt_lane *lane = verdict->lanes; lane < verdict->lanes + verdict->lane_count; lane++)
		if (drawn_unequally(lane))
			g_ptr_array_add(unequal, lane_name(risk, lane));
	if (unequal->len > 0)
		g_ptr_array_add(notes,
		    g_strdup_printf("Sets of %s were drawn with unequal probabilities, and were not tested.",
		        lt_q_list(unequal)));
	if (cascade->tiers > 1 && verdict->expected_coverage_of_last > verdict->expected_coverage)
		g_ptr_array_add(notes,
		    g_strdup_printf(
		        "Dev expects the last source, %s, to cover more alone: %s of the corpus, against %s for the cascade.",
		        lt_q(cascade->names->pdata[cascade->tiers - 1]),
		        PERCENT(verdict->expected_coverage_of_last), PERCENT(verdict->expected_coverage)));
	for (size_t tier = 0; tier < cascade->tiers; tier++)
		if (cascade->streams[tier]->tally.with_confidence == 0)
			g_ptr_array_add(notes,
			    g_strdup_printf(
			        "The source %s has no confidences, so it is accepted whole or not at all. If it has a column of them, name it with --column confidence=NAME.",
			        lt_q(cascade->names->pdata[tier])));
}
