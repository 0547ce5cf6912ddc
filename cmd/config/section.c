#include "cmd/config/section.h"

size_t lt_line_of(struct lt_section section, const char *key)
{
	const struct lt_node *node = key ? lt_yaml_key(section.node, key) : NULL;
	return node ? node->line : section.node ? section.node->line : 1;
}

const struct lt_node *lt_given(struct lt_section section, const char *key)
{
	const struct lt_node *value = lt_yaml_get(section.node, key);
	return value && !value->is_null ? value : NULL;
}

void lt_require_key(struct lt_section section, const char *key, const char *example)
{
	if (!lt_given(section, key))
		lt_die_at(section, key, "'%s' is missing; add it, as in %s: %s", key, key, example);
}

static const char *const shapes[] = { "a single value", "a list", "a mapping of keys to values" };

static const char *describe(const struct lt_node *node)
{
	return node->kind == LT_SCALAR ? lt_q(node->text) : shapes[node->kind];
}

static const struct lt_node *given_as(struct lt_section section, const char *key, enum lt_node_kind kind)
{
	const struct lt_node *value = lt_given(section, key);
	if (value && value->kind != kind)
		lt_die_at(section, key, "%s must be %s%s, not %s", lt_q(key), shapes[kind],
		    kind == LT_SEQUENCE ? ", in [ ] or with a - before each entry" : "", describe(value));
	return value;
}

static void check_entry(
    struct lt_section section, const char *key, const struct lt_node *entry, enum lt_node_kind kind)
{
	if (entry->kind != kind)
		lt_die("%s:%zu: each entry of %s must be %s, not %s", section.path, entry->line, lt_q(key),
		    shapes[kind], describe(entry));
}

struct lt_section lt_subsection(struct lt_section section, const char *key)
{
	return (struct lt_section){ section.path, given_as(section, key, LT_MAPPING) };
}

GArray *lt_subsections(struct lt_section section, const char *key)
{
	const struct lt_node *list = given_as(section, key, LT_SEQUENCE);
	if (!list || list->values->len == 0 || list->values->len > LT_MAX_ENTRIES)
		lt_die_at(section, key, "'%s' must have from 1 to %d entries", key, LT_MAX_ENTRIES);
	GArray *sections = g_array_new(FALSE, FALSE, sizeof(struct lt_section));
	for (guint i = 0; i < list->values->len; i++) {
		const struct lt_section entry = { section.path, list->values->pdata[i] };
		check_entry(section, key, entry.node, LT_MAPPING);
		g_array_append_val(sections, entry);
	}
	return sections;
}

const char *lt_text_key(struct lt_section section, const char *key)
{
	const struct lt_node *value = given_as(section, key, LT_SCALAR);
	return value ? g_intern_string(value->text) : NULL;
}

static char *subject_of(struct lt_section section, const char *key)
{
	return g_strdup_printf("%s:%zu: '%s'", section.path, lt_line_of(section, key), key);
}

double lt_number_key(struct lt_section section, const char *key, enum lt_range range, double otherwise)
{
	const char *text = lt_text_key(section, key);
	g_autofree char *subject = subject_of(section, key);
	/* A budget of 1,000 dollars must not become one. */
	if (text && strchr(text, ','))
		lt_die("%s must be a number with no comma, such as 1000 or 0.5, not %s", subject, lt_q(text));
	return text ? lt_number_value(subject, text, range) : otherwise;
}

uint64_t lt_count_key(
    struct lt_section section, const char *key, uint64_t least, uint64_t most, uint64_t otherwise)
{
	const char *text = lt_text_key(section, key);
	g_autofree char *subject = subject_of(section, key);
	return text ? lt_count_value(subject, text, least, most) : otherwise;
}

size_t lt_choice_key(struct lt_section section, const char *key, const char *const *choices, size_t otherwise)
{
	const char *text = lt_text_key(section, key);
	g_autofree char *subject = subject_of(section, key);
	return text ? lt_choice_value(subject, text, choices) : otherwise;
}

bool lt_flag_key(struct lt_section section, const char *key)
{
	static const char *const false_then_true[] = { "false", "true", "no", "yes", "off", "on", NULL };
	return lt_choice_key(section, key, false_then_true, 0) % 2 == 1;
}

const char *lt_name_in(struct lt_section section, const char *key, const struct lt_node *value)
{
	check_entry(section, key, value, LT_SCALAR);
	struct lt_text trimmed = lt_text_trim(lt_text_of(value->text));
	if (trimmed.length == 0)
		lt_die("%s:%zu: %s has an empty name", section.path, value->line, lt_q(key));
	g_autofree char *name = g_strndup(trimmed.at, trimmed.length);
	return g_intern_string(name);
}

const char *lt_name_key(struct lt_section section, const char *key)
{
	const struct lt_node *value = given_as(section, key, LT_SCALAR);
	return value ? lt_name_in(section, key, value) : NULL;
}

GPtrArray *lt_names_key(struct lt_section section, const char *key)
{
	const struct lt_node *list = given_as(section, key, LT_SEQUENCE);
	if (!list)
		return NULL;
	GPtrArray *names = g_ptr_array_new();
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < list->values->len; i++) {
		const struct lt_node *entry = list->values->pdata[i];
		char *name = (char *)lt_name_in(section, key, entry);
		if (!g_hash_table_add(seen, name))
			lt_die("%s:%zu: %s names %s twice", section.path, entry->line, lt_q(key), lt_q(name));
		g_ptr_array_add(names, name);
	}
	return names;
}

GPtrArray *lt_paths_key(struct lt_section section, const char *key)
{
	const struct lt_node *value = lt_given(section, key);
	if (!value)
		return NULL;
	bool is_list = value->kind == LT_SEQUENCE;
	GPtrArray *paths = g_ptr_array_new();
	for (guint i = 0; i < (is_list ? value->values->len : 1); i++) {
		const struct lt_node *entry = is_list ? value->values->pdata[i] : value;
		if (entry->kind != LT_SCALAR || !*entry->text)
			lt_die("%s:%zu: '%s' must be a path, a glob or a list of them, not %s", section.path,
			    entry->line, key, describe(entry));
		g_ptr_array_add(paths, (char *)g_intern_string(entry->text));
	}
	if (paths->len == 0)
		lt_die_at(section, key, "'%s' must name at least one file", key);
	return paths;
}
