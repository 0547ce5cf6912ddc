/* The section of selective_risk and threshold_legacy. */
#include <math.h>

#include "libio/number.h"
#include "libio/report/page.h"
#include "libio/report/report.h"
#include "libio/result.h"

enum { CURVE_ROWS = 10, CURVES = 3 };

static void add_delivered(struct lt_page_block *facts, const json_t *metrics, bool in_force)
{
	g_autoptr(GString) counts = g_string_new(NULL);
	json_t *delivered = json_object_get(metrics, "delivered_by_source");
	for (void *at = json_object_iter(delivered); at; at = json_object_iter_next(delivered, at))
		g_string_append_printf(counts, "%s%s %s", counts->len ? "; " : "", json_object_iter_key(at),
		    lt_format_count(in_force ? lt_get_count(delivered, json_object_iter_key(at)) : 0).text);
	lt_fact(facts, "Machine labels accepted, by source", "%s", counts->str);
}

static void add_set(struct lt_page_block *table, const json_t *set, bool by_class)
{
	lt_cell(
	    table, "%s%s%s", lt_get_string(set, "source"), by_class ? ": " : "", lt_get_string(set, "class"));
	lt_cell(table, "%s", lt_format_number(lt_get_number(set, "threshold")).text);
	lt_percent_cell(table, set, "coverage");
	lt_count_cell(table, set, "n");
	lt_count_cell(table, set, "errors");
	lt_percent_cell(table, set, "upper");
	lt_cell(table, "%s",
	    json_is_true(json_object_get(set, "passed")) ? "passed"
	        : isnan(lt_get_number(set, "p"))         ? "not tested"
	                                                 : "failed");
}

static struct lt_page_block *add_table(GPtrArray *page, const char *caption, bool by_class)
{
	lt_cell(lt_page_add(page, LT_PARAGRAPH), "%s", caption);
	return lt_page_table(page,
	    (const char *const[]){ by_class ? "Source: class" : "Source", "Threshold", "Coverage", "Checked",
	        "Wrong", "Error bound", "Test", NULL });
}

static bool same_lane(const json_t *a, const json_t *b)
{
	return g_str_equal(lt_get_string(a, "source"), lt_get_string(b, "source")) &&
	    g_str_equal(lt_get_string(a, "class"), lt_get_string(b, "class"));
}

static void add_curves(GPtrArray *page, const json_t *curve, bool by_class)
{
	if (json_array_size(curve) == 0)
		return;
	struct lt_page_block *table = add_table(page,
	    "Error against coverage, for some of the thresholds. Each bound holds for its row alone.",
	    by_class);
	for (size_t start = 0, end = 0, curves = 0; start < json_array_size(curve) && curves < CURVES;
	     start = end, curves++) {
		while (end < json_array_size(curve) &&
		    same_lane(json_array_get(curve, start), json_array_get(curve, end)))
			end++;
		size_t rows = MIN(end - start, CURVE_ROWS);
		for (size_t row = 1; row <= rows; row++)
			add_set(
			    table, json_array_get(curve, start + row * (end - start) / rows - 1), by_class);
	}
}

void lt_risk_section(
    GPtrArray *page, struct lt_page_block *facts, const json_t *result, const json_t *results)
{
	const json_t *metrics = json_object_get(result, "metrics"),
	             *sample = json_object_get(metrics, "sample");
	const json_t *passed = json_object_get(metrics, "thresholds"),
	             *failed = json_object_get(metrics, "failed_thresholds");
	bool tested = lt_result_is(result, "selective_risk"),
	     by_class = json_is_true(json_object_get(result, "per_class"));
	struct lt_ruling ruling = lt_ruling_for(results, lt_get_string(result, "schema"));
	if (tested)
		lt_fact(facts, "Target error", "%s", lt_format_term(lt_get_number(result, "error")).text);
	if (lt_get_count(sample, "dev"))
		lt_fact(facts, "Dev and cert labels", "%s and %s",
		    lt_format_count(lt_get_count(sample, "dev")).text,
		    lt_format_count(lt_get_count(sample, "cert")).text);
	if (*lt_get_string(sample, "digest"))
		lt_fact(facts, "Digest of the labels", "%s", lt_get_string(sample, "digest"));
	lt_cell(facts, "Share of the corpus under the rule");
	lt_percent_cell(facts, metrics, "coverage");
	if (tested || ruling.rule == result)
		add_delivered(facts, metrics, !ruling.blocker);

	if (json_array_size(passed) + json_array_size(failed) > 0) {
		struct lt_page_block *table = add_table(page,
		    tested ? "The rule accepts each passed set from its threshold up."
		           : "The rule is uncertified.",
		    by_class);
		for (size_t i = 0; i < json_array_size(passed); i++)
			add_set(table, json_array_get(passed, i), by_class);
		for (size_t i = 0; i < json_array_size(failed); i++)
			add_set(table, json_array_get(failed, i), by_class);
	}
	if (tested)
		add_curves(page, json_object_get(metrics, "curve"), by_class);
}
