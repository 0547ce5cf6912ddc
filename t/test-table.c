/* Synthetic tables, written and read back. */
#include <stdatomic.h>

#include "libio/table.h"
#include "libio/writer.h"
#include "t/random.h"
#include "t/scratch.h"

enum { BLOCK_BYTES = 256 << 10, COLUMNS = 4 };
static const char *const names[COLUMNS] = { "note", "id", "label", "a \"b\",\tc" };
static struct lt_naming usual_names;
static const size_t thread_counts[] = { 1, 2, 8 };

struct record {
	char *cells[COLUMNS];
	size_t line;
};

struct table {
	GArray *records;
	GString *bytes;
	atomic_size_t visited;
	size_t refused_from; /* the visitor fails from this record on */
};

static char *random_cell(GRand *random, size_t length)
{
	static const char *const pieces[] = { "word", " ", "\u00E9", "\U0001F600", "'", ";", "\\", ",", "\t",
		"\"", "\"\"", "\n", "\r\n", "\r", "\",\"", "\"\n" };
	/* Half of the cells need no quotes, so that both paths through the reader are taken. */
	size_t choices = g_rand_boolean(random) ? 7 : G_N_ELEMENTS(pieces);
	GString *cell = g_string_new(NULL);
	while (cell->len < length)
		g_string_append(cell, pieces[below(random, choices)]);
	return g_string_free(cell, FALSE);
}

static void clear_record(void *data)
{
	for (size_t i = 0; i < COLUMNS; i++)
		g_free(((struct record *)data)->cells[i]);
}

static void clear_table(struct table *table)
{
	g_array_unref(table->records);
	g_string_free(table->bytes, TRUE);
}

static LtWriter *writer_for(enum lt_format format)
{
	LtWriter *writer = lt_writer_new(format, false);
	for (size_t i = 0; i < COLUMNS; i++)
		lt_writer_add(writer, names[i], LT_WORDS, i);
	return writer;
}

/* Six blocks or so, with one record that is longer than two. */
static void make_table(struct table *table, GRand *random, enum lt_format format)
{
	*table = (struct table){ g_array_new(FALSE, FALSE, sizeof(struct record)), g_string_new(NULL), 0,
		SIZE_MAX };
	g_array_set_clear_func(table->records, clear_record);
	g_autoptr(LtWriter) writer = writer_for(format);
	lt_write_header(writer, table->bytes);
	for (size_t line = 1, counted = 0; table->bytes->len < 6 * BLOCK_BYTES;) {
		for (; counted < table->bytes->len; counted++)
			line += table->bytes->str[counted] == '\n';
		struct record record = { .line = line };
		struct lt_cell cells[COLUMNS];
		for (size_t i = 0; i < COLUMNS; i++) {
			size_t length =
			    table->records->len == 7000 && i == 0 ? 2 * BLOCK_BYTES : below(random, 24);
			record.cells[i] =
			    i == 1 ? g_strdup_printf("%u", table->records->len) : random_cell(random, length);
			cells[i] = lt_string_cell(record.cells[i]);
		}
		lt_write_row(writer, table->bytes, cells, NULL);
		g_array_append_val(table->records, record);
	}
}

struct copying {
	struct table *table;
	LtWriter *writer;
};

static bool check_and_copy(void *data, size_t thread, const struct lt_row *row, GString *out, GError **error)
{
	(void)thread;
	const struct copying *copying = data;
	double number = -1;
	g_assert_true(lt_parse_number(lt_row_text(row, LT_ID), &number));
	g_assert_cmpfloat(number, <, copying->table->records->len);
	if ((size_t)number >= copying->table->refused_from)
		return lt_fail(error, "%zu", (size_t)number);
	const struct record *want = &g_array_index(copying->table->records, struct record, (size_t)number);
	g_autofree struct lt_row *plain = lt_row_copy(row);
	g_assert_cmpuint(row->line, ==, want->line);
	g_assert_cmpuint(row->count, ==, COLUMNS);
	for (size_t i = 0; i < COLUMNS; i++) {
		g_assert_cmpstr(row->columns[i].name.at, ==, names[i]);
		g_assert_true(lt_text_equal(plain->cells[i].text, lt_text_of(want->cells[i])));
	}
	copying->table->visited++;
	lt_write_row(copying->writer, out, row->cells, row);
	return true;
}

static bool copy_table(struct table *table, const char *from, const char *to, size_t threads, GError **error)
{
	struct lt_file file = { (char *)from, -1, -1 };
	const struct lt_reading reading = { .kind = LT_PREDICTIONS, .naming = &usual_names };
	g_autoptr(LtInput) input = lt_input_open(&file, NULL);
	g_autoptr(LtTable) reader = lt_table_open(input, &reading, NULL);
	g_assert_nonnull(reader);
	g_autoptr(LtWriter) writer = writer_for(lt_table_format(reader));
	g_autoptr(LtOutput) output = lt_output_open(to, NULL);
	g_autoptr(GString) header = g_string_new(NULL);
	lt_write_header(writer, header);
	table->visited = 0;
	const struct lt_visitor visitor = { check_and_copy, &(struct copying){ table, writer }, threads,
		output };
	if (!lt_output_write(output, lt_text_in(header), error) || !lt_table_read(reader, &visitor, error))
		return false;
	g_assert_cmpuint(table->visited, ==, table->records->len);
	return lt_output_commit(output, error);
}

static void test_round_trip(const void *format)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autofree char *packed_path = scratch_path("copy.gz"), *copy_path = scratch_path("copy");
	for (int round = 0; round < 3; round++) {
		struct table table;
		make_table(&table, random, (enum lt_format)GPOINTER_TO_INT(format));
		g_autofree char *path = scratch_file("table", lt_text_in(table.bytes));
		g_autoptr(GString) first_packed = NULL;
		for (size_t i = 0; i < G_N_ELEMENTS(thread_counts); i++) {
			g_assert_true(copy_table(&table, path, packed_path, thread_counts[i], NULL));
			g_assert_true(copy_table(&table, packed_path, copy_path, thread_counts[i], NULL));
			g_autoptr(GString) copy = contents_of(copy_path), packed = contents_of(packed_path);
			g_assert_true(g_string_equal(copy, table.bytes));
			first_packed = first_packed ? first_packed : contents_of(packed_path);
			g_assert_true(g_string_equal(packed, first_packed));
		}
		clear_table(&table);
	}
}

static void test_first_fault_is_reported(const void *format)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	struct table table;
	make_table(&table, random, (enum lt_format)GPOINTER_TO_INT(format));
	g_autofree char *path = scratch_file("table", lt_text_in(table.bytes)), *copy = scratch_path("copy");
	for (size_t round = 0; round < 24; round++) {
		g_autoptr(GError) error = NULL;
		table.refused_from = below(random, table.records->len);
		g_assert_false(copy_table(&table, path, copy, ONE_OF(random, thread_counts), &error));
		g_assert_cmpuint(g_ascii_strtoull(error->message, NULL, 10), ==, table.refused_from);
		g_assert_false(g_file_test(copy, G_FILE_TEST_EXISTS));
	}
	clear_table(&table);
}

static bool list_cells(void *data, size_t thread, const struct lt_row *row, GString *out, GError **error)
{
	(void)thread, (void)out, (void)error;
	for (size_t i = 0; i < row->count && !lt_text_is(lt_row_text(row, LT_ID), "filler"); i++)
		g_string_append_printf(data, "<%.*s>", (int)row->cells[i].text.length, row->cells[i].text.at);
	return true;
}

/* The first block ends after two reads. Each byte of these records is in turn the last of it. */
static void test_every_cut_of_a_record(const void *line_end)
{
	static const char *const records[] = { "1,\"a\"\"\n\"\"\",5\" disk", "\"2\",\"\",\"\r\n,\"",
		"3,\u20AC," };
	const char *want = "<1><a\"\n\"><5\" disk><2><><\r\n,><3><\u20AC><>";
	for (size_t shift = 0; shift < 64; shift++) {
		g_autofree char *filler = g_strnfill(2 * BLOCK_BYTES - 80 + shift, 'x');
		g_autofree char *text = g_strjoin(
		    line_end, "id,label,text", "filler,,", records[0], records[1], records[2], NULL);
		g_autoptr(GString) bytes = g_string_new(text), got = g_string_new(NULL);
		g_string_insert(bytes, strstr(text, ",,") + 1 - text, filler);
		g_autofree char *path = scratch_file("table", lt_text_in(bytes));
		struct lt_file file = { path, -1, -1 };
		const struct lt_reading reading = { .kind = LT_PREDICTIONS, .naming = &usual_names };
		g_autoptr(LtInput) input = lt_input_open(&file, NULL);
		g_autoptr(LtTable) table = lt_table_open(input, &reading, NULL);
		g_assert_true(
		    table && lt_table_read(table, &(struct lt_visitor){ list_cells, got, 1, NULL }, NULL));
		g_assert_cmpstr(got->str, ==, want);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_data_func("/table/round-trip/csv", GINT_TO_POINTER(LT_CSV), test_round_trip);
	g_test_add_data_func("/table/round-trip/tsv", GINT_TO_POINTER(LT_TSV), test_round_trip);
	g_test_add_data_func("/table/round-trip/jsonl", GINT_TO_POINTER(LT_JSONL), test_round_trip);
	g_test_add_data_func("/table/first-fault/csv", GINT_TO_POINTER(LT_CSV), test_first_fault_is_reported);
	g_test_add_data_func(
	    "/table/first-fault/jsonl", GINT_TO_POINTER(LT_JSONL), test_first_fault_is_reported);
	g_test_add_data_func("/table/every-cut/lf", "\n", test_every_cut_of_a_record);
	g_test_add_data_func("/table/every-cut/crlf", "\r\n", test_every_cut_of_a_record);
	g_test_add_data_func("/table/every-cut/cr", "\r", test_every_cut_of_a_record);
	g_test_add_data_func("/table/every-cut/crcrlf", "\r\r\n", test_every_cut_of_a_record);
	return run_in_scratch_folder();
}
