/* The section `contracts`. */
#include "cmd/config/config-parts.h"

static const struct lt_schema *read_schema(const LtConfig *config, struct lt_section entry)
{
	const char *name = lt_name_key(entry, "schema");
	if (!name && config->schemas->len == 1)
		return &g_array_index(config->schemas, struct lt_schema, 0);
	if (!name && config->schemas->len > 1)
		lt_die_at(entry, "schema",
		    "'schema' is missing, and there are %u schemes; name one, such as %s",
		    config->schemas->len,
		    lt_q(g_array_index(config->schemas, struct lt_schema, 0).scheme->name));
	name = name ? name : config->unsupported->pdata[0];
	const struct lt_schema *schema = lt_named_schema(config, entry, "schema", name);
	if (!schema)
		lt_die_at(entry, "schema",
		    "the schema %s can have no contract, since no loss can score its type; a choice of winner may be declared as radio",
		    lt_q(name));
	return schema;
}

static double read_tolerance(const LtScheme *scheme, struct lt_section entry)
{
	double tolerance = lt_number_key(entry, "tolerance", LT_SHARE, NAN);
	if (tolerance == 1)
		lt_die_at(entry, "tolerance",
		    "'tolerance: 1' would count every label as right; it is a share of the scale, so one step of five points is 0.25");
	if (tolerance > 0 && scheme->family == LT_NOMINAL)
		lt_die_at(entry, "tolerance",
		    "'tolerance' needs labels with a distance, and those of %s are nominal",
		    lt_q(scheme->name));
	return tolerance;
}

static void claim_id(GHashTable *ids, struct lt_section entry, const char *id)
{
	if (!g_hash_table_add(ids, (char *)id))
		lt_die_at(entry, "id", "another contract has the id %s; give each its own 'id'", lt_q(id));
}

static void add_contract(LtConfig *config, struct lt_contract contract, struct lt_section entry)
{
	if (config->contracts->len == LT_MAX_ENTRIES)
		lt_die_at(entry, NULL, "there are more contracts than the limit of %d", LT_MAX_ENTRIES);
	json_auto_t *scheme = lt_scheme_to_json(contract.scheme);
	contract.scheme = lt_scheme_from_json(contract.scheme->name, scheme);
	contract.scheme->tolerance = read_tolerance(contract.scheme, entry);
	g_array_append_val(config->contracts, contract);
}

static void add_for_each_source(
    LtConfig *config, struct lt_contract contract, struct lt_section entry, GHashTable *ids)
{
	const char *named = lt_name_key(entry, "source");
	if (named)
		lt_check_source(config, entry, "source", named);
	guint count = named ? 1 : contract.cascade->len;
	for (guint i = 0; i < count; i++) {
		struct lt_contract single = contract;
		const char *source = named ? named : contract.cascade->pdata[i];
		single.cascade = g_ptr_array_new();
		g_ptr_array_add(single.cascade, (char *)source);
		if (count > 1) {
			single.id = g_strconcat(contract.id, ":", source, NULL);
			claim_id(ids, entry, single.id);
		}
		add_contract(config, single, entry);
	}
}

static void read_contract(LtConfig *config, struct lt_section entry, GPtrArray *all_sources, GHashTable *ids)
{
	enum lt_kind kind = (enum lt_kind)lt_choice_key(entry, "kind", lt_kind_names, LT_KINDS);
	lt_check_keys(entry, kind == LT_KINDS ? LT_IN_CONTRACT : LT_IN_KIND(kind));
	if (kind == LT_KINDS)
		lt_die_at(entry, "kind", "'kind' is missing; add it, as in kind: selective_risk");
	const struct lt_schema *schema = read_schema(config, entry);
	if (!schema->cascade && all_sources->len > 1 && kind != LT_NO_WORSE_THAN_HUMAN)
		lt_die_at(entry, "kind",
		    "there are %u sources, %s; list those for the schema %s under 'cascade', cheapest first",
		    all_sources->len, lt_q_list(all_sources), lt_q(schema->scheme->name));
	struct lt_contract contract =
	    lt_contract_of(kind, schema->scheme, schema->cascade ? schema->cascade : all_sources);
	const char *id = lt_name_key(entry, "id");
	contract.id = id ? id : contract.id;
	claim_id(ids, entry, contract.id);
	contract.confidence = lt_number_key(entry, "confidence", LT_INNER_SHARE, contract.confidence);
	if (contract.confidence < 0.5)
		lt_die_at(entry, "confidence",
		    "'confidence' must be at least 0.5; for a significance level of 0.05, give 0.95");
	lt_read_keys_of_kind(config, &contract, entry);
	if (kind == LT_NO_WORSE_THAN_HUMAN)
		add_for_each_source(config, contract, entry, ids);
	else
		add_contract(config, contract, entry);
}

void lt_read_contracts(LtConfig *config, struct lt_section top)
{
	config->contracts = g_array_new(FALSE, FALSE, sizeof(struct lt_contract));
	g_autoptr(GArray) entries = lt_subsections(top, "contracts");
	g_autoptr(GPtrArray) all_sources = lt_source_ids(config);
	g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < entries->len; i++)
		read_contract(config, g_array_index(entries, struct lt_section, i), all_sources, ids);
	for (guint i = 0; i < config->schemas->len; i++) {
		struct lt_schema *schema = &g_array_index(config->schemas, struct lt_schema, i);
		if (!schema->cascade)
			schema->cascade = g_ptr_array_ref(all_sources);
	}
}
