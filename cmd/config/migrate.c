#include "cmd/config/migrate.h"

#include "cmd/config/config-parts.h"
#include "cmd/config/migrate-parts.h"

static LtYaml *read_document(const struct lt_file *file)
{
	g_autoptr(LtInput) input = LT_TRY(lt_input_open(file, &error));
	g_autoptr(GString) text = g_string_new(NULL);
	GError *fault = NULL;
	for (gssize got = 1; got > 0 && text->len <= LT_YAML_MAX_BYTES;)
		if ((got = lt_input_read(input, text, 64 << 10, &fault)) < 0)
			lt_die("%s", fault->message);
	return LT_TRY(lt_yaml_parse(file->name, lt_text_in(text), &error));
}

void lt_migrate_config(const struct lt_file *potato, const char *predictions, const char *output)
{
	g_autoptr(LtYaml) theirs = read_document(potato), ours = lt_yaml_new();
	const struct lt_section top = { potato->name, theirs->root };
	if (!lt_given(top, "annotation_schemes"))
		lt_die_at(top, NULL,
		    "expected a Potato config, with the key 'annotation_schemes' at its top level");
	if (lt_given(top, "sources") && lt_given(top, "contracts"))
		lt_die_at(top, "contracts",
		    "this is a study's config already; Potato has its contracts under 'labeling_engine'");
	g_autoptr(GPtrArray) scored = g_ptr_array_new(), one_of_n = g_ptr_array_new(),
	                     unscored = g_ptr_array_new(), remarks = g_ptr_array_new_with_free_func(g_free);
	struct lt_migration migration = { top, lt_subsection(top, "labeling_engine"),
		{ ours, lt_yaml_node(ours, LT_MAPPING, NULL, 1) }, scored, one_of_n, unscored, remarks };
	lt_migrate_schemes(&migration);
	lt_migrate_sources(&migration, predictions);
	lt_migrate_contracts(&migration);
	lt_config_of((struct lt_section){ potato->name, migration.study.node });

	g_autoptr(GString) text = g_string_new(
	    "# From a Potato config. labeltest-study(5) has every key. Paths are relative to this file.\n");
	lt_draft_append(text, migration.study.node);
	lt_write_text(output, text);
	for (guint i = 0; i < remarks->len; i++)
		lt_warn("%s", (char *)remarks->pdata[i]);
}
