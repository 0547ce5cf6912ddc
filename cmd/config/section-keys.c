/* Which keys stand where. */
#include "cmd/config/section.h"

static const struct {
	const char *name;
	unsigned places;
} keys[] = {
	{ "seed", LT_AT_TOP },
	{ "annotation_schemes", LT_AT_TOP },
	{ "sources", LT_AT_TOP },
	{ "cascade", LT_AT_TOP },
	{ "items_file", LT_AT_TOP },
	{ "annotators_file", LT_AT_TOP },
	{ "contracts", LT_AT_TOP },
	{ "humans", LT_AT_TOP },
	{ "budgets", LT_AT_TOP },
	{ "column", LT_AT_TOP },
	{ "encoding", LT_AT_TOP },
	{ "labels_encoding", LT_AT_TOP },

	{ "name", LT_IN_SCHEME },
	{ "annotation_type", LT_IN_SCHEME },
	{ "family", LT_IN_SCHEME },
	{ "labels", LT_IN_SCHEME },
	{ "size", LT_IN_SCHEME },
	{ "min_value", LT_IN_SCHEME },
	{ "max_value", LT_IN_SCHEME },
	{ "description", LT_IN_SCHEME },
	{ "min_label", LT_IN_SCHEME },
	{ "max_label", LT_IN_SCHEME },

	{ "id", LT_IN_SOURCE | LT_IN_CONTRACT },
	{ "predictions_file", LT_IN_SOURCE },
	{ "version", LT_IN_SOURCE },
	{ "untuned", LT_IN_SOURCE },

	{ "kind", LT_IN_CONTRACT },
	{ "schema", LT_IN_CONTRACT },
	{ "confidence", LT_IN_CONTRACT },
	{ "tolerance", LT_IN_CONTRACT },
	{ "error", LT_IN_KIND(LT_SELECTIVE_RISK) },
	{ "per_class", LT_IN_KIND(LT_SELECTIVE_RISK) | LT_IN_KIND(LT_BUDGET_FIRST) },
	{ "method", LT_IN_KIND(LT_SELECTIVE_RISK) },
	{ "threshold", LT_IN_KIND(LT_THRESHOLD_LEGACY) },
	{ "estimand", LT_IN_KIND(LT_PPI) },
	{ "by", LT_IN_KIND(LT_PPI) | LT_IN_KIND(LT_BUDGET_FIRST) | LT_IN_HUMANS },
	{ "max_width", LT_IN_KIND(LT_PPI) },
	{ "epsilon", LT_IN_KIND(LT_NO_WORSE_THAN_HUMAN) },
	{ "metric", LT_IN_KIND(LT_NO_WORSE_THAN_HUMAN) },
	{ "source", LT_IN_KIND(LT_NO_WORSE_THAN_HUMAN) },
	{ "max_distance", LT_IN_KIND(LT_DISTRIBUTIONAL) },
	{ "groups_by", LT_IN_KIND(LT_DISTRIBUTIONAL) },
	{ "human_labels", LT_IN_KIND(LT_BUDGET_FIRST) | LT_IN_BUDGETS },
	{ "human_usd", LT_IN_KIND(LT_BUDGET_FIRST) | LT_IN_BUDGETS },

	{ "dev_fraction", LT_IN_HUMANS },
	{ "sample_size", LT_IN_HUMANS },
	{ "round_size", LT_IN_HUMANS },
	{ "audit_rate", LT_IN_HUMANS },
	{ "overlap", LT_IN_HUMANS },
	{ "overlap_k", LT_IN_HUMANS },
	{ "distribution_k", LT_IN_HUMANS },
	{ "truth", LT_IN_HUMANS },
	{ "show", LT_IN_HUMANS },
	{ "annotators", LT_IN_HUMANS },
	{ "min_per_group", LT_IN_HUMANS },
	{ "uncertain", LT_IN_HUMANS },
	{ "reward_usd", LT_IN_HUMANS },
};

/* A new string such as "in a ppi contract or under 'humans'". */
static char *describe_places(unsigned places)
{
	static const char *const others[] = { "at the top level", "in a scheme", "in a source",
		"under 'humans'", "under 'budgets'" };
	GString *words = g_string_new(NULL);
	if ((places & LT_IN_CONTRACT) == LT_IN_CONTRACT)
		g_string_append(words, " or in a contract");
	else
		for (enum lt_kind kind = 0; kind < LT_KINDS; kind++)
			if (places & LT_IN_KIND(kind))
				g_string_append_printf(words, " or in a %s contract", lt_kind_names[kind]);
	for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
		if (places & (unsigned)LT_AT_TOP << i)
			g_string_append_printf(words, " or %s", others[i]);
	return g_string_free(g_string_erase(words, 0, strlen(" or ")), FALSE);
}

static unsigned places_of(const char *key)
{
	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
		if (g_str_equal(keys[i].name, key))
			return keys[i].places;
	return 0;
}

G_NORETURN static void refuse_key(struct lt_section section, const char *key, unsigned place)
{
	if (places_of(key))
		lt_die_at(section, key, "the key '%s' belongs %s, not %s", key,
		    describe_places(places_of(key)), describe_places(place));
	g_autoptr(GPtrArray) known = g_ptr_array_new();
	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
		if (keys[i].places & place)
			g_ptr_array_add(known, (char *)keys[i].name);
	lt_die_at(section, key, "unknown key %s; the nearest is '%s'", lt_q(key), lt_nearest(key, known));
}

bool lt_key_belongs(const char *key, unsigned place)
{
	return (places_of(key) & place) != 0;
}

void lt_check_keys(struct lt_section section, unsigned place)
{
	for (guint i = 0; section.node && i < section.node->keys->len; i++) {
		const struct lt_node *key = section.node->keys->pdata[i];
		if (!lt_key_belongs(key->text, place))
			refuse_key(section, key->text, place);
	}
}
