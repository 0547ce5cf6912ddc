/* The section `annotation_schemes`. */
#include "cmd/config/config-parts.h"

enum { MAX_POINTS = 1000 };

/* LT_FAMILIES for a type that no loss can score. */
static const struct {
	const char *name;
	enum lt_family family;
} types[] = {
	{ "radio", LT_NOMINAL },
	{ "select", LT_NOMINAL },
	{ "likert", LT_ORDINAL },
	{ "slider", LT_CONTINUOUS },
	{ "number", LT_CONTINUOUS },
	{ "multiselect", LT_MULTILABEL },
	{ "text", LT_FAMILIES },
	{ "pairwise", LT_FAMILIES },
	{ "span", LT_FAMILIES },
	{ "image_annotation", LT_REGIONS },
	{ "audio_annotation", LT_SEGMENTS },
	{ "video_annotation", LT_SEGMENTS },
	{ "temporal_grounding", LT_SEGMENTS },
	{ "tiered_annotation", LT_SEGMENTS },
	{ "spatial_annotation", LT_OBJECTS3D },
	{ "process_reward", LT_TRACES },
	{ "trajectory_eval", LT_TRACES },
};

static enum lt_family family_of_type(struct lt_section entry)
{
	const char *names[G_N_ELEMENTS(types) + 1] = { NULL };
	for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
		names[i] = types[i].name;
	if (!lt_given(entry, "family"))
		lt_require_key(entry, "annotation_type", "radio");
	return types[lt_choice_key(entry, "annotation_type", names, 0)].family;
}

static void read_labels(LtScheme *scheme, struct lt_section entry)
{
	const struct lt_node *list = lt_given(entry, "labels");
	if (!list)
		return;
	if (list->kind != LT_SEQUENCE || list->values->len == 0)
		lt_die_at(
		    entry, "labels", "'labels' must be a list of one or more labels, such as [no, yes]");
	for (guint i = 0; i < list->values->len; i++) {
		/* In Potato a label may be a mapping, whose other keys are for the screen. */
		const struct lt_node *node = list->values->pdata[i], *name = lt_yaml_get(node, "name");
		if (node->kind == LT_MAPPING && !name)
			lt_die(
			    "%s:%zu: a label must be text, or a mapping with a 'name'; put text with a colon in quotes",
			    entry.path, node->line);
		const char *label = lt_name_in(entry, "labels", name ? name : node);
		if (!lt_scheme_list(scheme, label))
			lt_die("%s:%zu: 'labels' has %s twice", entry.path, node->line, lt_q(label));
	}
}

static void read_ends(LtScheme *scheme, struct lt_section entry)
{
	scheme->min = lt_number_key(entry, "min_value", LT_ANY_NUMBER, NAN);
	scheme->max = lt_number_key(entry, "max_value", LT_ANY_NUMBER, NAN);
	if (isnan(scheme->min) && isnan(scheme->max))
		return;
	const char *key = isnan(scheme->min) ? "max_value" : "min_value";
	if (!(scheme->min < scheme->max && isfinite(scheme->max - scheme->min)))
		lt_die_at(entry, key, "give both 'min_value' and 'max_value', the first below the second");
	if (scheme->family != LT_CONTINUOUS && scheme->family != LT_ORDINAL)
		lt_die_at(entry, key, "'min_value' and 'max_value' need a scale: likert, slider or number");
}

static void read_size(LtScheme *scheme, struct lt_section entry)
{
	size_t size = lt_count_key(entry, "size", 2, MAX_POINTS, 0);
	if (size == 0)
		return;
	if (scheme->family != LT_ORDINAL && family_of_type(entry) != LT_ORDINAL)
		lt_die_at(
		    entry, "size", "'size' counts the points of a likert scale, and this scheme is not one");
	if (!isnan(scheme->min))
		lt_die_at(entry, "size", "give 'size', or 'min_value' and 'max_value', not both");
	if (scheme->labels && scheme->spelled->len != size)
		lt_die_at(entry, "size", "'size' is %zu, and 'labels' lists %u", size, scheme->spelled->len);
	if (scheme->family == LT_CONTINUOUS) {
		scheme->min = 1;
		scheme->max = (double)size;
		return;
	}
	while (scheme->spelled->len < size) {
		g_autofree char *point = g_strdup_printf("%u", scheme->spelled->len + 1);
		lt_scheme_list(scheme, point);
	}
}

static LtScheme *read_scheme(struct lt_section entry, const char *name, enum lt_family family)
{
	LtScheme *scheme = lt_scheme_new(name);
	scheme->family = family;
	read_labels(scheme, entry);
	read_ends(scheme, entry);
	if (scheme->labels && (!isnan(scheme->min) || family == LT_CONTINUOUS))
		lt_die_at(entry, "labels",
		    "'labels' lists classes; a scale of numbers takes 'min_value' and 'max_value' instead");
	read_size(scheme, entry);
	return scheme;
}

static void read_truth(LtScheme *scheme, struct lt_section humans)
{
	scheme->truth = (enum lt_truth)lt_choice_key(humans, "truth", lt_truth_names, LT_MAJORITY);
	if (scheme->truth == LT_DAWID_SKENE && scheme->family != LT_NOMINAL && scheme->family != LT_ORDINAL)
		lt_die_at(humans, "truth",
		    "'truth: dawid_skene' needs nominal or ordinal labels, and those of %s are %s; use majority",
		    lt_q(scheme->name), lt_family_names[scheme->family]);
}

void lt_read_schemes(LtConfig *config, struct lt_section top)
{
	config->schemas = g_array_new(FALSE, FALSE, sizeof(struct lt_schema));
	config->unsupported = g_ptr_array_new();
	g_autoptr(GArray) entries = lt_subsections(top, "annotation_schemes");
	g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < entries->len; i++) {
		const struct lt_section entry = g_array_index(entries, struct lt_section, i);
		lt_check_keys(entry, LT_IN_SCHEME);
		lt_require_key(entry, "name", "sentiment");
		char *name = (char *)lt_name_key(entry, "name");
		if (!g_hash_table_add(names, name))
			lt_die_at(entry, "name", "another scheme has the name %s", lt_q(name));
		enum lt_family family =
		    (enum lt_family)lt_choice_key(entry, "family", lt_family_names, family_of_type(entry));
		if (family == LT_FAMILIES) {
			g_ptr_array_add(config->unsupported, name);
			continue;
		}
		const struct lt_schema schema = { read_scheme(entry, name, family), NULL };
		schema.scheme->seed = config->seed;
		read_truth(schema.scheme, lt_subsection(top, "humans"));
		g_array_append_val(config->schemas, schema);
	}
}

bool lt_family_of_type(const char *type, enum lt_family *family)
{
	for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
		if (lt_text_is(lt_text_of(type), types[i].name)) {
			*family = types[i].family;
			return true;
		}
	return false;
}

struct lt_schema *lt_named_schema(
    const LtConfig *config, struct lt_section section, const char *key, const char *name)
{
	g_autoptr(GPtrArray) names = g_ptr_array_copy(config->unsupported, NULL, NULL);
	if (g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
		return NULL;
	for (guint i = 0; i < config->schemas->len; i++) {
		struct lt_schema *schema = &g_array_index(config->schemas, struct lt_schema, i);
		if (g_str_equal(schema->scheme->name, name))
			return schema;
		g_ptr_array_add(names, schema->scheme->name);
	}
	lt_die_at(section, key, "the schema %s is not in 'annotation_schemes'; the nearest is %s", lt_q(name),
	    lt_q(lt_nearest(name, names)));
}
