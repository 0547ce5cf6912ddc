#include "cmd/config/config-parts.h"

static const char *read_path(const LtConfig *config, struct lt_section top, const char *key)
{
	const char *name = lt_text_key(top, key);
	if (name && !*name)
		lt_die_at(top, key, "'%s' must be a path, and is empty", key);
	return name ? lt_config_path(config, name) : NULL;
}

static const char *read_encoding(struct lt_section top, const char *key)
{
	const char *encoding = lt_name_key(top, key);
	if (!encoding)
		return NULL;
	GIConv converter = g_iconv_open("UTF-8", encoding);
	if (converter == (GIConv)-1)
		lt_die_at(top, key, "'%s' cannot be %s; 'iconv -l' lists the choices", key, lt_q(encoding));
	g_iconv_close(converter);
	return encoding;
}

static void read_naming(struct lt_naming *naming, struct lt_section column)
{
	for (guint i = 0; column.node && i < column.node->keys->len; i++) {
		const struct lt_node *key = column.node->keys->pdata[i];
		g_autofree char *subject =
		    g_strdup_printf("%s:%zu: a role in 'column'", column.path, key->line);
		size_t role = lt_choice_value(subject, key->text, lt_role_names);
		if (naming->name[role])
			lt_die_at(column, key->text, "'column' has the role '%s' twice", lt_role_names[role]);
		const char *name = lt_text_key(column, key->text);
		naming->name[role] = name && *name ? lt_name_key(column, key->text) : "";
	}
}

const LtConfig *lt_config_read(const char *path)
{
	g_autoptr(LtYaml) yaml = LT_TRY(lt_yaml_read(path, &error));
	return lt_config_of((struct lt_section){ path, yaml->root });
}

const LtConfig *lt_config_of(struct lt_section top)
{
	static GSList *lasting;
	if (!top.node || top.node->kind != LT_MAPPING)
		lt_die_at(top, NULL,
		    "expected a config, with the keys 'annotation_schemes', 'sources' and 'contracts'; see labeltest-study(5)");
	lt_check_keys(top, LT_AT_TOP);
	lt_require_key(top, "annotation_schemes", "[{name: sentiment, annotation_type: radio}]");
	lt_require_key(top, "sources", "[{id: model, predictions_file: predictions.csv}]");
	lt_require_key(top, "contracts", "[{kind: selective_risk, error: 0.05}]");

	LtConfig *config = g_new0(LtConfig, 1);
	lasting = g_slist_prepend(lasting, config);
	config->path = g_strdup(top.path);
	config->folder = g_path_get_dirname(top.path);
	config->seed = lt_count_key(top, "seed", 0, UINT64_MAX, 0);
	config->items_file = read_path(config, top, "items_file");
	config->annotators_file = read_path(config, top, "annotators_file");
	config->encoding = read_encoding(top, "encoding");
	config->labels_encoding = read_encoding(top, "labels_encoding");
	read_naming(&config->naming, lt_subsection(top, "column"));
	lt_read_humans(config, top);
	lt_read_schemes(config, top);
	lt_read_sources(config, top);
	lt_read_contracts(config, top);
	lt_check_annotators(config, top);
	return config;
}
