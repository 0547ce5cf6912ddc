/* The sections `sources` and `cascade`. */
#include "cmd/config/config-parts.h"

const struct lt_source *lt_config_source(const LtConfig *config, const char *id)
{
	for (guint i = 0; i < config->sources->len; i++)
		if (g_str_equal(g_array_index(config->sources, struct lt_source, i).id, id))
			return &g_array_index(config->sources, struct lt_source, i);
	return NULL;
}

GPtrArray *lt_source_ids(const LtConfig *config)
{
	GPtrArray *ids = g_ptr_array_new();
	for (guint i = 0; i < config->sources->len; i++)
		g_ptr_array_add(ids, (char *)g_array_index(config->sources, struct lt_source, i).id);
	return ids;
}

void lt_check_source(const LtConfig *config, struct lt_section section, const char *key, const char *id)
{
	if (!lt_config_source(config, id))
		lt_die_at(section, key, "the source %s is not in 'sources'; the nearest is %s", lt_q(id),
		    lt_q(lt_nearest(id, lt_source_ids(config))));
}

static void read_source(LtConfig *config, struct lt_section entry)
{
	lt_check_keys(entry, LT_IN_SOURCE);
	lt_require_key(entry, "id", LT_DEFAULT_SOURCE);
	lt_require_key(entry, "predictions_file", "predictions.csv");
	const char *version = lt_text_key(entry, "version");
	const struct lt_source source = { .id = lt_name_key(entry, "id"),
		.version = version ? version : "",
		.untuned = lt_flag_key(entry, "untuned"),
		.patterns = lt_paths_key(entry, "predictions_file"),
		.line = lt_line_of(entry, "predictions_file") };
	if (lt_config_source(config, source.id))
		lt_die_at(entry, "id", "another source has the id %s", lt_q(source.id));
	g_array_append_val(config->sources, source);
}

static GPtrArray *read_cascade(const LtConfig *config, struct lt_section section, const char *key)
{
	GPtrArray *ids = lt_names_key(section, key);
	if (!ids || ids->len == 0)
		lt_die_at(section, key, "a cascade must list at least one source");
	for (guint i = 0; i < ids->len; i++)
		lt_check_source(config, section, key, ids->pdata[i]);
	return ids;
}

static void read_cascade_by_schema(LtConfig *config, struct lt_section cascades)
{
	for (guint i = 0; i < cascades.node->keys->len; i++) {
		const char *name = ((const struct lt_node *)cascades.node->keys->pdata[i])->text;
		struct lt_schema *schema = lt_named_schema(config, cascades, name, name);
		g_autoptr(GPtrArray) ids = read_cascade(config, cascades, name);
		if (schema)
			schema->cascade = g_steal_pointer(&ids);
	}
}

/* A schema that `cascade` says nothing of keeps NULL, until its contracts are known. */
void lt_read_sources(LtConfig *config, struct lt_section top)
{
	config->sources = g_array_new(FALSE, FALSE, sizeof(struct lt_source));
	g_autoptr(GArray) entries = lt_subsections(top, "sources");
	for (guint i = 0; i < entries->len; i++)
		read_source(config, g_array_index(entries, struct lt_section, i));

	const struct lt_node *cascade = lt_given(top, "cascade");
	if (cascade && cascade->kind == LT_MAPPING) {
		read_cascade_by_schema(config, lt_subsection(top, "cascade"));
	} else if (cascade) {
		g_autoptr(GPtrArray) ids = read_cascade(config, top, "cascade");
		for (guint i = 0; i < config->schemas->len; i++)
			g_array_index(config->schemas, struct lt_schema, i).cascade = g_ptr_array_ref(ids);
	}
}
