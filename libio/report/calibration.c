/* The section of a calibration. */
#include "libio/report/page.h"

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
