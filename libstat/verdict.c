/* The memory that a verdict owns, and finding things in it. */
#include "libstat/lanes.h"
#include "libstat/memory.h"

bool lt_verdict_init(struct lt_verdict *verdict, size_t tiers, size_t classes)
{
	verdict->lanes = LT_NEW(struct lt_lane, tiers * classes);
	return verdict->lanes && lt_rule_init(&verdict->rule, tiers, classes);
}

bool lt_verdict_add_lane(struct lt_verdict *verdict, size_t tier, uint32_t label, size_t max_sets)
{
	struct lt_lane *lane = &verdict->lanes[verdict->lane_count++];
	*lane = (struct lt_lane){ .tier = tier, .label = label, .sets = LT_NEW(struct lt_set, max_sets) };
	return lane->sets != NULL;
}

const struct lt_set *lt_chosen_part(const struct lt_verdict *verdict, const struct lt_lane *lane, size_t tier)
{
	if (!lane->chosen || !lane->parts)
		return lane->tier == tier ? lane->chosen : NULL;
	const struct lt_set *part =
	    &lane->parts[(size_t)(lane->chosen - lane->sets) * verdict->rule.tiers + tier];
	return part->items > 0 ? part : NULL;
}

void lt_verdict_free(struct lt_verdict *verdict)
{
	for (size_t l = 0; l < verdict->lane_count; l++) {
		free(verdict->lanes[l].sets);
		free(verdict->lanes[l].parts);
	}
	free(verdict->lanes);
	lt_rule_free(&verdict->rule);
	verdict->lanes = NULL;
	verdict->lane_count = 0;
}
