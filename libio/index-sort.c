/* Finishing an index: codes that threads gave out in any order are replaced by ones in the order of the
 * names, and each partition is sorted while it is in cache. An item's rows then lie side by side. */
#include <stdatomic.h>

#include "libio/index.h"
#include "libio/pipeline.h"

/* From this many entries in a bucket, a power of two, insertion would be slow. Only repeated ids get there.
 */
enum { CROWDED = 256 };

struct recoding {
	uint32_t part;          /* the new code */
	const uint32_t *labels; /* the new label code for each old one */
};

struct sorting {
	LtIndex *index;
	const struct recoding *recodings; /* by old part code */
	atomic_size_t next;
	struct lt_duplicates duplicates[LT_PARTITIONS];
};

static int by_text(const void *left, const void *right)
{
	return strcmp((*(struct lt_class *const *)left)->text, (*(struct lt_class *const *)right)->text);
}

static int by_names(const void *left, const void *right)
{
	const struct lt_stream *a = *(struct lt_stream *const *)left, *b = *(struct lt_stream *const *)right;
	int order = strcmp(a->schema, b->schema);
	return order ? order : strcmp(a->source, b->source);
}

static int by_stream_and_group(const void *left, const void *right)
{
	const struct lt_part *a = *(struct lt_part *const *)left, *b = *(struct lt_part *const *)right;
	return a->stream != b->stream ? by_names(&a->stream, &b->stream) : strcmp(a->group, b->group);
}

/* Which classes came before an overflow is chance, so none is kept. */
static uint32_t *recode_classes(struct lt_stream *stream)
{
	uint32_t *codes = g_new0(uint32_t, stream->classes->len + 1);
	g_ptr_array_sort(stream->classes, by_text);
	for (guint i = 0; i < stream->classes->len; i++) {
		struct lt_class *known = stream->classes->pdata[i];
		codes[known->code] =
		    stream->overflowed ? lt_unlisted_code(known->kind, lt_label_number(known->text)) : i + 1;
		known->code = i + 1;
	}
	if (stream->overflowed) {
		g_hash_table_remove_all(stream->class_of);
		g_ptr_array_set_size(stream->classes, 0);
	}
	return codes;
}

static int compare_entries(const void *left, const void *right)
{
	return lt_entry_precedes(right, left) - lt_entry_precedes(left, right);
}

static void insertion_sort(struct lt_entry *entries, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		if (!lt_entry_precedes(&entries[i], &entries[i - 1]))
			continue;
		struct lt_entry moved = entries[i];
		size_t at = i;
		for (; at > 0 && lt_entry_precedes(&moved, &entries[at - 1]); at--)
			entries[at] = entries[at - 1];
		entries[at] = moved;
	}
}

/* Deals the entries into more buckets than there are of them, which leaves them all but sorted. Meanwhile
 * the partition that comes next is fetched from memory. */
static void sort_into(struct lt_entry *sorted, const struct lt_partition *partition,
    const struct lt_partition *coming, const struct recoding *recodings)
{
	unsigned bits = g_bit_storage(partition->count) + 1;
	g_autofree uint32_t *starts = g_new0(uint32_t, ((size_t)1 << bits) + 1);
	const struct lt_entry_block *blocks = (struct lt_entry_block *)partition->blocks->data;
	for (guint b = 0; b < partition->blocks->len; b++) {
		const struct lt_entry *next = lt_block_after(partition, b);
		for (size_t i = 0; i < blocks[b].count; i++) {
			__builtin_prefetch(next + i);
			starts[blocks[b].entries[i].hash >> (64 - bits)]++;
		}
	}
	uint32_t bits_used = 0, total = 0;
	for (size_t bucket = 0; bucket < (size_t)1 << bits; bucket++) {
		uint32_t count = starts[bucket];
		bits_used |= count;
		starts[bucket] = total;
		total += count;
	}
	for (guint b = 0; b < partition->blocks->len; b++) {
		const struct lt_entry_block block = blocks[b];
		const struct lt_entry *ahead = coming && b < coming->blocks->len
		    ? lt_partition_at(coming, (size_t)b * LT_BLOCK_ENTRIES)
		    : block.entries;
		for (size_t i = 0; i < block.count; i++) {
			__builtin_prefetch(ahead + i, 0, 1);
			struct lt_entry entry = block.entries[i];
			const struct recoding *recoding = &recodings[lt_entry_part(&entry)];
			entry.tag += recoding->part - lt_entry_part(&entry);
			entry.label = entry.label & LT_UNLISTED ? entry.label : recoding->labels[entry.label];
			sorted[starts[entry.hash >> (64 - bits)]++] = entry;
		}
	}
	if (bits_used >= CROWDED)
		qsort(sorted, partition->count, sizeof *sorted, compare_entries);
	else
		insertion_sort(sorted, partition->count);
}

/* Looks at the rows whose item has an earlier one. Counts by stream those for which that is of their schema.
 */
static struct lt_duplicates find_duplicates(
    const LtIndex *index, size_t p, const struct lt_entry *sorted, size_t *seconds)
{
	struct lt_duplicates found = { 0 };
	for (size_t i = 1; i < index->partitions[p].count; i++) {
		if (!lt_same_item(&sorted[i - 1], &sorted[i]))
			continue;
		const struct lt_part *earlier = index->parts->pdata[lt_entry_part(&sorted[i - 1])];
		const struct lt_part *later = index->parts->pdata[lt_entry_part(&sorted[i])];
		seconds[later->stream->code] += earlier->stream->schema == later->stream->schema;
		if (earlier->stream == later->stream)
			found = (struct lt_duplicates){ found.count + 1, lt_entry_key(&sorted[i], p),
				later->stream };
	}
	return found;
}

static void sort_partitions(void *data, size_t thread)
{
	(void)thread;
	struct sorting *sorting = data;
	g_autoptr(GArray) room = g_array_new(FALSE, FALSE, sizeof(struct lt_entry));
	const GPtrArray *streams = sorting->index->streams;
	g_autofree size_t *seconds = g_new0(size_t, streams->len);
	for (size_t p = atomic_fetch_add(&sorting->next, 1), next; p < LT_PARTITIONS; p = next) {
		next = atomic_fetch_add(&sorting->next, 1);
		struct lt_partition *partition = &sorting->index->partitions[p];
		struct lt_entry *sorted =
		    (struct lt_entry *)g_array_set_size(room, (guint)partition->count + 1)->data;
		sort_into(sorted, partition, next < LT_PARTITIONS ? &sorting->index->partitions[next] : NULL,
		    sorting->recodings);
		sorting->duplicates[p] = find_duplicates(sorting->index, p, sorted, seconds);
		g_array_set_size(
		    partition->blocks, (guint)((partition->count + LT_BLOCK_ENTRIES - 1) / LT_BLOCK_ENTRIES));
		for (size_t at = 0; at < partition->count; at += LT_BLOCK_ENTRIES) {
			struct lt_entry_block *block =
			    &g_array_index(partition->blocks, struct lt_entry_block, at / LT_BLOCK_ENTRIES);
			block->count = MIN(LT_BLOCK_ENTRIES, partition->count - at);
			memcpy(block->entries, sorted + at, block->count * sizeof *sorted);
		}
	}
	for (guint i = 0; i < streams->len; i++)
		((struct lt_stream *)streams->pdata[i])->second_rows += seconds[i];
}

struct lt_duplicates lt_index_finish(LtIndex *index, size_t threads)
{
	g_autoptr(GPtrArray) label_codes = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_sort(index->streams, by_names);
	for (guint i = 0; i < index->streams->len; i++) {
		struct lt_stream *stream = index->streams->pdata[i];
		stream->code = i;
		stream->second_rows = 0;
		g_ptr_array_add(label_codes, recode_classes(stream));
	}
	g_autofree struct recoding *recodings = g_new(struct recoding, index->parts->len);
	g_ptr_array_sort(index->parts, by_stream_and_group);
	for (guint i = 0; i < index->parts->len; i++) {
		struct lt_part *part = index->parts->pdata[i];
		recodings[part->code] = (struct recoding){ i, label_codes->pdata[part->stream->code] };
		part->code = i;
	}
	g_array_sort(index->kept, lt_compare_kept);

	struct sorting sorting = { .index = index, .recodings = recodings };
	index->threads = index->slabs->len > 1 ? threads : 1;
	lt_in_parallel(index->threads, sort_partitions, &sorting);
	struct lt_duplicates all = { 0 };
	for (size_t p = 0; p < LT_PARTITIONS; p++) {
		if (sorting.duplicates[p].count > 0) {
			sorting.duplicates[p].count += all.count;
			all = sorting.duplicates[p];
		}
	}
	return all;
}
