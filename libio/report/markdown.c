/* The certificate as CommonMark, with GitHub's tables. No line starts with a user's text, so only what
 * has a meaning inside a line needs escaping. */
#include "libio/report/page.h"

static void append_escaped(GString *out, const char *text)
{
	for (const char *at = text; *at; at++) {
		bool inside_word = at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
		bool starts_link = strncmp(at, "://", 3) == 0 || *at == '@' ||
		    (*at == '.' && at - text >= 3 && g_ascii_strncasecmp(at - 3, "www", 3) == 0);
		if (*at == '<' || *at == '>' || *at == '&') {
			g_string_append(out, *at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;");
			continue;
		}
		if (strchr("\\`*[]|~#$", *at) || (*at == '_' && !inside_word) || starts_link)
			g_string_append_c(out, '\\');
		g_string_append_c(out, *at);
	}
}

static void render_table(GString *out, const struct lt_page_block *block)
{
	for (guint i = 0; i < block->cells->len; i++) {
		g_string_append(out, "| ");
		append_escaped(out, block->cells->pdata[i]);
		g_string_append(out, (i + 1) % block->columns ? " " : " |\n");
		for (size_t column = 0; i + 1 == block->columns && column < block->columns; column++)
			g_string_append(out, column + 1 < block->columns ? "|---" : "|---|\n");
	}
}

void lt_render_markdown(GString *out, const GPtrArray *page)
{
	static const char *const openings[] = { [LT_TITLE] = "# ",
		[LT_HEADING] = "## ",
		[LT_PARAGRAPH] = "",
		[LT_BULLETS] = "- ",
		[LT_VERDICTS] = "- ",
		[LT_FACTS] = "- ",
		[LT_DIGESTS] = "- " };
	for (guint b = 0; b < page->len; b++) {
		const struct lt_page_block *block = page->pdata[b];
		g_autoptr(GPtrArray) cells = lt_plain_cells(block);
		if (b > 0 && cells->len > 0)
			g_string_append_c(out, '\n');
		if (block->kind == LT_TABLE) {
			render_table(out, block);
			continue;
		}
		size_t columns = block->kind == LT_VERDICTS ? 1 : block->columns;
		for (guint i = 0; i < cells->len; i++) {
			g_string_append(out, i % columns ? ": " : openings[block->kind]);
			append_escaped(out, cells->pdata[i]);
			g_string_append(out, (i + 1) % columns ? "" : "\n");
		}
	}
}
