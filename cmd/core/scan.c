#include "cmd/core/scan.h"

#include "cmd/core/structured.h"
#include "libio/index-file.h"
#include "libio/number.h"

static const char changed[] = "the predictions changed while they were being read; run this again";

struct pass {
	struct lt_scan *scan;
	LtIndex *index;
	LtIndexer **indexers;
	GHashTable *column_names;
	uint32_t parts; /* more than this many means that the rows changed since the first pass */
};

static bool index_row(void *data, size_t thread, const struct lt_row *row, GString *out, GError **error)
{
	const struct pass *pass = data;
	const struct lt_scan *scan = pass->scan;
	struct lt_prediction prediction;
	row = scan->recast ? scan->recast(scan->casting, thread, row, error) : row;
	if (!row || !lt_indexer_add(pass->indexers[thread], row, &prediction, error))
		return false;
	if (prediction.part->code >= pass->parts)
		return lt_row_fail(row, error, "%s", scan->misfit ? scan->misfit : changed);
	bool wanted = scan->visit && (prediction.part->stream->scheme || scan->visits_other_schemas);
	return !wanted || scan->visit(scan->data, thread, row, &prediction, out, error);
}

void lt_merge_columns(GArray *all, GHashTable *names, const GArray *more)
{
	for (guint i = 0; i < more->len; i++) {
		const struct lt_column *column = &g_array_index(more, struct lt_column, i);
		if (column->role != LT_UNNAMED && g_hash_table_add(names, (char *)column->name.at))
			g_array_append_val(all, *column);
	}
}

static struct lt_reading reading_for(const struct lt_scan *scan)
{
	return lt_reading_for(scan->options, scan->bare_items ? LT_ITEMS : LT_PREDICTIONS);
}

static void read_file(struct pass *pass, const struct lt_file *file, bool is_first)
{
	struct lt_scan *scan = pass->scan;
	g_autoptr(LtInput) input = LT_TRY(lt_input_open(file, &error));
	if (lt_is_stored_index(input)) {
		if ((scan->visit && !scan->takes_indexes) || scan->needs_rows)
			lt_die("%s: this is an index, which does not hold the rows; give the predictions",
			    file->name);
		LT_TRY(lt_index_load(pass->index, pass->indexers[0], input, &error));
		return;
	}
	const struct lt_reading reading = reading_for(scan);
	g_autoptr(LtTable) table = LT_TRY(lt_table_open(input, &reading, &error));
	lt_merge_columns(scan->columns, pass->column_names, lt_table_columns(table));
	if (is_first)
		scan->format = lt_table_format(table);
	if (is_first && scan->begin)
		scan->begin(scan->data, scan);
	const struct lt_visitor visitor = { index_row, pass, scan->options->threads, scan->output };
	LT_TRY(lt_table_read(table, &visitor, &error));
	lt_merge_columns(scan->columns, pass->column_names, lt_table_columns(table));
}

static void read_files(struct lt_scan *scan, LtIndex *index, const LtKeymap *keep, bool entries)
{
	struct lt_options *options = scan->options;
	g_autofree LtIndexer **indexers = g_new(LtIndexer *, options->threads);
	g_autoptr(GHashTable) column_names = g_hash_table_new(NULL, NULL);
	struct pass pass = { scan, index, indexers, column_names,
		index->parts->len ? index->parts->len : UINT32_MAX };
	options->naming.name[LT_GROUP] = scan->recast ? NULL : index->by;
	if (!scan->columns)
		scan->columns = g_array_new(FALSE, FALSE, sizeof(struct lt_column));
	for (guint i = 0; i < scan->columns->len; i++)
		g_hash_table_add(
		    column_names, (char *)g_array_index(scan->columns, struct lt_column, i).name.at);
	for (size_t thread = 0; thread < options->threads; thread++)
		indexers[thread] = lt_indexer_new(index, keep, entries);
	for (guint i = 0; i < options->files->len; i++)
		read_file(&pass, options->files->pdata[i], i == 0);
	for (size_t thread = 0; thread < options->threads; thread++)
		lt_indexer_close(indexers[thread]);
}

void lt_visit_table(
    const struct lt_file *file, const struct lt_reading *reading, const struct lt_visitor *visitor)
{
	g_autoptr(LtInput) input = LT_TRY(lt_input_open(file, &error));
	g_autoptr(LtTable) table = LT_TRY(lt_table_open(input, reading, &error));
	LT_TRY(lt_table_read(table, visitor, &error));
}

struct search {
	const struct lt_scan *scan;
	const struct lt_duplicates *duplicates;
	LtIndex *index;
	const char *first_file, *whose;
	size_t first_line;
};

/* The index holds no ids, so the two rows are found by reading again. The second one ends the search. */
static bool find_twice(void *data, size_t thread, const struct lt_row *row, GString *out, GError **error)
{
	(void)out;
	struct search *search = data;
	if (!lt_key_equal(lt_key_of(lt_row_text(row, LT_ID)), search->duplicates->key))
		return true;
	if (search->scan->recast && !(row = search->scan->recast(search->scan->casting, thread, row, error)))
		return false;
	const struct lt_part *part = lt_index_part(search->index, lt_row_text(row, LT_SCHEMA),
	    lt_row_text(row, LT_SOURCE), lt_row_text(row, LT_GROUP));
	if (!part || part->stream != search->duplicates->stream)
		return true;
	if (!search->first_file) {
		search->first_file = row->file;
		search->first_line = row->line;
		return true;
	}
	g_autofree char *id = lt_quote(lt_row_text(row, LT_ID));
	size_t count = search->duplicates->count;
	return lt_row_fail(row, error,
	    "duplicate id %s%s, first seen at %s:%zu (%s repeated row%s in all); keep one row for each item, source and schema",
	    id, search->whose, search->first_file, search->first_line, lt_format_count(count).text,
	    lt_plural(count));
}

static bool holds_rows_again(const struct lt_file *file)
{
	g_autoptr(LtInput) input = lt_file_can_reread(file) ? lt_input_open(file, NULL) : NULL;
	return input && !lt_is_stored_index(input);
}

/* Among a thousand shards, the user must know which to look at. */
static bool index_has(const struct lt_file *file, GPtrArray *schemes, const struct lt_duplicates *duplicates)
{
	g_autoptr(LtInput) input = lt_file_can_reread(file) ? lt_input_open(file, NULL) : NULL;
	g_autoptr(LtIndex) index = lt_index_new(schemes, NULL);
	LtIndexer *indexer = lt_indexer_new(index, NULL, true);
	bool loaded = input && lt_index_load(index, indexer, input, NULL), found = false;
	lt_indexer_close(indexer);
	size_t p = lt_partition_of(duplicates->key);
	if (loaded)
		(void)lt_index_finish(index, 1);
	for (size_t at = 0; loaded && !found && at < index->partitions[p].count; at++) {
		const struct lt_entry *entry = lt_partition_at(&index->partitions[p], at);
		const struct lt_stream *stream = lt_part_at(index, lt_entry_part(entry))->stream;
		found = lt_key_equal(lt_entry_key(entry, p), duplicates->key) &&
		    g_str_equal(stream->schema, duplicates->stream->schema) &&
		    g_str_equal(stream->source, duplicates->stream->source);
	}
	return found;
}

G_NORETURN static void die_of_duplicates(
    const struct lt_scan *scan, LtIndex *index, const struct lt_duplicates *duplicates)
{
	const char *source = duplicates->stream->source;
	g_autofree char *whose = g_str_equal(source, LT_DEFAULT_SOURCE)
	    ? g_strdup("")
	    : g_strconcat(" for source ", lt_q(source), NULL);
	struct search search = { .scan = scan, .duplicates = duplicates, .index = index, .whose = whose };
	const struct lt_reading reading = reading_for(scan);
	const GPtrArray *files = scan->options->files;
	const struct lt_file *blamed = files->pdata[0];
	const char *holder = NULL; /* the first index that has the id */
	for (guint i = 0; i < files->len; i++) {
		const struct lt_file *file = files->pdata[i];
		if (holds_rows_again(file)) {
			lt_visit_table(file, &reading, &(struct lt_visitor){ find_twice, &search, 1, NULL });
		} else if (!index_has(file, index->schemes, duplicates)) {
			blamed = lt_file_can_reread(file) ? blamed : file;
		} else if (holder) {
			lt_die(
			    "%s: an id%s is also in %s (%s duplicate id%s in all); to see it and its two lines, run lt-scan on the predictions of these two",
			    file->name, whose, holder, lt_format_count(duplicates->count).text,
			    lt_plural(duplicates->count));
		} else {
			holder = (blamed = file)->name;
		}
	}
	lt_die(
	    "%s: %s duplicate id%s%s; to see an id and its two lines, run this again on the predictions as files, not a pipe or an index",
	    blamed->name, lt_format_count(duplicates->count).text, lt_plural(duplicates->count), whose);
}

void lt_scan(struct lt_scan *scan, LtIndex *index)
{
	read_files(scan, index, scan->keep, !scan->tally_only);
	lt_check_naming(scan->options);
	if (index->streams->len == 0)
		lt_die("%s: the table has no rows; it needs one for each item, below the header",
		    lt_first_name(scan->options->files));
	struct lt_duplicates duplicates = lt_index_finish(index, scan->options->threads);
	if (duplicates.count > 0)
		die_of_duplicates(scan, index, &duplicates);
	lt_check_structured(index, lt_first_name(scan->options->files));
}

void lt_rescan(struct lt_scan *scan, LtIndex *index)
{
	guint streams = index->streams->len;
	g_autofree struct lt_tally *before = g_new(struct lt_tally, streams);
	for (guint i = 0; i < streams; i++) {
		struct lt_stream *stream = index->streams->pdata[i];
		before[i] = stream->tally;
		stream->tally = LT_NO_ROWS;
	}
	read_files(scan, index, NULL, false);
	bool same = true;
	for (guint i = 0; same && i < streams; i++) {
		const struct lt_tally *now = &((struct lt_stream *)index->streams->pdata[i])->tally;
		same = now->digest[0] == before[i].digest[0] && now->digest[1] == before[i].digest[1];
	}
	if (!same)
		lt_die("%s: %s", lt_first_name(scan->options->files), changed);
}

void lt_allow_rescan(const struct lt_options *options)
{
	for (guint i = 0; i < options->files->len; i++)
		LT_TRY(lt_file_spool(options->files->pdata[i], &error));
}

void lt_scan_clear(struct lt_scan *scan)
{
	g_clear_pointer(&scan->columns, g_array_unref);
}

const struct lt_column *lt_scan_column(const struct lt_scan *scan, enum lt_role role)
{
	for (guint i = 0; i < scan->columns->len; i++)
		if (g_array_index(scan->columns, struct lt_column, i).role == role)
			return &g_array_index(scan->columns, struct lt_column, i);
	return NULL;
}
