/* The section of budget_first. */
#include <math.h>

#include "libio/number.h"
#include "libio/report/plot.h"

static void cost_cell(
    struct lt_page_block *table, const json_t *target, const char *labels, const char *dollars)
{
	if (isnan(lt_get_number(target, dollars)))
		lt_count_cell(table, target, labels);
	else
		lt_cell(table, "%zu ($%.2f)", lt_get_count(target, labels), lt_get_number(target, dollars));
}

static void plot_targets(GPtrArray *page, const json_t *targets)
{
	struct lt_plot *plot =
	    lt_plot_add(lt_page_figure(page, "What the budget would certify at each target",
	                    "This is a projection from simulated studies, and promises nothing."),
	        LT_ROWS, NULL);
	plot->x = (struct lt_axis){ .title = "Share of the corpus", .unit = LT_IN_SHARES, .high = 1 };
	struct lt_series *shares =
	    lt_series_add(plot, LT_MARKS, LT_MAIN_INK, "The mean, and the range of 8 studies in 10");
	LT_EACH (target, targets) {
		lt_cell(
		    plot->rows, "At most %s wrong", lt_format_percent(lt_get_number(target, "error")).text);
		lt_percent_cell(plot->rows, target, "coverage");
		lt_row_point(plot, shares, lt_get_number(target, "coverage"),
		    lt_get_number(target, "coverage_low"), lt_get_number(target, "coverage_high"));
	}
}

void lt_budget_section(
    GPtrArray *page, struct lt_page_block *facts, const json_t *result, const json_t *results)
{
	(void)results;
	const json_t *metrics = json_object_get(result, "metrics"),
	             *targets = json_object_get(metrics, "targets"),
	             *widths = json_object_get(metrics, "widths");
	lt_cell(facts, "Budget, in answers");
	cost_cell(facts, result, "human_labels", "human_usd");
	if (!isnan(lt_get_number(json_array_get(targets, 0), "coverage")))
		plot_targets(page, targets);
	lt_cell(lt_page_add(page, LT_PARAGRAPH),
	    "The share of the corpus that the budget would certify, and its range in 8 studies of 10.");
	struct lt_page_block *table = lt_page_table(page,
	    (const char *const[]){
	        "Error", "Share", "From", "To", "Chance met", "Fewest labels", "Planned size", NULL });
	for (size_t i = 0; i < json_array_size(targets); i++) {
		static const char *const keys[] = { "error", "coverage", "coverage_low", "coverage_high",
			"chance_met" };
		for (size_t k = 0; k < G_N_ELEMENTS(keys); k++)
			lt_percent_cell(table, json_array_get(targets, i), keys[k]);
		cost_cell(table, json_array_get(targets, i), "fewest_labels", "fewest_usd");
		cost_cell(table, json_array_get(targets, i), "planned_size", "planned_usd");
	}
	if (json_array_size(widths) == 0)
		return;
	lt_cell(lt_page_add(page, LT_PARAGRAPH), "The width of each interval that lt-ppi would give.");
	table = lt_page_table(page, (const char *const[]){ "Of", "Width", "People alone", NULL });
	for (size_t i = 0; i < MIN(json_array_size(widths), LT_TABLE_ROWS); i++) {
		const json_t *width = json_array_get(widths, i);
		const char *label = lt_get_string(width, "label");
		g_autofree char *group = lt_group_prefix(width);
		lt_cell(table, "%s%s", group, *label ? label : "mean");
		lt_number_cell(table, width, "width");
		lt_number_cell(table, width, "human_only_width");
	}
	lt_note_more_rows(page, widths);
}
