/* The plots of a rule: error against coverage, and its sets side by side. */
#include <math.h>

#include "libio/report/plot.h"
#include "libio/report/report.h"
#include "libio/result.h"

/* Below this many labels, a set's error is too noisy to set the height of a plot. */
enum { CURVES = 6, STEADY_LABELS = 30 };

static double error_of(const json_t *set)
{
	return lt_get_count(set, "n") ? lt_get_number(set, "errors") / lt_get_number(set, "n") : NAN;
}

static const json_t *set_in_lane(const json_t *sets, const json_t *other)
{
	LT_EACH (set, sets)
		if (lt_same_lane(set, other))
			return set;
	return NULL;
}

static void add_target(struct lt_plot *plot, enum lt_series_form form, const json_t *result)
{
	double error = lt_get_number(result, "error");
	struct lt_series *target =
	    lt_series_add(plot, form, LT_LIMIT_INK, "Target, %s", lt_format_term(error).text);
	lt_point_add(target, error, error, 0);
}

static char *title_of(const json_t *first, const json_t *passed, const json_t *failed)
{
	g_autofree char *lane = lt_lane_words(first);
	if (!passed && !failed)
		return g_strdup_printf("%s \u2014 no threshold passed", lane);
	return g_strdup_printf("%s \u2014 %s at %s", lane, passed ? "passed" : "failed",
	    lt_format_number(lt_get_number(passed ? passed : failed, "threshold")).text);
}

static void add_curve(struct lt_page_block *figure, const json_t *result, size_t start, size_t end)
{
	const json_t *metrics = json_object_get(result, "metrics"),
	             *curve = json_object_get(metrics, "curve"), *first = json_array_get(curve, start);
	const json_t *passed = set_in_lane(json_object_get(metrics, "thresholds"), first),
	             *failed = set_in_lane(json_object_get(metrics, "failed_thresholds"), first),
	             *chosen = passed ? passed : failed;
	g_autofree char *title = title_of(first, passed, failed);
	struct lt_plot *plot = lt_plot_add(figure, LT_CURVES, title);
	struct lt_series *errors = lt_series_add(plot, LT_LINE, LT_MAIN_INK, "Error in the sample"),
	                 *bounds = lt_series_add(plot, LT_LINE, LT_SECOND_INK, "Upper bound");
	add_target(plot, LT_LEVEL, result);
	double top = fmax(2 * lt_get_number(result, "error"), lt_get_number(chosen, "upper"));
	for (size_t i = start; i < end; i++) {
		const json_t *set = json_array_get(curve, i);
		lt_point_add(errors, lt_get_number(set, "coverage"), error_of(set), 0);
		lt_point_add(bounds, lt_get_number(set, "coverage"), lt_get_number(set, "upper"), 0);
		top = fmax(top, i + 1 == end ? lt_get_number(set, "upper") : NAN);
		top =
		    fmax(top, lt_get_count(set, "n") >= STEADY_LABELS || i + 1 == end ? error_of(set) : NAN);
	}
	const char *name = passed ? "Chosen threshold" : "Chosen, but failed";
	lt_point_add(lt_series_add(plot, LT_MARKS, passed ? LT_GOOD_INK : LT_LIMIT_INK, "%s", name),
	    lt_get_number(chosen, "coverage"), lt_get_number(chosen, "upper"), 0);
	lt_point_add(lt_series_add(plot, LT_UPRIGHT, LT_GOOD_INK, "%s", name),
	    lt_get_number(passed, "coverage"), 0, 0);
	plot->x = (struct lt_axis){ .title = "Coverage: share of the corpus", .unit = LT_IN_SHARES };
	plot->y =
	    (struct lt_axis){ "Share of those labels that are wrong", LT_IN_SHARES, 0, fmin(1, top), true };
}

static void add_curves(GPtrArray *page, const json_t *result)
{
	const json_t *curve = json_object_get(json_object_get(result, "metrics"), "curve");
	if (json_array_size(curve) == 0 || lt_get_count(result, "labels_used") == 0)
		return;
	struct lt_page_block *figure = lt_page_figure(page, "Error against coverage",
	    "A lower threshold on the machine's confidence covers more of the corpus. Each bound holds for its own threshold and level, so one that is picked by reading the plot is not certified.");
	size_t lanes = 0;
	for (size_t start = 0, end; start < json_array_size(curve); start = end) {
		end = lt_lane_end(curve, start);
		if (lanes++ < CURVES)
			add_curve(figure, result, start, end);
	}
	if (lt_is_joint(result))
		lt_cell(figure, "The threshold is that of the leading source, and the others' move with it.");
	if (lanes == json_array_size(curve))
		lt_cell(figure, "Here there is only one threshold to try.");
	if (lanes > CURVES)
		lt_cell(figure, "These are the first %d of %s curves.", CURVES, lt_format_count(lanes).text);
}

static void add_sets(GPtrArray *page, const json_t *result, const json_t *sets)
{
	struct lt_page_block *figure = lt_page_figure(page, "The error of each set in the rule",
	    "Each line runs from the error in the sample to its upper bound.");
	g_autoptr(GPtrArray) shown = lt_rows_to_plot(figure, sets, "items", "n", "the most items");
	struct lt_plot *plot = lt_plot_add(figure, LT_ROWS, NULL);
	plot->x = (struct lt_axis){ .title = "Share of labels that are wrong", .unit = LT_IN_SHARES };
	struct lt_series *passed = lt_series_add(plot, LT_MARKS, LT_MAIN_INK, "Passed"),
	                 *others = lt_series_add(plot, LT_MARKS, LT_FAINT_INK, "Not certified");
	add_target(plot, LT_UPRIGHT, result);
	for (guint i = 0; i < shown->len; i++) {
		const json_t *set = shown->pdata[i];
		g_autofree char *lane = lt_lane_words(set);
		lt_fact(plot->rows, lane, "%s of %s, %s", lt_format_count(lt_get_count(set, "errors")).text,
		    lt_format_count(lt_get_count(set, "n")).text, lt_set_outcome(set));
		lt_row_point(plot, json_is_true(json_object_get(set, "passed")) ? passed : others,
		    error_of(set), error_of(set), lt_get_number(set, "upper"));
	}
}

void lt_add_risk_plots(GPtrArray *page, const json_t *result, const json_t *sets)
{
	bool is_tested = lt_result_is(result, "selective_risk");
	if (is_tested)
		add_curves(page, result);
	if (json_array_size(sets) > (is_tested ? 1 : 0) && !lt_is_joint(result) &&
	    lt_get_count(result, "labels_used") > 0)
		add_sets(page, result, sets);
}
