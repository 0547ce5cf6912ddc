/* The certificate as one HTML file, which runs nothing and fetches nothing. */
#include "libio/report/plot.h"

void lt_append_html(GString *out, const char *before, const char *text, const char *after)
{
	g_autofree char *escaped = g_markup_escape_text(text, -1);
	g_string_append_printf(out, "%s%s%s", before, escaped, after);
}

/* The markup around a block, and around each cell of one of its rows. */
static const struct markup {
	const char *open, *close, *cells[4][2];
} markups[] = {
	[LT_TITLE] = { "", "", { { "<h1>", "</h1>\n" } } },
	[LT_HEADING] = { "", "", { { "<h2>", "</h2>\n" } } },
	[LT_PARAGRAPH] = { "", "", { { "<p>", "</p>\n" } } },
	[LT_VERDICTS] = { "", "",
	    { { "<section class='verdict is-", "'>" }, { "<p class='badge'>", "</p>" }, { "<h3>", "</h3>" },
	        { "<p>", "</p></section>\n" } } },
	[LT_FACTS] = { "<dl>\n", "</dl>\n", { { "<div><dt>", "</dt>" }, { "<dd>", "</dd></div>\n" } } },
	[LT_DIGESTS] = { "<dl class='digests'>\n", "</dl>\n",
	    { { "<div><dt>", "</dt>" }, { "<dd>", "</dd></div>\n" } } },
};

/* Commands are set as code, since in many fonts "lt" reads as "It". */
static void render_bullets(GString *out, const struct lt_page_block *block)
{
	g_autoptr(GRegex) program =
	    g_regex_new("(?<![^ (])lt-[a-z]+( (--?[a-z]+|[0-9A-Z]+|run|certify)\\b)*", 0, 0, NULL);
	g_string_append(out, "<ul>\n");
	for (guint i = 0; i < block->cells->len; i++) {
		g_autofree char *escaped = g_markup_escape_text(block->cells->pdata[i], -1),
		                *marked =
		                    g_regex_replace(program, escaped, -1, 0, "<code>\\0</code>", 0, NULL);
		g_string_append_printf(out, "<li>%s</li>\n", marked);
	}
	g_string_append(out, "</ul>\n");
}

static void render_cells(GString *out, const struct lt_page_block *block)
{
	const struct markup *markup = &markups[block->kind];
	g_string_append(out, markup->open);
	for (guint i = 0; i < block->cells->len; i++) {
		const char *const *around = markup->cells[i % block->columns];
		lt_append_html(out, around[0], block->cells->pdata[i], around[1]);
	}
	g_string_append(out, markup->close);
}

/* A table that is too large for the screen scrolls in its box, by the keyboard too. */
static void render_table(GString *out, const struct lt_page_block *block)
{
	g_string_append(out, "<div class='table' tabindex='0'><table><thead>");
	for (size_t row = 0; row < block->cells->len; row += block->columns) {
		g_string_append(out, "<tr>");
		for (size_t i = row; i < row + block->columns; i++)
			lt_append_html(
			    out, row ? "<td>" : "<th>", block->cells->pdata[i], row ? "</td>" : "</th>");
		g_string_append(out, row ? "</tr>\n" : "</tr></thead><tbody>\n");
	}
	g_string_append(out, "</tbody></table></div>\n");
}

static void render_figure(GString *out, const struct lt_page_block *figure)
{
	const struct lt_plot *first = figure->plots->pdata[0];
	g_string_append(out, first->kind == LT_PARTS ? "<figure class='lead'>" : "<figure>");
	lt_append_html(out, "<figcaption><h3>", figure->cells->pdata[0], "</h3>");
	for (guint i = 1; i < figure->cells->len; i++)
		lt_append_html(out, i > 1 ? " " : "", figure->cells->pdata[i], "");
	g_string_append(out, "</figcaption>\n");
	lt_draw_plots(out, figure);
	g_string_append(out, "</figure>\n");
}

void lt_render_html(GString *out, const GPtrArray *page)
{
	const struct lt_page_block *title = page->pdata[0];
	g_string_append(out,
	    "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
	    "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
	    "<meta name='viewport' content='width=device-width, initial-scale=1'>\n");
	lt_append_html(out, "<title>", title->cells->pdata[0], "</title>\n");
	g_string_append_printf(
	    out, "<style>\n%s</style>\n</head>\n<body>\n%s<main>\n", lt_html_style, lt_svg_fills);
	for (guint b = 0; b < page->len; b++) {
		const struct lt_page_block *block = page->pdata[b];
		if (block->cells->len == 0 || block->is_drawn)
			continue;
		if (block->kind == LT_FIGURE)
			render_figure(out, block);
		else if (block->kind == LT_BULLETS)
			render_bullets(out, block);
		else
			(block->kind == LT_TABLE ? render_table : render_cells)(out, block);
	}
	g_string_append(out, "</main>\n</body>\n</html>\n");
}
