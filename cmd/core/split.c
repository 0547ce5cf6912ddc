#include "cmd/core/split.h"

#include "cmd/core/scan.h"
#include "libio/responses.h"
#include "libio/writer.h"

struct splitting {
	uint64_t order;
	double dev_fraction;
	enum lt_format format;
	bool sheet;       /* the input is one, so the output must open in a spreadsheet too */
	bool other_split; /* the input's own `split` is not ours, as in train and test */
	bool in_place;    /* the output replaces the file that is being surveyed */
	size_t made_cert; /* rows that were dev */
	GArray *columns;
	LtWriter *writer;
};

static bool survey_row(void *data, size_t thread, const struct lt_row *row, GString *out, GError **error)
{
	(void)thread, (void)out;
	struct splitting *splitting = data;
	struct lt_text half = lt_row_text(row, LT_SPLIT_ROLE);
	struct lt_key key;
	splitting->other_split =
	    splitting->other_split || (half.length > 0 && lt_half_named(half) == LT_NO_HALF);
	splitting->sheet = splitting->sheet || lt_request_parse(lt_row_text(row, LT_REQUEST), &key);
	for (size_t i = 0; splitting->in_place && i < row->count; i++)
		if (row->columns[i].role == LT_UNNAMED && lt_text_trim(row->cells[i].text).length > 0)
			return lt_row_fail(row, error,
			    "column %zu has no name, so -o would lose its text; name it, or write another file",
			    i + 1);
	if (!lt_response_key(row, &key, error))
		return false;
	splitting->made_cert += lt_half_named(half) == LT_DEV_HALF &&
	    !lt_falls_within(key, splitting->order, splitting->dev_fraction);
	return true;
}

/* A first pass finds every fault, and every key of a JSONL table, before anything is written. */
static void survey(
    struct splitting *splitting, const struct lt_options *options, const struct lt_reading *reading)
{
	const GPtrArray *files = options->files;
	g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < files->len; i++) {
		splitting->in_place = options->output && lt_file_is(files->pdata[i], options->output);
		g_autoptr(LtInput) input = LT_TRY(lt_input_open(files->pdata[i], &error));
		g_autoptr(LtTable) table = LT_TRY(lt_table_open(input, reading, &error));
		LT_TRY(lt_table_read(table, &(struct lt_visitor){ survey_row, splitting, 1, NULL }, &error));
		splitting->format = i == 0 ? lt_table_format(table) : splitting->format;
		lt_merge_columns(splitting->columns, names, lt_table_columns(table));
	}
}

static bool write_row(void *data, size_t thread, const struct lt_row *row, GString *out, GError **error)
{
	(void)thread;
	const struct splitting *splitting = data;
	struct lt_key key;
	if (!lt_response_key(row, &key, error))
		return false;
	struct lt_cell half =
	    lt_string_cell(lt_falls_within(key, splitting->order, splitting->dev_fraction) ? "dev" : "cert");
	lt_rewrite_row(splitting->writer, out, half, row);
	return true;
}

void lt_split_labels(struct lt_options *options, uint64_t seed, double dev_fraction)
{
	g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(struct lt_column));
	struct splitting splitting = {
		.order = lt_order(seed, "split"), .dev_fraction = dev_fraction, .columns = columns
	};
	const struct lt_reading reading = lt_reading_for(options, LT_LABELS);
	lt_allow_rescan(options);
	survey(&splitting, options, &reading);
	lt_check_naming(options);
	if (splitting.made_cert > 0)
		lt_warn(
		    "rows that were dev are now cert (%zu), and must not test what was tuned on them; to keep the split, give the same --seed and --dev-fraction as before",
		    splitting.made_cert);

	g_autoptr(LtWriter) writer = splitting.writer =
	    lt_writer_new(lt_format_for(options->output, splitting.format), splitting.sheet);
	lt_writer_extend(writer, columns, LT_SPLIT_ROLE, LT_WORDS, splitting.other_split);
	LtOutput *output = lt_begin_output(options->output);
	lt_put_header(output, writer);
	for (guint i = 0; i < options->files->len; i++)
		lt_visit_table(options->files->pdata[i], &reading,
		    &(struct lt_visitor){ write_row, &splitting, options->threads, output });
	lt_end_output(output);
}
