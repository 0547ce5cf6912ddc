#include "libio/report/page.h"

#include <math.h>

#include "libio/number.h"
#include "libio/report/report.h"

struct lt_page_block *lt_block_new(enum lt_block_kind kind)
{
	struct lt_page_block *block = g_new(struct lt_page_block, 1);
	*block = (struct lt_page_block){ .kind = kind,
		.columns = kind == LT_VERDICTS               ? 4
		    : kind == LT_FACTS || kind == LT_DIGESTS ? 2
		                                             : 1,
		.cells = g_ptr_array_new_with_free_func(g_free) };
	return block;
}

void lt_block_free(struct lt_page_block *block)
{
	g_ptr_array_unref(block->cells);
	g_clear_pointer(&block->plots, g_ptr_array_unref);
	g_free(block);
}

GPtrArray *lt_plain_cells(const struct lt_page_block *block)
{
	GPtrArray *cells = g_ptr_array_new();
	for (guint i = 0; block->kind != LT_FIGURE && i < block->cells->len; i++)
		if (block->kind != LT_VERDICTS || (i + 1) % block->columns == 0)
			g_ptr_array_add(cells, block->cells->pdata[i]);
	return cells;
}

GPtrArray *lt_page_new(void)
{
	return g_ptr_array_new_with_free_func((GDestroyNotify)lt_block_free);
}

struct lt_page_block *lt_page_add(GPtrArray *page, enum lt_block_kind kind)
{
	struct lt_page_block *block = lt_block_new(kind);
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

char *lt_one_line(const char *text)
{
	GString *line = g_string_new(NULL);
	for (const char *at = text; *at; at = g_utf8_next_char(at)) {
		gunichar character = g_utf8_get_char(at);
		bool sets_direction = (character >= 0x202A && character <= 0x202E) ||
		    (character >= 0x2066 && character <= 0x2069);
		g_string_append_unichar(
		    line, g_unichar_iscntrl(character) || sets_direction ? ' ' : character);
	}
	return g_string_free(line, FALSE);
}

void lt_cell(struct lt_page_block *block, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	g_ptr_array_add(block->cells, lt_one_line(text));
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

char *lt_interval_words(const json_t *object, const char *key, bool as_percent)
{
	g_autoptr(GPtrArray) page = lt_page_new();
	struct lt_page_block *row = lt_page_add(page, LT_BULLETS);
	lt_interval_cells(row, object, key, as_percent);
	char **cells = (char **)row->cells->pdata;
	return g_str_equal(cells[1], "-") ? g_strdup(cells[0])
	                                  : g_strdup_printf("%s (%s to %s)", cells[0], cells[1], cells[2]);
}

void lt_note_more_rows(GPtrArray *page, const json_t *rows)
{
	if (json_array_size(rows) > LT_TABLE_ROWS)
		lt_cell(lt_page_add(page, LT_PARAGRAPH),
		    "The result has %s more rows, and so has the certificate as JSON.",
		    lt_format_count(json_array_size(rows) - LT_TABLE_ROWS).text);
}

static int largest_first(const void *left, const void *right, void *keys)
{
	for (const char **key = keys; *key; key++) {
		double a = fmax(lt_get_number(*(json_t *const *)left, *key), -INFINITY),
		       b = fmax(lt_get_number(*(json_t *const *)right, *key), -INFINITY);
		if (a != b)
			return a < b ? 1 : -1;
	}
	return 0;
}

GPtrArray *lt_largest_rows(const json_t *rows, size_t most, const char *key, const char *tie_key)
{
	g_autoptr(GPtrArray) ranked = g_ptr_array_new();
	LT_EACH (row, rows)
		g_ptr_array_add(ranked, row);
	g_ptr_array_sort_with_data(ranked, largest_first, (const char *[]){ key, tie_key, NULL });
	g_ptr_array_set_size(ranked, (int)MIN(ranked->len, most));
	GPtrArray *largest = g_ptr_array_new();
	LT_EACH (row, rows)
		if (largest->len < most && g_ptr_array_find(ranked, row, NULL))
			g_ptr_array_add(largest, row);
	return largest;
}
