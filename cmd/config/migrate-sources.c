/* Potato calls its sources, and a study reads their answers. So of a source, little but its id carries over.
 */
#include "cmd/config/migrate-parts.h"

static const char usual_file[] = "predictions.csv";

static void add_source(struct lt_draft sources, const char *id, const char *file, size_t line)
{
	struct lt_draft source = lt_draft_collection(sources, NULL, LT_MAPPING, line);
	lt_draft_text(source, "id", id, line);
	lt_draft_text(source, "predictions_file", file, line);
}

/* An address may have a password or a token in it. */
static const char *own_file(struct lt_section source)
{
	const char *path = lt_text_key(source, "predictions_file");
	return path && !strstr(path, "://") ? path : NULL;
}

/* A new array of the ids. Potato's default is the first source alone. */
static GPtrArray *read_tiers(struct lt_section engine, struct lt_section first_source)
{
	const struct lt_node *cascade = lt_given(engine, "cascade");
	if (cascade && cascade->kind != LT_SEQUENCE)
		lt_die_at(engine, "cascade", "'cascade' must be a list of the sources' ids");
	GPtrArray *ids = g_ptr_array_new();
	for (guint i = 0; cascade && i < cascade->values->len; i++) {
		const struct lt_node *tier = cascade->values->pdata[i], *source = lt_yaml_get(tier, "source");
		g_ptr_array_add(ids, (char *)lt_name_in(engine, "cascade", source ? source : tier));
	}
	if (ids->len == 0)
		g_ptr_array_add(ids, (char *)lt_name_key(first_source, "id"));
	return ids;
}

/* `schemas_of` has the sources that are limited to some schemes. */
static void add_cascade(
    struct lt_draft parent, const char *schema, const GPtrArray *tiers, GHashTable *schemas_of, size_t line)
{
	struct lt_draft cascade = { 0 };
	for (guint i = 0; i < tiers->len; i++) {
		GPtrArray *schemas = g_hash_table_lookup(schemas_of, tiers->pdata[i]);
		if (schemas && !lt_has_name(schemas, schema))
			continue;
		if (!cascade.node)
			cascade = lt_draft_collection(parent, schema, LT_SEQUENCE, line);
		lt_draft_text(cascade, NULL, tiers->pdata[i], line);
	}
}

static void copy_cascade(struct lt_migration *migration, const GArray *entries)
{
	g_autoptr(GHashTable) schemas_of =
	    g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
	for (guint i = 0; i < entries->len; i++) {
		const struct lt_section entry = g_array_index(entries, struct lt_section, i);
		if (lt_given(entry, "schemas"))
			g_hash_table_insert(
			    schemas_of, (char *)lt_name_key(entry, "id"), lt_names_key(entry, "schemas"));
	}
	g_autoptr(GPtrArray) tiers =
	    read_tiers(migration->engine, g_array_index(entries, struct lt_section, 0));
	size_t line = lt_line_of(migration->engine, "cascade");
	if (g_hash_table_size(schemas_of) == 0) {
		add_cascade(migration->study, "cascade", tiers, schemas_of, line);
		return;
	}
	struct lt_draft by_schema = lt_draft_collection(migration->study, "cascade", LT_MAPPING, line);
	for (guint i = 0; i < migration->scored->len; i++)
		add_cascade(by_schema, migration->scored->pdata[i], tiers, schemas_of, line);
}

void lt_migrate_sources(struct lt_migration *migration, const char *predictions)
{
	g_autoptr(GArray) entries = lt_any_subsections(migration->engine, "sources");
	struct lt_draft sources = lt_draft_collection(migration->study, "sources", LT_SEQUENCE, 1);
	if (entries->len == 0) {
		add_source(sources, LT_DEFAULT_SOURCE, predictions ? predictions : usual_file, 1);
		return;
	}
	for (guint i = 0; i < entries->len; i++) {
		const struct lt_section entry = g_array_index(entries, struct lt_section, i);
		lt_require_key(entry, "id", LT_DEFAULT_SOURCE);
		const char *file = predictions ? predictions : own_file(entry);
		add_source(sources, lt_name_key(entry, "id"), file ? file : usual_file, entry.node->line);
	}
	copy_cascade(migration, entries);
}
