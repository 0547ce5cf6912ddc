/* The section of distributional. */
#include <math.h>

#include "libio/report/plot.h"

static char *name_of(const json_t *result, const json_t *panel)
{
	return json_object_get(panel, "group")
	    ? g_strdup_printf("%s: %s", lt_get_string(result, "groups_by"), lt_get_string(panel, "group"))
	    : g_strdup("All");
}

static void add_panel(struct lt_page_block *table, const json_t *result, const json_t *panel)
{
	g_autofree char *name = name_of(result, panel);
	lt_cell(table, "%s", name);
	lt_interval_cells(table, panel, "distance", false);
	lt_number_cell(table, panel, "noise_ceiling");
	lt_number_cell(table, panel, "perfect_machine");
	lt_count_cell(table, panel, "items");
}

static void plot_distances(GPtrArray *page, const json_t *result, json_t *metrics)
{
	struct lt_page_block *figure = lt_page_figure(page, "Distance from people's answers",
	    "With few answers to an item, even a perfect machine is some way off.");
	g_autoptr(GPtrArray) shown =
	    lt_rows_to_plot(figure, json_object_get(metrics, "groups"), "items", NULL, "the most items");
	g_ptr_array_insert(shown, 0, metrics);
	struct lt_plot *plot = lt_plot_add(figure, LT_ROWS, NULL);
	plot->x = (struct lt_axis){ .title = "Mean Jensen-Shannon distance" };
	struct lt_series *machine = lt_series_add(plot, LT_MARKS, LT_MAIN_INK, "The machine"),
	                 *halves = lt_series_add(plot, LT_MARKS, LT_FAINT_INK, "Noise ceiling"),
	                 *perfect = lt_series_add(plot, LT_MARKS, LT_THIRD_INK, "If it were perfect");
	double limit = lt_get_number(result, "max_distance");
	lt_point_add(
	    lt_series_add(plot, LT_UPRIGHT, LT_LIMIT_INK, "Largest that will do, %g", limit), limit, 0, 0);
	for (guint i = 0; i < shown->len; i++) {
		const json_t *panel = shown->pdata[i];
		g_autofree char *name = name_of(result, panel);
		lt_interval_row(plot, machine, name, panel, "distance");
		lt_row_point(plot, halves, lt_get_number(panel, "noise_ceiling"), NAN, NAN);
		lt_row_point(plot, perfect, lt_get_number(panel, "perfect_machine"), NAN, NAN);
	}
}

void lt_distance_section(
    GPtrArray *page, struct lt_page_block *facts, const json_t *result, const json_t *results)
{
	(void)results;
	const json_t *metrics = json_object_get(result, "metrics"),
	             *groups = json_object_get(metrics, "groups");
	if (!isnan(lt_get_number(result, "max_distance")))
		lt_fact(facts, "Largest distance that will do", "%g", lt_get_number(result, "max_distance"));
	if (!isnan(lt_get_number(metrics, "distance")))
		plot_distances(page, result, json_object_get(result, "metrics"));
	lt_cell(lt_page_add(page, LT_PARAGRAPH),
	    "Distances run from 0, for the same distribution, to 1. The noise ceiling is that between two halves of the people.");
	struct lt_page_block *table = lt_page_table(page,
	    (const char *const[]){
	        "People", "Distance", "From", "To", "Noise ceiling", "If perfect", "Items", NULL });
	add_panel(table, result, metrics);
	g_autoptr(GPtrArray) shown = lt_largest_rows(groups, LT_TABLE_ROWS, "items", NULL);
	for (guint i = 0; i < shown->len; i++)
		add_panel(table, result, shown->pdata[i]);
	lt_note_more_rows(page, groups);
}
