#include "cmd/study/shown.h"

#include "cmd/study/casting.h"

/* Whether a field gives the machine away cannot be told from a round of a few items, so this many more are
 * read. */
enum { WITNESSES = 200 };

struct wish {
	size_t schema;
	struct lt_key key;
	GPtrArray *rows;
	struct wish *next; /* for the same item */
};

struct lt_shown {
	const LtStudy *study;
	GPtrArray *wishes;
	LtKeymap *wish_at;
	GArray *columns;
	GHashTable *column_names;
	pthread_mutex_t lock;
};

static void free_wish(void *wish)
{
	g_ptr_array_unref(((struct wish *)wish)->rows);
	g_free(wish);
}

static struct wish *wish_for(const LtShown *shown, size_t schema, struct lt_key key)
{
	struct wish *wish = lt_keymap_get(shown->wish_at, key);
	while (wish && wish->schema != schema)
		wish = wish->next;
	return wish;
}

void lt_shown_want(LtShown *shown, const struct lt_book *book, struct lt_key key)
{
	if (wish_for(shown, book->place, key))
		return;
	struct wish *wish = g_new(struct wish, 1);
	*wish = (struct wish){ book->place, key, g_ptr_array_new_with_free_func(g_free),
		lt_keymap_get(shown->wish_at, key) };
	g_ptr_array_add(shown->wishes, wish);
	lt_keymap_put(shown->wish_at, key, wish);
}

/* An index is in the order of its hashes, so its first items are a random few. */
static void want_witnesses(LtShown *shown, const struct lt_book *book)
{
	g_autoptr(LtCascade) cascade =
	    lt_side_cascade(shown->study->predictions, book->place, LT_SAMPLED, book->cascade);
	g_autofree const struct lt_entry **entries = g_new(const struct lt_entry *, cascade->tiers + 1);
	for (size_t p = 0, found = 0; p < LT_PARTITIONS; p++) {
		for (size_t at = 0; found < WITNESSES && at < cascade->index->partitions[p].count;) {
			if (lt_cascade_next(cascade, &cascade->index->partitions[p], &at, entries)) {
				lt_shown_want(shown, book, lt_entry_key(entries[cascade->tiers], p));
				found++;
			}
		}
	}
}

LtShown *lt_shown_new(const LtStudy *study)
{
	LtShown *shown = g_new(LtShown, 1);
	*shown = (LtShown){ study, g_ptr_array_new_with_free_func(free_wish), lt_keymap_new(0),
		g_array_new(FALSE, FALSE, sizeof(struct lt_column)), g_hash_table_new(NULL, NULL),
		PTHREAD_MUTEX_INITIALIZER };
	lt_merge_columns(shown->columns, shown->column_names, study->predictions->columns);
	for (guint b = 0; b < study->books->len; b++)
		want_witnesses(shown, study->books->pdata[b]);
	return shown;
}

void lt_shown_free(LtShown *shown)
{
	g_hash_table_unref(shown->column_names);
	g_array_unref(shown->columns);
	lt_keymap_free(shown->wish_at);
	g_ptr_array_unref(shown->wishes);
	g_free(shown);
}

static bool catch_row(void *data, size_t thread, const struct lt_row *row, GString *out, GError **error)
{
	(void)thread, (void)out, (void)error;
	LtShown *shown = data;
	struct lt_key key = lt_key_of(lt_row_text(row, LT_ID));
	struct wish *wish = lt_keymap_get(shown->wish_at, key)
	    ? wish_for(shown, lt_schema_of_row(shown->study->predictions, row), key)
	    : NULL;
	if (wish) {
		pthread_mutex_lock(&shown->lock);
		g_ptr_array_add(wish->rows, lt_row_copy(row));
		pthread_mutex_unlock(&shown->lock);
	}
	return true;
}

/* A new row, in which the item's fields fill what the prediction's row leaves out. */
static struct lt_row *joined(const struct lt_row *prediction, const struct lt_row *item)
{
	g_autofree struct lt_column *columns = g_new(struct lt_column, prediction->count + item->count);
	g_autofree struct lt_cell *cells = g_new(struct lt_cell, prediction->count + item->count);
	struct lt_row row = *prediction;
	row.columns = memcpy(columns, prediction->columns, prediction->count * sizeof *columns);
	row.cells = memcpy(cells, prediction->cells, prediction->count * sizeof *cells);
	for (size_t i = 0, hint = 0; i < item->count; i++) {
		if (item->columns[i].role != LT_FIELD)
			continue;
		const struct lt_cell *own = lt_row_find(&row, item->columns[i].name.at, &hint);
		size_t place = own == &lt_no_cell ? row.count++ : (size_t)(own - cells);
		columns[place] = own == &lt_no_cell ? item->columns[i] : columns[place];
		cells[place] = own->text.length ? *own : item->cells[i];
	}
	return lt_row_copy(&row);
}

static bool join_item(void *data, size_t thread, const struct lt_row *row, GString *out, GError **error)
{
	(void)thread, (void)out, (void)error;
	LtShown *shown = data;
	for (struct wish *wish = lt_keymap_get(shown->wish_at, lt_key_of(lt_row_text(row, LT_ID))); wish;
	     wish = wish->next) {
		for (size_t i = 0; i < row->count; i++)
			if (row->columns[i].role == LT_FIELD &&
			    g_hash_table_add(shown->column_names, (char *)row->columns[i].name.at))
				g_array_append_val(shown->columns, row->columns[i]);
		for (guint r = 0; r < wish->rows->len; r++) {
			g_autofree struct lt_row *alone = wish->rows->pdata[r];
			wish->rows->pdata[r] = joined(alone, row);
		}
	}
	return true;
}

static int by_place_in_files(const void *left, const void *right)
{
	const struct lt_row *a = *(const struct lt_row *const *)left,
	                    *b = *(const struct lt_row *const *)right;
	int order = strcmp(a->file, b->file);
	return order ? order : (a->line > b->line) - (a->line < b->line);
}

GPtrArray *lt_shown_fetch(LtShown *shown)
{
	const LtStudy *study = shown->study;
	struct lt_options *options = study->options;
	const struct lt_reading reading = lt_reading_for(options, LT_PREDICTIONS);
	for (guint i = 0; i < options->files->len; i++)
		lt_visit_table(options->files->pdata[i], &reading,
		    &(struct lt_visitor){ catch_row, shown, options->threads, NULL });
	if (study->config->items_file)
		lt_visit_items(study->predictions, &(struct lt_visitor){ join_item, shown, 1, NULL });
	g_autoptr(GArray) drawn = g_array_new(FALSE, FALSE, sizeof(struct lt_drawn));
	for (guint b = 0; b < study->books->len; b++) {
		const struct lt_book *book = study->books->pdata[b];
		for (guint i = 0; i < shown->wishes->len; i++) {
			const struct wish *wish = shown->wishes->pdata[i];
			if (wish->schema != book->place || wish->rows->len == 0)
				continue;
			g_ptr_array_sort(wish->rows, by_place_in_files);
			g_array_append_val(
			    drawn, ((struct lt_drawn){ .schema = book->name, .rows = wish->rows }));
		}
	}
	return lt_blind_fields(shown->columns, drawn, study->config->humans.show);
}

const struct lt_row *lt_shown_row(const LtShown *shown, const struct lt_book *book, struct lt_key key)
{
	const struct wish *wish = wish_for(shown, book->place, key);
	return wish && wish->rows->len ? lt_fullest_row(wish->rows) : NULL;
}
