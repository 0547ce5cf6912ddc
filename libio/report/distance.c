/* The section of distributional. */
#include <math.h>

#include "libio/report/page.h"

static void add_panel(struct lt_page_block *table, const json_t *panel)
{
	lt_interval_cells(table, panel, "distance", false);
	lt_number_cell(table, panel, "noise_ceiling");
	lt_number_cell(table, panel, "perfect_machine");
	lt_count_cell(table, panel, "items");
}

void lt_distance_section(
    GPtrArray *page, struct lt_page_block *facts, const json_t *result, const json_t *results)
{
	(void)results;
	const json_t *metrics = json_object_get(result, "metrics"),
	             *groups = json_object_get(metrics, "groups");
	if (!isnan(lt_get_number(result, "max_distance")))
		lt_fact(facts, "Largest distance that will do", "%g", lt_get_number(result, "max_distance"));
	lt_cell(lt_page_add(page, LT_PARAGRAPH),
	    "Distances run from 0, for the same distribution, to 1. The noise ceiling is that between two halves of the people.");
	struct lt_page_block *table = lt_page_table(page,
	    (const char *const[]){
	        "People", "Distance", "From", "To", "Noise ceiling", "If perfect", "Items", NULL });
	lt_cell(table, "All");
	add_panel(table, metrics);
	for (size_t i = 0; i < MIN(json_array_size(groups), LT_TABLE_ROWS); i++) {
		lt_cell(table, "%s: %s", lt_get_string(result, "groups_by"),
		    lt_get_string(json_array_get(groups, i), "group"));
		add_panel(table, json_array_get(groups, i));
	}
	lt_note_more_rows(page, groups);
}
