/* What a certificate says: the verdicts, what to do next, a section for each result, the assumptions
 * and the inputs. */
#include "libio/report/report.h"

#include <math.h>

#include "libio/number.h"
#include "libio/output.h"
#include "libio/report/methods.h"
#include "libio/result.h"
#include "libstat/alttest.h"

const char *const lt_report_formats[] = { "text", "md", "html", "json", "methods", NULL };

static const struct {
	const char *kind;
	lt_section *add;
	const char *assumption;
} kinds[] = {
	{ "selective_risk", lt_risk_section,
	    "A bound on the error is for the accepted labels taken together, not for each label, and for these predictions only." },
	{ "threshold_legacy", lt_risk_section,
	    "Labels that threshold_legacy alone accepts are uncertified: nothing bounds their error." },
	{ "ppi", lt_ppi_section,
	    "Each interval holds by itself, for this corpus. Its level rests on an approximation that was checked by simulation." },
	{ "no_worse_than_human", lt_alttest_section,
	    "The machine is compared with these people, on how well each agrees with the rest. That is not a bound on its error." },
	{ "distributional", lt_distance_section,
	    "The distance is to the answers that people gave, so with few answers to an item even a perfect machine is some way off." },
	{ "budget_first", lt_budget_section, "A budget's projection promises nothing." },
	{ "calibration", lt_calibration_section,
	    "Calibration is a description. No guarantee depends on it." },
	{ "agreement", lt_agreement_section,
	    "Agreement describes these people, on items like these. Each interval holds by itself, by an approximation that was checked by simulation." },
};

enum lt_report_format lt_report_format_for(const char *path)
{
	return lt_path_ends(path, "md")  ? LT_REPORT_MARKDOWN
	    : lt_path_ends(path, "html") ? LT_REPORT_HTML
	    : lt_path_ends(path, "json") ? LT_REPORT_JSON
	                                 : LT_REPORT_TEXT;
}

struct lt_digits lt_format_term(double share)
{
	struct lt_digits digits = lt_format_number(lt_tidy(100 * share));
	g_strlcat(digits.text, "%", sizeof digits.text);
	return digits;
}

struct lt_limits lt_format_limits(double lower, double upper, double scale)
{
	double decimals = fmax(scale > 1, fmin(300, 1 - floor(log10(scale * (upper - lower))))),
	       steps = pow(10, decimals);
	struct lt_limits limits = { .decimals = (int)decimals };
	const double ends[] = { floor(lt_tidy(lower * scale * steps)) / steps + 0.0,
		ceil(lt_tidy(upper * scale * steps)) / steps + 0.0 };
	for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
		struct lt_digits *digits = i ? &limits.upper : &limits.lower;
		if (decimals > 15 || fabs(ends[i]) > 1e15)
			*digits = lt_format_number(scale * (i ? upper : lower));
		else
			g_snprintf(digits->text, sizeof digits->text, "%.*f", limits.decimals, ends[i]);
	}
	return limits;
}

static void add_next_step(struct lt_page_block *steps, const json_t *result, const json_t *results)
{
	const json_t *projection = json_object_get(result, "projection"), *sample = lt_result_sample(result);
	g_autofree char *contract = lt_contract_words(result);
	struct lt_ruling ruling = lt_ruling_for(results, lt_get_string(result, "schema"));
	size_t needed = lt_get_count(projection, "labels_needed"), gaps = lt_get_count(sample, "gaps");
	size_t items = lt_get_count(json_object_get(result, "predictions"), "items");
	if (gaps > 0)
		lt_cell(steps, "For %s: answer the %s skipped draw%s.", contract, lt_format_count(gaps).text,
		    gaps == 1 ? "" : "s");
	if (result == ruling.rival)
		lt_cell(steps,
		    "Choose between %s and %s: what both accept was not tested, so lt-export takes one rule for a schema.",
		    lt_get_string(ruling.rule, "contract"), contract);
	else if (result == ruling.rule && !ruling.blocker && !ruling.rival)
		lt_cell(steps,
		    "For %s: lt-export writes the final table. Of its %s items, %s get the machine's label; the rest have a person's, or wait for one.",
		    contract, lt_format_count(items).text, lt_format_count(lt_result_delivered(result)).text);
	else if (json_is_true(json_object_get(sample, "unequal")))
		lt_cell(steps,
		    "For %s: draw a uniform sample, with several people to an item (lt-sample --overlap).",
		    contract);
	else if (lt_result_is(result, "no_worse_than_human") && !lt_result_is_met(result) && needed == 0 &&
	    gaps == 0 && lt_get_count(json_object_get(result, "metrics"), "people") >= LT_ALTTEST_PEOPLE)
		lt_cell(steps, "For %s: keep the people, or try another model on a fresh sample.", contract);
	else if ((lt_result_is(result, "no_worse_than_human") || lt_result_is(result, "distributional")) &&
	    g_str_equal(lt_get_string(result, "status"), "insufficient"))
		lt_cell(steps,
		    "For %s: have three or more people answer more of the same items (lt-sample --overlap).",
		    contract);
	else if (json_is_true(json_object_get(projection, "reachable")) &&
	    needed > lt_get_count(result, "labels_used") + gaps)
		lt_cell(steps,
		    "For %s: have people label up to draw %zu. If the sample is shorter, draw a larger one with its seed and options (lt-sample -n %zu --seed SEED --answers SAMPLE).",
		    contract, needed, needed);
	else if (lt_result_has_rule(result) && !lt_result_is_met(result) &&
	    needed != lt_get_count(result, "labels_used") + gaps)
		lt_cell(steps,
		    "For %s: have people label the corpus; or try another model or target, on a fresh sample.",
		    contract);
}

static void add_sample_assumptions(struct lt_page_block *assumptions, const json_t *results)
{
	lt_cell(assumptions,
	    "\"Wrong\" means that a label differs from that of the people who labelled the sample. Where they err, so may this certificate.");
	bool all_planned = true;
	LT_EACH (result, results)
		all_planned = all_planned && json_object_get(result, "study");
	if (all_planned)
		lt_study_assumptions(assumptions, results);
	else
		lt_cell(assumptions,
		    "The labels are a random sample of the corpus, given without seeing the machine's answers, and the model and the target were fixed before they were read. Whoever ran the test vouches for this.");
}

static void add_assumptions(struct lt_page_block *assumptions, const json_t *results)
{
	bool has_machine = false;
	LT_EACH (result, results)
		has_machine = has_machine || !lt_result_is(result, "agreement");
	if (has_machine)
		add_sample_assumptions(assumptions, results);
	for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
		bool present = false;
		for (size_t i = 0; i < json_array_size(results); i++)
			present = present || lt_result_is(json_array_get(results, i), kinds[k].kind);
		if (present)
			lt_cell(assumptions, "%s", kinds[k].assumption);
	}
}

static void add_section(GPtrArray *page, const json_t *result, const json_t *results)
{
	const json_t *predictions = json_object_get(result, "predictions"),
	             *notes = json_object_get(result, "notes");
	g_autofree char *contract = lt_contract_words(result);
	lt_cell(lt_page_add(page, LT_HEADING), "Details of %s", contract);
	struct lt_page_block *facts = lt_page_add(page, LT_FACTS);
	lt_fact(facts, "Kind and method", "%s, %s", lt_get_string(result, "kind"),
	    lt_get_string(result, "method"));
	lt_fact(facts, "Schema", "%s", lt_get_string(result, "schema"));
	if (predictions) {
		g_autofree char *machine = lt_machine_words(result);
		lt_fact(facts, "Machine", "%s", machine);
		lt_cell(facts, "Items");
		lt_count_cell(facts, predictions, "items");
	}
	if (*lt_get_string(result, "wrong_if"))
		lt_fact(facts, "A label is wrong if it", "%s", lt_get_string(result, "wrong_if"));
	const json_t *steps = json_object_get(result, "steps");
	if (lt_get_count(steps, "listed"))
		lt_fact(facts, "Trace steps that people checked",
		    "%s (%s of %s, on the items that they answered)",
		    lt_format_percent(lt_get_number(steps, "share")).text,
		    lt_format_count(lt_get_count(steps, "checked")).text,
		    lt_format_count(lt_get_count(steps, "listed")).text);
	if (lt_get_number(result, "alpha") > 0)
		lt_fact(facts, "Confidence", "%s", lt_format_term(lt_get_number(result, "confidence")).text);
	lt_cell(facts, "Labels used");
	lt_count_cell(facts, result, "labels_used");
	struct lt_page_block *bullets = lt_page_add(page, LT_BULLETS);
	if (lt_result_status(result) == LT_STALE)
		lt_cell(bullets, "Note: These figures are from before the inputs changed.");
	for (size_t i = 0; i < json_array_size(notes); i++)
		if (json_is_string(json_array_get(notes, i)))
			lt_cell(bullets, "Note: %s", json_string_value(json_array_get(notes, i)));
	for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++)
		if (lt_result_is(result, kinds[k].kind))
			kinds[k].add(page, facts, result, results);
	lt_study_facts(facts, result);
	lt_add_history(page, result);
}

void lt_report_status(
    GString *out, const json_t *results, const GPtrArray *alarms, const json_t *steps, const char *command)
{
	g_autoptr(GPtrArray) page = lt_page_new();
	struct lt_page_block *verdicts = lt_page_add(page, LT_VERDICTS);
	lt_add_verdicts(verdicts, results);
	for (guint i = 0; i < alarms->len; i++)
		lt_add_warning(verdicts, "Is the study being watched?", alarms->pdata[i]);
	lt_add_tallies(page, results);
	lt_cell(lt_page_add(page, LT_HEADING), "What to do next");
	lt_study_steps(lt_page_add(page, LT_BULLETS), steps);
	lt_render_text(out, page);
	/* It is to be pasted, so it is never wrapped. */
	g_autofree char *line = command ? lt_one_line(command) : NULL;
	if (line)
		g_string_append_printf(out, "\nTo run it: %s\n", line);
}

static json_t *sentences_of(const struct lt_page_block *block)
{
	g_autoptr(GPtrArray) cells = lt_plain_cells(block);
	return lt_json_strings(cells);
}

void lt_report(GString *out, const json_t *results, enum lt_report_format format)
{
	if (format == LT_REPORT_METHODS) {
		lt_render_methods(out, results);
		return;
	}
	g_autoptr(GPtrArray) page = lt_page_new();
	lt_cell(lt_page_add(page, LT_TITLE), "Label certificate");
	lt_add_leads(page, results);
	struct lt_page_block *verdicts = lt_page_add(page, LT_VERDICTS);
	lt_add_verdicts(verdicts, results);
	lt_add_tallies(page, results);
	struct lt_page_block *steps_heading = lt_page_add(page, LT_HEADING),
	                     *steps = lt_page_add(page, LT_BULLETS);
	const json_t *study = json_object_get(json_array_get(results, 0), "study");
	lt_study_steps(steps, json_object_get(study, "next"));
	bool all_met = true;
	LT_EACH (result, results) {
		if (!study)
			add_next_step(steps, result, results);
		add_section(page, result, results);
		all_met = all_met && lt_result_is_met(result);
	}
	if (steps->cells->len > 0)
		lt_cell(steps_heading, "What to do next");
	lt_cell(lt_page_add(page, LT_HEADING), "Assumptions");
	struct lt_page_block *assumptions = lt_page_add(page, LT_BULLETS);
	add_assumptions(assumptions, results);
	lt_add_inputs(page, results);
	lt_cell(lt_page_add(page, LT_PARAGRAPH), "Made by labeltest " LT_VERSION ".");

	if (format == LT_REPORT_JSON) {
		json_auto_t *document =
		    json_pack("{s:i, s:s, s:b, s:o, s:o, s:o, s:O}", "format", LT_RESULT_FORMAT, "labeltest",
		        LT_VERSION, "all_met", all_met, "verdicts", sentences_of(verdicts), "next",
		        sentences_of(steps), "assumptions", sentences_of(assumptions), "results", results);
		lt_document_append(out, document, true);
	} else if (format == LT_REPORT_HTML) {
		lt_render_html(out, page);
	} else {
		(format == LT_REPORT_MARKDOWN ? lt_render_markdown : lt_render_text)(out, page);
	}
}
