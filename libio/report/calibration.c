/* The section of a calibration, and the plots of reliability. */
#include "libio/report/plot.h"

static struct lt_page_block *add_figure(GPtrArray *page)
{
	return lt_page_figure(page, "Reliability of the confidences",
	    "Sampled answers are grouped by confidence, and the number at each mark counts them. Below the diagonal the machine is too sure. No guarantee depends on this.");
}

static void add_plot(struct lt_page_block *figure, const char *title, const json_t *bins, bool is_fitted)
{
	struct lt_plot *plot = lt_plot_add(figure, LT_CURVES, title);
	plot->x = (struct lt_axis){ .title = "Mean confidence", .unit = LT_IN_SHARES, .high = 1 };
	plot->y = (struct lt_axis){ .title = "Share that are right", .unit = LT_IN_SHARES, .high = 1 };
	struct lt_series *diagonal =
	                     lt_series_add(plot, LT_DIAGONAL, LT_FAINT_INK, "Right as often as it says"),
	                 *marks = lt_series_add(plot, LT_MARKS, is_fitted ? LT_SECOND_INK : LT_MAIN_INK,
	                     is_fitted ? "Calibrated" : "As stated");
	lt_point_add(diagonal, 0, 0, 0);
	LT_EACH (bin, bins)
		lt_point_add(marks, lt_get_number(bin, "confidence"), lt_get_number(bin, "accuracy"),
		    lt_get_count(bin, "n"));
}

void lt_add_reliability(GPtrArray *page, const json_t *result, const json_t *results)
{
	for (size_t i = 0; i < json_array_size(results) && json_array_get(results, i) != result; i++)
		if (lt_same_member(json_array_get(results, i), result, "reliability"))
			return;
	const json_t *sources = json_object_get(result, "reliability");
	struct lt_page_block *figure = json_array_size(sources) > 0 ? add_figure(page) : NULL;
	LT_EACH (source, sources)
		add_plot(figure, lt_get_string(source, "source"), json_object_get(source, "bins"), false);
}

void lt_calibration_section(
    GPtrArray *page, struct lt_page_block *facts, const json_t *result, const json_t *results)
{
	(void)results;
	static const char *const scores[][2] = { { "Brier score, as stated", "raw_brier" },
		{ "Brier score, calibrated", "brier" }, { "ECE, as stated", "raw_ece" },
		{ "ECE, calibrated", "ece" } };
	const json_t *metrics = json_object_get(result, "metrics"),
	             *bins = json_object_get(metrics, "raw_reliability");
	for (size_t i = 0; i < G_N_ELEMENTS(scores); i++) {
		lt_cell(facts, "%s", scores[i][0]);
		lt_number_cell(facts, metrics, scores[i][1]);
	}
	if (lt_get_count(result, "labels_used") == 0)
		return;
	struct lt_page_block *figure = add_figure(page);
	add_plot(figure, NULL, bins, false);
	if (!lt_member_is(result, "method", "identity"))
		add_plot(figure, NULL, json_object_get(metrics, "reliability"), true);
	lt_cell(lt_page_add(page, LT_PARAGRAPH), "Reliability of the confidences that %s stated.",
	    lt_get_string(metrics, "source"));
	struct lt_page_block *table = lt_page_table(
	    page, (const char *const[]){ "Confidence", "Labels", "Mean confidence", "Right", NULL });
	for (size_t i = 0; i < json_array_size(bins); i++) {
		const json_t *bin = json_array_get(bins, i);
		if (lt_get_count(bin, "n") == 0)
			continue;
		lt_cell(table, "%.1f to %.1f", lt_get_number(bin, "lower"), lt_get_number(bin, "upper"));
		lt_count_cell(table, bin, "n");
		lt_percent_cell(table, bin, "confidence");
		lt_percent_cell(table, bin, "accuracy");
	}
}
