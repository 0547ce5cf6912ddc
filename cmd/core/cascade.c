#include "cmd/core/cascade.h"

GPtrArray *lt_schemas_of(const LtIndex *index, const LtScheme *scheme)
{
	GPtrArray *schemas = g_ptr_array_new();
	for (guint i = 0; i < index->streams->len; i++) {
		const struct lt_stream *stream = index->streams->pdata[i];
		bool is_new =
		    schemas->len == 0 || !g_str_equal(stream->schema, schemas->pdata[schemas->len - 1]);
		if (stream->scheme == scheme && is_new)
			g_ptr_array_add(schemas, (char *)stream->schema);
	}
	return schemas;
}

GPtrArray *lt_sources_of(const LtIndex *index, const char *schema)
{
	GPtrArray *sources = g_ptr_array_new();
	for (guint i = 0; i < index->streams->len; i++) {
		const struct lt_stream *stream = index->streams->pdata[i];
		if (g_str_equal(stream->schema, schema))
			g_ptr_array_add(sources, (char *)stream->source);
	}
	return sources;
}

const char *lt_only_schema(const struct lt_options *options, const LtIndex *index, const LtScheme *scheme)
{
	g_autoptr(GPtrArray) taken = lt_schemas_of(index, scheme), others = lt_schemas_of(index, NULL);
	if (taken->len > 1 && !scheme->name)
		lt_die("%s: there are %u schemas, %s; choose one with --schema",
		    lt_first_name(options->files), taken->len, lt_q_list(taken));
	bool stands_in = taken->len == 1 && scheme->name && !g_str_equal(taken->pdata[0], scheme->name);
	if (taken->len > 1 || (stands_in && others->len > 0))
		lt_die("%s: some rows name a schema and some do not; fill in the schema column",
		    lt_first_name(options->files));
	if (taken->len == 0)
		lt_die("%s: no rows have the schema %s; the others are %s", lt_first_name(options->files),
		    lt_q(scheme->name), lt_q_list(others));
	return taken->pdata[0];
}

static size_t count_from_tallies(const LtCascade *cascade)
{
	size_t items = 0;
	for (guint i = 0; i < cascade->index->streams->len; i++) {
		const struct lt_stream *stream = cascade->index->streams->pdata[i];
		if (g_str_equal(stream->schema, cascade->schema))
			items += stream->tally.rows - stream->second_rows;
	}
	return items;
}

static size_t count_from_entries(const LtCascade *cascade)
{
	size_t items = 0;
	g_autofree const struct lt_entry **entries = g_new(const struct lt_entry *, cascade->tiers + 1);
	for (size_t p = 0; p < LT_PARTITIONS; p++)
		for (size_t at = 0; at < cascade->index->partitions[p].count;)
			items += lt_cascade_next(cascade, &cascade->index->partitions[p], &at, entries);
	return items;
}

LtCascade *lt_cascade_new(
    const struct lt_options *options, const LtIndex *index, const char *schema, GPtrArray *names)
{
	g_autoptr(GPtrArray) sources = lt_sources_of(index, schema);
	LtCascade *cascade = g_new(LtCascade, 1);
	*cascade = (LtCascade){ index, lt_first_name(options->files), schema, names->len,
		g_ptr_array_ref(names), g_new0(const struct lt_stream *, names->len), sources->len,
		g_new(uint32_t, index->parts->len), 0 };
	/* Predictions that name no source belong to the one that the user names. */
	bool stands_in =
	    names->len == 1 && sources->len == 1 && g_str_equal(sources->pdata[0], LT_DEFAULT_SOURCE);
	for (guint i = 0; i < index->parts->len; i++) {
		const struct lt_stream *stream = lt_part_at(index, i)->stream;
		guint tier = 0;
		cascade->tier_of[i] = LT_OTHER_SCHEMA;
		if (!g_str_equal(stream->schema, schema))
			continue;
		bool is_tier =
		    stands_in || g_ptr_array_find_with_equal_func(names, stream->source, g_str_equal, &tier);
		cascade->tier_of[i] = is_tier ? tier : names->len;
		if (is_tier)
			cascade->streams[tier] = stream;
		cascade->items = stream->tally.rows;
	}
	if (sources->len > 1)
		cascade->items = index->mapping ? count_from_entries(cascade) : count_from_tallies(cascade);
	return cascade;
}

LtCascade *lt_cascade_chosen(const struct lt_options *options, const LtIndex *index, const char *schema)
{
	g_autoptr(GPtrArray) sources = lt_sources_of(index, schema);
	if (options->cascade->len == 0 && sources->len > 1)
		lt_die("%s: there are %u sources, %s; choose one with --source, or an order with --cascade",
		    lt_first_name(options->files), sources->len, lt_q_list(sources));
	LtCascade *cascade =
	    lt_cascade_new(options, index, schema, options->cascade->len ? options->cascade : sources);
	for (size_t tier = 0; tier < cascade->tiers; tier++)
		if (!cascade->streams[tier])
			lt_die("%s: no rows have the source %s; the others are %s",
			    lt_first_name(options->files), lt_q(cascade->names->pdata[tier]),
			    lt_q_list(sources));
	return cascade;
}

LtCascade *lt_cascade_or_all(const struct lt_options *options, const LtIndex *index, const char *schema)
{
	g_autoptr(GPtrArray) sources = lt_sources_of(index, schema);
	return options->cascade->len ? lt_cascade_chosen(options, index, schema)
	                             : lt_cascade_new(options, index, schema, sources);
}

void lt_cascade_free(LtCascade *cascade)
{
	g_ptr_array_unref(cascade->names);
	g_free(cascade->streams);
	g_free(cascade->tier_of);
	g_free(cascade);
}

bool lt_cascade_at(const LtCascade *cascade, struct lt_key key, size_t place, const struct lt_entry **entries)
{
	const struct lt_partition *partition = &cascade->index->partitions[lt_partition_of(key)];
	return place < partition->count && lt_cascade_next(cascade, partition, &place, entries);
}

bool lt_cascade_find(const LtCascade *cascade, struct lt_key key, const struct lt_entry **entries)
{
	return lt_cascade_at(cascade, key, lt_index_find(cascade->index, key), entries);
}

const struct lt_class *lt_cascade_class(const LtCascade *cascade, size_t tier, uint32_t code)
{
	const struct lt_stream *stream = cascade->streams[tier];
	return stream && code > 0 && code <= stream->classes->len ? stream->classes->pdata[code - 1] : NULL;
}

char *lt_cascade_digest(const LtCascade *cascade)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	for (size_t tier = 0; tier < cascade->tiers; tier++) {
		struct lt_tally tally = cascade->streams[tier] ? cascade->streams[tier]->tally : LT_NO_ROWS;
		const uint64_t words[] = { GUINT64_TO_LE(tally.rows), GUINT64_TO_LE(tally.digest[0]),
			GUINT64_TO_LE(tally.digest[1]) };
		g_checksum_update(checksum, (const guchar *)words, sizeof words);
	}
	return g_strndup(g_checksum_get_string(checksum), 32);
}

struct lt_tally lt_cascade_tally(const LtCascade *cascade)
{
	struct lt_tally sum = LT_NO_ROWS;
	for (size_t tier = 0; tier < cascade->tiers; tier++)
		if (cascade->streams[tier])
			lt_tally_add(&sum, &cascade->streams[tier]->tally);
	return sum;
}

bool lt_cascade_has_classes(const LtCascade *cascade)
{
	for (size_t tier = 0; tier < cascade->tiers; tier++)
		if (cascade->streams[tier] && cascade->streams[tier]->overflowed)
			return false;
	return true;
}
