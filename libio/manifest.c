#include "libio/manifest.h"

#include "libio/document.h"
#include "libio/index-loading.h"

static json_t *shards_of(const LtIndex *whole)
{
	return json_object_get(whole->about, "shards");
}

static struct lt_tally tally_in(const LtIndex *shard, const struct lt_stream *wanted)
{
	for (guint i = 0; i < shard->streams->len; i++) {
		const struct lt_stream *stream = shard->streams->pdata[i];
		if (g_str_equal(stream->schema, wanted->schema) &&
		    g_str_equal(stream->source, wanted->source))
			return stream->tally;
	}
	return LT_NO_ROWS;
}

static struct lt_tally listed_tally(const json_t *shard, size_t stream)
{
	const json_t *listed = json_array_get(shard, stream);
	struct lt_tally tally = LT_NO_ROWS;
	tally.rows = lt_get_count(listed, "rows");
	lt_digest_from_text(lt_get_string(listed, "digest"), tally.digest);
	return tally;
}

static bool same_rows(struct lt_tally a, struct lt_tally b)
{
	return a.rows == b.rows && a.digest[0] == b.digest[0] && a.digest[1] == b.digest[1];
}

void lt_manifest_list(LtIndex *whole, const LtIndex *shard)
{
	json_t *listed = json_array();
	for (guint i = 0; i < whole->streams->len; i++) {
		struct lt_tally tally = tally_in(shard, whole->streams->pdata[i]);
		g_autofree char *digest = lt_digest_as_text(tally.digest);
		json_array_append_new(
		    listed, json_pack("{s:o, s:s}", "rows", lt_json_count(tally.rows), "digest", digest));
	}
	if (!whole->about)
		whole->about = json_pack("{s:[]}", "shards");
	json_array_append_new(shards_of(whole), listed);
}

bool lt_manifest_adds_up(const LtIndex *whole)
{
	for (guint i = 0; i < whole->streams->len; i++) {
		const struct lt_stream *stream = whole->streams->pdata[i];
		struct lt_tally sum = LT_NO_ROWS;
		LT_EACH (shard, shards_of(whole)) {
			struct lt_tally tally = listed_tally(shard, i);
			lt_tally_add(&sum, &tally);
		}
		if (stream->scheme && !same_rows(sum, stream->tally))
			return false;
	}
	return true;
}

bool lt_manifest_has(const LtIndex *whole, const LtIndex *shard)
{
	bool found = false;
	for (size_t at = 0; !found && at < json_array_size(shards_of(whole)); at++) {
		found = true;
		for (guint i = 0; found && i < whole->streams->len; i++) {
			const struct lt_stream *stream = whole->streams->pdata[i];
			found = !stream->scheme ||
			    same_rows(listed_tally(json_array_get(shards_of(whole), at), i),
			        tally_in(shard, stream));
		}
	}
	return found;
}

static bool load(LtIndex *index, const struct lt_file *file, bool entries, GError **error)
{
	g_autoptr(LtInput) input = lt_input_open(file, error);
	if (!input)
		return false;
	static const char other[] = "%s: this is not a manifest; make one with lt-scan --manifest";
	if (!lt_is_stored_index(input))
		return lt_fail(error, other, file->name);
	struct lt_loading loading = { .index = index, .indexer = lt_indexer_new(index, NULL, true) };
	bool ok = lt_loading_begin(&loading, input, error) &&
	    (lt_loading_shards(&loading) || lt_fail(error, other, file->name)) && lt_load_header(&loading) &&
	    (!entries || lt_load_entries(&loading));
	if (ok)
		index->about = json_incref(json_object_get(loading.header, "about"));
	lt_indexer_close(loading.indexer);
	lt_loading_clear(&loading);
	return ok;
}

bool lt_manifest_load(LtIndex *whole, LtIndex *shard, const struct lt_file *file, GError **error)
{
	if (!load(whole, file, true, error) || !load(shard, file, false, error))
		return false;
	(void)lt_index_finish(whole, 1);
	/* A result's digest vouches for the whole, and through this sum for each shard. */
	if (!lt_manifest_adds_up(whole) || !json_equal(whole->about, shard->about))
		return lt_fail(
		    error, "%s: the manifest is damaged; make it again with lt-scan --manifest", file->name);
	for (guint i = 0; i < shard->streams->len; i++)
		((struct lt_stream *)shard->streams->pdata[i])->tally = LT_NO_ROWS;
	return true;
}
