/* Each result in a few words: what was asked, and the answer. */
#include "libio/report/page.h"
#include "libio/report/report.h"
#include "libio/result.h"

bool lt_result_is_test(const json_t *result)
{
	return lt_result_is(result, "selective_risk") || lt_result_is(result, "no_worse_than_human") ||
	    json_is_number(json_object_get(result, "max_distance"));
}

static void add_badge(struct lt_page_block *verdicts, const json_t *result, const json_t *results)
{
	static const char *const by_status[][2] = { [LT_MET] = { "good", "Met" },
		[LT_INSUFFICIENT] = { "open", "Not shown" },
		[LT_INFEASIBLE] = { "bad", "Out of reach" },
		[LT_VIOLATED] = { "bad", "Violated" },
		[LT_STALE] = { "open", "Out of date" } };
	const char *const *badge = by_status[lt_result_status(result)];
	bool is_met = lt_result_is_met(result), is_test = lt_result_is_test(result);
	if (is_met && lt_result_has_rule(result) &&
	    (json_object_get(result, "blocked_by") ||
	        lt_ruling_for(results, lt_get_string(result, "schema")).blocker))
		lt_fact(verdicts, "open", "Blocked");
	else if (is_met && lt_result_is(result, "threshold_legacy"))
		lt_fact(verdicts, "open", "Uncertified");
	else if (is_met && json_is_true(json_object_get(result, "provisional")))
		lt_fact(verdicts, "open", "Provisional");
	else if (is_met && lt_result_is(result, "budget_first"))
		lt_fact(verdicts, "plain", "Projected");
	else if (is_met && !is_test && !json_is_number(json_object_get(result, "max_width")))
		lt_fact(verdicts, "plain", "Measured");
	else if (!is_test && lt_result_status(result) == LT_INSUFFICIENT)
		lt_fact(verdicts, "open", "Needs labels");
	else
		lt_fact(verdicts, badge[0], "%s", badge[1]);
}

static char *question_of(const json_t *result)
{
	const char *by = lt_get_string(result, "by"),
	           *source = lt_get_string(json_object_get(result, "metrics"), "source");
	if (lt_result_is(result, "selective_risk"))
		return g_strdup_printf("Can machine labels be kept with at most %s of them wrong?",
		    lt_format_term(lt_get_number(result, "error")).text);
	if (lt_result_is(result, "threshold_legacy"))
		return g_strdup_printf("Which machine labels have a confidence of at least %s?",
		    lt_format_number(lt_get_number(result, "threshold")).text);
	if (lt_result_is(result, "ppi"))
		return g_strdup_printf("What is %s%s%s?", lt_estimand_words(result), *by ? ", by " : "", by);
	if (lt_result_is(result, "no_worse_than_human"))
		return g_strdup_printf("Can %s stand in for a person?", *source ? source : "the machine");
	if (lt_result_is(result, "distributional"))
		return g_strdup("How close is the machine to the spread of people's answers?");
	if (lt_result_is(result, "budget_first"))
		return g_strdup("What could the budget certify?");
	if (lt_result_is(result, "calibration"))
		return g_strdup_printf("Is %s right as often as its confidence says?", source);
	return g_strdup(lt_result_is(result, "agreement") ? "How far do people agree with each other?"
	                                                  : lt_get_string(result, "kind"));
}

static void add_answer(struct lt_page_block *verdicts, const json_t *result, const json_t *results)
{
	struct lt_ruling ruling = lt_ruling_for(results, lt_get_string(result, "schema"));
	bool is_legacy = lt_result_is(result, "threshold_legacy");
	g_autofree char *contract = lt_contract_words(result);
	if (lt_result_is(result, "calibration"))
		lt_cell(verdicts, "Calibration: %s", lt_get_string(result, "statement"));
	else if (lt_result_is(result, "agreement"))
		lt_cell(verdicts, "People's %s: %s", contract, lt_get_string(result, "statement"));
	else if (lt_result_has_rule(result) && lt_result_is_met(result) && ruling.blocker)
		lt_cell(verdicts,
		    "Contract %s is met, but no machine label is accepted: contract %s blocks it.", contract,
		    lt_get_string(ruling.blocker, "contract"));
	else if (*lt_get_string(result, "blocked_by"))
		lt_cell(verdicts, "Contract %s is %s, and contract %s blocks it. %s", contract,
		    lt_get_string(result, "status"), lt_get_string(result, "blocked_by"),
		    lt_get_string(result, "statement"));
	else if (is_legacy && ruling.rule != result && !ruling.rival)
		lt_cell(verdicts, "Contract %s is met. It accepts only what contract %s does too.", contract,
		    lt_get_string(ruling.rule, "contract"));
	else
		lt_cell(verdicts, "Contract %s is %s. %s", contract,
		    is_legacy ? "uncertified" : lt_get_string(result, "status"),
		    lt_get_string(result, "statement"));
}

void lt_add_warning(struct lt_page_block *verdicts, const char *question, const char *answer)
{
	lt_fact(verdicts, "open", "Warning");
	lt_cell(verdicts, "%s", question);
	lt_cell(verdicts, "%s", answer);
}

static void warn_of_discord(struct lt_page_block *verdicts, const json_t *result)
{
	const json_t *discord = json_object_get(json_object_get(result, "metrics"), "people_disagreement");
	if (!json_is_true(json_object_get(discord, "above_error")))
		return;
	size_t items = lt_get_count(discord, "items");
	g_autofree char *
	    contract = lt_contract_words(result),
	   *warning = g_strdup_printf(
	       "Warning for %s: on the %s sampled item%s with several answers, people disagree with each other %s of the time, which is more than the target of %s allows. A no_worse_than_human contract (lt-alttest) asks instead whether the machine does as well as a person.",
	       contract, lt_format_count(items).text, items == 1 ? "" : "s",
	       lt_format_percent(lt_get_number(discord, "share")).text,
	       lt_format_term(lt_get_number(result, "error")).text);
	lt_add_warning(verdicts, "Do people agree well enough for this target?", warning);
}

void lt_add_verdicts(struct lt_page_block *verdicts, const json_t *results)
{
	bool has_schemas = false;
	LT_EACH (result, results)
		has_schemas = has_schemas || !lt_same_member(result, json_array_get(results, 0), "schema");
	LT_EACH (result, results) {
		g_autofree char *question = question_of(result);
		add_badge(verdicts, result, results);
		lt_cell(verdicts, "%s%s%s", has_schemas ? lt_get_string(result, "schema") : "",
		    has_schemas ? ": " : "", question);
		add_answer(verdicts, result, results);
		warn_of_discord(verdicts, result);
	}
}
