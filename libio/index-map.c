/* Using a stored index where it lies. Its entries are those of a finished index, so only the header is read.
 */
#include <fcntl.h>
#include <unistd.h>

#include "libio/document.h"
#include "libio/index-loading.h"
#include "libio/pipeline.h"

enum { WORD = sizeof(uint64_t) };
G_STATIC_ASSERT(sizeof(struct lt_entry) == 3 * sizeof(uint64_t));

struct checking {
	const struct lt_loading *loading;
	struct lt_text bytes;
	bool checksum_matches, entries_are_sound;
};

static json_t *stored_stream(const struct lt_loading *loading, size_t code)
{
	return json_array_get(json_object_get(loading->header, "streams"), code);
}

static void restore_about(const struct lt_loading *loading)
{
	loading->index->about = json_incref(json_object_get(loading->header, "about"));
	for (size_t i = 0; i < loading->stream_count; i++) {
		struct lt_stream *stream = loading->streams[i].stream;
		const json_t *json = stored_stream(loading, i);
		stream->respelled = stream->respelled || json_is_true(json_object_get(json, "respelled"));
	}
}

/* Whether loading would keep every entry, and give every stream, class and part the code that it has. */
static bool codes_stand(const struct lt_loading *loading)
{
	bool same = true;
	for (size_t i = 0; same && i < loading->part_count; i++)
		same = loading->parts[i].code == i;
	for (size_t i = 0; same && i < loading->stream_count; i++) {
		const struct lt_stored_stream *stored = &loading->streams[i];
		same = stored->stream->code == i &&
		    (stored->stream->scheme || lt_get_count(stored_stream(loading, i), "rows") == 0);
		for (size_t code = 1; same && code <= stored->class_count; code++)
			same = stored->codes[code] == code;
	}
	return same;
}

static struct lt_text bytes_of(GMappedFile *mapping)
{
	return (struct lt_text){ g_mapped_file_get_contents(mapping), g_mapped_file_get_length(mapping) };
}

/* NULL if the entries cannot be used as they are. */
static GMappedFile *map_if_usable(const struct lt_loading *loading, int fd)
{
	if (G_BYTE_ORDER != G_LITTLE_ENDIAN || loading->partitions_at % WORD != 0 || !codes_stand(loading))
		return NULL;
	g_autoptr(GMappedFile) mapping = g_mapped_file_new_from_fd(fd, FALSE, NULL);
	return mapping && lt_text_starts(bytes_of(mapping), LT_INDEX_MAGIC) ? g_steal_pointer(&mapping)
	                                                                    : NULL;
}

/* Even a trusted file must have the length that its counts imply, or a block could lie outside it. */
static bool point_blocks(LtIndex *index, struct lt_text bytes, size_t at)
{
	for (size_t p = 0; p < LT_PARTITIONS; p++) {
		if (at + WORD > bytes.length)
			return false;
		uint64_t count = lt_word_at(bytes.at + at);
		at += WORD;
		if (count > (bytes.length - at) / sizeof(struct lt_entry))
			return false;
		struct lt_entry *entries = (struct lt_entry *)(bytes.at + at);
		for (size_t i = 0; i < count; i += LT_BLOCK_ENTRIES) {
			struct lt_entry_block block = { entries + i, MIN(LT_BLOCK_ENTRIES, count - i) };
			g_array_append_val(index->partitions[p].blocks, block);
		}
		index->partitions[p].count = count;
		at += count * sizeof *entries;
	}
	return at + WORD == bytes.length;
}

static bool partition_is_sound(const struct lt_loading *loading, const struct lt_partition *partition)
{
	const struct lt_entry *entries = partition->count > 0 ? lt_partition_at(partition, 0) : NULL;
	for (size_t i = 0; entries && i < partition->count; i++)
		if (!lt_entry_is_sound(loading, &entries[i]) ||
		    !loading->parts[lt_entry_part(&entries[i])].stored->stream->scheme ||
		    (i > 0 && lt_entry_precedes(&entries[i], &entries[i - 1])))
			return false;
	return true;
}

static bool kept_rows_are_sorted(const GArray *kept)
{
	const struct lt_kept *rows = (struct lt_kept *)kept->data;
	for (guint i = 1; i < kept->len; i++)
		if (lt_compare_kept(&rows[i - 1], &rows[i]) > 0)
			return false;
	return true;
}

/* The checksum cannot be split, but the entries can be looked at meanwhile. */
static void check_one_way(void *data, size_t thread)
{
	struct checking *checking = data;
	if (thread == 0) {
		size_t summed = checking->bytes.length - WORD;
		checking->checksum_matches =
		    XXH3_64bits(checking->bytes.at, summed) == lt_word_at(checking->bytes.at + summed);
		return;
	}
	bool sound = kept_rows_are_sorted(checking->loading->index->kept);
	for (size_t p = 0; sound && p < LT_PARTITIONS; p++)
		sound = partition_is_sound(checking->loading, &checking->loading->index->partitions[p]);
	checking->entries_are_sound = sound;
}

static bool use_mapping(const struct lt_loading *loading, bool check)
{
	struct checking checking = { loading, bytes_of(loading->index->mapping), !check, !check };
	if (!point_blocks(loading->index, checking.bytes, loading->partitions_at))
		return lt_loading_damaged(loading);
	if (check)
		lt_in_parallel(2, check_one_way, &checking);
	return (checking.checksum_matches && checking.entries_are_sound) || lt_loading_damaged(loading);
}

static bool map_file(LtIndex *index, const struct lt_file *file, bool check, GError **error)
{
	g_autoptr(LtInput) input = lt_input_open(file, error);
	if (!input)
		return false;
	if (!lt_is_stored_index(input))
		return lt_fail(error, "%s: this is not an index; make one with lt-scan", file->name);
	struct lt_loading loading = {
		.index = index, .indexer = lt_indexer_new(index, NULL, true), .same_schemes = true
	};
	bool ok = lt_loading_begin(&loading, input, error) && lt_load_header(&loading);
	if (ok) {
		restore_about(&loading);
		index->mapping = map_if_usable(&loading, file->fd);
		ok = index->mapping ? use_mapping(&loading, check) : lt_load_entries(&loading);
	}
	lt_indexer_close(loading.indexer);
	lt_loading_clear(&loading);
	if (ok && !index->mapping)
		(void)lt_index_finish(index, 1);
	return ok;
}

bool lt_index_map(LtIndex *index, const char *path, bool check, GError **error)
{
	/* One descriptor, so that the header and the entries are of one file even if it is being replaced. */
	const struct lt_file file = { (char *)path, open(path, O_RDONLY | O_CLOEXEC), -1 };
	if (file.fd < 0)
		return lt_fail_errno(error, path);
	bool ok = map_file(index, &file, check, error);
	close(file.fd);
	return ok;
}
