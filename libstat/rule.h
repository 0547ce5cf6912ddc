/* A rule says which machine labels are kept: a threshold on confidence per tier, or per tier and class. */
#ifndef LT_RULE_H
#define LT_RULE_H

#include "libstat/corpus.h"

struct lt_gate {
	double threshold; /* infinite for a gate that takes nothing */
	bool accepts;     /* if not, the items that it takes go to people and not to the next tier */
};

struct lt_rule {
	size_t tiers;
	size_t classes; /* 1 if one gate serves every class of a tier */
	struct lt_gate *gates;
};

/* Makes a rule that takes nothing; false if memory ran out. Release it with lt_rule_free. */
bool lt_rule_init(struct lt_rule *rule, size_t tiers, size_t classes);
void lt_rule_free(struct lt_rule *rule);

static inline struct lt_gate *lt_rule_gate(const struct lt_rule *rule, size_t tier, uint32_t label)
{
	return &rule->gates[tier * rule->classes + (rule->classes == 1 ? 0 : label)];
}

/* The first of the first `tiers` tiers whose gate takes the item, or `tiers` if none does. */
static inline size_t lt_rule_route(const struct lt_rule *rule, const struct lt_answer *answers, size_t tiers)
{
	size_t tier = 0;
	while (tier < tiers &&
	    answers[tier].confidence < lt_rule_gate(rule, tier, answers[tier].label)->threshold)
		tier++;
	return tier;
}

#endif
