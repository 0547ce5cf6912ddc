/* The steps of lt_migrate_config, in their order. Each copies only keys that it names, or that a study has in
 * that place, and only single values: so no secret can come along. */
#ifndef LT_MIGRATE_PARTS_H
#define LT_MIGRATE_PARTS_H

#include "cmd/config/draft.h"

struct lt_migration {
	struct lt_section potato, engine; /* the top level, and labeling_engine */
	struct lt_draft study;
	GPtrArray *scored;   /* the names of the schemes that can have a contract */
	GPtrArray *one_of_n; /* those of them that are radio, select or likert */
	GPtrArray *unscored;
	GPtrArray *remarks; /* for the user, once the config is written */
};

void lt_migrate_schemes(struct lt_migration *migration);
void lt_migrate_sources(struct lt_migration *migration, const char *predictions); /* and the cascade */
void lt_migrate_contracts(struct lt_migration *migration); /* and the humans and the budgets */

/* A remark about a key, or about the section if the key is NULL. */
#define lt_remark(migration, section, key, format, ...) \
	g_ptr_array_add((migration)->remarks,           \
	    g_strdup_printf("%s:%zu: " format, (section).path, lt_line_of(section, key), ##__VA_ARGS__))

static inline bool lt_has_name(GPtrArray *names, const char *name)
{
	return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

/* As lt_subsections, but the list may be empty or absent. */
static inline GArray *lt_any_subsections(struct lt_section section, const char *key)
{
	const struct lt_node *list = lt_given(section, key);
	return list && !(list->values && list->values->len == 0) ? lt_subsections(section, key)
	                                                         : g_array_new(FALSE, FALSE, sizeof section);
}

#endif
