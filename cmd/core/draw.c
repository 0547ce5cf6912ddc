/* The index decides which items a sample picks, but it holds no rows. So the scan keeps the rows that
 * come first in the order of the draws, and only top-ups need a second pass. */
#include <stdatomic.h>

#include "cmd/core/lowest.h"
#include "cmd/core/sample.h"
#include "libio/number.h"

struct catching {
	const struct lt_design *design;
	uint64_t order;
	const LtKeymap *wanted; /* in the second pass; NULL in the first */
	pthread_mutex_t lock;
	GHashTable *rows_of; /* stream -> LtLowest of its rows */
	_Atomic uint64_t
	    margins[LT_MAX_STREAMS]; /* by stream: how far its cutoff is below the highest rank */
};

static bool catch_row(void *data, size_t thread, const struct lt_row *row,
    const struct lt_prediction *prediction, GString *out, GError **error)
{
	(void)thread, (void)out, (void)error;
	struct catching *catching = data;
	struct lt_stream *stream = prediction->part->stream;
	uint64_t rank = lt_rank(prediction->key, catching->order);
	if (catching->wanted
	        ? !lt_keymap_get(catching->wanted, prediction->key)
	        : ~rank < atomic_load_explicit(&catching->margins[stream->code], memory_order_relaxed))
		return true;
	struct lt_ranked caught = { rank, prediction->key, lt_row_copy(row) };
	pthread_mutex_lock(&catching->lock);
	LtLowest *rows = g_hash_table_lookup(catching->rows_of, stream);
	if (!rows) {
		rows = lt_lowest_new(catching->wanted ? G_MAXINT : catching->design->size, true);
		g_hash_table_insert(catching->rows_of, stream, rows);
	}
	lt_lowest_offer(rows, caught);
	atomic_store_explicit(&catching->margins[stream->code], ~rows->cutoff, memory_order_relaxed);
	pthread_mutex_unlock(&catching->lock);
	return true;
}

static LtCascade *cascade_for(
    const struct lt_options *options, const LtIndex *index, const char *schema, bool uncertain)
{
	LtCascade *cascade = (uncertain ? lt_cascade_chosen : lt_cascade_or_all)(options, index, schema);
	if (uncertain && cascade->streams[cascade->tiers - 1]->tally.with_confidence == 0)
		lt_die(
		    "%s: --uncertain needs confidences, and there are none; name their column with --column confidence=NAME",
		    cascade->file);
	return cascade;
}

/* A new array of the schema's keys whose rows were caught. An item that is early among all is early among
 * its source's, so the draws are there. */
static GArray *caught_keys(const LtIndex *index, const char *schema, GHashTable *rows_of)
{
	GArray *keys = g_array_new(FALSE, FALSE, sizeof(struct lt_key));
	g_autoptr(LtKeymap) seen = lt_keymap_new(0);
	for (guint s = 0; s < index->streams->len; s++) {
		const struct lt_stream *stream = index->streams->pdata[s];
		const LtLowest *rows =
		    g_str_equal(stream->schema, schema) ? g_hash_table_lookup(rows_of, stream) : NULL;
		for (guint i = 0; rows && i < rows->items->len; i++) {
			struct lt_key key = lt_lowest_at(rows, i)->key;
			if (!lt_keymap_get(seen, key))
				lt_keymap_put(seen, key, g_array_append_val(keys, key));
		}
	}
	return keys;
}

static void pick_from_schema(GArray *drawn, const struct lt_options *options, const LtIndex *index,
    const char *schema, const struct lt_design *design)
{
	g_autoptr(LtCascade) cascade = cascade_for(options, index, schema, design->uncertain);
	if (design->size > cascade->items)
		lt_warn("%s: there are only %s items, so the sample is all of them", cascade->file,
		    lt_format_count(cascade->items).text);
	g_autoptr(GArray) picks = lt_pick_items(cascade, design);
	for (guint i = 0; i < picks->len; i++) {
		struct lt_drawn item = { g_array_index(picks, struct lt_pick, i), schema,
			g_ptr_array_new_with_free_func(g_free) };
		g_array_append_val(drawn, item);
	}
}

static LtKeymap *keys_of(GArray *drawn, const char *schema)
{
	LtKeymap *keys = lt_keymap_new(drawn->len);
	for (guint i = 0; i < drawn->len; i++) {
		struct lt_drawn *item = &g_array_index(drawn, struct lt_drawn, i);
		if (!schema || g_str_equal(item->schema, schema))
			lt_keymap_put(keys, item->pick.key, item);
	}
	return keys;
}

static void attach_rows(GArray *drawn, const LtIndex *index, GHashTable *rows_of)
{
	for (guint s = 0; s < index->streams->len; s++) {
		const struct lt_stream *stream = index->streams->pdata[s];
		const LtLowest *rows = g_hash_table_lookup(rows_of, stream);
		g_autoptr(LtKeymap) items = rows ? keys_of(drawn, stream->schema) : NULL;
		for (guint i = 0; rows && i < rows->items->len; i++) {
			const struct lt_drawn *item = lt_keymap_get(items, lt_lowest_at(rows, i)->key);
			if (item)
				g_ptr_array_add(item->rows, g_steal_pointer(&lt_lowest_at(rows, i)->data));
		}
	}
}

static void clear_drawn(void *item)
{
	g_ptr_array_unref(((struct lt_drawn *)item)->rows);
}

/* With the rows that a scan for this design caught, which may be NULL, the index need not be gone through. */
static GArray *pick_sample(const struct lt_options *options, const LtIndex *index,
    const struct lt_design *design, GHashTable *rows_of)
{
	GArray *drawn = g_array_new(FALSE, FALSE, sizeof(struct lt_drawn));
	g_array_set_clear_func(drawn, clear_drawn);
	if (options->scheme->name)
		lt_only_schema(options, index, options->scheme);
	g_autoptr(GPtrArray) schemas = lt_schemas_of(index, options->scheme);
	for (guint i = 0; i < schemas->len; i++) {
		g_autoptr(GArray) first = rows_of ? caught_keys(index, schemas->pdata[i], rows_of) : NULL;
		struct lt_design informed = *design;
		informed.candidates = first;
		pick_from_schema(drawn, options, index, schemas->pdata[i], &informed);
	}
	return drawn;
}

GArray *lt_pick_sample(const struct lt_options *options, const LtIndex *index, const struct lt_design *design)
{
	return pick_sample(options, index, design, NULL);
}

static GHashTable *no_rows(void)
{
	return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)lt_lowest_free);
}

void lt_fetch_rows(struct lt_scan *scan, LtIndex *index, GArray *drawn)
{
	g_autoptr(GHashTable) rows_of = no_rows();
	g_autoptr(LtKeymap) wanted = keys_of(drawn, NULL);
	struct catching catching = {
		.wanted = wanted, .lock = PTHREAD_MUTEX_INITIALIZER, .rows_of = rows_of
	};
	scan->visit = catch_row;
	scan->data = &catching;
	(index->streams->len ? lt_rescan : lt_scan)(scan, index);
	scan->data = NULL;
	attach_rows(drawn, index, rows_of);
}

GArray *lt_draw_sample(struct lt_scan *scan, LtIndex *index, const struct lt_design *design)
{
	bool tops_up = lt_tops_up(design);
	g_autoptr(GHashTable) rows_of = no_rows();
	struct catching catching = { .design = design,
		.order = lt_draw_order(design->seed),
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.rows_of = rows_of };
	if (tops_up)
		lt_allow_rescan(scan->options);
	scan->visit = catch_row;
	scan->data = &catching;
	lt_scan(scan, index);
	scan->data = NULL;

	GArray *drawn = pick_sample(scan->options, index, design, tops_up ? NULL : rows_of);
	if (tops_up)
		lt_fetch_rows(scan, index, drawn);
	else
		attach_rows(drawn, index, rows_of);
	return drawn;
}
