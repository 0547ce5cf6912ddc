/* Finishing an index: codes that threads gave out in any order are replaced by ones in the order of the
 * names, and each partition is sorted while it is in cache. An item's rows then lie side by side. */
#include <stdatomic.h>

#include "libio/index.h"
#include "libio/pipeline.h"

/* From this many entries in a bucket, a power of two, insertion would be slow. Only repeated ids get there.
 */
enum { CROWDED = 256 };

/* A partition with more entries than this would not stay in cache, and is first dealt into pieces. */
enum { CACHED_ENTRIES = 32768, MOST_PIECE_BITS = 8 };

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

/* Each thread's own. */
struct sorter {
	struct sorting *sorting;
	GArray *room;      /* struct lt_entry */
	GPtrArray *spares; /* blocks whose entries have been moved */
	struct lt_slab slab;
	size_t *second_rows; /* by stream */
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
 * the partition that comes next is fetched from memory. The hashes' first bits may be shared by all. */
static void sort_into(struct lt_entry *sorted, const struct lt_partition *partition, unsigned shared_bits,
    const struct lt_partition *coming, const struct recoding *recodings)
{
	unsigned bits = g_bit_storage(partition->count) + 1;
	g_autofree uint32_t *starts = g_new0(uint32_t, ((size_t)1 << bits) + 1);
	const struct lt_entry_block *blocks = (struct lt_entry_block *)partition->blocks->data;
	for (guint b = 0; b < partition->blocks->len; b++) {
		const struct lt_entry *next = lt_block_after(partition, b);
		for (size_t i = 0; i < blocks[b].count; i++) {
			__builtin_prefetch(next + i);
			starts[blocks[b].entries[i].hash << shared_bits >> (64 - bits)]++;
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
			sorted[starts[entry.hash << shared_bits >> (64 - bits)]++] = entry;
		}
	}
	if (bits_used >= CROWDED)
		qsort(sorted, partition->count, sizeof *sorted, compare_entries);
	else
		insertion_sort(sorted, partition->count);
}

/* Looks at the rows whose item has an earlier one. */
static void find_duplicates(struct sorter *sorter, size_t p, const struct lt_entry *sorted, size_t count)
{
	struct lt_duplicates *found = &sorter->sorting->duplicates[p];
	for (size_t i = 1; i < count; i++) {
		if (!lt_same_item(&sorted[i - 1], &sorted[i]))
			continue;
		const struct lt_stream
		    *earlier = lt_part_at(sorter->sorting->index, lt_entry_part(&sorted[i - 1]))->stream,
		    *later = lt_part_at(sorter->sorting->index, lt_entry_part(&sorted[i]))->stream;
		sorter->second_rows[later->code] += earlier->schema == later->schema;
		if (earlier == later)
			*found =
			    (struct lt_duplicates){ found->count + 1, lt_entry_key(&sorted[i], p), later };
	}
}

/* The last block of a partition that is being filled, or a new one if that is full. */
static inline struct lt_entry_block *open_block(struct sorter *sorter, struct lt_partition *partition)
{
	if (partition->count % LT_BLOCK_ENTRIES == 0) {
		GPtrArray *spares = sorter->spares;
		struct lt_entry_block block = { spares->len > 0
			    ? g_ptr_array_steal_index_fast(spares, spares->len - 1)
			    : lt_index_block(sorter->sorting->index, &sorter->slab),
			0 };
		g_array_append_val(partition->blocks, block);
	}
	return &g_array_index(partition->blocks, struct lt_entry_block, partition->blocks->len - 1);
}

/* Empties a partition into pieces, by the first bits of the hashes. Each block is used again once it is read.
 */
static void deal(
    struct sorter *sorter, struct lt_partition *partition, struct lt_partition *pieces, unsigned bits)
{
	for (guint b = 0; b < partition->blocks->len; b++) {
		const struct lt_entry_block block =
		    g_array_index(partition->blocks, struct lt_entry_block, b);
		const struct lt_entry *next = lt_block_after(partition, b);
		for (size_t i = 0; i < block.count; i++) {
			__builtin_prefetch(next + i);
			struct lt_partition *piece = &pieces[block.entries[i].hash >> (64 - bits)];
			struct lt_entry_block *open = open_block(sorter, piece);
			open->entries[open->count++] = block.entries[i];
			piece->count++;
		}
		g_ptr_array_add(sorter->spares, block.entries);
	}
	*partition = (struct lt_partition){ g_array_set_size(partition->blocks, 0), 0 };
}

/* Empties a piece of partition p, which may be all of it, and adds its entries to the partition in order. */
static void sort_piece(struct sorter *sorter, size_t p, struct lt_partition *piece, unsigned shared_bits,
    const struct lt_partition *coming)
{
	const size_t count = piece->count;
	struct lt_entry *sorted = (struct lt_entry *)g_array_set_size(sorter->room, (guint)count + 1)->data;
	sort_into(sorted, piece, shared_bits, coming, sorter->sorting->recodings);
	find_duplicates(sorter, p, sorted, count);
	for (guint b = 0; b < piece->blocks->len; b++)
		g_ptr_array_add(
		    sorter->spares, g_array_index(piece->blocks, struct lt_entry_block, b).entries);
	*piece = (struct lt_partition){ g_array_set_size(piece->blocks, 0), 0 };

	struct lt_partition *partition = &sorter->sorting->index->partitions[p];
	for (size_t at = 0, length; at < count; at += length) {
		struct lt_entry_block *open = open_block(sorter, partition);
		length = MIN(LT_BLOCK_ENTRIES - open->count, count - at);
		memcpy(open->entries + open->count, sorted + at, length * sizeof *sorted);
		open->count += length;
		partition->count += length;
	}
}

static void sort_in_pieces(struct sorter *sorter, size_t p)
{
	struct lt_partition *partition = &sorter->sorting->index->partitions[p], pieces[1 << MOST_PIECE_BITS];
	const unsigned bits = MIN(g_bit_storage(partition->count / CACHED_ENTRIES), MOST_PIECE_BITS);
	const size_t count = (size_t)1 << bits;
	for (size_t i = 0; i < count; i++)
		pieces[i] =
		    (struct lt_partition){ g_array_new(FALSE, FALSE, sizeof(struct lt_entry_block)), 0 };
	deal(sorter, partition, pieces, bits);
	for (size_t i = 0; i < count; i++) {
		sort_piece(sorter, p, &pieces[i], bits, i + 1 < count ? &pieces[i + 1] : NULL);
		g_array_unref(pieces[i].blocks);
	}
}

static void sort_partitions(void *data, size_t thread)
{
	(void)thread;
	struct sorting *sorting = data;
	struct lt_partition *partitions = sorting->index->partitions;
	const GPtrArray *streams = sorting->index->streams;
	g_autoptr(GArray) room = g_array_new(FALSE, FALSE, sizeof(struct lt_entry));
	g_autoptr(GPtrArray) spares = g_ptr_array_new();
	g_autofree size_t *second_rows = g_new0(size_t, streams->len + 1);
	struct sorter sorter = {
		.sorting = sorting, .room = room, .spares = spares, .second_rows = second_rows
	};
	for (size_t p = atomic_fetch_add(&sorting->next, 1), next; p < LT_PARTITIONS; p = next) {
		next = atomic_fetch_add(&sorting->next, 1);
		if (partitions[p].count > CACHED_ENTRIES)
			sort_in_pieces(&sorter, p);
		else
			sort_piece(
			    &sorter, p, &partitions[p], 0, next < LT_PARTITIONS ? &partitions[next] : NULL);
	}
	for (guint i = 0; i < streams->len; i++)
		((struct lt_stream *)streams->pdata[i])->second_rows += second_rows[i];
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
