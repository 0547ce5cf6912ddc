/* Synthetic studies for the unit tests of selective_risk: worked ones, written as blocks of like items,
 * and random ones for comparing with brute force. */
#ifndef LT_SIM_WORKED_H
#define LT_SIM_WORKED_H

#include "libstat/selective.h"
#include "t/sim/world.h"

struct block {
	double confidence;
	size_t items;
	size_t cert, errors, dev, dev_errors, extra, extra_errors;
	bool skipped; /* the errors among cert and top-ups are gaps */
	uint32_t label;
	double pi;       /* 0 leaves it unstated */
	double fallback; /* the confidence of a second tier, which is always right; 0 if there is none */
};

typedef struct {
	struct world *world;
	struct lt_corpus corpus;
	struct lt_checked *checked;
	struct lt_sample sample;
	struct lt_verdict verdict;
} Worked;

static inline void worked_free(Worked *worked)
{
	lt_verdict_free(&worked->verdict);
	world_free(worked->world);
	g_free(worked->checked);
	g_free(worked);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Worked, worked_free)

static inline Worked *worked_new(struct world *world)
{
	Worked *worked = g_new0(Worked, 1);
	worked->world = world;
	worked->corpus = world_corpus(world);
	worked->sample.items = worked->checked = g_new0(struct lt_checked, world->items);
	return worked;
}

/* Puts `count` items to people, from `item` on. Returns the next item. */
static inline size_t worked_ask(
    Worked *worked, const struct block *block, size_t item, enum lt_use use, size_t count, size_t errors)
{
	for (size_t i = 0; i < count; i++, item++) {
		struct lt_checked *checked = &worked->checked[worked->sample.count++];
		worked->world->wrong[item * worked->world->tiers] = i < errors;
		*checked = world_check(worked->world, item, use);
		checked->gap = block->skipped && use != LT_DEV && i < errors;
		checked->pi = block->pi > 0 ? block->pi : NAN;
	}
	return item;
}

static inline Worked *worked_from(const struct block *blocks, size_t count)
{
	size_t items = 0, classes = 1, tiers = blocks[0].fallback != 0 ? 2 : 1, first = 0;
	for (size_t b = 0; b < count; b++) {
		items += blocks[b].items;
		classes = MAX(classes, blocks[b].label + 1);
	}
	Worked *worked = worked_new(world_new(items, tiers, classes));
	for (const struct block *block = blocks; block < blocks + count; first += block++->items) {
		for (size_t at = first * tiers; at < (first + block->items) * tiers; at++)
			worked->world->answers[at] =
			    (struct lt_answer){ at % tiers ? block->fallback : block->confidence,
				    block->label };
		size_t next = worked_ask(worked, block, first, LT_CERT, block->cert, block->errors);
		next = worked_ask(worked, block, next, LT_DEV, block->dev, block->dev_errors);
		worked_ask(worked, block, next, LT_EXTRA, block->extra, block->extra_errors);
	}
	return worked;
}

#define WORKED(...)  \
	worked_from( \
	    (const struct block[]){ __VA_ARGS__ }, G_N_ELEMENTS(((const struct block[]){ __VA_ARGS__ })))

/* Confidences that are spread out, tied, crowded at either end, or a few ulps apart. */
static inline double random_confidence(GRand *random, size_t style)
{
	double u = g_rand_double(random);
	const double styles[] = { u, round(u * 4) / 4, round(u * 150) / 150, 1 - pow(u, 30), pow(u, 30),
		0.5 + round(u * 40 - 20) * 0x1p-53 };
	return styles[style % G_N_ELEMENTS(styles)];
}

/* Uneven classes, unanswered items, batches of any size, top-ups, and errors that fall with confidence. */
static inline Worked *worked_at_random(GRand *random, size_t items, size_t tiers, size_t draws, bool with_dev)
{
	struct world *world = world_new(items, tiers, 1 + random_below(random, 4));
	world->batch_size = 1 + random_below(random, g_rand_boolean(random) ? items : 3);
	size_t style = random_below(random, 60);
	double blanks = g_rand_boolean(random) ? 0.15 : 0, worst = g_rand_double_range(random, 0, 0.5);
	for (size_t at = 0; at < items * tiers; at++) {
		double confidence =
		    g_rand_double(random) < blanks ? LT_UNANSWERED : random_confidence(random, style);
		size_t label = random_below(random, 1 + random_below(random, world->classes));
		world->answers[at] = (struct lt_answer){ confidence, (uint32_t)label };
		world->wrong[at] = confidence < 0 || g_rand_double(random) < worst * (1.05 - confidence);
	}
	Worked *worked = worked_new(world);
	for (size_t i = 0; i < MIN(draws, items); i++) {
		enum lt_use use = with_dev && g_rand_boolean(random) ? LT_DEV : LT_CERT;
		worked->checked[worked->sample.count++] =
		    world_check(world, i, i % 16 == 15 ? LT_EXTRA : use);
	}
	return worked;
}

/* At error 0.1 and alpha 0.1, where 22 labels are the fewest that can pass. */
static inline const struct lt_verdict *certify(Worked *worked, enum lt_method method, bool per_class)
{
	const struct lt_risk_contract contract = {
		.error = 0.1, .alpha = 0.1, .per_class = per_class, .method = method
	};
	lt_verdict_free(&worked->verdict);
	g_assert_true(lt_selective_risk(&contract, &worked->corpus, &worked->sample, &worked->verdict));
	return &worked->verdict;
}

#define assert_outlook(verdict, want_status, want_obstacle)                      \
	do {                                                                     \
		g_assert_cmpint((verdict)->outlook.status, ==, want_status);     \
		g_assert_cmpint((verdict)->outlook.obstacle, ==, want_obstacle); \
	} while (0)

#endif
