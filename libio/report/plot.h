/* What a plot shows, apart from its look. Private to the report. */
#ifndef LT_PLOT_H
#define LT_PLOT_H

#include "libio/report/page.h"

enum lt_plot_kind {
	LT_CURVES, /* y against x */
	LT_ROWS,   /* named rows, along x */
	LT_PARTS,  /* of a whole: each series is one, and its x the size */
};

enum lt_unit { LT_IN_NUMBERS, LT_IN_SHARES, LT_IN_COUNTS, LT_IN_RATIOS /* on a log scale */ };

struct lt_axis {
	const char *title;
	enum lt_unit unit;
	double low, high; /* it reaches these, unless they are NaN, and also every point */
	bool is_cut;      /* points beyond them are left out instead */
};

enum lt_series_form {
	LT_MARKS,
	LT_LINE,
	LT_BARS,     /* in rows, from low to high */
	LT_LEVEL,    /* a line across the plot, at y */
	LT_UPRIGHT,  /* one down it, at x */
	LT_DIAGONAL, /* one from corner to corner */
};

/* An ink has a colour, and also a mark, a dash and a fill of its own. */
enum lt_ink { LT_MAIN_INK, LT_SECOND_INK, LT_THIRD_INK, LT_FAINT_INK, LT_GOOD_INK, LT_LIMIT_INK, LT_INKS };

/* Whatever is NaN is not drawn. */
struct lt_point {
	double x, y;      /* in rows, y is the row's place */
	double low, high; /* an interval of x */
	size_t count;     /* written beside its mark, unless 0 */
};

struct lt_series {
	char *name; /* for the legend, which a figure's plots share and which lists a name once */
	enum lt_series_form form;
	enum lt_ink ink;
	GArray *points;
};

struct lt_plot {
	enum lt_plot_kind kind;
	char *title; /* tells it from the figure's others; may be NULL */
	struct lt_axis x, y;
	GPtrArray *series;
	struct lt_page_block *rows; /* a name and a finding each */
};

/* Adds a figure. Its cells are its title and then the sentences of its caption. */
struct lt_page_block *lt_page_figure(GPtrArray *page, const char *title, const char *caption);

struct lt_plot *lt_plot_add(struct lt_page_block *figure, enum lt_plot_kind kind, const char *title);
void lt_plot_free(struct lt_plot *plot);

struct lt_series *lt_series_add(struct lt_plot *plot, enum lt_series_form form, enum lt_ink ink,
    const char *format, ...) G_GNUC_PRINTF(4, 5);
void lt_point_add(struct lt_series *series, double x, double y, size_t count);

/* Adds a point to the row that the plot gained last. */
void lt_row_point(const struct lt_plot *plot, struct lt_series *series, double x, double low, double high);

/* Adds a row and its point: the object's member `key`, with its `lower` and `upper`. */
void lt_interval_row(
    struct lt_plot *plot, struct lt_series *series, const char *name, const json_t *object, const char *key);

/* As lt_largest_rows, for a plot. If it leaves some out, the caption says that these have `most`. */
GPtrArray *lt_rows_to_plot(
    struct lt_page_block *figure, const json_t *rows, const char *key, const char *tie_key, const char *most);

/* The figure's legend and plots, as SVG within HTML. lt_svg_fills must be somewhere in the document. */
void lt_draw_plots(GString *out, const struct lt_page_block *figure);
extern const char lt_svg_fills[], lt_html_style[];

/* Appends text to HTML, in an element or in quotes. */
void lt_append_html(GString *out, const char *before, const char *text, const char *after);

#endif
