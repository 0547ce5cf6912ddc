/* The section of ppi. */
#include <math.h>

#include "libio/report/page.h"

static void figure_cell(struct lt_page_block *table, const json_t *estimate, const char *key, bool is_share)
{
	(is_share ? lt_percent_cell : lt_number_cell)(table, estimate, key);
}

void lt_ppi_section(GPtrArray *page, struct lt_page_block *facts, const json_t *result, const json_t *results)
{
	(void)results;
	const json_t *estimates = json_object_get(json_object_get(result, "metrics"), "estimates");
	const char *estimand = lt_get_string(result, "estimand"), *by = lt_get_string(result, "by");
	bool is_share = !g_str_equal(estimand, "mean");
	lt_fact(facts, "Estimand", "%s%s%s", estimand, *by ? ", by " : "", by);
	if (!isnan(lt_get_number(result, "max_width")))
		lt_fact(facts, "Widest interval that will do", "%g", lt_get_number(result, "max_width"));
	if (json_array_size(estimates) == 0)
		return;
	lt_cell(lt_page_add(page, LT_PARAGRAPH),
	    "\"Worth\" is the number of labels with which people alone would do as well.");
	struct lt_page_block *table = lt_page_table(page,
	    (const char *const[]){
	        "Of", "Estimate", "From", "To", "Machine alone", "People alone", "Labels", "Worth", NULL });
	for (size_t i = 0; i < MIN(json_array_size(estimates), LT_TABLE_ROWS); i++) {
		const json_t *estimate = json_array_get(estimates, i);
		const char *measure = lt_get_string(estimate, "measure"),
		           *label = lt_get_string(estimate, "label");
		bool says_measure = !g_str_equal(measure, "prevalence");
		g_autofree char *group = lt_group_prefix(estimate);
		lt_cell(table, "%s%s%s%s", group, label, *label && says_measure ? ", " : "",
		    says_measure ? measure : "");
		lt_interval_cells(table, estimate, "estimate", is_share);
		figure_cell(table, estimate, "machine_only", is_share);
		figure_cell(table, estimate, "human_only", is_share);
		lt_count_cell(table, estimate, "n");
		lt_count_cell(table, estimate, "effective_n");
	}
	lt_note_more_rows(page, estimates);
}
