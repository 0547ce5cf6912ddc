#include "t/sim/synthetic.h"

#include <string.h>

/* Whether the next of a run of events happens. Rounding up keeps every prefix at or above the rate. */
static bool next_event(double *owed, double rate)
{
	*owed += rate;
	if (*owed <= 1e-9)
		return false;
	*owed -= 1;
	return true;
}

static double error_at(const struct shape *shape, double position)
{
	const struct band *band = shape->bands;
	while (position >= band->up_to)
		band++;
	return band->error;
}

static void mark(struct world *world, const struct shape *shape)
{
	double owed = 0;
	for (size_t i = 0; i < world->items; i++) {
		if (shape->marking == MARK_DOUBTFUL)
			world->marked[i] = (double)i >= (1 - shape->marked_share) * (double)world->items;
		else if (shape->marking == MARK_CLASS)
			world->marked[i] = i % world->classes == 0;
		else if (shape->marking == MARK_HIDDEN)
			world->marked[i] = next_event(&owed, shape->marked_share);
	}
}

static void answer_tier(struct world *world, const struct shape *shape, size_t tier, const size_t *ranked)
{
	g_autofree double *owed_errors = g_new0(double, 2 * world->classes);
	double owed_blanks = 0, levels = (double)(shape->levels ? shape->levels : world->items);
	for (size_t rank = 0; rank < world->items; rank++) {
		size_t item = ranked[rank], at = item * world->tiers + tier, label = item % world->classes;
		double position = ((double)rank + 0.5) / (double)world->items;
		bool apart = world->marked[item] && shape->marking != MARK_DOUBTFUL;
		bool blank = next_event(&owed_blanks, shape->unanswered);
		world->answers[at].label = (uint32_t)label;
		world->answers[at].confidence = blank ? LT_UNANSWERED : 1 - floor(position * levels) / levels;
		world->wrong[at] = blank ||
		    next_event(&owed_errors[2 * label + apart],
		        apart ? shape->marked_error : error_at(shape, position));
	}
}

struct world *synthetic_world(const struct shape *shape)
{
	struct world *world = world_new(shape->items, MAX(1, shape->tiers), MAX(1, shape->classes));
	g_autoptr(GRand) random = g_rand_new_with_seed(0);
	g_autofree size_t *ranked = g_new(size_t, world->items);
	for (size_t i = 0; i < world->items; i++)
		ranked[i] = i;
	mark(world, shape);
	for (size_t tier = 0; tier < world->tiers; tier++) {
		answer_tier(world, shape, tier, ranked);
		shuffle_front(random, ranked, world->items, world->items);
	}
	return world;
}

struct world *world_without_marked(const struct world *world)
{
	size_t tiers = world->tiers, kept = 0;
	struct world *rest = world_new(world->items, tiers, world->classes);
	for (size_t i = 0; i < world->items; i++) {
		if (world->marked[i])
			continue;
		memcpy(
		    &rest->answers[kept * tiers], &world->answers[i * tiers], tiers * sizeof *rest->answers);
		memcpy(&rest->wrong[kept * tiers], &world->wrong[i * tiers], tiers * sizeof *rest->wrong);
		kept++;
	}
	rest->items = kept;
	return rest;
}
