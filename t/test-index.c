/* The index against a plain list of the same synthetic rows. */
#include "libio/hash.h"
#include "libio/index-file.h"
#include "libio/table.h"
#include "t/random.h"
#include "t/scratch.h"

enum { MOST_THREADS = 8 };

/* The row's id and source are its item's and its source's number. */
struct prediction {
	size_t item, source, group;
	char label[24];
	double confidence;
};

struct corpus {
	GArray *rows;
	GPtrArray *schemes;
};

static struct corpus new_corpus(void)
{
	struct corpus corpus = { g_array_new(FALSE, FALSE, sizeof(struct prediction)),
		g_ptr_array_new_with_free_func((GDestroyNotify)lt_scheme_free) };
	g_ptr_array_add(corpus.schemes, lt_scheme_new(NULL));
	return corpus;
}

static void clear_corpus(struct corpus *corpus)
{
	g_array_unref(corpus->rows);
	g_ptr_array_unref(corpus->schemes);
}

static struct prediction *row_at(const struct corpus *corpus, size_t at)
{
	return &g_array_index(corpus->rows, struct prediction, at);
}

static void add_row(struct corpus *corpus, GRand *random, size_t item, size_t source, const char *label)
{
	struct prediction row = { item, source, below(random, 3), "", (double)below(random, 1001) / 1000 };
	g_strlcpy(row.label, label, sizeof row.label);
	g_array_append_val(corpus->rows, row);
}

/* Each of three sources answers for two thirds of the items. */
static struct corpus random_corpus(GRand *random, size_t items)
{
	static const char *const labels[] = { "cat", "dog", "1", "-2.5", "[]", "[[1]]", "" };
	struct corpus corpus = new_corpus();
	for (size_t item = 0; item < items; item++)
		for (size_t source = 0; source < 3; source++)
			if (below(random, 3) > 0 || item == 0)
				add_row(&corpus, random, item, source, ONE_OF(random, labels));
	return corpus;
}

static void shuffle(struct corpus *corpus, GRand *random)
{
	for (size_t i = corpus->rows->len; i > 1; i--) {
		struct prediction *last = row_at(corpus, i - 1), *other = row_at(corpus, below(random, i)),
		                  held = *last;
		*last = *other;
		*other = held;
	}
}

static struct lt_key key_of(size_t item)
{
	g_autofree char *id = g_strdup_printf("%zu", item);
	return lt_key_of(lt_text_of(id));
}

static bool index_row(void *data, size_t thread, const struct lt_row *row, GString *out, GError **error)
{
	(void)out;
	struct lt_prediction prediction;
	return lt_indexer_add(((LtIndexer **)data)[thread], row, &prediction, error);
}

/* An unfinished index of the rows from `first` up to `end`, which keeps those of item 0. */
static LtIndex *scan(const struct corpus *corpus, size_t first, size_t end, size_t threads)
{
	g_autoptr(GString) text = g_string_new("id,source,group,label,confidence\n");
	for (size_t i = first; i < end; i++) {
		const struct prediction *row = row_at(corpus, i);
		g_string_append_printf(text, "%zu,%zu,%zu,%s,%de-3\n", row->item, row->source, row->group,
		    row->label, (int)lround(row->confidence * 1000));
	}
	g_autofree char *path = scratch_file("predictions", lt_text_in(text));
	struct lt_file file = { path, -1, -1 };
	struct lt_naming naming = { .name[LT_GROUP] = "group" };
	const struct lt_reading reading = { .kind = LT_PREDICTIONS, .naming = &naming };
	g_autoptr(LtInput) input = lt_input_open(&file, NULL);
	g_autoptr(LtTable) table = lt_table_open(input, &reading, NULL);
	g_autoptr(LtKeymap) keep = lt_keymap_new(1);
	lt_keymap_put(keep, key_of(0), keep);
	LtIndex *index = lt_index_new(corpus->schemes, "group");
	LtIndexer *indexers[MOST_THREADS];
	for (size_t i = 0; i < threads; i++)
		indexers[i] = lt_indexer_new(index, keep, true);
	g_assert_true(lt_table_read(table, &(struct lt_visitor){ index_row, indexers, threads, NULL }, NULL));
	for (size_t i = 0; i < threads; i++)
		lt_indexer_close(indexers[i]);
	return index;
}

static GString *store(const LtIndex *index)
{
	g_autofree char *path = scratch_path("stored");
	g_autoptr(LtOutput) output = lt_output_open(path, NULL);
	g_assert_true(lt_index_store(index, output, NULL) && lt_output_commit(output, NULL));
	return contents_of(path);
}

static GString *finish_and_store(LtIndex *index, size_t threads)
{
	g_assert_cmpuint(lt_index_finish(index, threads).count, ==, 0);
	return store(index);
}

/* NULL if the bytes are refused. */
static LtIndex *map(GPtrArray *schemes, const char *by, struct lt_text stored, bool check)
{
	g_autofree char *path = scratch_file("mapped", stored);
	g_autoptr(GError) error = NULL;
	g_autoptr(LtIndex) index = lt_index_new(schemes, by);
	bool mapped = lt_index_map(index, path, check, &error);
	g_assert_true(mapped == !error);
	return mapped ? g_steal_pointer(&index) : NULL;
}

static bool load(LtIndex *index, struct lt_text stored)
{
	g_autofree char *path = scratch_file("loaded", stored);
	struct lt_file file = { path, -1, -1 };
	g_autoptr(GError) error = NULL;
	g_autoptr(LtInput) input = lt_input_open(&file, NULL);
	LtIndexer *indexer = lt_indexer_new(index, NULL, true);
	bool loaded = lt_index_load(index, indexer, input, &error);
	lt_indexer_close(indexer);
	g_assert_true(loaded == !error);
	return loaded;
}

static void assert_label(const struct lt_stream *stream, uint32_t code, const char *label)
{
	double number = lt_label_number(label);
	if (!*label || g_str_equal(label, "[[1]]")) {
		g_assert_cmpuint(code, ==, 0);
	} else if (!stream->overflowed) {
		g_assert_cmpuint(code - 1, <, stream->classes->len);
		g_assert_cmpstr(((struct lt_class *)stream->classes->pdata[code - 1])->text, ==, label);
	} else {
		g_assert_true(code & LT_UNLISTED);
		g_assert_cmpint(lt_unlisted_kind(code), ==,
		    !isnan(number)      ? LT_NUMBER
		        : *label == '[' ? LT_SET
		                        : LT_WORD);
		g_assert_true(
		    isnan(number) || fabs(lt_coarse_number(code) - number) <= fabs(number) * 0x1p-21);
	}
}

static void assert_holds(const LtIndex *index, const struct prediction *row)
{
	struct lt_key key = key_of(row->item);
	const struct lt_partition *partition = &index->partitions[lt_partition_of(key)];
	for (size_t at = lt_index_find(index, key);; at++) {
		g_assert_cmpuint(at, <, partition->count);
		const struct lt_entry *entry = lt_partition_at(partition, at);
		g_assert_true(lt_key_equal(lt_entry_key(entry, lt_partition_of(key)), key));
		const struct lt_part *part = index->parts->pdata[lt_entry_part(entry)];
		if (part->stream->source[0] != (char)('0' + row->source))
			continue;
		g_assert_cmpint(part->group[0], ==, (char)('0' + row->group));
		g_assert_cmpfloat(entry->confidence, ==, row->confidence);
		assert_label(part->stream, entry->label, row->label);
		const struct lt_kept *kept = lt_index_kept(index, key, part->stream);
		g_assert_cmpstr(kept ? kept->label : NULL, ==, row->item == 0 ? row->label : NULL);
		return;
	}
}

static void assert_matches(const LtIndex *index, const struct corpus *corpus)
{
	size_t entries = 0, structures = 0;
	uint64_t rows = 0, outside = 0;
	for (size_t p = 0; p < LT_PARTITIONS; p++) {
		const struct lt_partition *partition = &index->partitions[p];
		for (size_t i = 1; i < partition->count; i++)
			g_assert_cmpuint(
			    lt_partition_at(partition, i - 1)->hash, <=, lt_partition_at(partition, i)->hash);
		entries += partition->count;
	}
	for (size_t i = 0; i < corpus->rows->len; i++) {
		assert_holds(index, row_at(corpus, i));
		structures += g_str_equal(row_at(corpus, i)->label, "[[1]]");
	}
	for (size_t i = 0; i < 1000; i++) {
		struct lt_key absent = key_of(SIZE_MAX - i);
		g_assert_cmpuint(
		    lt_index_find(index, absent), ==, index->partitions[lt_partition_of(absent)].count);
	}
	for (guint i = 0; i < index->streams->len; i++) {
		rows += ((struct lt_stream *)index->streams->pdata[i])->tally.rows;
		outside += ((struct lt_stream *)index->streams->pdata[i])->tally.outside;
	}
	g_assert_cmpuint(entries, ==, corpus->rows->len);
	g_assert_cmpuint(rows, ==, corpus->rows->len);
	g_assert_cmpuint(outside, ==, structures);
}

/* One scan, a scan of another row order on more threads, a mapping and stored shards all give one index. */
static void assert_every_way_agrees(struct corpus *corpus, GRand *random)
{
	size_t count = corpus->rows->len;
	g_autoptr(LtIndex) plain = scan(corpus, 0, count, 1);
	g_autoptr(GString) want = finish_and_store(plain, 1);
	assert_matches(plain, corpus);

	for (int check = 0; check < 2; check++) {
		g_autoptr(LtIndex) mapped = map(corpus->schemes, "group", lt_text_in(want), check);
		g_assert(mapped);
		g_assert_true(mapped->mapping && !mapped->about);
		assert_matches(mapped, corpus);
		g_autoptr(GString) from_mapping = store(mapped);
		g_assert_true(g_string_equal(from_mapping, want));
	}

	shuffle(corpus, random);
	g_autoptr(LtIndex) threaded = scan(corpus, 0, count, MOST_THREADS);
	g_autoptr(GString) from_threads = finish_and_store(threaded, MOST_THREADS);
	g_assert_true(g_string_equal(from_threads, want));

	const size_t cuts[] = { 0, count / 50, count / 25, count };
	g_autoptr(LtIndex) merged = lt_index_new(corpus->schemes, "group");
	for (size_t i = 0; i + 1 < G_N_ELEMENTS(cuts); i++) {
		size_t turn = (i + 1) % 3;
		g_autoptr(LtIndex) shard = scan(corpus, cuts[turn], cuts[turn + 1], 2);
		g_autoptr(GString) stored = finish_and_store(shard, 2);
		g_assert_true(load(merged, lt_text_in(stored)));
	}
	g_autoptr(GString) from_shards = finish_and_store(merged, 2);
	assert_matches(merged, corpus);
	g_assert_true(g_string_equal(from_shards, want));
}

/* The largest corpus takes more than one slab, from which on threads sort it. */
static void test_random_corpora(void)
{
	static const size_t sizes[] = { 1, 300, 140000 };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
		struct corpus corpus = random_corpus(random, sizes[i]);
		assert_every_way_agrees(&corpus, random);
		clear_corpus(&corpus);
	}
}

static void test_overflow(const void *distinct)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	struct corpus corpus = new_corpus();
	for (size_t item = 0; item < GPOINTER_TO_SIZE(distinct); item++) {
		g_autofree char *label = g_strdup_printf(item % 5 == 0 ? "w%zu"
		        : item % 5 == 1                                ? "-%zu.5"
		                                                       : "0.%zu1",
		    item);
		add_row(&corpus, random, item, 0, item == 7 ? "[]" : label);
		if (item < 100)
			add_row(&corpus, random, item, 1, "cat");
	}
	g_autoptr(LtIndex) index = scan(&corpus, 0, corpus.rows->len, 2);
	g_assert_cmpuint(lt_index_finish(index, 2).count, ==, 0);
	const struct lt_stream *many = index->streams->pdata[0], *few = index->streams->pdata[1];
	g_assert_true(many->overflowed == (GPOINTER_TO_SIZE(distinct) > LT_MAX_CLASSES));
	g_assert_false(few->overflowed);
	assert_every_way_agrees(&corpus, random);
	clear_corpus(&corpus);
}

static void test_duplicates(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (size_t round = 0; round < 30; round++) {
		/* With one or two items, a bucket is too crowded for insertion sort. */
		size_t items = (size_t)1 << round % 15, repeated = 0;
		g_autofree size_t *times = g_new0(size_t, 2 * items);
		struct corpus corpus = new_corpus();
		for (size_t i = 0; i < (round < 15 ? 1000 : 40); i++) {
			size_t pair = below(random, 2 * items);
			add_row(&corpus, random, pair / 2, pair % 2, "cat");
			repeated += times[pair]++ > 0;
		}
		g_autoptr(LtIndex) index = scan(&corpus, 0, corpus.rows->len, 1);
		struct lt_duplicates found = lt_index_finish(index, 1);
		g_assert_cmpuint(found.count, ==, repeated);
		bool named_one = false;
		for (size_t pair = 0; pair < 2 * items; pair++)
			named_one = named_one ||
			    (times[pair] > 1 && lt_key_equal(found.key, key_of(pair / 2)) &&
			        found.stream->source[0] == (char)('0' + pair % 2));
		g_assert_true(named_one == (repeated > 0));
		clear_corpus(&corpus);
	}
}

static int compare_hashes(const void *left, const void *right)
{
	return (*(const uint64_t *)left > *(const uint64_t *)right) -
	    (*(const uint64_t *)left < *(const uint64_t *)right);
}

/* Only a corpus of many millions has partitions that are sorted in pieces, so one is filled directly. */
static void test_large_partition(void)
{
	enum { PARTITION = 7, INDEXERS = 3, ENTRIES = 150001, REPEATED = 40 };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	struct corpus corpus = new_corpus();
	g_autoptr(LtIndex) index = lt_index_new(corpus.schemes, NULL);
	const struct lt_part *part = lt_index_part(index, lt_text_of(""), lt_text_of(""), lt_text_of(""));
	g_autofree uint64_t *hashes = g_new(uint64_t, ENTRIES);
	for (size_t first = 0; first < INDEXERS; first++) {
		LtIndexer *indexer = lt_indexer_new(index, NULL, true);
		for (size_t i = first; i < ENTRIES; i += INDEXERS) {
			hashes[i] = i < ENTRIES - REPEATED ? (uint64_t)g_rand_int(random) << 32 | i
			                                   : hashes[i % 3000];
			lt_indexer_append(indexer, PARTITION,
			    &(struct lt_entry){ hashes[i], (double)hashes[i] * 0x1p-64, 0, part->code });
		}
		lt_indexer_close(indexer);
	}
	g_assert_cmpuint(lt_index_finish(index, 2).count, ==, REPEATED);
	qsort(hashes, ENTRIES, sizeof *hashes, compare_hashes);
	g_assert_cmpuint(index->partitions[PARTITION].count, ==, ENTRIES);
	for (size_t i = 0; i < ENTRIES; i++) {
		const struct lt_entry *entry = lt_partition_at(&index->partitions[PARTITION], i);
		g_assert_true(entry->hash == hashes[i] && entry->confidence == (double)hashes[i] * 0x1p-64);
	}
	clear_corpus(&corpus);
}

static void test_any_damage_is_refused(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	struct corpus corpus = random_corpus(random, 10);
	g_autoptr(LtIndex) index = scan(&corpus, 0, corpus.rows->len, 1);
	g_autoptr(GString) stored = finish_and_store(index, 1);
	for (size_t at = 0; at < stored->len; at += 1 + below(random, 5)) {
		g_autoptr(LtIndex) cut = lt_index_new(corpus.schemes, "group"),
		                   flipped = lt_index_new(corpus.schemes, "group");
		g_assert_false(load(cut, (struct lt_text){ stored->str, at }));
		g_assert_null(map(corpus.schemes, "group", (struct lt_text){ stored->str, at }, false));
		char sound = stored->str[at];
		stored->str[at] = (char)(sound ^ (1 << below(random, 8)));
		g_assert_false(load(flipped, lt_text_in(stored)));
		g_assert_null(map(corpus.schemes, "group", lt_text_in(stored), true));
		stored->str[at] = sound;
	}
	clear_corpus(&corpus);
}

static void assert_maps_as_it_loads(GPtrArray *schemes, const char *by, const GString *stored, bool in_place)
{
	g_autoptr(LtIndex) loaded = lt_index_new(schemes, by),
	                   mapped = map(schemes, by, lt_text_in(stored), true);
	g_assert_true(load(loaded, lt_text_in(stored)));
	g_assert(mapped);
	g_assert_true(in_place == (mapped->mapping != NULL));
	g_autoptr(GString) want = finish_and_store(loaded, 1), got = store(mapped);
	g_assert_true(g_string_equal(got, want));
}

static void set_word(GString *stored, size_t at, uint64_t word)
{
	word = GUINT64_TO_LE(word);
	memcpy(stored->str + at, &word, sizeof word);
}

static void renew_checksum(GString *stored)
{
	set_word(stored, stored->len - 8, XXH3_64bits(stored->str, stored->len - 8));
}

static void test_map_or_copy(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	struct corpus corpus = random_corpus(random, 300), narrow = new_corpus();
	g_autoptr(LtIndex) index = scan(&corpus, 0, corpus.rows->len, 1);
	g_autoptr(GString) stored = finish_and_store(index, 1);
	assert_maps_as_it_loads(corpus.schemes, "group", stored, true);
	assert_maps_as_it_loads(corpus.schemes, NULL, stored, false);
	g_assert_true(lt_scheme_list(narrow.schemes->pdata[0], "dog"));
	assert_maps_as_it_loads(narrow.schemes, "group", stored, false);

	/* With no schemes, every stream is passed over. */
	struct corpus unwanted = { corpus.rows, g_ptr_array_new() };
	assert_maps_as_it_loads(unwanted.schemes, "group", stored, false);
	g_autoptr(LtIndex) passed_over = scan(&unwanted, 0, corpus.rows->len, 1);
	g_autoptr(GString) names_only = finish_and_store(passed_over, 1);
	assert_maps_as_it_loads(unwanted.schemes, "group", names_only, true);
	g_ptr_array_unref(unwanted.schemes);

	size_t header_length = strcspn(stored->str + 24, "\n") + 1;
	g_string_erase(stored, (gssize)(24 + header_length - 1), 1);
	set_word(stored, 16, header_length - 1);
	renew_checksum(stored);
	assert_maps_as_it_loads(corpus.schemes, "group", stored, false);
	clear_corpus(&narrow);
	clear_corpus(&corpus);
}

/* A right checksum does not excuse an entry that the header does not allow. */
static void test_check_looks_at_entries(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	struct corpus corpus = random_corpus(random, 3000);
	g_autoptr(LtIndex) index = scan(&corpus, 0, corpus.rows->len, 1);
	g_assert_cmpuint(lt_index_finish(index, 1).count, ==, 0);
	struct lt_entry *entry = lt_partition_at(&index->partitions[7], 0), sound = *entry;
	const struct lt_entry unsound[] = {
		{ UINT64_MAX, sound.confidence, sound.label, sound.tag },
		{ sound.hash, NAN, sound.label, sound.tag },
		{ sound.hash, sound.confidence, 99, sound.tag },
		{ sound.hash, sound.confidence, LT_UNLISTED, sound.tag },
		{ sound.hash, sound.confidence, sound.label, sound.tag + 99 },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(unsound); i++) {
		*entry = unsound[i];
		g_autoptr(GString) stored = store(index);
		g_assert_null(map(corpus.schemes, "group", lt_text_in(stored), true));
		g_autoptr(LtIndex) trusted = map(corpus.schemes, "group", lt_text_in(stored), false);
		g_assert_nonnull(trusted);
	}
	clear_corpus(&corpus);
}

static void test_about(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	struct corpus corpus = random_corpus(random, 10);
	g_autoptr(LtIndex) index = scan(&corpus, 0, corpus.rows->len, 1);
	(void)lt_index_finish(index, 1);
	((struct lt_stream *)index->streams->pdata[0])->has_fields = true;
	g_autoptr(GString) plain = store(index);
	((struct lt_stream *)index->streams->pdata[1])->respelled = true;
	g_autoptr(GString) still_plain = store(index);
	g_assert_true(g_string_equal(still_plain, plain));

	index->about = json_pack("{s:[s, f]}", "files", "a.csv", 0.1 + 0.2);
	g_autoptr(GString) stored = store(index);
	g_autoptr(LtIndex) mapped = map(corpus.schemes, "group", lt_text_in(stored), true);
	g_assert(mapped);
	g_assert_true(json_equal(mapped->about, index->about));
	for (guint i = 0; i < mapped->streams->len; i++) {
		const struct lt_stream *stream = mapped->streams->pdata[i];
		g_assert_true(stream->has_fields == (i == 0) && stream->respelled == (i == 1));
	}
	g_autoptr(LtIndex) loaded = lt_index_new(corpus.schemes, "group");
	g_assert_true(load(loaded, lt_text_in(stored)));
	g_autoptr(GString) copied = finish_and_store(loaded, 1);
	g_assert_true(g_string_equal(copied, plain));
	clear_corpus(&corpus);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/index/random-corpora", test_random_corpora);
	g_test_add_data_func("/index/overflow/not-quite", GSIZE_TO_POINTER(LT_MAX_CLASSES), test_overflow);
	g_test_add_data_func(
	    "/index/overflow/only-together", GSIZE_TO_POINTER(LT_MAX_CLASSES + 1), test_overflow);
	g_test_add_data_func(
	    "/index/overflow/in-a-shard", GSIZE_TO_POINTER(LT_MAX_CLASSES + 10000), test_overflow);
	g_test_add_func("/index/duplicates", test_duplicates);
	g_test_add_func("/index/large-partition", test_large_partition);
	g_test_add_func("/index/any-damage-is-refused", test_any_damage_is_refused);
	g_test_add_func("/index/map-or-copy", test_map_or_copy);
	g_test_add_func("/index/check-looks-at-entries", test_check_looks_at_entries);
	g_test_add_func("/index/about", test_about);
	return run_in_scratch_folder();
}
