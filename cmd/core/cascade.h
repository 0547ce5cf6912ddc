/* One schema of a finished index, seen through a list of sources. Its items are those that any of the
 * schema's sources has a row for, so an item that a tier lacks is one that it did not answer. */
#ifndef LT_CASCADE_H
#define LT_CASCADE_H

#include "cmd/core/options.h"
#include "libio/index.h"

#define LT_OTHER_SCHEMA UINT32_MAX

typedef struct lt_cascade {
	const LtIndex *index;
	const char *file; /* for messages */
	const char *schema;
	size_t tiers;
	GPtrArray *names;
	const struct lt_stream **streams; /* by tier; NULL for a source that has no rows */
	size_t sources;                   /* all that the schema has */
	uint32_t *tier_of; /* by part: a tier; `tiers` for another source; or LT_OTHER_SCHEMA */
	size_t items;
} LtCascade;

/* The one schema that a scheme took from the index, as the index names it. Dies if there are none or several.
 */
const char *lt_only_schema(const struct lt_options *options, const LtIndex *index, const LtScheme *scheme);

/* New arrays of the names, which the index owns. */
GPtrArray *lt_schemas_of(const LtIndex *index, const LtScheme *scheme);
GPtrArray *lt_sources_of(const LtIndex *index, const char *schema);

/* Any of the named sources may be missing. */
LtCascade *lt_cascade_new(
    const struct lt_options *options, const LtIndex *index, const char *schema, GPtrArray *names);

/* The cascade that the options name, or else the only source. Dies unless all of it is there. */
LtCascade *lt_cascade_chosen(const struct lt_options *options, const LtIndex *index, const char *schema);

/* Likewise, or else all of the sources. */
LtCascade *lt_cascade_or_all(const struct lt_options *options, const LtIndex *index, const char *schema);

void lt_cascade_free(LtCascade *cascade);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtCascade, lt_cascade_free)

/* Reads the item that starts at *at, and moves *at past it. entries[tier] is NULL for a tier with no row, and
 * entries[tiers] is the item's first row from any source. False if the item is not of this schema. */
static inline bool lt_cascade_next(const LtCascade *cascade, const struct lt_partition *partition, size_t *at,
    const struct lt_entry **entries)
{
	const struct lt_entry *first = lt_partition_at(partition, *at), *entry = first, *any = NULL;
	__builtin_prefetch(lt_block_after(partition, *at / LT_BLOCK_ENTRIES) + *at % LT_BLOCK_ENTRIES);
	for (size_t tier = 0; tier < cascade->tiers; tier++)
		entries[tier] = NULL;
	do {
		uint32_t tier = cascade->tier_of[lt_entry_part(entry)];
		if (tier != LT_OTHER_SCHEMA) {
			entries[tier] = entry;
			any = any ? any : entry;
		}
	} while (++*at < partition->count && lt_same_item(first, entry = lt_partition_at(partition, *at)));
	entries[cascade->tiers] = any;
	return any != NULL;
}

/* Whether each entry of the index is an item of the only tier, so that they can be read in a plain loop. */
static inline bool lt_cascade_is_whole_index(const LtCascade *cascade)
{
	return cascade->tiers == 1 && cascade->streams[0] && cascade->index->streams->len == 1;
}

/* As lt_cascade_next, for the item with this key; and for one whose place lt_index_find has given. */
bool lt_cascade_find(const LtCascade *cascade, struct lt_key key, const struct lt_entry **entries);
bool lt_cascade_at(
    const LtCascade *cascade, struct lt_key key, size_t place, const struct lt_entry **entries);

/* The tier's class with this code, or NULL. */
const struct lt_class *lt_cascade_class(const LtCascade *cascade, size_t tier, uint32_t code);

/* A new string that names the tiers' ids, labels and confidences, in any order of rows. */
char *lt_cascade_digest(const LtCascade *cascade);

/* The tiers' tallies, added up. */
struct lt_tally lt_cascade_tally(const LtCascade *cascade);

/* Whether every tier's labels are few enough to be classes. */
bool lt_cascade_has_classes(const LtCascade *cascade);

#endif
