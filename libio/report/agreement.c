/* The section of an agreement. */
#include <math.h>

#include "libio/report/page.h"
#include "libio/report/report.h"

enum { PEOPLE_ROWS = 30, PAIR_ROWS = 15 };

static const struct {
	const char *key, *name;
} figures[] = {
	{ "krippendorff_alpha", "Krippendorff's alpha" },
	{ "fleiss_kappa", "Fleiss' kappa" },
	{ "cohen_kappa", "Cohen's kappa" },
	{ "agreement", "Raw agreement" },
	{ "loss", "Mean loss" },
};

static double estimate_of(const json_t *row, const char *key)
{
	return lt_get_number(json_object_get(row, key), "estimate");
}

static void add_overall(GPtrArray *page, const json_t *metrics)
{
	struct lt_page_block *table =
	    lt_page_table(page, (const char *const[]){ "All people", "Estimate", "From", "To", NULL });
	for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
		if (isnan(estimate_of(metrics, figures[i].key)))
			continue;
		lt_cell(table, "%s", figures[i].name);
		lt_interval_cells(table, json_object_get(metrics, figures[i].key), "estimate",
		    g_str_equal(figures[i].key, "agreement"));
	}
}

static void add_row(struct lt_page_block *table, const json_t *row)
{
	const json_t *pair = json_object_get(row, "annotators");
	const char *first = json_string_value(json_array_get(pair, 0)),
	           *second = json_string_value(json_array_get(pair, 1));
	if (first && second)
		lt_cell(table, "%s and %s", first, second);
	else
		lt_cell(table, "%s", lt_get_string(row, "annotator"));
	lt_count_cell(table, row, "items");
	lt_interval_cells(table, json_object_get(row, "krippendorff_alpha"), "estimate", false);
	if (isnan(estimate_of(row, "cohen_kappa")))
		lt_cell(table, "-");
	else
		lt_cell(table, "%.2f", round(100 * estimate_of(row, "cohen_kappa")) / 100 + 0.0);
	lt_percent_cell(table, json_object_get(row, "agreement"), "estimate");
	lt_cell(table, "%.3f", estimate_of(row, "loss"));
}

/* By the upper limit, so that people with a few unlucky items do not crowd out those who surely differ. */
static int surely_lowest_first(const void *left, const void *right)
{
	double a = lt_get_number(json_object_get(*(json_t *const *)left, "krippendorff_alpha"), "upper"),
	       b = lt_get_number(json_object_get(*(json_t *const *)right, "krippendorff_alpha"), "upper");
	a = fmin(a, INFINITY);
	b = fmin(b, INFINITY);
	return (a > b) - (a < b);
}

static void add_rows(
    GPtrArray *page, const json_t *rows, const char *heading, const char *caption, size_t most)
{
	g_autoptr(GPtrArray) shown = g_ptr_array_new();
	LT_EACH (row, rows)
		g_ptr_array_add(shown, row);
	if (shown->len == 0)
		return;
	if (shown->len > most) {
		g_ptr_array_sort(shown, surely_lowest_first);
		lt_cell(lt_page_add(page, LT_PARAGRAPH),
		    "%s These %zu have the lowest upper limits for alpha; the result lists %s.", caption,
		    most, lt_format_count(shown->len).text);
	} else {
		lt_cell(lt_page_add(page, LT_PARAGRAPH), "%s", caption);
	}
	struct lt_page_block *table = lt_page_table(page,
	    (const char *const[]){ heading, "Items", "Alpha", "From", "To", "Cohen", "Agree", "Loss", NULL });
	for (size_t i = 0; i < MIN(shown->len, most); i++)
		add_row(table, shown->pdata[i]);
}

void lt_agreement_section(
    GPtrArray *page, struct lt_page_block *facts, const json_t *result, const json_t *results)
{
	(void)results;
	const json_t *metrics = json_object_get(result, "metrics");
	double tolerance = lt_get_number(json_object_get(result, "scheme"), "tolerance");
	lt_cell(facts, "Items with several answers");
	lt_count_cell(facts, metrics, "items");
	lt_cell(facts, "People");
	lt_count_cell(facts, metrics, "people");
	if (tolerance > 0)
		lt_fact(facts, "Answers agree up to a loss of", "%s", lt_format_number(tolerance).text);
	if (lt_get_count(metrics, "items") == 0)
		return;
	add_overall(page, metrics);
	/* Of two people, each one against the rest is the pair again. */
	if (lt_get_count(metrics, "people") != 2)
		add_rows(page, json_object_get(metrics, "by_person"), "Person",
		    "Each person, against the others who answered the same items.", PEOPLE_ROWS);
	add_rows(page, json_object_get(metrics, "by_pair"), "Pair",
	    "Each pair, on the items that both answered.", PAIR_ROWS);
}
