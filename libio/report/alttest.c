/* The section of no_worse_than_human. */
#include "libio/report/page.h"

void lt_alttest_section(
    GPtrArray *page, struct lt_page_block *facts, const json_t *result, const json_t *results)
{
	(void)results;
	const json_t *metrics = json_object_get(result, "metrics"),
	             *people = json_object_get(metrics, "annotators");
	lt_fact(facts, "Source", "%s, of %zu tried", lt_get_string(metrics, "source"),
	    lt_get_count(metrics, "sources_tried"));
	lt_fact(facts, "Metric and allowance", "%s, %g", lt_get_string(result, "metric"),
	    lt_get_number(result, "epsilon"));
	lt_cell(facts, "Winning rate");
	lt_number_cell(facts, metrics, "winning_rate");
	lt_cell(facts, "Advantage probability");
	lt_number_cell(facts, metrics, "advantage_probability");
	lt_fact(facts, "The paper's verdict", "%s",
	    json_is_true(json_object_get(metrics, "passed")) ? "passed" : "not passed");
	if (json_array_size(people) == 0)
		return;
	lt_cell(lt_page_add(page, LT_PARAGRAPH),
	    "Each person against the machine. Both win an item on which they score the same.");
	struct lt_page_block *table = lt_page_table(page,
	    (const char *const[]){
	        "Annotator", "Items", "Machine wins", "Person wins", "p", "Beaten", NULL });
	for (size_t i = 0; i < MIN(json_array_size(people), LT_TABLE_ROWS); i++) {
		const json_t *person = json_array_get(people, i), *beaten = json_object_get(person, "beaten");
		lt_cell(table, "%s", lt_get_string(person, "annotator"));
		lt_count_cell(table, person, "items");
		lt_percent_cell(table, person, "machine_wins");
		lt_percent_cell(table, person, "annotator_wins");
		lt_number_cell(table, person, "p");
		lt_cell(table, "%s",
		    json_is_true(beaten)        ? "yes"
		        : json_is_false(beaten) ? "no"
		                                : "too few items");
	}
	lt_note_more_rows(page, people);
}
