#include "libio/table.h"

#include "libio/csv.h"
#include "libio/jsonl.h"
#include "libio/pipeline.h"

/* Small enough that a block is still in cache when it is parsed. Blocks depend on the bytes alone,
 * so gzipped output is the same for any number of threads. */
enum { BLOCK_BYTES = 256 << 10 };

struct lt_table {
	LtInput *input;
	const struct lt_reading *reading;
	struct lt_layout layout;
	GString *pending; /* read, but not yet in a block */
	size_t line;      /* where pending starts */
	bool ended;
};

struct slot {
	GString *bytes, *out, *packed;
	struct lt_block block;
	struct lt_csv_map map; /* of the bytes, unless its text is empty */
	struct lt_piece piece;
};

struct pass {
	LtTable *table;
	const struct lt_visitor *visitor;
	struct slot *slots;
	LtCsvReader **csv; /* one of these two for each thread that has had work */
	LtJsonlReader **jsonl;
};

/* Reads a block more, or as much again while a record has not ended; but never far past the limit. */
static bool read_more(LtTable *table, GString *bytes, GError **error)
{
	if (bytes->len > LT_MAX_RECORD)
		return lt_fail(error,
		    "%s:%zu: a record is longer than the limit of 64 MiB; is a quote left open?",
		    table->layout.file, table->line);
	size_t length = MAX(MIN(bytes->len, LT_MAX_RECORD - bytes->len), BLOCK_BYTES);
	length = bytes->len + length > LT_MAX_RECORD ? MAX(LT_MAX_RECORD + 1 - bytes->len, 16) : length;
	gssize got = lt_input_read(table->input, bytes, length, error);
	table->ended = got == 0;
	if (table->ended)
		g_string_truncate(bytes, lt_text_before_end_mark(lt_text_in(bytes)).length);
	return got >= 0;
}

/* Excel for Mac ends rows in CR, and has LF only inside quoted cells. So the first line decides. */
static char first_line_end(struct lt_text text)
{
	bool quoted = false;
	for (size_t i = 0; i + 1 < text.length && text.at[i] != '\n'; i++) {
		quoted ^= text.at[i] == '"';
		if (!quoted && text.at[i] == '\r' && text.at[i + 1] != '\r' && text.at[i + 1] != '\n')
			return '\r';
	}
	return '\n';
}

static bool read_head(LtTable *table, struct lt_block *head, GError **error)
{
	GString *bytes = table->pending;
	struct lt_layout *layout = &table->layout;
	size_t whole = 0;
	/* The second read shows whether a small file has ended. */
	for (size_t reads = 0; !table->ended && (whole == 0 || (reads < 2 && bytes->len < BLOCK_BYTES));
	     reads++) {
		if (!read_more(table, bytes, error))
			return false;
		layout->newline = first_line_end(lt_text_in(bytes));
		whole = lt_whole_lines(lt_text_in(bytes), layout->newline);
	}
	*head = (struct lt_block){ { bytes->str, table->ended ? bytes->len : whole }, 1 };
	return true;
}

LtTable *lt_table_open(LtInput *input, const struct lt_reading *reading, GError **error)
{
	g_autoptr(LtTable) table = g_new0(LtTable, 1);
	*table = (LtTable){ .input = input, .reading = reading, .pending = g_string_new(NULL), .line = 1 };
	table->layout.file = lt_input_name(input);
	table->layout.columns = g_array_new(FALSE, FALSE, sizeof(struct lt_column));
	table->layout.header = g_string_new(NULL);
	struct lt_block head;
	/* Our own sheets have the mark, whatever the encoding of the tables that they were made from. */
	bool converts = reading->encoding && !lt_input_starts(input, LT_UTF8_MARK);
	if ((converts && !lt_input_convert(input, reading->encoding, error)) ||
	    !read_head(table, &head, error) ||
	    !lt_find_layout(&table->layout, &head, reading->kind, reading->naming, error))
		return NULL;
	table->line = head.line;
	g_string_erase(table->pending, 0, head.text.at - table->pending->str);
	return g_steal_pointer(&table);
}

void lt_table_free(LtTable *table)
{
	g_string_free(table->pending, TRUE);
	g_string_free(table->layout.header, TRUE);
	g_array_unref(table->layout.columns);
	g_free(table);
}

enum lt_format lt_table_format(const LtTable *table)
{
	return table->layout.format;
}

const GArray *lt_table_columns(const LtTable *table)
{
	return table->layout.columns;
}

static bool fill_slot(void *data, size_t turn, GError **error)
{
	const struct pass *pass = data;
	LtTable *table = pass->table;
	const struct lt_layout *layout = &table->layout;
	GString *bytes = pass->slots[turn].bytes;
	bytes->len = pass->slots[turn].map.text.length = 0;
	lt_append(bytes, lt_text_in(table->pending));
	size_t whole = 0;
	while (whole == 0 && !table->ended) {
		if (!read_more(table, bytes, error))
			return false;
		whole = layout->format == LT_JSONL
		    ? lt_whole_lines(lt_text_in(bytes), layout->newline)
		    : lt_csv_whole_records(&pass->slots[turn].map, layout, lt_text_in(bytes));
	}
	struct lt_text text = { bytes->str, table->ended ? bytes->len : whole };
	table->pending->len = 0;
	lt_append(table->pending, lt_text_after(lt_text_in(bytes), text.length));
	pass->slots[turn].block = (struct lt_block){ text, table->line };
	table->line += lt_count_byte(text, layout->newline);
	return text.length > 0;
}

static bool work_on_slot(void *data, size_t turn, size_t thread, GError **error)
{
	const struct pass *pass = data;
	const struct lt_layout *layout = &pass->table->layout;
	const struct lt_visitor *visitor = pass->visitor;
	struct slot *slot = &pass->slots[turn];
	if (!lt_check_utf8(layout, slot->block, error))
		return false;
	if (layout->format == LT_JSONL && !pass->jsonl[thread])
		pass->jsonl[thread] = lt_jsonl_reader_new(layout);
	if (layout->format != LT_JSONL && !pass->csv[thread])
		pass->csv[thread] = lt_csv_reader_new(layout);

	/* What changes with every row is kept on this thread's stack, off the cache lines that others use. */
	struct lt_block block = slot->block;
	GString out = *slot->out;
	out.len = 0;
	LtCsvReader *csv = pass->csv[thread];
	LtJsonlReader *jsonl = pass->jsonl[thread];
	if (slot->map.text.length > 0)
		lt_csv_borrow_map(csv, &slot->map);
	const struct lt_row *row;
	while ((row = csv ? lt_csv_next(csv, &block, error) : lt_jsonl_next(jsonl, &block, error)) &&
	    visitor->visit(visitor->data, thread, row, &out, error))
		;
	*slot->out = out;
	slot->piece = (struct lt_piece){ .text = lt_text_in(slot->out), .packed = slot->packed };
	if (!*error && visitor->output)
		lt_output_pack(visitor->output, &slot->piece);
	return !*error;
}

static bool drain_slot(void *data, size_t turn, GError **error)
{
	const struct pass *pass = data;
	if (pass->table->reading->progress)
		pass->table->reading->progress(pass->table->layout.file, pass->slots[turn].block.line);
	return !pass->visitor->output ||
	    lt_output_put(pass->visitor->output, &pass->slots[turn].piece, error);
}

static int by_name(const void *left, const void *right)
{
	return strcmp(((const struct lt_column *)left)->name.at, ((const struct lt_column *)right)->name.at);
}

/* Which thread met a key first is chance, so late keys go in the order of their names. */
static void add_late_keys(GArray *columns, LtJsonlReader *const *readers, size_t threads)
{
	g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
	guint early = columns->len;
	for (guint i = 0; i < early; i++)
		g_hash_table_add(known, (char *)g_array_index(columns, struct lt_column, i).name.at);
	for (size_t thread = 0; thread < threads; thread++) {
		const GArray *met = readers[thread] ? lt_jsonl_columns(readers[thread]) : NULL;
		for (guint i = 0; met && i < met->len; i++)
			if (g_hash_table_add(known, (char *)g_array_index(met, struct lt_column, i).name.at))
				g_array_append_val(columns, g_array_index(met, struct lt_column, i));
	}
	if (columns->len > early)
		qsort(&g_array_index(columns, struct lt_column, early), columns->len - early,
		    sizeof(struct lt_column), by_name);
}

bool lt_table_read(LtTable *table, const struct lt_visitor *visitor, GError **error)
{
	size_t threads = table->ended ? 1 : visitor->threads, slot_count = threads == 1 ? 1 : 2 * threads + 2;
	g_autofree struct slot *slots = g_new0(struct slot, slot_count);
	g_autofree LtCsvReader **csv = g_new0(LtCsvReader *, threads);
	g_autofree LtJsonlReader **jsonl = g_new0(LtJsonlReader *, threads);
	for (size_t i = 0; i < slot_count; i++)
		slots[i] = (struct slot){
			.bytes = g_string_new(NULL), .out = g_string_new(NULL), .packed = g_string_new(NULL)
		};
	struct pass pass = { table, visitor, slots, csv, jsonl };
	const struct lt_pipeline pipeline = { threads, slot_count, &pass, fill_slot, work_on_slot,
		drain_slot };
	bool ok = lt_pipeline_run(&pipeline, error);
	if (table->reading->progress)
		table->reading->progress(table->layout.file, 0);

	add_late_keys(table->layout.columns, jsonl, threads);
	for (size_t i = 0; i < threads; i++) {
		g_clear_pointer(&csv[i], lt_csv_reader_free);
		g_clear_pointer(&jsonl[i], lt_jsonl_reader_free);
	}
	for (size_t i = 0; i < slot_count; i++) {
		g_string_free(slots[i].bytes, TRUE);
		g_string_free(slots[i].out, TRUE);
		g_string_free(slots[i].packed, TRUE);
		g_free(slots[i].map.words);
	}
	lt_naming_note(table->reading->naming, table->layout.columns);
	return ok && lt_check_required(&table->layout, 1, error);
}
