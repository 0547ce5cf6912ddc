/* A row in the shape of the row before is read without the tokenizer. It must read as it does alone. */
#include "libio/jsonl.h"

#define MODEL \
	"{\"id\": \"a1\",\"n\":-1.5e3 ,\"a rather long key\":[],\"label\":\"c\\tt\",\"p\":0.25,\"box\":{\"at\":[1,null]}}"

/* The last row's names, types and cells; or "fault". */
static char *last_row(const char *lines)
{
	const struct lt_layout layout = { .file = "rows", .format = LT_JSONL, .newline = '\n' };
	g_autoptr(LtJsonlReader) reader = lt_jsonl_reader_new(&layout);
	g_autoptr(GError) error = NULL;
	struct lt_block block = { lt_text_of(lines), 1 };
	GString *cells = g_string_new(NULL);
	for (const struct lt_row *row; (row = lt_jsonl_next(reader, &block, &error));) {
		g_string_truncate(cells, 0);
		for (size_t i = 0; i < row->count; i++)
			g_string_append_printf(cells, "%s %d <%.*s> ", row->columns[i].name.at,
			    row->cells[i].type, (int)row->cells[i].text.length, row->cells[i].text.at);
	}
	if (error)
		g_string_assign(cells, "fault");
	return g_string_free(cells, FALSE);
}

static void test_same_as_alone(void)
{
	static const char bytes[] = "\"\\,:{}[] -.e019anul\n";
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	size_t faults = 0, trials = 20000;
	for (size_t trial = 0; trial < trials; trial++) {
		g_autoptr(GString) line = g_string_new(MODEL);
		g_string_replace(line, "[]", g_rand_boolean(random) ? "7" : "[\"b\", {}]", 1);
		for (int edits = g_rand_int_range(random, 0, 3); edits > 0; edits--) {
			gssize at = g_rand_int_range(random, 0, (gint32)line->len);
			if (g_rand_boolean(random))
				g_string_erase(line, at, 1);
			if (g_rand_boolean(random))
				g_string_insert_c(
				    line, at, bytes[g_rand_int_range(random, 0, sizeof bytes - 1)]);
		}
		/* Far from the end of a block, more bytes are read at once. */
		g_string_append(line, g_rand_boolean(random) ? "\n" : "\n                                ");
		g_autofree char *both = g_strconcat(MODEL "\n", line->str, NULL);
		g_autofree char *after_model = last_row(both), *alone = last_row(line->str);
		g_assert_cmpstr(after_model, ==, alone);
		faults += g_str_equal(alone, "fault");
	}
	g_assert_cmpuint(faults, >, trials / 10);
	g_assert_cmpuint(faults, <, trials * 9 / 10);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/jsonl/same-as-alone", test_same_as_alone);
	return g_test_run();
}
