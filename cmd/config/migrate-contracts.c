/* The contracts of Potato's labeling engine, its people and its budgets; and its older fixed threshold. */
#include "cmd/config/migrate-parts.h"

static const char price_key[] = "reward_per_label_usd";

/* Copies the keys that a study has in this place, unless they are there already. `but` may be NULL. */
static void copy_keys(struct lt_migration *migration, struct lt_draft to, struct lt_section from,
    unsigned place, const char *but)
{
	for (guint i = 0; from.node && i < from.node->keys->len; i++) {
		const char *key = ((const struct lt_node *)from.node->keys->pdata[i])->text;
		if (lt_yaml_get(to.node, key) || g_strcmp0(key, but) == 0 || g_str_equal(key, price_key))
			continue;
		if (lt_key_belongs(key, place))
			lt_draft_copy(to, key, from, key);
		else
			lt_remark(migration, from, key, "%s is left out, since a study has no such key there",
			    lt_q(key));
	}
}

/* A study has one price, so the first contract that states one gives it. */
static struct lt_section find_price(const GArray *entries)
{
	for (guint i = 0; i < entries->len; i++)
		if (lt_given(g_array_index(entries, struct lt_section, i), price_key))
			return g_array_index(entries, struct lt_section, i);
	return (struct lt_section){ 0 };
}

/* A study takes a count of labels, or else dollars and a price. Gives the key to leave out, if any. */
static const char *unusable_dollars(struct lt_migration *migration, struct lt_section section, bool has_price)
{
	if (!lt_given(section, "human_usd") || (has_price && !lt_given(section, "human_labels")))
		return NULL;
	lt_remark(migration, section, "human_usd", "'human_usd' is left out, since %s",
	    lt_given(section, "human_labels")
	        ? "a study takes it or 'human_labels', not both"
	        : "it needs the price of one answer; add both, that as 'reward_usd' under 'humans'");
	return "human_usd";
}

static struct lt_draft begin_contract(
    struct lt_draft contracts, const char *id, enum lt_kind kind, const char *schema, size_t line)
{
	g_autofree char *usual_id = g_strconcat(lt_kind_names[kind], ":", schema, NULL);
	struct lt_draft contract = lt_draft_collection(contracts, NULL, LT_MAPPING, line);
	lt_draft_text(contract, "id", id ? id : usual_id, line);
	lt_draft_text(contract, "kind", lt_kind_names[kind], line);
	lt_draft_text(contract, "schema", schema, line);
	return contract;
}

static void copy_contract(struct lt_migration *migration, struct lt_draft contracts, struct lt_section entry,
    struct lt_section priced)
{
	lt_require_key(entry, "kind", "selective_risk");
	lt_require_key(entry, "schema", "sentiment");
	enum lt_kind kind = (enum lt_kind)lt_choice_key(entry, "kind", lt_kind_names, LT_KINDS);
	const char *schema = lt_name_key(entry, "schema"), *price = lt_text_key(entry, price_key);
	if (lt_has_name(migration->unscored, schema)) {
		lt_remark(migration, entry, NULL, "the contract is left out, since %s cannot be scored",
		    lt_q(schema));
		return;
	}
	const char *but =
	    unusable_dollars(migration, entry, price && g_str_equal(price, lt_text_key(priced, price_key)));
	if (but && !lt_given(entry, "human_labels")) {
		lt_remark(migration, entry, NULL, "the contract is left out, since it has no other budget");
		return;
	}
	struct lt_draft contract =
	    begin_contract(contracts, lt_name_key(entry, "id"), kind, schema, entry.node->line);
	copy_keys(migration, contract, entry, LT_IN_KIND(kind), but);
	if (lt_given(entry, "groups_by") && !lt_yaml_get(migration->study.node, "annotators_file")) {
		lt_draft_text(migration->study, "annotators_file", "annotators.csv", entry.node->line);
		lt_remark(migration, entry, "groups_by",
		    "'groups_by' will read annotators.csv; write that table, with the columns 'annotator' and %s",
		    lt_q(lt_name_key(entry, "groups_by")));
	}
}

/* Whether some contract on the schema has this key. */
static bool has_contract(const struct lt_node *contracts, const char *schema, const char *key)
{
	for (guint i = 0; i < contracts->values->len; i++) {
		const struct lt_node *contract = contracts->values->pdata[i];
		if (lt_yaml_get(contract, key) && g_str_equal(lt_yaml_get(contract, "schema")->text, schema))
			return true;
	}
	return false;
}

/* Beside the engine's contracts, a threshold that Potato did not apply would change what is accepted. */
static void add_thresholds(struct lt_migration *migration, struct lt_draft contracts, bool has_contracts)
{
	const struct lt_section icl = lt_subsection(migration->potato, "icl_labeling"),
	                        labeling = lt_subsection(icl, "llm_labeling");
	if (has_contracts && !lt_flag_key(icl, "enabled"))
		return;
	const char *key = "confidence_threshold", *threshold = lt_text_key(labeling, key);
	lt_number_key(labeling, key, LT_SHARE, NAN);
	guint before = contracts.node->values->len;
	for (guint i = 0; i < migration->one_of_n->len; i++) {
		const char *schema = migration->one_of_n->pdata[i];
		size_t line = lt_line_of(labeling, key);
		if (!has_contract(contracts.node, schema, "threshold"))
			lt_draft_text(begin_contract(contracts, NULL, LT_THRESHOLD_LEGACY, schema, line),
			    "threshold", threshold ? threshold : "0.7", line);
	}
	if (contracts.node->values->len > before)
		lt_remark(migration, labeling, key,
		    "threshold_legacy accepts labels from a confidence of %s with no test; for a guarantee, add a selective_risk contract",
		    threshold ? threshold : "0.7 (Potato's default)");
}

/* A config needs a contract, and this kind accepts no label. */
static void add_estimates(struct lt_migration *migration, struct lt_draft contracts)
{
	for (guint i = 0; i < migration->scored->len; i++)
		lt_draft_text(begin_contract(contracts, NULL, LT_PPI, migration->scored->pdata[i], 1),
		    "estimand", "accuracy", 1);
	lt_remark(migration, migration->potato, "annotation_schemes",
	    "no contract carries over, so the study estimates the machine's accuracy; to accept labels, add a selective_risk contract");
}

void lt_migrate_contracts(struct lt_migration *migration)
{
	const struct lt_section engine = migration->engine, their_budgets = lt_subsection(engine, "budgets");
	g_autoptr(GArray) entries = lt_any_subsections(engine, "contracts");
	const struct lt_section priced = find_price(entries);
	struct lt_draft contracts = lt_draft_collection(migration->study, "contracts", LT_SEQUENCE, 1);
	for (guint i = 0; i < entries->len; i++)
		copy_contract(migration, contracts, g_array_index(entries, struct lt_section, i), priced);
	add_thresholds(migration, contracts, entries->len > 0);
	if (contracts.node->values->len == 0)
		add_estimates(migration, contracts);
	for (guint i = 0; i < migration->scored->len; i++)
		if (!has_contract(contracts.node, migration->scored->pdata[i], "kind"))
			lt_remark(migration, migration->potato, "annotation_schemes",
			    "the scheme %s has no contract, so nothing will be tested of it; add one, such as selective_risk",
			    lt_q(migration->scored->pdata[i]));

	struct lt_draft humans = lt_draft_collection(migration->study, "humans", LT_MAPPING, 1),
	                budgets = lt_draft_collection(migration->study, "budgets", LT_MAPPING, 1);
	lt_draft_copy(humans, "reward_usd", priced, price_key);
	copy_keys(migration, humans, lt_subsection(engine, "humans"), LT_IN_HUMANS, NULL);
	copy_keys(migration, budgets, their_budgets, LT_IN_BUDGETS,
	    unusable_dollars(migration, their_budgets, lt_yaml_get(humans.node, "reward_usd") != NULL));
}
