/* The keys that only some kinds of contract have. */
#include "cmd/config/config-parts.h"
#include "cmd/core/alttest.h"
#include "libstat/selective.h"

static void need_classes(
    const struct lt_contract *contract, struct lt_section entry, const char *key, const char *what)
{
	const LtScheme *scheme = contract->scheme;
	if (scheme->family != LT_NOMINAL && scheme->family != LT_ORDINAL)
		lt_die_at(entry, key, "%s needs nominal or ordinal labels, and those of %s are %s", what,
		    lt_q(scheme->name), lt_family_names[scheme->family]);
}

static void read_per_class(const LtConfig *config, struct lt_contract *contract, struct lt_section entry)
{
	contract->per_class = lt_flag_key(entry, "per_class");
	if (!contract->per_class)
		return;
	need_classes(contract, entry, "per_class", "'per_class'");
	if (contract->cascade->len > 1 && config->humans.dev_fraction == 0)
		lt_die_at(entry, "per_class",
		    "a cascade with a rule per class needs dev labels; set 'dev_fraction' under 'humans' above 0, such as 0.5");
}

static void check_method(const LtConfig *config, const struct lt_contract *contract, struct lt_section entry)
{
	double dev_fraction = config->humans.dev_fraction;
	if (dev_fraction == 1)
		lt_die_at(entry, "kind",
		    "'dev_fraction: 1' leaves no labels to test selective_risk on; lower it under 'humans'");
	if (dev_fraction == 0 && contract->method == LT_SPLIT)
		lt_die_at(entry, "method",
		    "'method: split' needs dev labels; set 'dev_fraction' under 'humans' above 0, such as 0.5");
	bool is_pooled = contract->method == LT_POOLED, per_class = contract->per_class;
	for (guint i = 0; i < config->contracts->len; i++) {
		const struct lt_contract *other = &g_array_index(config->contracts, struct lt_contract, i);
		if (other->kind != LT_SELECTIVE_RISK ||
		    !g_str_equal(other->scheme->name, contract->scheme->name))
			continue;
		is_pooled = is_pooled || other->method == LT_POOLED;
		per_class = per_class || other->per_class;
		if (MAX(other->method, contract->method) != LT_METHOD_BY_LABELS &&
		    other->method != contract->method)
			lt_die_at(entry, "method",
			    "'method' is %s here and %s in %s, but contracts on a schema share one rule; give them one method",
			    lt_method_names[contract->method], lt_method_names[other->method],
			    lt_q(other->id));
	}
	if (is_pooled && per_class && contract->cascade->len > 1)
		lt_die_at(entry, contract->method == LT_POOLED ? "method" : "kind",
		    "'method: pooled' has no rule per class for a cascade; use 'method: split', or drop 'per_class'");
}

static void read_selective_risk(const LtConfig *config, struct lt_contract *contract, struct lt_section entry)
{
	lt_require_key(entry, "error", "0.05");
	contract->error = lt_number_key(entry, "error", LT_INNER_SHARE, NAN);
	if (contract->error < 1e-9)
		lt_die_at(entry, "error", "'error' is below the limit of 1e-9");
	read_per_class(config, contract, entry);
	contract->method = lt_choice_key(entry, "method", lt_method_names, contract->method);
	check_method(config, contract, entry);
}

static void read_threshold_legacy(
    const LtConfig *config, struct lt_contract *contract, struct lt_section entry)
{
	(void)config;
	lt_require_key(entry, "threshold", "0.7");
	contract->threshold = lt_number_key(entry, "threshold", LT_SHARE, NAN);
}

/* Labels that are not listed may still turn out to be numbers. */
static bool may_have_mean(const LtScheme *scheme)
{
	const GPtrArray *labels = scheme->labels ? lt_spellings_list(scheme->labels) : NULL;
	guint words = 0;
	for (guint i = 0; labels && i < labels->len; i++)
		words += isnan(lt_label_number(labels->pdata[i])) != 0;
	return scheme->family != LT_MULTILABEL &&
	    (words == 0 || (scheme->family == LT_ORDINAL && words == scheme->spelled->len));
}

static void read_ppi(const LtConfig *config, struct lt_contract *contract, struct lt_section entry)
{
	(void)config;
	contract->estimand =
	    (enum lt_estimand)lt_choice_key(entry, "estimand", lt_estimand_names, contract->estimand);
	if (lt_is_structured(contract->scheme->family) &&
	    (contract->estimand == LT_MEAN || contract->estimand == LT_PREVALENCE))
		lt_die_at(entry, "estimand", "the labels of %s are %s, which have no %s; use accuracy",
		    lt_q(contract->scheme->name), lt_family_names[contract->scheme->family],
		    lt_estimand_names[contract->estimand]);
	if (contract->estimand == LT_MEAN && !may_have_mean(contract->scheme))
		lt_die_at(entry, "estimand",
		    "'estimand: mean' needs numbers or a likert scale of words, and %s has neither; use prevalence",
		    lt_q(contract->scheme->name));
	if (contract->estimand == LT_PREVALENCE && contract->scheme->family == LT_CONTINUOUS)
		lt_die_at(entry, "estimand",
		    "'estimand: prevalence' needs classes, and the labels of %s are continuous; use mean",
		    lt_q(contract->scheme->name));
	contract->by = lt_name_key(entry, "by");
	contract->max_width = lt_number_key(entry, "max_width", LT_ABOVE_ZERO, NAN);
}

static void read_no_worse_than_human(
    const LtConfig *config, struct lt_contract *contract, struct lt_section entry)
{
	(void)config;
	contract->epsilon = lt_number_key(entry, "epsilon", LT_SHARE, contract->epsilon);
	contract->metric = (enum lt_score)lt_choice_key(entry, "metric", lt_score_names, contract->metric);
	enum lt_family family = contract->scheme->family;
	if (contract->metric == LT_NEG_RMSE && family != LT_ORDINAL && family != LT_CONTINUOUS)
		lt_die_at(entry, "metric",
		    "'metric: neg_rmse' needs labels on a scale, and those of %s are %s",
		    lt_q(contract->scheme->name), lt_family_names[family]);
}

static void read_distributional(const LtConfig *config, struct lt_contract *contract, struct lt_section entry)
{
	need_classes(contract, entry, "kind", "a distributional contract");
	contract->max_distance = lt_number_key(entry, "max_distance", LT_SHARE, NAN);
	contract->groups_by = lt_name_key(entry, "groups_by");
	if (contract->groups_by && !config->annotators_file)
		lt_die_at(entry, "groups_by",
		    "'groups_by' needs 'annotators_file', a table with the columns 'annotator' and %s",
		    lt_q(contract->groups_by));
}

static void read_budget_first(const LtConfig *config, struct lt_contract *contract, struct lt_section entry)
{
	double own = lt_answers_paid_for(config, entry);
	if (isnan(own) && config->budget == SIZE_MAX)
		lt_die_at(entry, "kind",
		    "budget_first needs 'human_labels' or 'human_usd', here or under 'budgets'");
	contract->answers = isnan(own) ? (double)config->budget : own;
	contract->reward_usd = config->humans.reward_usd;
	read_per_class(config, contract, entry);
	contract->by = lt_name_key(entry, "by");
}

void lt_read_keys_of_kind(const LtConfig *config, struct lt_contract *contract, struct lt_section entry)
{
	static void (*const readers[LT_KINDS])(const LtConfig *, struct lt_contract *, struct lt_section) = {
		[LT_SELECTIVE_RISK] = read_selective_risk,
		[LT_THRESHOLD_LEGACY] = read_threshold_legacy,
		[LT_PPI] = read_ppi,
		[LT_NO_WORSE_THAN_HUMAN] = read_no_worse_than_human,
		[LT_DISTRIBUTIONAL] = read_distributional,
		[LT_BUDGET_FIRST] = read_budget_first,
	};
	readers[contract->kind](config, contract, entry);
}
