/* A contract, from the command line or from a config. */
#ifndef LT_CONTRACT_H
#define LT_CONTRACT_H

#include "cmd/core/estimands.h"
#include "libstat/alttest.h"
#include "libstat/selective.h"

enum lt_kind {
	LT_SELECTIVE_RISK,
	LT_THRESHOLD_LEGACY,
	LT_PPI,
	LT_NO_WORSE_THAN_HUMAN,
	LT_DISTRIBUTIONAL,
	LT_BUDGET_FIRST,
	LT_KINDS
};

/* Sets of kinds, with a bit for each. */
enum {
	LT_RULE_KINDS = 1U << LT_SELECTIVE_RISK | 1U << LT_THRESHOLD_LEGACY,
	LT_COMPARING_KINDS = 1U << LT_NO_WORSE_THAN_HUMAN | 1U << LT_DISTRIBUTIONAL,
	LT_ALL_KINDS = (1U << LT_KINDS) - 1
};

/* These end in NULL. */
extern const char *const lt_kind_names[LT_KINDS + 1];
extern const char *const lt_method_names[];

#define LT_METHOD_BY_LABELS 2

/* A number that was not given, or that the kind does not have, is NaN. */
struct lt_contract {
	const char *id;
	enum lt_kind kind;
	LtScheme *scheme;   /* with the contract's own tolerance */
	GPtrArray *cascade; /* the sources' names; empty for whichever the predictions have */
	double confidence;

	double error, threshold;
	bool per_class;
	size_t method; /* enum lt_method, or LT_METHOD_BY_LABELS */

	enum lt_estimand estimand; /* LT_ESTIMANDS to let the family decide */
	const char *by;
	double max_width;

	double epsilon;
	enum lt_score metric; /* LT_SCORES to let the family decide */

	double max_distance;
	const char *groups_by;

	double answers, reward_usd; /* the budget, and the price of one answer */
};

/* A contract with every key at its default, named after its kind. It borrows the scheme and the cascade. */
struct lt_contract lt_contract_of(enum lt_kind kind, LtScheme *scheme, GPtrArray *cascade);

/* Whether it says which machine labels are accepted. */
static inline bool lt_has_rule(const struct lt_contract *contract)
{
	return LT_RULE_KINDS & 1U << contract->kind;
}

/* Whether it takes each person's answer by itself, and not one truth for an item. */
static inline bool lt_compares_people(enum lt_kind kind)
{
	return LT_COMPARING_KINDS & 1U << kind;
}

#endif
