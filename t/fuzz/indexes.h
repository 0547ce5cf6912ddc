/* For the targets that make an index, from rows or from a stored one. */
#ifndef LT_FUZZ_INDEXES_H
#define LT_FUZZ_INDEXES_H

#include "libio/index-file.h"
#include "t/fuzz/fuzz.h"

/* A plain index takes every schema. A picky one takes one, with listed labels, and has groups. */
static inline LtIndex *fuzz_index(bool picky)
{
	g_autoptr(GPtrArray) schemes = g_ptr_array_new_with_free_func((GDestroyNotify)lt_scheme_free);
	LtScheme *scheme = lt_scheme_new(picky ? "pet" : NULL);
	for (const char *const *label = (const char *const[]){ "cat", "Dog", "1.5", NULL }; picky && *label;
	     label++)
		lt_scheme_list(scheme, *label);
	g_ptr_array_add(schemes, scheme);
	return lt_index_new(schemes, picky ? "topic" : NULL);
}

/* Fills and finishes an empty index. */
static inline bool fuzz_load(LtIndex *index, const struct lt_file *file)
{
	GError *error = NULL;
	g_autoptr(LtInput) input = lt_input_open(file, &error);
	LtIndexer *indexer = lt_indexer_new(index, NULL, true);
	bool ok = fuzz_outcome(input && lt_index_load(index, indexer, input, &error), &error, file->name);
	lt_indexer_close(indexer);
	if (ok)
		(void)lt_index_finish(index, 1);
	return ok;
}

/* What the programs take for granted in a finished index. */
static inline void fuzz_check_index(const LtIndex *index)
{
	for (size_t p = 0; p < LT_PARTITIONS; p++) {
		for (size_t i = 0; i < index->partitions[p].count; i++) {
			const struct lt_entry *entry = lt_partition_at(&index->partitions[p], i);
			g_assert_cmpuint(lt_entry_part(entry), <, index->parts->len);
			const struct lt_stream *stream = lt_part_at(index, lt_entry_part(entry))->stream;
			g_assert_nonnull(stream->scheme);
			g_assert_true(entry->confidence >= 0 && entry->confidence <= 1);
			g_assert_true(entry->label & LT_UNLISTED ? stream->overflowed
			                                         : entry->label <= stream->classes->len);
			g_assert_cmpuint(lt_index_find(index, lt_entry_key(entry, p)), <=, i);
		}
	}
	for (guint i = 0; i < index->kept->len; i++) {
		const struct lt_kept *kept = &g_array_index(index->kept, struct lt_kept, i);
		g_assert_nonnull(lt_index_kept(index, kept->key, kept->stream));
	}
}

#endif
