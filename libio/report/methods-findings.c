/* What each result found, in the words of a paper. A result's own statement will not do, since it tells its
 * user what to run. */
#include <math.h>

#include "libio/report/methods.h"
#include "libio/report/report.h"
#include "libio/result.h"

#define COUNT(object, key) lt_format_count(lt_get_count(object, key)).text
#define PERCENT(object, key) lt_format_percent(lt_get_number(object, key)).text
#define TERM(object, key) lt_format_term(lt_get_number(object, key)).text

struct finding {
	struct lt_page_block *sentences;
	const json_t *result, *metrics;
	const char *machine;
	struct lt_ruling ruling;
};

static void state_rule(const struct finding *of)
{
	const json_t *result = of->result, *sets = json_object_get(of->metrics, "thresholds");
	double threshold = lt_get_number(json_array_get(sets, 0), "threshold"),
	       bound = lt_get_number(of->metrics, "error_bound");
	g_autofree char *which =
	    json_array_size(sets) > 1 || json_is_true(json_object_get(result, "per_class"))
	    ? g_strdup_printf("%zu threshold%s", json_array_size(sets), json_array_size(sets) == 1 ? "" : "s")
	    : g_strdup_printf("a threshold of %s", lt_format_number(threshold).text);
	lt_cell(of->sentences, "On %s labels, %s passed for %s, covering %s of the corpus.",
	    COUNT(result, "labels_used"), which, of->machine, PERCENT(of->metrics, "coverage"));
	if (of->ruling.rival)
		lt_cell(of->sentences,
		    "Another rule was tested on the same items, and this claim is for the present rule alone.");
	if (lt_result_delivered(result) > 0)
		lt_cell(of->sentences,
		    "With %s confidence, at most %s of the %s accepted machine labels are wrong.",
		    TERM(result, "confidence"),
		    lt_format_term(isnan(bound) ? lt_get_number(result, "error") : bound).text,
		    lt_format_count(lt_result_delivered(result)).text);
}

static void state_risk(const struct finding *of)
{
	const json_t *result = of->result, *audits = json_object_get(result, "audits"),
	             *items = json_object_get(json_object_get(result, "study"), "items");
	if (lt_result_status(result) == LT_VIOLATED)
		lt_cell(of->sentences,
		    "Audits refuted the claim that at most %s of the labels accepted from %s are wrong, so none is certified.",
		    TERM(result, "error"), of->machine);
	else if (lt_get_count(result, "labels_used") == 0)
		lt_cell(of->sentences, "No sample has been tested for %s, so no machine label is certified.",
		    of->machine);
	else if (!lt_result_is_met(result))
		lt_cell(of->sentences,
		    "On %s labels, an error of at most %s could not be shown for %s at %s confidence, so no machine label is certified.",
		    COUNT(result, "labels_used"), TERM(result, "error"), of->machine,
		    TERM(result, "confidence"));
	else if (of->ruling.blocker || json_object_get(result, "blocked_by"))
		lt_cell(of->sentences,
		    "A target of %s was met for %s, but another on the same labels was not, so no machine label is certified.",
		    TERM(result, "error"), of->machine);
	else
		state_rule(of);
	if (lt_get_count(items, "monitored"))
		lt_cell(of->sentences,
		    "The labels of %s later items were accepted under the same rule, and no bound covers them.",
		    COUNT(items, "monitored"));
	if (lt_get_count(audits, "audits"))
		lt_cell(of->sentences,
		    "Blind audits, judged by a sequential test that is valid at any time (Ville, 1939), found %s of %s accepted labels wrong.",
		    COUNT(audits, "errors"), COUNT(audits, "audits"));
	if (json_is_true(json_object_get(json_object_get(of->metrics, "people_disagreement"), "above_error")))
		lt_cell(of->sentences,
		    "People disagreed with each other %s of the time, which is above the target.",
		    PERCENT(json_object_get(of->metrics, "people_disagreement"), "share"));
}

static void state_legacy(const struct finding *of)
{
	struct lt_digits threshold = lt_format_number(lt_get_number(of->result, "threshold"));
	if (of->ruling.rule != of->result || of->ruling.blocker)
		lt_cell(of->sentences, "No label from %s with a confidence below %s could be accepted.",
		    of->machine, threshold.text);
	else
		lt_cell(of->sentences,
		    "The %s labels from %s with a confidence of at least %s were accepted with no test, and are uncertified.",
		    lt_format_count(lt_result_delivered(of->result)).text, of->machine, threshold.text);
	if (!isnan(lt_get_number(of->metrics, "measured_error")))
		lt_cell(of->sentences, "In the sample, %s of those from that confidence up were wrong.",
		    PERCENT(of->metrics, "measured_error"));
}

static void state_estimates(const struct finding *of)
{
	const json_t *result = of->result;
	const char *by = lt_get_string(result, "by");
	double widest = lt_get_number(of->metrics, "widest");
	if (isnan(widest)) {
		lt_cell(
		    of->sentences, "There were too few labels to estimate %s.", lt_estimand_words(result));
		return;
	}
	g_autofree char *list = lt_few_estimates(
	                    json_object_get(of->metrics, "estimates"), lt_get_string(result, "estimand")),
	                *width = lt_member_is(result, "estimand", "mean")
	    ? g_strdup_printf("%.3g", widest)
	    : g_strdup_printf("%.3g percentage points", 100 * widest);
	lt_cell(of->sentences,
	    "From %s labels and the answers of %s, %s was estimated%s%s, with %s intervals%s%s.",
	    COUNT(result, "labels_used"), of->machine, lt_estimand_words(result), *by ? " by " : "", by,
	    TERM(result, "confidence"), list ? ": " : " of which the widest spans ", list ? list : width);
	if (!lt_result_is_met(result) && !isnan(lt_get_number(result, "max_width")))
		lt_cell(of->sentences, "The aim of a width of at most %g was not reached.",
		    lt_get_number(result, "max_width"));
}

static void state_alttest(const struct finding *of)
{
	const json_t *result = of->result, *metrics = of->metrics;
	size_t tried = lt_get_count(metrics, "sources_tried");
	g_autofree char *among =
	    tried > 1 ? g_strdup_printf(", one of %zu sources tried,", tried) : g_strdup("");
	if (isnan(lt_get_number(metrics, "winning_rate")) || lt_get_count(metrics, "people") == 0)
		lt_cell(of->sentences, "Too few people had answered the same items to compare %s with them.",
		    of->machine);
	else
		lt_cell(of->sentences,
		    "Against %s people (metric %s, epsilon %g), %s%s had a winning rate of %.2f and an advantage probability of %.2f, and at %s confidence it %s shown to stand in for a person.",
		    COUNT(metrics, "people"), lt_get_string(result, "metric"),
		    lt_get_number(result, "epsilon"), of->machine, among,
		    lt_get_number(metrics, "winning_rate"), lt_get_number(metrics, "advantage_probability"),
		    TERM(result, "confidence"), lt_result_is_met(result) ? "was" : "was not");
}

static void state_distance(const struct finding *of)
{
	if (isnan(lt_get_number(of->metrics, "lower"))) {
		lt_cell(of->sentences, "Too few items had several answers to measure a distance for %s.",
		    of->machine);
		return;
	}
	g_autofree char *interval = lt_interval_words(of->metrics, "distance", false);
	lt_cell(of->sentences,
	    "On %s items, the mean distance for %s, with its %s interval, is %s; that between two halves of the people is %.3f.",
	    COUNT(of->metrics, "items"), of->machine, TERM(of->result, "confidence"), interval,
	    lt_get_number(of->metrics, "noise_ceiling"));
	if (!isnan(lt_get_number(of->result, "max_distance")))
		lt_cell(of->sentences, "It %s shown to be at most %g.",
		    lt_result_is_met(of->result) ? "was" : "was not",
		    lt_get_number(of->result, "max_distance"));
}

static void state_budget(const struct finding *of)
{
	if (lt_result_is_met(of->result))
		lt_cell(of->sentences,
		    "What a budget of %s answers could certify was projected by simulation from a pilot of %s labels.",
		    COUNT(of->result, "human_labels"), COUNT(of->result, "labels_used"));
}

static void state_calibration(const struct finding *of)
{
	if (!lt_result_is_met(of->result))
		return;
	lt_cell(of->sentences,
	    "On %s labels, the stated confidences of %s have a Brier score of %.3f and an expected calibration error of %.3f, in ten bins.",
	    COUNT(of->result, "labels_used"), lt_get_string(of->metrics, "source"),
	    lt_get_number(of->metrics, "raw_brier"), lt_get_number(of->metrics, "raw_ece"));
	if (!lt_member_is(of->result, "method", "identity"))
		lt_cell(of->sentences, "Calibrated and cross-validated, these are %.3f and %.3f.",
		    lt_get_number(of->metrics, "brier"), lt_get_number(of->metrics, "ece"));
}

static void state_agreement(const struct finding *of)
{
	const json_t *alpha = json_object_get(of->metrics, "krippendorff_alpha");
	g_autofree char *interval = lt_interval_words(alpha, "estimate", false);
	if (isnan(lt_get_number(alpha, "estimate")))
		lt_cell(of->sentences, "On the %s items with several answers, alpha is undefined.",
		    COUNT(of->metrics, "items"));
	else
		lt_cell(of->sentences,
		    "On the %s items with several answers, alpha (%s), with its %s interval, is %s.",
		    COUNT(of->metrics, "items"), lt_get_string(of->result, "method"),
		    TERM(of->result, "confidence"), interval);
}

static void state_caveats(const struct finding *of)
{
	const json_t *result = of->result, *sample = lt_result_sample(result);
	size_t looks = json_array_size(json_object_get(json_object_get(result, "log"), "looks"));
	if (lt_get_count(sample, "gaps"))
		lt_cell(of->sentences, "Draws that people skipped (%s) were counted at their worst.",
		    COUNT(sample, "gaps"));
	if (lt_get_count(result, "look"))
		lt_cell(of->sentences,
		    "This was look %s of %zu, at a level of %.3g; the levels of all looks add up to at most %g.",
		    COUNT(result, "look"), MAX(looks, lt_get_count(result, "look")),
		    lt_get_number(result, "alpha"), 1 - lt_get_number(result, "confidence"));
	if (json_is_true(json_object_get(result, "provisional")) && lt_get_count(result, "labels_used"))
		lt_cell(of->sentences, "This is provisional, since the planned sample is not complete.");
}

void lt_add_findings(struct lt_page_block *sentences, const json_t *result, const json_t *results)
{
	static const struct {
		const char *kind;
		void (*state)(const struct finding *);
	} kinds[] = { { "selective_risk", state_risk }, { "threshold_legacy", state_legacy },
		{ "ppi", state_estimates }, { "no_worse_than_human", state_alttest },
		{ "distributional", state_distance }, { "budget_first", state_budget },
		{ "calibration", state_calibration }, { "agreement", state_agreement } };
	g_autofree char *machine = lt_machine_words(result);
	if (lt_result_status(result) == LT_STALE) {
		lt_cell(sentences, "The inputs have changed since the result for %s, so it no longer holds.",
		    machine);
		return;
	}
	const struct finding finding = { sentences, result, json_object_get(result, "metrics"), machine,
		lt_ruling_for(results, lt_get_string(result, "schema")) };
	for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++)
		if (lt_result_is(result, kinds[k].kind))
			kinds[k].state(&finding);
	state_caveats(&finding);
}
