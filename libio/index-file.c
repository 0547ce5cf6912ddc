#include "libio/index-file.h"

#include <inttypes.h>

#include "libio/document.h"
#include "libio/index-loading.h"

enum { FORMAT = 1, ENTRY_WORDS = 3, BATCH_ENTRIES = 8192 };

bool lt_is_stored_index(const LtInput *input)
{
	return lt_input_starts(input, LT_INDEX_MAGIC);
}

char *lt_digest_as_text(const uint64_t digest[static 2])
{
	return g_strdup_printf("%016" PRIx64 " %016" PRIx64, digest[0], digest[1]);
}

void lt_digest_from_text(const char *text, uint64_t digest[static 2])
{
	char *second;
	digest[0] = g_ascii_strtoull(text, &second, 16);
	digest[1] = g_ascii_strtoull(second, NULL, 16);
}

static json_t *describe_stream(const struct lt_stream *stream)
{
	json_t *classes = json_array();
	for (guint i = 0; i < stream->classes->len; i++) {
		const struct lt_class *known = stream->classes->pdata[i];
		json_array_append_new(classes,
		    json_pack("[s, s%, b]", known->text, known->spelling.text.at, known->spelling.text.length,
		        known->spelling.type == LT_LITERAL));
	}
	const struct lt_tally *tally = &stream->tally;
	g_autofree char *digest = lt_digest_as_text(tally->digest);
	return json_pack("{s:s, s:s, s:I, s:I, s:I, s:s, s:i, s:o*, s:o*, s:b, s:o}", "schema",
	    stream->schema, "source", stream->source, "rows", (json_int_t)tally->rows, "with_confidence",
	    (json_int_t)tally->with_confidence, "outside", (json_int_t)tally->outside, "digest", digest,
	    "kinds", (int)tally->kinds, "min", json_real(tally->min), "max", json_real(tally->max),
	    "overflowed", stream->overflowed, "classes", classes);
}

static json_t *describe(const LtIndex *index)
{
	json_t *streams = json_array(), *parts = json_array(), *kept = json_array();
	for (guint i = 0; i < index->streams->len; i++) {
		const struct lt_stream *stream = index->streams->pdata[i];
		json_t *described = describe_stream(stream);
		if (stream->has_fields)
			json_object_set_new(described, "has_fields", json_true());
		/* This depends on how the rows were read, so a plain index leaves it out. */
		if (index->about)
			json_object_set_new(described, "respelled", json_boolean(stream->respelled));
		json_array_append_new(streams, described);
	}
	for (guint i = 0; i < index->parts->len; i++) {
		const struct lt_part *part = index->parts->pdata[i];
		json_array_append_new(parts, json_pack("[i, s]", (int)part->stream->code, part->group));
	}
	for (guint i = 0; i < index->kept->len; i++) {
		const struct lt_kept *row = &g_array_index(index->kept, struct lt_kept, i);
		json_array_append_new(kept,
		    json_pack("[s, i, s, s]", lt_request_of(row->key).text, (int)row->stream->code,
		        row->label, row->row));
	}
	return json_pack("{s:O*, s:s*, s:o, s:o, s:o}", "about", index->about, "by", index->by, "streams",
	    streams, "parts", parts, "kept", kept);
}

static void put_word(GString *bytes, uint64_t word)
{
	word = GUINT64_TO_LE(word);
	lt_append(bytes, (struct lt_text){ (const char *)&word, sizeof word });
}

static bool send(struct lt_channel *channel)
{
	struct lt_text bytes = lt_text_in(channel->bytes);
	XXH3_64bits_update(&channel->checksum, bytes.at, bytes.length);
	channel->bytes->len = 0;
	return lt_output_write(channel->output, bytes, channel->error);
}

bool lt_index_store(const LtIndex *index, LtOutput *output, GError **error)
{
	g_autoptr(GString) bytes = g_string_new(LT_INDEX_MAGIC), header = g_string_new(NULL);
	struct lt_channel channel = { .output = output, .bytes = bytes, .error = error };
	XXH3_64bits_reset(&channel.checksum);
	json_auto_t *description = describe(index);
	lt_document_append(header, description, false);
	/* Entries must be aligned if they are to be mapped. */
	while (header->len % sizeof(uint64_t) != 0)
		g_string_insert_c(header, (gssize)header->len - 1, ' ');
	put_word(bytes, FORMAT);
	put_word(bytes, header->len);
	lt_append(bytes, lt_text_in(header));
	for (size_t p = 0; p < LT_PARTITIONS; p++) {
		put_word(bytes, index->partitions[p].count);
		for (size_t i = 0; i < index->partitions[p].count; i++) {
			const struct lt_entry *entry = lt_partition_at(&index->partitions[p], i);
			uint64_t confidence;
			memcpy(&confidence, &entry->confidence, sizeof confidence);
			put_word(bytes, entry->hash);
			put_word(bytes, confidence);
			put_word(bytes, (uint64_t)entry->tag << 32 | entry->label);
			if (bytes->len >= BATCH_ENTRIES * sizeof *entry && !send(&channel))
				return false;
		}
	}
	if (!send(&channel))
		return false;
	put_word(bytes, XXH3_64bits_digest(&channel.checksum));
	return send(&channel);
}

static bool damaged(const struct lt_channel *channel)
{
	return lt_fail(channel->error, "%s: the index is damaged or cut short; make it again with lt-scan",
	    lt_input_name(channel->input));
}

bool lt_loading_damaged(const struct lt_loading *loading)
{
	return damaged(&loading->channel);
}

/* Reads in steps, so that a damaged length does not reserve the memory that it asks for. */
static bool receive(struct lt_channel *channel, uint64_t length)
{
	GString *bytes = channel->bytes;
	for (bytes->len = 0; bytes->len < length;) {
		gssize got =
		    lt_input_read(channel->input, bytes, MIN(length - bytes->len, 1 << 20), channel->error);
		if (got <= 0)
			return got == 0 && damaged(channel);
	}
	XXH3_64bits_update(&channel->checksum, bytes->str, bytes->len);
	return true;
}

static uint64_t word_at(const GString *bytes, size_t place)
{
	return lt_word_at(bytes->str + place * sizeof(uint64_t));
}

static bool load_classes(struct lt_loading *loading, struct lt_stored_stream *stored, json_t *classes)
{
	g_autoptr(GString) canonical = g_string_new(NULL);
	stored->class_count = json_array_size(classes);
	stored->codes = g_new0(uint32_t, stored->class_count + 1);
	for (size_t i = 0; i < stored->class_count; i++) {
		const char *text, *spelling;
		int literal;
		if (json_unpack(json_array_get(classes, i), "[s, s, b]", &text, &spelling, &literal) != 0)
			return damaged(&loading->channel);
		enum lt_label_kind kind = lt_label_canonical(lt_text_of(text), false, canonical);
		struct lt_cell cell = { lt_text_of(spelling), literal ? LT_LITERAL : LT_STRING };
		stored->codes[i + 1] =
		    lt_indexer_classify(loading->indexer, stored->stream, kind, canonical, cell).code;
	}
	return true;
}

/* A stream is made along with its first part. */
static bool load_stream(struct lt_loading *loading, struct lt_stored_stream *stored, json_t *json)
{
	struct lt_tally tally = LT_NO_ROWS;
	json_int_t rows, with_confidence, outside;
	const char *digest;
	int kinds, overflowed;
	json_t *classes;
	if (!stored->stream ||
	    json_unpack(json, "{s:I, s:I, s:I, s:s, s:i, s?F, s?F, s:b, s:o}", "rows", &rows,
	        "with_confidence", &with_confidence, "outside", &outside, "digest", &digest, "kinds", &kinds,
	        "min", &tally.min, "max", &tally.max, "overflowed", &overflowed, "classes", &classes) != 0)
		return damaged(&loading->channel);
	if (json_is_true(json_object_get(json, "has_fields")))
		stored->stream->has_fields = true;
	if (!stored->stream->scheme)
		return true;
	if (overflowed && stored->stream->scheme->labels && !loading->same_schemes)
		return lt_fail(loading->channel.error,
		    "%s: the index has too many distinct labels to match them to --scheme-labels; give the predictions instead",
		    lt_input_name(loading->channel.input));
	lt_digest_from_text(digest, tally.digest);
	tally.rows = (uint64_t)rows;
	tally.with_confidence = (uint64_t)with_confidence;
	tally.outside = (uint64_t)outside;
	tally.kinds = (unsigned)kinds;
	lt_tally_add(&stored->stream->tally, &tally);
	stored->overflowed = overflowed;
	stored->stream->overflowed = stored->stream->overflowed || overflowed;
	return load_classes(loading, stored, classes);
}

static bool load_part(struct lt_loading *loading, struct lt_stored_part *part, json_t *json, json_t *streams)
{
	int code;
	const char *schema, *source, *group;
	if (json_unpack(json, "[i, s]", &code, &group) != 0 ||
	    json_unpack(json_array_get(streams, (size_t)code), "{s:s, s:s}", "schema", &schema, "source",
	        &source) != 0)
		return damaged(&loading->channel);
	const struct lt_part *made = lt_index_part(loading->index, lt_text_of(schema), lt_text_of(source),
	    lt_text_of(loading->index->by ? group : ""));
	if (!made)
		return lt_fail(loading->channel.error, "%s: more sources, schemas or groups than the limit",
		    lt_input_name(loading->channel.input));
	loading->streams[code].stream = made->stream;
	*part = (struct lt_stored_part){ &loading->streams[code], made->code };
	return true;
}

static bool load_kept(struct lt_loading *loading, json_t *json)
{
	struct lt_kept kept = { 0 };
	const char *request;
	int code;
	if (json_unpack(json, "[s, i, s, s]", &request, &code, &kept.label, &kept.row) != 0 ||
	    (size_t)code >= loading->stream_count || !lt_request_parse(lt_text_of(request), &kept.key))
		return damaged(&loading->channel);
	kept.stream = loading->streams[code].stream;
	lt_index_keep(loading->index, kept);
	return true;
}

bool lt_loading_begin(struct lt_loading *loading, LtInput *input, GError **error)
{
	struct lt_channel *channel = &loading->channel;
	*channel = (struct lt_channel){ .input = input, .bytes = g_string_new(NULL), .error = error };
	XXH3_64bits_reset(&channel->checksum);
	if (!receive(channel, 3 * sizeof(uint64_t)))
		return false;
	if (word_at(channel->bytes, 1) != FORMAT)
		return lt_fail(channel->error,
		    "%s: the index is of format %" PRIu64
		    " and this labeltest reads format %d; upgrade it, or run lt-scan again",
		    lt_input_name(channel->input), word_at(channel->bytes, 1), FORMAT);
	if (!receive(channel, word_at(channel->bytes, 2)))
		return false;
	loading->partitions_at = 3 * sizeof(uint64_t) + channel->bytes->len;
	loading->header = json_loadb(channel->bytes->str, channel->bytes->len, 0, NULL);
	return loading->header || damaged(channel);
}

void lt_loading_clear(struct lt_loading *loading)
{
	for (size_t i = 0; i < loading->stream_count; i++)
		g_free(loading->streams[i].codes);
	g_free(loading->streams);
	g_free(loading->parts);
	json_decref(loading->header);
	g_string_free(loading->channel.bytes, TRUE);
}

bool lt_load_header(struct lt_loading *loading)
{
	struct lt_channel *channel = &loading->channel;
	json_t *streams, *parts, *kept;
	const char *by = "";
	if (json_unpack(loading->header, "{s?s, s:o, s:o, s:o}", "by", &by, "streams", &streams, "parts",
	        &parts, "kept", &kept) != 0)
		return damaged(channel);
	if (loading->index->by && !lt_same_name(lt_text_of(by), lt_text_of(loading->index->by)))
		return lt_fail(channel->error,
		    "%s: the index has no groups by '%s'; make it with lt-scan --by %s",
		    lt_input_name(channel->input), loading->index->by, loading->index->by);

	loading->stream_count = json_array_size(streams);
	loading->streams = g_new0(struct lt_stored_stream, loading->stream_count);
	loading->part_count = json_array_size(parts);
	loading->parts = g_new0(struct lt_stored_part, loading->part_count);
	bool ok = true;
	for (size_t i = 0; ok && i < loading->part_count; i++)
		ok = load_part(loading, &loading->parts[i], json_array_get(parts, i), streams);
	for (size_t i = 0; ok && i < loading->stream_count; i++)
		ok = load_stream(loading, &loading->streams[i], json_array_get(streams, i));
	for (size_t i = 0; ok && i < json_array_size(kept); i++)
		ok = load_kept(loading, json_array_get(kept, i));
	return ok;
}

static bool load_entry(struct lt_loading *loading, size_t partition, size_t place)
{
	const GString *bytes = loading->channel.bytes;
	uint64_t confidence = word_at(bytes, ENTRY_WORDS * place + 1),
	         codes = word_at(bytes, ENTRY_WORDS * place + 2);
	struct lt_entry entry = { .hash = word_at(bytes, ENTRY_WORDS * place),
		.label = (uint32_t)codes,
		.tag = (uint32_t)(codes >> 32) };
	memcpy(&entry.confidence, &confidence, sizeof confidence);
	if (!lt_entry_is_sound(loading, &entry))
		return false;
	const struct lt_stored_part *part = &loading->parts[lt_entry_part(&entry)];
	struct lt_stream *stream = part->stored->stream;
	if (!stream->scheme)
		return true;

	uint32_t label = entry.label;
	if (!(label & LT_UNLISTED))
		entry.label = part->stored->codes[label];
	else if (!lt_scheme_fits(stream->scheme, lt_unlisted_kind(label), lt_coarse_number(label)))
		entry.label = 0;
	stream->tally.outside += label && !entry.label;
	entry.tag += part->code - lt_entry_part(&entry);
	lt_indexer_append(loading->indexer, partition, &entry);
	return true;
}

static bool load_partition(struct lt_loading *loading, size_t partition)
{
	struct lt_channel *channel = &loading->channel;
	if (!receive(channel, sizeof(uint64_t)))
		return false;
	for (uint64_t left = word_at(channel->bytes, 0); left > 0;) {
		size_t count = MIN(left, BATCH_ENTRIES);
		if (!receive(channel, count * ENTRY_WORDS * sizeof(uint64_t)))
			return false;
		for (size_t i = 0; i < count; i++)
			if (!load_entry(loading, partition, i))
				return damaged(channel);
		left -= count;
	}
	return true;
}

static bool load_checksum(struct lt_channel *channel)
{
	uint64_t checksum = XXH3_64bits_digest(&channel->checksum);
	if (!receive(channel, sizeof checksum))
		return false;
	bool matches = word_at(channel->bytes, 0) == checksum;
	gssize more = lt_input_read(channel->input, channel->bytes, 1, channel->error);
	return more >= 0 && ((matches && more == 0) || damaged(channel));
}

bool lt_load_entries(struct lt_loading *loading)
{
	for (size_t p = 0; p < LT_PARTITIONS; p++)
		if (!load_partition(loading, p))
			return false;
	return load_checksum(&loading->channel);
}

bool lt_index_load(LtIndex *index, LtIndexer *indexer, LtInput *input, GError **error)
{
	struct lt_loading loading = { .index = index, .indexer = indexer };
	bool ok = lt_loading_begin(&loading, input, error);
	if (ok && lt_loading_shards(&loading))
		ok = lt_fail(error,
		    "%s: this is a manifest, which is for lt-export --manifest; give the indexes",
		    lt_input_name(input));
	ok = ok && lt_load_header(&loading) && lt_load_entries(&loading);
	lt_loading_clear(&loading);
	return ok;
}
