/* Predictions in CSV, TSV or JSONL: through the table reader, the indexer and the writers. */
#include "libio/csv.h"
#include "libio/json.h"
#include "libio/table.h"
#include "libio/writer.h"
#include "t/fuzz/indexes.h"

struct scan {
	LtIndexer *indexer;
	LtWriter *writers[LT_JSONL + 1];
};

static void check_written(
    const LtWriter *writer, enum lt_format format, struct lt_cell label, const struct lt_row *row)
{
	g_autoptr(GString) out = g_string_new(NULL);
	lt_write_extended(writer, out, label, row);
	g_assert_true(g_utf8_validate_len(out->str, out->len, NULL));
	struct lt_json json = { 0 };
	g_assert_true(format != LT_JSONL || !lt_json_parse(&json, lt_text_in(out)));
	lt_json_clear(&json);
}

static bool visit(void *data, size_t thread, const struct lt_row *row, GString *out, GError **error)
{
	(void)thread, (void)out;
	const struct scan *scan = data;
	struct lt_prediction prediction = { .label = lt_no_cell };
	if (!lt_indexer_add(scan->indexer, row, &prediction, error))
		return false;
	g_autofree struct lt_row *copy = lt_row_copy(row);
	for (enum lt_format format = LT_CSV; format <= LT_JSONL; format++)
		check_written(scan->writers[format], format, prediction.label, format == LT_TSV ? copy : row);
	return true;
}

static bool scan_table(LtTable *table, LtIndex *index, GError **error)
{
	LtKeymap *keep = lt_keymap_new(1);
	lt_keymap_put(keep, lt_key_of(lt_text_of("1")), index);
	struct scan scan = { .indexer = lt_indexer_new(index, keep, true) };
	for (enum lt_format format = LT_CSV; format <= LT_JSONL; format++) {
		scan.writers[format] = lt_writer_new(format, format == LT_TSV);
		lt_writer_extend(
		    scan.writers[format], lt_table_columns(table), LT_ORIGIN, LT_LABEL_VALUES, false);
	}
	bool ok = lt_table_read(table, &(struct lt_visitor){ visit, &scan, 1, NULL }, error);
	for (enum lt_format format = LT_CSV; format <= LT_JSONL; format++)
		lt_writer_free(scan.writers[format]);
	lt_indexer_close(scan.indexer);
	lt_keymap_free(keep);
	return ok;
}

static void index_rows(const struct lt_file *file, bool picky, const char *encoding)
{
	g_autoptr(LtIndex) index = fuzz_index(picky);
	struct lt_naming naming = { .name[LT_GROUP] = index->by };
	const struct lt_reading reading = { .kind = LT_PREDICTIONS, .naming = &naming, .encoding = encoding };
	GError *error = NULL;
	g_autoptr(LtInput) input = lt_input_open(file, &error);
	g_autoptr(LtTable) table = input ? lt_table_open(input, &reading, &error) : NULL;
	if (!fuzz_outcome(table && scan_table(table, index, &error), &error, file->name))
		return;
	(void)lt_index_finish(index, 1);
	fuzz_check_index(index);
}

static bool list_rows(GString *list, LtCsvReader *reader, struct lt_block block)
{
	g_autoptr(GError) error = NULL;
	for (const struct lt_row *row; (row = lt_csv_next(reader, &block, &error));) {
		g_string_append_printf(list, "\n%zu", row->line);
		for (size_t i = 0; i < row->count; i++)
			lt_json_escape(list, row->cells[i].text);
	}
	return !error;
}

/* An input is far smaller than a block, so it is cut here as a long file would be. The rows must not change.
 */
static void check_cut(struct lt_text text)
{
	g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(struct lt_column));
	g_autoptr(GString) header = g_string_new(NULL), whole = g_string_new(NULL),
	                   halves = g_string_new(NULL);
	struct lt_layout layout = { .file = "",
		.newline = memchr(text.at, '\n', text.length) ? '\n' : '\r',
		.columns = columns,
		.header = header };
	struct lt_block rows = { text, 1 };
	if (!lt_find_layout(&layout, &rows, LT_ITEMS, &(struct lt_naming){ 0 }, NULL) ||
	    layout.format == LT_JSONL)
		return;
	struct lt_csv_map map = { 0 };
	struct lt_text first = { rows.text.at,
		lt_csv_whole_records(&map, &layout, (struct lt_text){ rows.text.at, rows.text.length / 2 }) };
	struct lt_block second = { lt_text_after(rows.text, first.length),
		rows.line + lt_count_byte(first, layout.newline) };
	g_autoptr(LtCsvReader) reader = lt_csv_reader_new(&layout);
	bool ok = list_rows(whole, reader, rows);
	if (map.text.length > 0)
		lt_csv_borrow_map(reader, &map);
	g_assert_true(ok ==
	    (list_rows(halves, reader, (struct lt_block){ first, rows.line }) &&
	        list_rows(halves, reader, second)));
	g_assert_cmpstr(halves->str, ==, whole->str);
	g_free(map.words);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct lt_text text = fuzz_text(data, size);
	g_autoptr(FuzzFile) file = fuzz_file(text);
	index_rows(file, false, lt_text_starts(text, "\xFF\xFE") ? "utf-16" : NULL);
	if (memmem(text.at, text.length, "topic", strlen("topic")))
		index_rows(file, true, NULL);
	check_cut(text);
	return 0;
}
