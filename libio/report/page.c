#include "libio/report/page.h"

#include <math.h>

#include "libio/number.h"
#include "libio/report/report.h"

static void free_block(void *block)
{
	g_ptr_array_unref(((struct lt_page_block *)block)->cells);
	g_free(block);
}

GPtrArray *lt_page_new(void)
{
	return g_ptr_array_new_with_free_func(free_block);
}

struct lt_page_block *lt_page_add(GPtrArray *page, enum lt_block_kind kind)
{
	struct lt_page_block *block = g_new(struct lt_page_block, 1);
	*block =
	    (struct lt_page_block){ kind, kind == LT_FACTS ? 2 : 1, g_ptr_array_new_with_free_func(g_free) };
	g_ptr_array_add(page, block);
	return block;
}

struct lt_page_block *lt_page_table(GPtrArray *page, const char *const *header)
{
	struct lt_page_block *table = lt_page_add(page, LT_TABLE);
	for (table->columns = 0; header[table->columns]; table->columns++)
		lt_cell(table, "%s", header[table->columns]);
	return table;
}

void lt_cell(struct lt_page_block *block, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	GString *cell = g_string_new(NULL);
	for (const char *at = text; *at; at = g_utf8_next_char(at))
		g_string_append_unichar(
		    cell, g_unichar_iscntrl(g_utf8_get_char(at)) ? ' ' : g_utf8_get_char(at));
	g_ptr_array_add(block->cells, g_string_free(cell, FALSE));
}

void lt_count_cell(struct lt_page_block *block, const json_t *object, const char *key)
{
	lt_cell(block, "%s",
	    isnan(lt_get_number(object, key)) ? "-" : lt_format_count(lt_get_count(object, key)).text);
}

void lt_percent_cell(struct lt_page_block *block, const json_t *object, const char *key)
{
	lt_cell(block, "%s",
	    isnan(lt_get_number(object, key)) ? "-" : lt_format_percent(lt_get_number(object, key)).text);
}

void lt_number_cell(struct lt_page_block *block, const json_t *object, const char *key)
{
	if (isnan(lt_get_number(object, key)))
		lt_cell(block, "-");
	else
		lt_cell(block, "%.4g", lt_get_number(object, key));
}

void lt_interval_cells(struct lt_page_block *block, const json_t *object, const char *key, bool as_percent)
{
	double lower = lt_get_number(object, "lower"), upper = lt_get_number(object, "upper"),
	       scale = as_percent ? 100 : 1;
	const char *unit = as_percent ? "%" : "";
	if (!(lower < upper) || isnan(lt_get_number(object, key))) {
		(as_percent ? lt_percent_cell : lt_number_cell)(block, object, key);
		lt_cell(block, "-");
		lt_cell(block, "-");
		return;
	}
	struct lt_limits limits = lt_format_limits(lower, upper, scale);
	lt_cell(block, "%.*f%s", limits.decimals, scale * lt_get_number(object, key), unit);
	lt_cell(block, "%s%s", limits.lower.text, unit);
	lt_cell(block, "%s%s", limits.upper.text, unit);
}

char *lt_group_prefix(const json_t *object)
{
	const char *group = json_string_value(json_object_get(object, "group"));
	return group ? g_strconcat(*group ? group : "(blank)", ": ", NULL) : g_strdup("");
}

void lt_note_more_rows(GPtrArray *page, const json_t *rows)
{
	if (json_array_size(rows) > LT_TABLE_ROWS)
		lt_cell(lt_page_add(page, LT_PARAGRAPH),
		    "The result has %s more rows, and so has the certificate as JSON.",
		    lt_format_count(json_array_size(rows) - LT_TABLE_ROWS).text);
}
