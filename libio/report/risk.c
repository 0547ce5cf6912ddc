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

const char *lt_set_outcome(const json_t *set)
{
	if (!json_object_get(set, "passed"))
		return "with the rest";
	return json_is_true(json_object_get(set, "passed")) ? "passed"
	    : isnan(lt_get_number(set, "p"))                ? "not tested"
	                                                    : "failed";
}

static void add_set(struct lt_page_block *table, const json_t *set)
{
	g_autofree char *lane = lt_lane_words(set);
	lt_cell(table, "%s", lane);
	lt_cell(table, "%s", lt_format_number(lt_get_number(set, "threshold")).text);
	lt_percent_cell(table, set, "coverage");
	lt_count_cell(table, set, "n");
	lt_count_cell(table, set, "errors");
	lt_percent_cell(table, set, "upper");
	lt_cell(table, "%s", lt_set_outcome(set));
}

static struct lt_page_block *add_table(GPtrArray *page, const char *words, bool by_class, bool is_drawn)
{
	struct lt_page_block *caption = lt_page_add(page, LT_PARAGRAPH);
	lt_cell(caption, "%s", words);
	struct lt_page_block *table = lt_page_table(page,
	    (const char *const[]){ by_class ? "Source: class" : "Source", "Threshold", "Coverage", "Checked",
	        "Wrong", "Error bound", "Test", NULL });
	caption->is_drawn = table->is_drawn = is_drawn;
	return table;
}

bool lt_same_lane(const json_t *a, const json_t *b)
{
	return g_str_equal(lt_get_string(a, "source"), lt_get_string(b, "source")) &&
	    g_str_equal(lt_get_string(a, "class"), lt_get_string(b, "class"));
}

size_t lt_lane_end(const json_t *curve, size_t start)
{
	size_t end = start + 1;
	while (end < json_array_size(curve) &&
	    lt_same_lane(json_array_get(curve, start), json_array_get(curve, end)))
		end++;
	return end;
}

static void add_curves(GPtrArray *page, const json_t *curve, bool by_class)
{
	if (json_array_size(curve) == 0)
		return;
	struct lt_page_block *table = add_table(page,
	    "Error against coverage, for some of the thresholds. Each bound holds for its row alone.",
	    by_class, true);
	for (size_t start = 0, end = 0, curves = 0; start < json_array_size(curve) && curves < CURVES;
	     start = end, curves++) {
		end = lt_lane_end(curve, start);
		size_t rows = MIN(end - start, CURVE_ROWS);
		for (size_t row = 1; row <= rows; row++)
			add_set(table, json_array_get(curve, start + row * (end - start) / rows - 1));
	}
}

bool lt_is_joint(const json_t *result)
{
	return lt_result_is(result, "selective_risk") && lt_member_is(result, "method", "pooled") &&
	    json_array_size(json_object_get(result, "cascade")) > 1;
}

/* A joint result files its curve under the last source, and gives each source's part the bound of the whole.
 * This new copy has the whole as a lane of its own, and parts with neither a bound nor a test. */
static json_t *with_whole_apart(const json_t *result)
{
	json_t *copy = json_deep_copy(result), *metrics = json_object_get(copy, "metrics"), *whole = NULL,
	       *curve = json_object_get(metrics, "curve");
	LT_EACH (set, curve) {
		json_object_set_new(set, "source", json_string("All sources"));
		whole = json_is_true(json_object_get(set, "passed")) ? set : whole;
	}
	static const char *const keys[] = { "thresholds", "failed_thresholds" };
	for (size_t k = 0; k < G_N_ELEMENTS(keys); k++) {
		json_t *parts = json_object_get(metrics, keys[k]);
		LT_EACH (part, parts) {
			json_object_del(part, "upper");
			json_object_del(part, "passed");
		}
		if (json_array_size(parts) > 0)
			json_array_append(parts, whole);
	}
	return copy;
}

void lt_risk_section(
    GPtrArray *page, struct lt_page_block *facts, const json_t *stored, const json_t *results)
{
	json_auto_t *joint = lt_is_joint(stored) ? with_whole_apart(stored) : NULL;
	const json_t *result = joint ? joint : stored;
	const json_t *metrics = json_object_get(result, "metrics"),
	             *sample = json_object_get(metrics, "sample");
	json_auto_t *sets = json_array();
	json_array_extend(sets, json_object_get(metrics, "thresholds"));
	json_array_extend(sets, json_object_get(metrics, "failed_thresholds"));
	bool tested = lt_result_is(result, "selective_risk"),
	     by_class = json_is_true(json_object_get(result, "per_class"));
	struct lt_ruling ruling = lt_ruling_for(results, lt_get_string(result, "schema"));
	if (tested)
		lt_fact(facts, "Target error", "%s", lt_format_term(lt_get_number(result, "error")).text);
	if (lt_get_count(sample, "dev"))
		lt_fact(facts, "Dev and cert labels", "%s and %s",
		    lt_format_count(lt_get_count(sample, "dev")).text,
		    lt_format_count(lt_get_count(sample, "cert")).text);
	lt_cell(facts, "Share of the corpus under the rule");
	lt_percent_cell(facts, metrics, "coverage");
	if (tested || ruling.rule == stored)
		add_delivered(facts, metrics, !ruling.blocker);

	if (ruling.blocker && json_array_size(json_object_get(metrics, "thresholds")) > 0)
		lt_cell(lt_page_add(page, LT_PARAGRAPH),
		    "This rule is not in force, so even what passed its test is not accepted.");
	lt_add_risk_plots(page, result, sets);
	if (json_array_size(sets) > 0) {
		struct lt_page_block *table = add_table(page,
		    joint
		        ? "Each source answers from its threshold up, and they were tested together. The row for all sources gives the lowest threshold."
		        : tested ? "The rule accepts each passed set from its threshold up."
		                 : "The rule is uncertified.",
		    by_class, false);
		LT_EACH (set, sets)
			add_set(table, set);
	}
	if (tested)
		add_curves(page, json_object_get(metrics, "curve"), by_class);
	lt_add_reliability(page, stored, results);
}
