#include "cmd/core/manifest.h"

#include "libio/manifest.h"

struct reduction {
	LtIndex *whole;
	GPtrArray *cascades;            /* of all sources, for each schema that has several */
	uint8_t *wanted[LT_PARTITIONS]; /* a bit for each entry, set at the first of an item that stays */
};

static void want(struct reduction *reduction, struct lt_key key)
{
	size_t place = lt_index_find(reduction->whole, key);
	reduction->wanted[lt_partition_of(key)][place / 8] |= (uint8_t)(1U << place % 8);
}

/* A shard cannot route an item without the answers that other shards have for it. */
static void want_divided_items(struct reduction *reduction, const struct lt_options *options,
    const LtCascade *whole, const LtIndex *index)
{
	g_autoptr(LtCascade) shard = lt_cascade_new(options, index, whole->schema, whole->names);
	g_autofree const struct lt_entry **own = g_new(const struct lt_entry *, whole->tiers + 1),
	                                 **all = g_new(const struct lt_entry *, whole->tiers + 1);
	for (size_t p = 0; p < LT_PARTITIONS; p++) {
		for (size_t at = 0; at < index->partitions[p].count;) {
			if (!lt_cascade_next(shard, &index->partitions[p], &at, own))
				continue;
			struct lt_key key = lt_entry_key(own[whole->tiers], p);
			bool found = lt_cascade_find(whole, key, all);
			for (size_t tier = 0; found && tier < whole->tiers; tier++)
				if (all[tier] && !own[tier])
					want(reduction, key);
		}
	}
}

static void add_shard(struct reduction *reduction, const struct lt_options *options, struct lt_file *file)
{
	g_autoptr(GPtrArray) files = g_ptr_array_new();
	g_ptr_array_add(files, file);
	struct lt_options alone = *options;
	alone.files = files;
	g_autoptr(LtIndex) shard = lt_index_new(options->schemes, NULL);
	struct lt_scan scan = { .options = &alone, .tally_only = reduction->cascades->len == 0 };
	lt_scan(&scan, shard);
	lt_scan_clear(&scan);
	lt_manifest_list(reduction->whole, shard);
	for (guint i = 0; i < reduction->cascades->len; i++)
		want_divided_items(reduction, options, reduction->cascades->pdata[i], shard);
}

static void drop_unwanted(struct lt_partition *partition, const uint8_t *wanted)
{
	size_t count = 0;
	struct lt_entry first = { 0 };
	bool stays = false;
	for (size_t at = 0; at < partition->count; at++) {
		struct lt_entry entry = *lt_partition_at(partition, at);
		if (at == 0 || !lt_same_item(&first, &entry)) {
			first = entry;
			stays = wanted[at / 8] & 1U << at % 8;
		}
		if (stays)
			*lt_partition_at(partition, count++) = entry;
	}
	partition->count = count;
}

void lt_reduce_to_manifest(const struct lt_options *options, LtIndex *whole, const LtResponses *responses)
{
	g_autoptr(GPtrArray) schemas = lt_schemas_of(whole, options->scheme);
	g_autoptr(GPtrArray) cascades = g_ptr_array_new_with_free_func((GDestroyNotify)lt_cascade_free);
	for (guint i = 0; i < schemas->len; i++) {
		g_autoptr(GPtrArray) sources = lt_sources_of(whole, schemas->pdata[i]);
		if (sources->len > 1)
			g_ptr_array_add(cascades, lt_cascade_new(options, whole, schemas->pdata[i], sources));
	}
	struct reduction reduction = { .whole = whole, .cascades = cascades };
	for (size_t p = 0; p < LT_PARTITIONS; p++)
		reduction.wanted[p] = g_malloc0(whole->partitions[p].count / 8 + 1);
	for (guint i = 0; i < options->files->len; i++)
		add_shard(&reduction, options, options->files->pdata[i]);
	if (!lt_manifest_adds_up(whole))
		lt_die("%s: the shards changed while they were being read; run this again",
		    lt_first_name(options->files));
	for (guint i = 0; i < responses->rows->len; i++)
		want(&reduction, g_array_index(responses->rows, struct lt_response, i).key);
	for (size_t p = 0; p < LT_PARTITIONS; p++) {
		drop_unwanted(&whole->partitions[p], reduction.wanted[p]);
		g_free(reduction.wanted[p]);
	}
}

LtManifest *lt_manifest_read(struct lt_file *file, GPtrArray *schemes)
{
	LtManifest *manifest = g_new(LtManifest, 1);
	*manifest = (LtManifest){ file->name, lt_index_new(schemes, NULL), lt_index_new(schemes, NULL),
		g_strdup_printf(
		    "this is not one of the shards that %s lists (an id, label, confidence or source differs); give the files of one shard, as lt-scan read them",
		    file->name) };
	LT_TRY(lt_file_spool(file, &error));
	LT_TRY(lt_manifest_load(manifest->whole, manifest->shard, file, &error));
	return manifest;
}

void lt_manifest_free(LtManifest *manifest)
{
	lt_index_free(manifest->whole);
	lt_index_free(manifest->shard);
	g_free(manifest->misfit);
	g_free(manifest);
}

void lt_manifest_check_labels(const LtManifest *manifest, const LtCascade *cascade, const LtPeople *people)
{
	g_autofree const struct lt_entry **entries = g_new(const struct lt_entry *, cascade->tiers + 1);
	for (guint i = 0; i < people->items->len; i++) {
		const struct lt_item *item = lt_people_item(people, i);
		if (!lt_cascade_find(cascade, item->key, entries))
			lt_die(
			    "%s:%zu: %s lacks the labelled id %s; make it with lt-scan --manifest --labels %s, and if that was done, no shard has this id",
			    item->first->file, item->first->line, manifest->name, lt_q(item->first->id),
			    item->first->file);
	}
}

void lt_scan_shard(LtManifest *manifest, struct lt_scan *scan)
{
	scan->misfit = manifest->misfit;
	lt_scan(scan, manifest->shard);
	if (!lt_manifest_has(manifest->whole, manifest->shard))
		lt_die("%s: %s", lt_first_name(scan->options->files), manifest->misfit);
}
