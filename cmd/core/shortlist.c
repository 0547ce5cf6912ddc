/* An item that is among the first n of the corpus, or of its group, is among the first n of its shard. So a
 * shard's own sample holds all that the corpus's can take from it. Only what counts as low confidence depends
 * on the other shards. */
#include "cmd/core/shortlist.h"

#include "libio/index-file.h"

/* The options twice: with the files that are indexes, and with the others. */
struct operands {
	struct lt_options indexes, tables;
};

static struct operands sort_operands(const struct lt_options *options)
{
	struct operands sorted = { *options, *options };
	sorted.indexes.files = g_ptr_array_new();
	sorted.indexes.naming = (struct lt_naming){ 0 };
	sorted.tables.files = g_ptr_array_new();
	lt_allow_rescan(options);
	for (guint i = 0; i < options->files->len; i++) {
		g_autoptr(LtInput) input = LT_TRY(lt_input_open(options->files->pdata[i], &error));
		g_ptr_array_add(lt_is_stored_index(input) ? sorted.indexes.files : sorted.tables.files,
		    options->files->pdata[i]);
	}
	return sorted;
}

static void clear_operands(struct operands *operands)
{
	g_ptr_array_unref(operands->indexes.files);
	g_ptr_array_unref(operands->tables.files);
}

static GArray *pick_by_indexes(struct lt_options *indexes, LtIndex *whole, const struct lt_design *design)
{
	struct lt_scan scan = { .options = indexes };
	lt_scan(&scan, whole);
	lt_scan_clear(&scan);
	return lt_pick_sample(indexes, whole, design);
}

/* Of every schema and source, since the shard may lack those that the options name. */
static GArray *pick_by_shard(struct lt_scan *scan, LtIndex *shard, struct lt_design design)
{
	design.uncertain = false;
	lt_is_quiet = true; /* a shard may well be smaller than the sample */
	GArray *drawn = lt_draw_sample(scan, shard, &design);
	lt_is_quiet = false;
	return drawn;
}

static size_t count_rows(const GArray *drawn)
{
	size_t rows = 0;
	for (guint i = 0; i < drawn->len; i++)
		rows += g_array_index(drawn, struct lt_drawn, i).rows->len;
	return rows;
}

static void write_rows(const struct lt_scan *scan, const GArray *drawn)
{
	g_autoptr(LtWriter) writer = lt_writer_new(lt_format_for(scan->options->output, scan->format), false);
	g_autoptr(GString) text = g_string_new(NULL);
	lt_writer_extend(writer, scan->columns, LT_GROUP, LT_WORDS, false);
	lt_write_header(writer, text);
	for (guint i = 0; i < drawn->len; i++) {
		const GPtrArray *rows = g_array_index(drawn, struct lt_drawn, i).rows;
		for (guint r = 0; r < rows->len; r++)
			lt_rewrite_row(writer, text, lt_no_cell, rows->pdata[r]);
	}
	lt_write_text(scan->options->output, text);
}

void lt_write_shortlist(struct lt_options *options, const struct lt_sample_request *request)
{
	struct operands operands = sort_operands(options);
	bool has_indexes = operands.indexes.files->len > 0;
	if (operands.tables.files->len == 0)
		lt_die("%s: this is an index, which does not hold the rows; give the shard's predictions",
		    lt_first_name(options->files));
	if (request->design.uncertain && !has_indexes)
		lt_die(
		    "--uncertain depends on the whole corpus; give the indexes of all shards beside this one's predictions");
	g_autoptr(LtScheme) any = lt_scheme_new(NULL);
	g_autoptr(GPtrArray) schemes = g_ptr_array_new(), all_sources = g_ptr_array_new();
	g_ptr_array_add(schemes, operands.tables.scheme = any);
	operands.tables.cascade = all_sources;
	g_autoptr(LtIndex) shard = lt_index_new(schemes, request->by),
	                   whole = lt_index_new(options->schemes, request->by);
	struct lt_scan scan = { .options = &operands.tables };
	g_autoptr(GArray) own = pick_by_shard(&scan, shard, request->design);
	g_autoptr(GArray) picked =
	    has_indexes ? pick_by_indexes(&operands.indexes, whole, &request->design) : NULL;
	if (picked)
		lt_fetch_rows(&scan, shard, picked);
	/* A table needs a row to be read, and to pass on its columns. */
	write_rows(&scan, picked && count_rows(picked) > 0 ? picked : own);
	lt_scan_clear(&scan);
	clear_operands(&operands);
}

/* Whether the item has the rows that the index says it has, and no others. */
static bool is_complete(const LtIndex *whole, const struct lt_drawn *item)
{
	const struct lt_partition *partition = &whole->partitions[lt_partition_of(item->pick.key)];
	size_t first = lt_index_find(whole, item->pick.key), rows = 0;
	for (size_t at = first; at < partition->count &&
	     lt_same_item(lt_partition_at(partition, first), lt_partition_at(partition, at));
	     at++) {
		const struct lt_part *part = lt_part_at(whole, lt_entry_part(lt_partition_at(partition, at)));
		rows += g_str_equal(part->stream->schema, item->schema);
	}
	return rows == item->rows->len;
}

/* Without this, a forgotten index would give a fine sample of another corpus. */
static bool covers(const LtIndex *whole, const LtIndex *listed)
{
	for (size_t p = 0; p < LT_PARTITIONS; p++)
		for (size_t at = 0; at < listed->partitions[p].count; at++)
			if (lt_index_find(
			        whole, lt_entry_key(lt_partition_at(&listed->partitions[p], at), p)) ==
			    whole->partitions[p].count)
				return false;
	return true;
}

GArray *lt_draw_from_shortlists(struct lt_scan *scan, LtIndex *index, const struct lt_design *design)
{
	struct lt_options *options = scan->options;
	struct operands operands = sort_operands(options);
	if (operands.indexes.files->len == 0 || operands.tables.files->len == 0)
		lt_die(
		    "--merge needs each shard's index, from lt-scan, and its rows, from lt-sample --shortlist");
	GArray *drawn = pick_by_indexes(&operands.indexes, index, design);
	g_autoptr(LtIndex) listed = lt_index_new(options->schemes, NULL);
	scan->options = &operands.tables;
	lt_fetch_rows(scan, listed, drawn);
	scan->options = options;

	if (!covers(index, listed))
		lt_die(
		    "%s: the shortlists have items that the indexes lack; give each shard's index, made from its present rows",
		    lt_first_name(operands.indexes.files));
	size_t incomplete = 0;
	for (guint i = 0; i < drawn->len; i++)
		incomplete += !is_complete(index, &g_array_index(drawn, struct lt_drawn, i));
	if (incomplete > 0)
		lt_die(
		    "%s: the shortlists do not have the rows of %s drawn item%s; give one for each index, made with the same -n, --seed and top-ups",
		    lt_first_name(operands.tables.files), lt_format_count(incomplete).text,
		    lt_plural(incomplete));
	clear_operands(&operands);
	return drawn;
}
