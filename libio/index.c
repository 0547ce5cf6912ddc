#include "libio/index.h"

#include <sys/mman.h>

#include "libio/pipeline.h"

enum { SLAB_BLOCKS = 256, SLAB_BYTES = sizeof(struct lt_entry) * LT_BLOCK_ENTRIES * SLAB_BLOCKS };

/* The coarse bits of a quiet NaN, with room for a kind. */
static const uint32_t not_a_number = 0x7FC00000 >> 1, kind_mask = 15;

uint32_t lt_unlisted_code(enum lt_label_kind kind, double number)
{
	return LT_UNLISTED | (kind == LT_NUMBER ? lt_coarse_bits(number) : not_a_number | kind);
}

enum lt_label_kind lt_unlisted_kind(uint32_t code)
{
	return isnan(lt_coarse_number(code)) ? (enum lt_label_kind)(code & kind_mask) : LT_NUMBER;
}

void lt_tally_add(struct lt_tally *sum, const struct lt_tally *more)
{
	sum->rows += more->rows;
	sum->with_confidence += more->with_confidence;
	sum->outside += more->outside;
	sum->digest[0] += more->digest[0];
	sum->digest[1] += more->digest[1];
	sum->keys += more->keys;
	sum->kinds |= more->kinds;
	sum->min = fmin(sum->min, more->min);
	sum->max = fmax(sum->max, more->max);
}

bool lt_keep_earlier(struct lt_place *place, struct lt_place other)
{
	int order = !other.file         ? 1
	    : !place->file              ? -1
	    : other.file == place->file ? 0
	                                : strcmp(other.file, place->file);
	if (order > 0 || (order == 0 && other.line >= place->line))
		return false;
	*place = other;
	return true;
}

static void free_stream(void *data)
{
	struct lt_stream *stream = data;
	g_hash_table_unref(stream->class_of);
	g_ptr_array_unref(stream->classes);
	g_free(stream);
}

static void free_slab(void *pages)
{
	(void)munmap(pages, SLAB_BYTES);
}

LtIndex *lt_index_new(GPtrArray *schemes, const char *by)
{
	LtIndex *index = g_new(LtIndex, 1);
	*index = (LtIndex){
		.schemes = g_ptr_array_ref(schemes),
		.by = g_intern_string(by),
		.keeps_fields = true,
		.streams = g_ptr_array_new_with_free_func(free_stream),
		.parts = g_ptr_array_new_with_free_func(g_free),
		.kept = g_array_new(FALSE, FALSE, sizeof(struct lt_kept)),
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.strings = g_string_chunk_new(16 << 10),
		.stream_of = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.part_of = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.slabs = g_ptr_array_new_with_free_func(free_slab),
	};
	for (size_t p = 0; p < LT_PARTITIONS; p++)
		index->partitions[p].blocks = g_array_new(FALSE, FALSE, sizeof(struct lt_entry_block));
	return index;
}

/* Giving the pages back takes a tenth as long as the scan, unless threads share it. */
static void release_slabs(void *data, size_t thread)
{
	const LtIndex *index = data;
	for (size_t i = thread; i < index->slabs->len; i += index->threads)
		(void)madvise(index->slabs->pdata[i], SLAB_BYTES, MADV_DONTNEED);
}

void lt_index_free(LtIndex *index)
{
	if (index->threads > 1)
		lt_in_parallel(index->threads, release_slabs, index);
	for (size_t p = 0; p < LT_PARTITIONS; p++)
		g_array_unref(index->partitions[p].blocks);
	g_clear_pointer(&index->mapping, g_mapped_file_unref);
	json_decref(index->about);
	g_ptr_array_unref(index->slabs);
	g_hash_table_unref(index->part_of);
	g_hash_table_unref(index->stream_of);
	g_string_chunk_free(index->strings);
	g_array_unref(index->kept);
	g_ptr_array_unref(index->parts);
	g_ptr_array_unref(index->streams);
	g_ptr_array_unref(index->schemes);
	g_free(index);
}

static const char *save(LtIndex *index, struct lt_text text)
{
	return g_string_chunk_insert_len(index->strings, text.at, (gssize)text.length);
}

/* Predictions that name no schema belong to the one that the user names. */
static const LtScheme *scheme_for(const GPtrArray *schemes, const char *schema)
{
	for (guint i = 0; i < schemes->len; i++) {
		const LtScheme *scheme = schemes->pdata[i];
		if (!scheme->name || g_str_equal(scheme->name, schema) ||
		    (schemes->len == 1 && g_str_equal(schema, LT_DEFAULT_SCHEMA)))
			return scheme;
	}
	return NULL;
}

/* The byte between the names is not UTF-8, so no two pairs give the same string. */
static char *join_names(struct lt_text first, struct lt_text second)
{
	return g_strdup_printf("%.*s\xFF%.*s", (int)first.length, first.at, (int)second.length, second.at);
}

static struct lt_stream *stream_for(
    LtIndex *index, const char *name, struct lt_text schema, struct lt_text source)
{
	struct lt_stream *stream = g_hash_table_lookup(index->stream_of, name);
	if (stream || index->streams->len == LT_MAX_STREAMS)
		return stream;
	stream = g_new(struct lt_stream, 1);
	*stream =
	    (struct lt_stream){ .schema = g_string_chunk_insert_const(index->strings, save(index, schema)),
		    .source = save(index, source),
		    .code = index->streams->len,
		    .classes = g_ptr_array_new_with_free_func(g_free),
		    .class_of = g_hash_table_new(g_str_hash, g_str_equal),
		    .tally = LT_NO_ROWS };
	stream->scheme = scheme_for(index->schemes, stream->schema);
	g_ptr_array_add(index->streams, stream);
	g_hash_table_insert(index->stream_of, g_strdup(name), stream);
	return stream;
}

struct lt_part *lt_index_part(
    LtIndex *index, struct lt_text schema, struct lt_text source, struct lt_text group)
{
	schema = schema.length ? schema : lt_text_of(LT_DEFAULT_SCHEMA);
	source = source.length ? source : lt_text_of(LT_DEFAULT_SOURCE);
	g_autofree char *stream_name = join_names(schema, source),
	                *name = join_names(lt_text_of(stream_name), group);
	pthread_mutex_lock(&index->lock);
	struct lt_stream *stream = stream_for(index, stream_name, schema, source);
	struct lt_part *part = g_hash_table_lookup(index->part_of, name);
	if (!part && stream && index->parts->len < LT_MAX_PARTS) {
		part = g_new(struct lt_part, 1);
		*part = (struct lt_part){ stream, save(index, group), index->parts->len };
		g_ptr_array_add(index->parts, part);
		g_hash_table_insert(index->part_of, g_strdup(name), part);
	}
	pthread_mutex_unlock(&index->lock);
	return part;
}

static struct lt_cell save_cell(LtIndex *index, struct lt_cell cell)
{
	return (struct lt_cell){ { save(index, cell.text), cell.text.length }, cell.type };
}

/* Of a class's spellings the shortest stands, then the first in byte order, so that row order has no effect.
 */
static int compare_spellings(struct lt_cell a, struct lt_cell b)
{
	if (a.text.length != b.text.length)
		return a.text.length < b.text.length ? -1 : 1;
	int order = memcmp(a.text.at, b.text.at, a.text.length);
	return order ? order : (b.type == LT_LITERAL) - (a.type == LT_LITERAL);
}

static struct lt_class *class_for(LtIndex *index, struct lt_stream *stream, const struct lt_class *wanted)
{
	struct lt_class *known = g_hash_table_lookup(stream->class_of, wanted->text);
	if (known) {
		int order = compare_spellings(wanted->spelling, known->spelling);
		stream->respelled = stream->respelled || order != 0;
		if (order < 0)
			known->spelling = save_cell(index, wanted->spelling);
		return known;
	}
	stream->class_bytes += strlen(wanted->text);
	stream->overflowed = stream->overflowed || wanted->kind > LT_STRUCTURE ||
	    stream->classes->len == LT_MAX_CLASSES || stream->class_bytes > LT_MAX_CLASS_BYTES;
	if (stream->overflowed)
		return NULL;
	struct lt_class *made = g_new(struct lt_class, 1);
	*made = (struct lt_class){ save(index, lt_text_of(wanted->text)), save_cell(index, wanted->spelling),
		wanted->kind, stream->classes->len + 1 };
	g_ptr_array_add(stream->classes, made);
	g_hash_table_insert(stream->class_of, (char *)made->text, made);
	return made;
}

struct lt_class lt_index_class(LtIndex *index, struct lt_stream *stream, const struct lt_class *wanted)
{
	pthread_mutex_lock(&index->lock);
	const struct lt_class *found = class_for(index, stream, wanted);
	struct lt_class copy = found ? *found : (struct lt_class){ 0 };
	pthread_mutex_unlock(&index->lock);
	return copy;
}

struct lt_entry *lt_index_block(LtIndex *index, struct lt_slab *slab)
{
	if (slab->blocks_left > 0)
		return slab->entries + --slab->blocks_left * LT_BLOCK_ENTRIES;
	/* From a thread's second slab on, one call takes the place of a fault for each page. Huge pages would
	 * be quicker still on a busy machine, but a virtual machine that has been idle takes far longer to
	 * find them. */
	void *pages = mmap(NULL, SLAB_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (pages == MAP_FAILED)
		g_error("out of memory for the index");
#ifdef MADV_POPULATE_WRITE
	if (slab->entries)
		(void)madvise(pages, SLAB_BYTES, MADV_POPULATE_WRITE);
#endif
	pthread_mutex_lock(&index->lock);
	g_ptr_array_add(index->slabs, pages);
	pthread_mutex_unlock(&index->lock);
	*slab = (struct lt_slab){ pages, SLAB_BLOCKS - 1 };
	return slab->entries + slab->blocks_left * LT_BLOCK_ENTRIES;
}

void lt_index_keep(LtIndex *index, struct lt_kept kept)
{
	pthread_mutex_lock(&index->lock);
	kept.label = g_string_chunk_insert(index->strings, kept.label);
	kept.row = g_string_chunk_insert(index->strings, kept.row);
	g_array_append_val(index->kept, kept);
	pthread_mutex_unlock(&index->lock);
}

size_t lt_index_find(const LtIndex *index, struct lt_key key)
{
	const struct lt_partition *partition = &index->partitions[lt_partition_of(key)];
	const struct lt_entry wanted = { .hash = key.hash, .tag = (uint32_t)key.spare << LT_PART_BITS };
	size_t low = 0, high = partition->count;
	/* Hashes are uniform, so a few guesses from the distance in hash come within a cache line. */
	double per_hash = (double)partition->count * 0x1p-64, guess = (double)key.hash * per_hash;
	for (size_t probes = 0; low < high; probes++) {
		size_t at = probes < 8 ? (size_t)CLAMP(guess, (double)low, (double)(high - 1))
		                       : low + (high - low) / 2;
		const struct lt_entry *entry = lt_partition_at(partition, at);
		if (lt_entry_precedes(entry, &wanted))
			low = at + 1;
		else
			high = at;
		guess = (double)at + ((double)key.hash - (double)entry->hash) * per_hash;
	}
	return low < partition->count && lt_same_item(lt_partition_at(partition, low), &wanted)
	    ? low
	    : partition->count;
}

int lt_compare_kept(const void *left, const void *right)
{
	const struct lt_kept *a = left, *b = right;
	int order = lt_key_compare(a->key, b->key);
	return order ? order : (int)a->stream->code - (int)b->stream->code;
}

const struct lt_kept *lt_index_kept(const LtIndex *index, struct lt_key key, const struct lt_stream *stream)
{
	const struct lt_kept wanted = { .key = key, .stream = stream };
	return index->kept->len
	    ? bsearch(&wanted, index->kept->data, index->kept->len, sizeof wanted, lt_compare_kept)
	    : NULL;
}
