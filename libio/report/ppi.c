/* The section of ppi. */
#include <math.h>

#include "libio/report/plot.h"
#include "libio/report/report.h"

static void figure_cell(struct lt_page_block *table, const json_t *estimate, const char *key, bool is_share)
{
	(is_share ? lt_percent_cell : lt_number_cell)(table, estimate, key);
}

char *lt_few_estimates(const json_t *estimates, const char *estimand)
{
	const size_t most = 6;
	GString *list = g_string_new(NULL);
	size_t listed = 0;
	LT_EACH (estimate, estimates) {
		if (!lt_member_is(estimate, "measure", estimand) || isnan(lt_get_number(estimate, "lower")) ||
		    listed++ >= most)
			continue;
		g_autofree char *name = lt_estimate_words(estimate),
		                *interval =
		                    lt_interval_words(estimate, "estimate", !g_str_equal(estimand, "mean"));
		g_string_append_printf(list, "%s%s %s", list->len ? "; " : "", name, interval);
	}
	return g_string_free(list, listed == 0 || listed > most);
}

/* Rows are never picked by their estimates, since the highest of many are too high. */
static void plot_estimates(GPtrArray *page, const json_t *result, const json_t *estimates, bool is_share)
{
	struct lt_page_block *figure =
	    lt_page_figure(page, "Estimates, beside the machine alone and the people alone", NULL);
	lt_cell(figure,
	    "The lines are %s intervals. The machine's own figure has none, since it may be biased.",
	    lt_format_term(lt_get_number(result, "confidence")).text);
	g_autoptr(GPtrArray) shown = lt_rows_to_plot(figure, estimates, "n", "machine_only",
	    "the most labels, and then the highest figures from the machine");
	struct lt_plot *plot = lt_plot_add(figure, LT_ROWS, NULL);
	bool is_accuracy = lt_member_is(result, "estimand", "accuracy");
	plot->x = (struct lt_axis){ .title = is_share ? "Share of items" : "Mean score",
		.unit = is_share ? LT_IN_SHARES : LT_IN_NUMBERS,
		.low = NAN,
		.high = NAN };
	struct lt_series *both = lt_series_add(plot, LT_MARKS, LT_MAIN_INK, "Estimate"),
	                 *people = lt_series_add(plot, LT_MARKS, LT_FAINT_INK, "People alone"),
	                 *machine = lt_series_add(plot, LT_MARKS, LT_SECOND_INK, "Machine alone%s",
	                     is_accuracy ? ": its mean confidence" : "");
	for (guint i = 0; i < shown->len; i++) {
		const json_t *estimate = shown->pdata[i];
		g_autofree char *name = lt_estimate_words(estimate);
		lt_interval_row(plot, both, name, estimate, "estimate");
		lt_row_point(plot, people, lt_get_number(estimate, "human_only"),
		    lt_get_number(estimate, "human_lower"), lt_get_number(estimate, "human_upper"));
		lt_row_point(plot, machine, lt_get_number(estimate, "machine_only"), NAN, NAN);
	}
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
	plot_estimates(page, result, estimates, is_share);
	lt_cell(lt_page_add(page, LT_PARAGRAPH),
	    "\"Worth\" is the number of labels with which people alone would do as well.");
	struct lt_page_block *table = lt_page_table(page,
	    (const char *const[]){
	        "Of", "Estimate", "From", "To", "Machine alone", "People alone", "Labels", "Worth", NULL });
	g_autoptr(GPtrArray) shown = lt_largest_rows(estimates, LT_TABLE_ROWS, "n", "machine_only");
	for (guint i = 0; i < shown->len; i++) {
		const json_t *estimate = shown->pdata[i];
		g_autofree char *name = lt_estimate_words(estimate);
		lt_cell(table, "%s", name);
		lt_interval_cells(table, estimate, "estimate", is_share);
		figure_cell(table, estimate, "machine_only", is_share);
		figure_cell(table, estimate, "human_only", is_share);
		lt_count_cell(table, estimate, "n");
		lt_count_cell(table, estimate, "effective_n");
	}
	lt_note_more_rows(page, estimates);
}
