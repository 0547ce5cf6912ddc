/* The certificate for a terminal. */
#include "libio/report/page.h"

enum { WIDTH = 78 };

static size_t width_of(const char *text)
{
	size_t width = 0;
	for (; *text; text = g_utf8_next_char(text))
		width += g_unichar_iszerowidth(g_utf8_get_char(text)) ? 0
		    : g_unichar_iswide(g_utf8_get_char(text))         ? 2
		                                                      : 1;
	return width;
}

static void repeat(GString *out, char character, size_t count)
{
	while (count-- > 0)
		g_string_append_c(out, character);
}

/* Goes on from column `indent`, where later lines start too. */
static void wrap(GString *out, const char *text, size_t indent)
{
	g_auto(GStrv) words = g_strsplit(text, " ", -1);
	size_t column = indent;
	for (char **word = words; *word; column += width_of(*word++)) {
		if (column > indent && column + 1 + width_of(*word) > WIDTH) {
			g_string_append_c(out, '\n');
			repeat(out, ' ', column = indent);
		} else if (word > words) {
			g_string_append_c(out, ' ');
			column++;
		}
		g_string_append(out, *word);
	}
	g_string_append_c(out, '\n');
}

static void render_columns(GString *out, const struct lt_page_block *block)
{
	g_autofree size_t *widths = g_new0(size_t, block->columns);
	for (guint i = 0; i < block->cells->len; i++)
		widths[i % block->columns] =
		    MAX(widths[i % block->columns], width_of(block->cells->pdata[i]));
	for (guint i = 0; i < block->cells->len; i++) {
		const char *cell = block->cells->pdata[i];
		size_t column = i % block->columns;
		g_string_append(out, "  ");
		g_string_append(out, cell);
		if (column + 1 == block->columns)
			g_string_append_c(out, '\n');
		else
			repeat(out, ' ', widths[column] - width_of(cell));
	}
}

void lt_render_text(GString *out, const GPtrArray *page)
{
	for (guint b = 0; b < page->len; b++) {
		const struct lt_page_block *block = page->pdata[b];
		g_autoptr(GPtrArray) cells = lt_plain_cells(block);
		if (b > 0 && cells->len > 0)
			g_string_append_c(out, '\n');
		if (block->kind == LT_FACTS || block->kind == LT_DIGESTS || block->kind == LT_TABLE) {
			render_columns(out, block);
			continue;
		}
		bool is_list = block->kind == LT_BULLETS || block->kind == LT_VERDICTS;
		for (guint i = 0; i < cells->len; i++) {
			const char *cell = cells->pdata[i];
			g_string_append(out, is_list ? "  - " : "");
			wrap(out, cell, is_list ? 4 : 0);
			if (block->kind == LT_TITLE || block->kind == LT_HEADING) {
				repeat(out, block->kind == LT_TITLE ? '=' : '-', MIN(width_of(cell), WIDTH));
				g_string_append_c(out, '\n');
			}
		}
	}
}
