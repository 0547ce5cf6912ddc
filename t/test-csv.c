/* Synthetic records, thick with what matters to CSV. The reference is libcsv, which reads a byte at a time.
 */
#include <csv.h>

#include "libio/csv.h"
#include "t/random.h"

enum { COLUMNS = 3 };

static int is_never(unsigned char byte)
{
	(void)byte;
	return 0;
}

static void list_cell(void *bytes, size_t length, void *list)
{
	g_string_append_printf(list, "<%.*s>", (int)length, length ? (char *)bytes : "");
}

static void list_end(int byte, void *list)
{
	(void)byte;
	g_string_append_c(list, '|');
}

static GString *by_libcsv(const GString *text)
{
	GString *list = g_string_new(NULL);
	struct csv_parser parser;
	csv_init(&parser, 0);
	csv_set_space_func(&parser, is_never);
	csv_parse(&parser, text->str, text->len, list_cell, list_end, list);
	csv_fini(&parser, list_cell, list_end, list);
	csv_free(&parser);
	return list;
}

static void append_cell(GString *text, GRand *random)
{
	static const char *const plain[] = { "a", "word ", "5\"", "x\"\"",
		"a run of text with nothing special" },
	                         *const quoted[] = { "a", ",", "\"\"", "\n", "\r\n", "\"\",\"\"",
		                         "a run of text with nothing special" };
	bool is_quoted = g_rand_boolean(random);
	g_string_append(text, is_quoted ? "\"" : "");
	for (size_t pieces = below(random, 8); pieces > 0; pieces--)
		g_string_append(text, is_quoted ? ONE_OF(random, quoted) : ONE_OF(random, plain));
	g_string_append(text, is_quoted ? "\"" : "");
}

/* Notes where each record ends. */
static GString *random_records(GRand *random, GArray *ends)
{
	GString *text = g_string_new(NULL);
	for (size_t rows = 1 + below(random, 8); rows > 0; rows--) {
		for (size_t i = 1; i < COLUMNS; i++) {
			append_cell(text, random);
			g_string_append_c(text, ',');
		}
		g_string_append(text, g_rand_boolean(random) ? "\"not\nblank\"" : "not blank");
		g_string_append(text, g_rand_boolean(random) ? "\n" : "\r\n");
		g_array_append_val(ends, text->len);
	}
	return text;
}

/* Reads a copy of just that length, so that a sanitizer sees any step past its end. NULL on a fault. */
static GString *by_us(const struct lt_layout *layout, struct lt_text text)
{
	g_autofree char *copy = g_memdup2(text.at, text.length);
	g_autoptr(LtCsvReader) reader = lt_csv_reader_new(layout);
	g_autoptr(GError) error = NULL;
	g_autoptr(GString) list = g_string_new(NULL);
	struct lt_block block = { { copy, text.length }, 1 };
	for (const struct lt_row *row; (row = lt_csv_next(reader, &block, &error));) {
		for (size_t i = 0; i < row->count; i++)
			list_cell((char *)row->cells[i].text.at, row->cells[i].text.length, list);
		list_end('\n', list);
		if (block.text.length > 0)
			g_assert_cmpuint(block.line, ==,
			    1 +
			        lt_count_byte(
			            (struct lt_text){ copy, (size_t)(block.text.at - copy) }, '\n'));
	}
	return error ? NULL : g_steal_pointer(&list);
}

static void test_random_records(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(struct lt_column));
	g_autoptr(GString) header = g_string_new("a,b,c");
	for (size_t i = 0; i < COLUMNS; i++)
		g_array_append_val(columns, ((struct lt_column){ lt_text_of("a"), LT_FIELD, false }));
	const struct lt_layout layout = {
		.file = "rows", .separator = ',', .newline = '\n', .columns = columns, .header = header
	};
	struct lt_csv_map map = { 0 };
	for (int round = 0; round < 5000; round++) {
		g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(gsize));
		g_autoptr(GString) text = random_records(random, ends);
		size_t cut = below(random, text->len + 1), whole = 0;
		for (guint i = 0; i < ends->len && g_array_index(ends, gsize, i) <= cut; i++)
			whole = g_array_index(ends, gsize, i);
		g_assert_cmpuint(
		    lt_csv_whole_records(&map, &layout, (struct lt_text){ text->str, cut }), ==, whole);

		g_string_truncate(text, text->len - below(random, 2));
		g_autoptr(GString) ours = by_us(&layout, lt_text_in(text)), theirs = by_libcsv(text);
		g_assert(ours);
		g_assert_cmpstr(ours->str, ==, theirs->str);

		static const char *const faults[] = { "\na,b,\"open", "\na,b,\"", "\na,b,\"open\"\"",
			"\na,\"b\"x,c\n", "\na,b,\"c\" \n" };
		g_string_append(text, ONE_OF(random, faults));
		g_assert_null(by_us(&layout, lt_text_in(text)));
	}
	g_free(map.words);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/csv/random-records", test_random_records);
	return g_test_run();
}
