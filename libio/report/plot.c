#include "libio/report/plot.h"

#include <math.h>

#include "libio/number.h"

enum { PLOT_ROWS = 30 };

struct lt_page_block *lt_page_figure(GPtrArray *page, const char *title, const char *caption)
{
	struct lt_page_block *figure = lt_page_add(page, LT_FIGURE);
	figure->plots = g_ptr_array_new_with_free_func((GDestroyNotify)lt_plot_free);
	lt_cell(figure, "%s", title);
	if (caption)
		lt_cell(figure, "%s", caption);
	return figure;
}

static void free_series(void *data)
{
	struct lt_series *series = data;
	g_array_unref(series->points);
	g_free(series->name);
	g_free(series);
}

struct lt_plot *lt_plot_add(struct lt_page_block *figure, enum lt_plot_kind kind, const char *title)
{
	struct lt_plot *plot = g_new(struct lt_plot, 1);
	*plot = (struct lt_plot){ .kind = kind,
		.title = title ? lt_one_line(title) : NULL,
		.series = g_ptr_array_new_with_free_func(free_series),
		.rows = lt_block_new(LT_FACTS) };
	g_ptr_array_add(figure->plots, plot);
	return plot;
}

void lt_plot_free(struct lt_plot *plot)
{
	g_ptr_array_unref(plot->series);
	lt_block_free(plot->rows);
	g_free(plot->title);
	g_free(plot);
}

struct lt_series *lt_series_add(
    struct lt_plot *plot, enum lt_series_form form, enum lt_ink ink, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	g_autofree char *name = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	struct lt_series *series = g_new(struct lt_series, 1);
	*series = (struct lt_series){ lt_one_line(name), form, ink,
		g_array_new(FALSE, FALSE, sizeof(struct lt_point)) };
	g_ptr_array_add(plot->series, series);
	return series;
}

void lt_point_add(struct lt_series *series, double x, double y, size_t count)
{
	struct lt_point point = { x, y, NAN, NAN, count };
	if (isfinite(x) && isfinite(y))
		g_array_append_val(series->points, point);
}

void lt_row_point(const struct lt_plot *plot, struct lt_series *series, double x, double low, double high)
{
	size_t row = plot->rows->cells->len / plot->rows->columns - 1;
	struct lt_point point = { x, (double)row, low, high, 0 };
	if (isfinite(x))
		g_array_append_val(series->points, point);
}

void lt_interval_row(
    struct lt_plot *plot, struct lt_series *series, const char *name, const json_t *object, const char *key)
{
	g_autofree char *interval = lt_interval_words(object, key, plot->x.unit == LT_IN_SHARES);
	if (isnan(lt_get_number(object, key)))
		lt_fact(plot->rows, name, "too few labels");
	else
		lt_fact(plot->rows, name, "%s%s", interval,
		    isnan(lt_get_number(object, "lower")) ? ", with no interval" : "");
	lt_row_point(plot, series, lt_get_number(object, key), lt_get_number(object, "lower"),
	    lt_get_number(object, "upper"));
}

GPtrArray *lt_rows_to_plot(
    struct lt_page_block *figure, const json_t *rows, const char *key, const char *tie_key, const char *most)
{
	if (json_array_size(rows) > PLOT_ROWS)
		lt_cell(figure, "Of %s rows, these are the %d with %s.",
		    lt_format_count(json_array_size(rows)).text, PLOT_ROWS, most);
	return lt_largest_rows(rows, PLOT_ROWS, key, tie_key);
}
