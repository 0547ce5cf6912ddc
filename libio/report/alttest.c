/* The section of no_worse_than_human. */
#include <math.h>

#include "libio/report/plot.h"

static void plot_people(GPtrArray *page, const json_t *result, const json_t *people)
{
	struct lt_page_block *figure = lt_page_figure(page, "The machine against each person",
	    "On each of a person's items, whoever agrees better with the other people wins. The machine beats the person if the test shows that it is to the right of the allowance, after a correction for the number of people.");
	g_autoptr(GPtrArray) shown = lt_rows_to_plot(figure, people, "items", NULL, "the most items");
	struct lt_plot *plot = lt_plot_add(figure, LT_ROWS, NULL);
	plot->x = (struct lt_axis){ .title = "The machine's share of wins, less the person's",
		.unit = LT_IN_SHARES,
		.low = -0.05,
		.high = 0.05 };
	struct lt_series *beaten = lt_series_add(plot, LT_MARKS, LT_MAIN_INK, "Beaten"),
	                 *standing = lt_series_add(plot, LT_MARKS, LT_SECOND_INK, "Not beaten"),
	                 *untested = lt_series_add(plot, LT_MARKS, LT_FAINT_INK, "Too few items");
	double epsilon = lt_get_number(result, "epsilon");
	lt_point_add(lt_series_add(plot, LT_UPRIGHT, LT_LIMIT_INK, "Allowance, %g", epsilon), -epsilon, 0, 0);
	lt_point_add(lt_series_add(plot, LT_UPRIGHT, LT_FAINT_INK, "Even"), 0, 0, 0);
	for (guint i = 0; i < shown->len; i++) {
		const json_t *person = shown->pdata[i], *outcome = json_object_get(person, "beaten");
		struct lt_series *series = json_is_true(outcome) ? beaten
		    : json_is_false(outcome)                     ? standing
		                                                 : untested;
		if (series == untested)
			lt_fact(plot->rows, lt_get_string(person, "annotator"), "%s", series->name);
		else
			lt_fact(plot->rows, lt_get_string(person, "annotator"), "%s, p = %.2g", series->name,
			    lt_get_number(person, "p"));
		lt_row_point(plot, series,
		    lt_get_number(person, "machine_wins") - lt_get_number(person, "annotator_wins"), NAN,
		    NAN);
	}
}

void lt_alttest_section(
    GPtrArray *page, struct lt_page_block *facts, const json_t *result, const json_t *results)
{
	(void)results;
	const json_t *metrics = json_object_get(result, "metrics"),
	             *people = json_object_get(metrics, "annotators");
	lt_cell(facts, "Sources tried");
	lt_count_cell(facts, metrics, "sources_tried");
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
	plot_people(page, result, people);
	lt_cell(lt_page_add(page, LT_PARAGRAPH),
	    "Each person against the machine. Both win an item on which they score the same.");
	struct lt_page_block *table = lt_page_table(page,
	    (const char *const[]){
	        "Annotator", "Items", "Machine wins", "Person wins", "p", "Beaten", NULL });
	g_autoptr(GPtrArray) shown = lt_largest_rows(people, LT_TABLE_ROWS, "items", NULL);
	for (guint i = 0; i < shown->len; i++) {
		const json_t *person = shown->pdata[i], *beaten = json_object_get(person, "beaten");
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
