#include "libstat/rule.h"

#include <math.h>

#include "libstat/memory.h"

bool lt_rule_init(struct lt_rule *rule, size_t tiers, size_t classes)
{
	*rule = (struct lt_rule){ tiers, classes, LT_NEW(struct lt_gate, tiers * classes) };
	if (!rule->gates)
		return false;
	for (size_t i = 0; i < tiers * classes; i++)
		rule->gates[i].threshold = INFINITY;
	return true;
}

void lt_rule_free(struct lt_rule *rule)
{
	free(rule->gates);
	rule->gates = NULL;
}
