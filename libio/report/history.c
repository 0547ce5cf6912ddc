/* What a log has seen of a contract over time: its looks, and its audits. */
#include <math.h>

#include "libio/report/plot.h"
#include "libio/report/report.h"

#define COUNT(object, key) lt_format_count(lt_get_count(object, key)).text

/* A new string: the day of a logged time. */
static char *day_of(const json_t *event)
{
	const char *time = lt_get_string(event, "time");
	return g_strndup(time, strcspn(time, "T"));
}

static void plot_looks(GPtrArray *page, const json_t *result, const json_t *looks)
{
	double allowed = lt_tidy(1 - lt_get_number(result, "confidence")), spent = 0;
	struct lt_page_block *figure = lt_page_figure(page, "Looks and their levels",
	    "Each test is a look, and its level is the chance of a false claim that it uses up. The levels of all looks, past and to come, stay within what the contract allows.");
	g_autoptr(GPtrArray) shown = lt_rows_to_plot(figure, looks, "alpha", "look", "the highest levels");
	struct lt_plot *plot = lt_plot_add(figure, LT_ROWS, NULL);
	plot->x = (struct lt_axis){ .title = "Chance of a false claim, added up", .unit = LT_IN_SHARES };
	struct lt_series *own = lt_series_add(plot, LT_BARS, LT_MAIN_INK, "The look of this result"),
	                 *others = lt_series_add(plot, LT_BARS, LT_FAINT_INK, "Other looks");
	lt_point_add(
	    lt_series_add(plot, LT_UPRIGHT, LT_LIMIT_INK, "Allowed, %s", lt_format_term(allowed).text),
	    allowed, 0, 0);
	LT_EACH (look, looks) {
		double level = lt_get_number(look, "alpha");
		spent += level;
		if (!g_ptr_array_find(shown, look, NULL))
			continue;
		g_autofree char *day = day_of(look);
		lt_cell(plot->rows, "Look %s, %s: %s\u00A0labels", COUNT(look, "look"), day,
		    COUNT(look, "labels_used"));
		lt_cell(
		    plot->rows, "%s, at %s", lt_get_string(look, "status"), lt_format_percent(level).text);
		lt_row_point(
		    plot, lt_same_member(look, result, "look") ? own : others, spent, spent - level, spent);
	}
	lt_cell(figure, "So far they add up to %s.", lt_format_percent(spent).text);
}

/* Each sample's audits go on from where the last one's ended, though their counts start again. */
static void plot_audits(GPtrArray *page, const json_t *result, const json_t *history)
{
	double error = lt_get_number(result, "error"), alarm = 1 / (1 - lt_get_number(result, "confidence")),
	       before = 0;
	struct lt_page_block *figure = lt_page_figure(page, "Audits over time",
	    "People check a random share of the accepted labels. The contract is violated if the evidence that too many are wrong ever reaches the alarm.");
	struct lt_plot *errors = lt_plot_add(figure, LT_CURVES, NULL),
	               *evidence = lt_plot_add(figure, LT_CURVES, NULL);
	errors->x = evidence->x = (struct lt_axis){ .title = "Audits answered", .unit = LT_IN_COUNTS };
	errors->y = (struct lt_axis){
		.title = "Share wrong so far", .unit = LT_IN_SHARES, .high = fmin(1, 1.5 * error)
	};
	evidence->y = (struct lt_axis){
		.title = "Evidence against the contract", .unit = LT_IN_RATIOS, .low = 1, .high = 2 * alarm
	};
	struct lt_series *shares = NULL, *bets = NULL;
	const json_t *last = NULL;
	LT_EACH (verdict, history) {
		if (!last || !lt_same_member(verdict, last, "sample")) {
			before += (double)lt_get_count(last, "audits");
			shares = lt_series_add(errors, LT_LINE, LT_MAIN_INK, "After each batch of audits");
			bets = lt_series_add(evidence, LT_LINE, LT_MAIN_INK, "%s", shares->name);
			lt_point_add(bets, before, 1, 0);
			if (last)
				for (guint i = 0; i < figure->plots->len; i++)
					lt_point_add(lt_series_add(figure->plots->pdata[i], LT_UPRIGHT,
					                 LT_FAINT_INK, "A fresh sample starts again"),
					    before, 0, 0);
		}
		double audits = lt_get_number(verdict, "audits");
		lt_point_add(
		    shares, before + audits, audits > 0 ? lt_get_number(verdict, "errors") / audits : NAN, 0);
		lt_point_add(bets, before + audits, lt_get_number(verdict, "evidence"), 0);
		last = verdict;
	}
	if (!lt_same_member(last, json_object_get(result, "study"), "sample"))
		lt_cell(figure, "A fresh sample has begun since these, and has had no audit yet.");
	lt_point_add(lt_series_add(errors, LT_LEVEL, LT_LIMIT_INK, "Target, %s", lt_format_term(error).text),
	    0, error, 0);
	lt_point_add(lt_series_add(evidence, LT_LEVEL, LT_SECOND_INK, "Alarm, at %.3g", alarm), 0, alarm, 0);
}

static void list_audits(GPtrArray *page, const json_t *history)
{
	const size_t most = 8, count = json_array_size(history);
	lt_cell(lt_page_add(page, LT_PARAGRAPH), "The audits as they stood after %s.",
	    count > most ? "the latest batches" : "each batch");
	struct lt_page_block *table = lt_page_table(
	    page, (const char *const[]){ "Day", "Sample", "Audits", "Wrong", "Evidence", "Verdict", NULL });
	for (size_t i = count - MIN(count, most); i < count; i++) {
		const json_t *verdict = json_array_get(history, i);
		g_autofree char *day = day_of(verdict);
		lt_cell(table, "%s", day);
		lt_count_cell(table, verdict, "sample");
		lt_count_cell(table, verdict, "audits");
		lt_count_cell(table, verdict, "errors");
		lt_number_cell(table, verdict, "evidence");
		lt_cell(table, "%s", lt_get_string(verdict, "status"));
	}
}

void lt_add_history(GPtrArray *page, const json_t *result)
{
	const json_t *looks = json_object_get(json_object_get(result, "log"), "looks"),
	             *audits = json_object_get(result, "audit_history");
	if (json_array_size(looks) > 0)
		plot_looks(page, result, looks);
	if (json_array_size(audits) > 0) {
		plot_audits(page, result, audits);
		list_audits(page, audits);
	}
}
