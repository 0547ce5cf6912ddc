/* Plots as SVG. Places are percentages and sizes are pixels, so a plot fills any width while its text and
 * marks keep their size. Names are HTML, which can wrap. */
#include <math.h>

#include "libio/report/scale.h"

enum { MOST_MARKS_ON_A_LINE = 12, ROWS_UNDER_ONE_AXIS = 10, LANE_HEIGHT = 10 };

#define FILL(ink, path)                          \
	"<pattern id='fill-" ink "' class='" ink \
	"' width='6' height='6' patternUnits='userSpaceOnUse'><path class='fill' d='" path "'/></pattern>"

const char lt_svg_fills[] = "<svg class='fills' aria-hidden='true'>" FILL("main", "M0 3h6") FILL("second",
    "M-1 1l2-2M0 6l6-6M5 7l2-2") FILL("third", "M3 0v6") FILL("limit", "M0 0l6 6M0 6l6-6") "</svg>\n";

static const struct {
	const char *name, *mark;
} inks[LT_INKS] = {
	[LT_MAIN_INK] = { "main", "M-4 0a4 4 0 108 0a4 4 0 10-8 0" },
	[LT_SECOND_INK] = { "second", "M0-5l5 5-5 5-5-5z" },
	[LT_THIRD_INK] = { "third", "M0-5l5 9h-10z" },
	[LT_FAINT_INK] = { "faint", "M-3-3h6v6h-6z" },
	[LT_GOOD_INK] = { "good",
	    "M0-7.5l2.2 4.8 5.2.6-3.9 3.5 1.1 5.2L0 4l-4.6 2.6 1.1-5.2-3.9-3.5 5.2-.6z" },
	[LT_LIMIT_INK] = { "limit", "M-4-4l8 8m0-8l-8 8" },
};

static const struct lt_point *point_at(const struct lt_series *series, guint i)
{
	return &g_array_index(series->points, struct lt_point, i);
}

static void draw_line(GString *out, const char *class, double x1, double y1, double x2, double y2)
{
	g_string_append_printf(
	    out, "<line class='%s' x1='%.4g%%' y1='%.4g%%' x2='%.4g%%' y2='%.4g%%'/>", class, x1, y1, x2, y2);
}

static void draw_box(GString *out, const char *class, double left, double right, double height)
{
	g_string_append_printf(out, "<rect class='%s' x='%.4g%%' y='%.4g%%' width='%.4g%%' height='%.4g%%'/>",
	    class, left, (100 - height) / 2, fmax(0, right - left), height);
}

static void draw_mark(GString *out, enum lt_ink ink, double x, double y, size_t count)
{
	g_string_append_printf(
	    out, "<svg x='%.4g%%' y='%.4g%%'><path class='mark' d='%s'/>", x, y, inks[ink].mark);
	/* Neighbours on a phone have room for four characters each. */
	double thousands = lt_round_to((double)count / 1000, 2);
	if (count > 0)
		g_string_append_printf(out, "<text class='count' y='-9'>%g%s</text>",
		    count < 1000 ? (double)count : thousands, count < 1000 ? "" : "k");
	g_string_append(out, "</svg>");
}

static void begin_ink(GString *out, const struct lt_series *series)
{
	g_string_append_printf(out, "<g class='%s'>", inks[series->ink].name);
}

static bool has_marks(const struct lt_series *series)
{
	return series->form == LT_MARKS ||
	    (series->form == LT_LINE && series->points->len <= MOST_MARKS_ON_A_LINE);
}

static void draw_key(GString *out, const struct lt_plot *plot, const struct lt_series *series)
{
	g_string_append(out, "<li><svg aria-hidden='true'>");
	begin_ink(out, series);
	if (plot->kind == LT_PARTS || series->form == LT_BARS)
		draw_box(out, plot->kind == LT_PARTS ? "part" : "bar", 0, 100, 90);
	else if (series->form == LT_UPRIGHT)
		draw_line(out, "guide", 50, 0, 50, 100);
	else if (series->form != LT_MARKS)
		draw_line(out, series->form == LT_LINE ? "curve" : "guide", 0, 50, 100, 50);
	else if (point_at(series, 0)->low < point_at(series, 0)->high)
		draw_line(out, "range", 0, 50, 100, 50);
	if (plot->kind != LT_PARTS && has_marks(series))
		draw_mark(out, series->ink, 50, 50, 0);
	lt_append_html(out, "</g></svg>", series->name, "</li>");
}

static void draw_legend(GString *out, const GPtrArray *plots)
{
	g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
	g_string_append(out, "<ul class='legend'>");
	for (guint p = 0; p < plots->len; p++) {
		const struct lt_plot *plot = plots->pdata[p];
		for (guint s = 0; s < plot->series->len; s++) {
			const struct lt_series *series = plot->series->pdata[s];
			if (series->points->len > 0 && g_hash_table_add(names, series->name))
				draw_key(out, plot, series);
		}
	}
	g_string_append(out, "</ul>\n");
}

static void draw_grid(GString *out, const struct lt_scale *x)
{
	for (size_t i = 0; i < x->ticks; i++) {
		double at = lt_scale_place(x, lt_tick_value(x, i));
		draw_line(out, "grid", at, 0, at, 100);
	}
}

static void draw_ticks(GString *out, const struct lt_scale *x, const char *height)
{
	for (size_t i = 0; i < x->ticks; i++)
		g_string_append_printf(out, "<text x='%.4g%%' y='%s' dy='15'>%s</text>",
		    lt_scale_place(x, lt_tick_value(x, i)), height, lt_tick_label(x, i).text);
}

/* A path takes no percentages, so it is stretched in a box of its own, which also cuts it off at the top. */
static void draw_curve(
    GString *out, const struct lt_series *series, const struct lt_scale *x, const struct lt_scale *y)
{
	g_string_append(out,
	    "<svg class='cut' x='-1%' y='-1%' width='102%' height='102%' viewBox='-1 -1 102 102' preserveAspectRatio='none'><polyline class='curve' points='");
	for (guint i = 0; i < series->points->len; i++)
		g_string_append_printf(out, "%s%.4g,%.4g", i ? " " : "",
		    lt_scale_place(x, point_at(series, i)->x),
		    100 - lt_scale_place(y, point_at(series, i)->y));
	g_string_append(out, "'/></svg>");
}

static void draw_series(
    GString *out, const struct lt_series *series, const struct lt_scale *x, const struct lt_scale *y)
{
	begin_ink(out, series);
	if (series->form == LT_LINE)
		draw_curve(out, series, x, y);
	for (guint i = 0; i < series->points->len; i++) {
		const struct lt_point *point = point_at(series, i);
		double across = lt_scale_place(x, point->x), down = 100 - lt_scale_place(y, point->y);
		if (series->form == LT_LEVEL)
			draw_line(out, "guide", 0, down, 100, down);
		else if (series->form == LT_UPRIGHT)
			draw_line(out, "guide", across, 0, across, 100);
		else if (series->form == LT_DIAGONAL)
			draw_line(out, "guide", 0, 100, 100, 0);
		else if (has_marks(series) && down > -0.01)
			draw_mark(out, series->ink, across, down, point->count);
	}
	g_string_append(out, "</g>\n");
}

static void draw_curves(GString *out, const struct lt_plot *plot, const char *title)
{
	struct lt_scale x = lt_scale_of(plot, &plot->x), y = lt_scale_of(plot, &plot->y);
	lt_append_html(out, "<p class='y-title'>", plot->y.title, "</p>");
	lt_append_html(out, "<svg class='curves' role='img' aria-label='", title, "'>");
	draw_grid(out, &x);
	draw_ticks(out, &x, "101%");
	for (size_t i = 0; i < y.ticks; i++) {
		double down = 100 - lt_scale_place(&y, lt_tick_value(&y, i));
		draw_line(out, "grid", 0, down, 100, down);
		g_string_append_printf(out, "<text class='y-tick' x='-8' y='%.4g%%' dy='4'>%s</text>", down,
		    lt_tick_label(&y, i).text);
	}
	draw_line(out, "axis", 0, 100, 100, 100);
	for (guint i = 0; i < plot->series->len; i++)
		draw_series(out, plot->series->pdata[i], &x, &y);
	lt_append_html(out, "</svg><p class='x-title'>", plot->x.title, "</p>");
}

static void draw_in_row(GString *out, const struct lt_series *series, const struct lt_point *point,
    const struct lt_scale *x, double down)
{
	double at = lt_scale_place(x, point->x), low = lt_scale_place(x, point->low),
	       high = lt_scale_place(x, point->high);
	begin_ink(out, series);
	if (series->form == LT_UPRIGHT)
		draw_line(out, "guide", at, 0, at, 100);
	else if (point->low < point->high && series->form == LT_BARS)
		draw_box(out, "bar", low, high, 55);
	else if (point->low < point->high)
		draw_line(out, "range", low, down, high, down);
	if (series->form == LT_MARKS)
		draw_mark(out, series->ink, at, down, 0);
	g_string_append(out, "</g>");
}

static bool is_in_row(const struct lt_series *series, guint i, size_t row)
{
	return series->form == LT_UPRIGHT || point_at(series, i)->y == (double)row;
}

/* Each mark has a lane of its own, so that equal values do not hide each other. */
static void draw_row(GString *out, const struct lt_plot *plot, const struct lt_scale *x, size_t row)
{
	size_t lanes = 0, lane = 0;
	for (guint s = 0; s < plot->series->len; s++) {
		const struct lt_series *series = plot->series->pdata[s];
		for (guint i = 0; i < series->points->len; i++)
			lanes += series->form == LT_MARKS && is_in_row(series, i, row);
	}
	lt_append_html(out, "<div class='row'><span>", plot->rows->cells->pdata[2 * row], "</span>");
	g_string_append_printf(
	    out, "<svg height='%zu' aria-hidden='true'>", (MAX(lanes, 1) + 1) * LANE_HEIGHT);
	draw_grid(out, x);
	for (guint s = 0; s < plot->series->len; s++) {
		const struct lt_series *series = plot->series->pdata[s];
		for (guint i = 0; i < series->points->len; i++) {
			if (!is_in_row(series, i, row))
				continue;
			lane += series->form == LT_MARKS;
			draw_in_row(
			    out, series, point_at(series, i), x, 100 * (double)lane / (double)(lanes + 1));
		}
	}
	lt_append_html(out, "</svg><span>", plot->rows->cells->pdata[2 * row + 1], "</span></div>\n");
}

static void draw_row_axis(GString *out, const struct lt_scale *x, const char *title)
{
	g_string_append(out, "<div class='row ticks'><svg height='22' aria-hidden='true'>");
	draw_ticks(out, x, "0");
	g_string_append(out, "</svg>");
	if (title)
		lt_append_html(out, "<p class='x-title'>", title, "</p>");
	g_string_append(out, "</div>\n");
}

static void draw_rows(GString *out, const struct lt_plot *plot)
{
	struct lt_scale x = lt_scale_of(plot, &plot->x);
	size_t rows = plot->rows->cells->len / 2;
	if (rows > ROWS_UNDER_ONE_AXIS)
		draw_row_axis(out, &x, NULL);
	for (size_t row = 0; row < rows; row++)
		draw_row(out, plot, &x, row);
	draw_row_axis(out, &x, plot->x.title);
}

static void draw_parts(GString *out, const struct lt_plot *plot)
{
	double whole = 0, before = 0;
	for (guint s = 0; s < plot->series->len; s++)
		whole += point_at(plot->series->pdata[s], 0)->x;
	g_string_append(out, "<svg class='parts' aria-hidden='true'>");
	for (guint s = 0; s < plot->series->len; s++) {
		const struct lt_series *series = plot->series->pdata[s];
		double after = before + 100 * point_at(series, 0)->x / whole;
		begin_ink(out, series);
		draw_box(out, "part", before, after, 100);
		g_string_append(out, "</g>");
		before = after;
	}
	g_string_append(out, "</svg>");
}

void lt_draw_plots(GString *out, const struct lt_page_block *figure)
{
	draw_legend(out, figure->plots);
	g_string_append_printf(out, "<div class='plots%s'>\n", figure->plots->len > 1 ? " several" : "");
	for (guint p = 0; p < figure->plots->len; p++) {
		const struct lt_plot *plot = figure->plots->pdata[p];
		g_string_append(out, "<div class='plot'>");
		if (plot->title)
			lt_append_html(out, "<h4>", plot->title, "</h4>");
		if (plot->kind == LT_CURVES)
			draw_curves(out, plot, figure->cells->pdata[0]);
		else
			(plot->kind == LT_ROWS ? draw_rows : draw_parts)(out, plot);
		g_string_append(out, "</div>\n");
	}
	g_string_append(out, "</div>\n");
}
