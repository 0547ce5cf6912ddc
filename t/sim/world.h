/* A corpus whose truth is known, so that a study of it can be scored. */
#ifndef LT_SIM_WORLD_H
#define LT_SIM_WORLD_H

#include <glib.h>

#include "libstat/rule.h"

struct world {
	size_t items, tiers, classes;
	struct lt_answer *answers; /* a row of `tiers` per item */
	bool *wrong;               /* likewise; an unanswered item is wrong */
	bool *marked;              /* per item: in the group that a design may treat apart */
	size_t batch_size;
};

/* These are inline so that the unit tests, which link no support files, can use them too. */
static inline struct world *world_new(size_t items, size_t tiers, size_t classes)
{
	struct world *world = g_new(struct world, 1);
	*world = (struct world){ .items = items,
		.tiers = tiers,
		.classes = classes,
		.answers = g_new0(struct lt_answer, items * tiers),
		.wrong = g_new0(bool, items *tiers),
		.marked = g_new0(bool, items),
		.batch_size = 4096 };
	return world;
}

static inline void world_free(struct world *world)
{
	g_free(world->answers);
	g_free(world->wrong);
	g_free(world->marked);
	g_free(world);
}

typedef struct world World;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(World, world_free)

static inline const struct lt_answer *world_read(void *source, size_t batch, size_t *items)
{
	const struct world *world = source;
	size_t first = batch * world->batch_size;
	*items = MIN(world->batch_size, world->items - first);
	return world->answers + first * world->tiers;
}

static inline struct lt_corpus world_corpus(struct world *world)
{
	return (struct lt_corpus){ .items = world->items,
		.tiers = world->tiers,
		.classes = world->classes,
		.batches = (world->items + world->batch_size - 1) / world->batch_size,
		.read = world_read,
		.source = world };
}

/* The tier whose label a rule accepts, or the number of tiers. */
static inline size_t accepting_tier(const struct lt_rule *rule, const struct lt_answer *answers)
{
	size_t tier = lt_rule_route(rule, answers, rule->tiers);
	return tier < rule->tiers && lt_rule_gate(rule, tier, answers[tier].label)->accepts ? tier
	                                                                                    : rule->tiers;
}

/* An item as people would return it. */
static inline struct lt_checked world_check(const struct world *world, size_t item, enum lt_use use)
{
	return (struct lt_checked){ .use = use,
		.pi = 1,
		.answers = &world->answers[item * world->tiers],
		.wrong = &world->wrong[item * world->tiers] };
}

/* A uniform index below count. */
static inline size_t random_below(GRand *random, size_t count)
{
	return (size_t)g_rand_int_range(random, 0, (gint32)count);
}

/* Moves a uniform choice of `chosen` values to the front. */
static inline void shuffle_front(GRand *random, size_t *values, size_t count, size_t chosen)
{
	for (size_t i = 0; i < chosen; i++) {
		size_t j = i + random_below(random, count - i), value = values[j];
		values[j] = values[i];
		values[i] = value;
	}
}

#endif
