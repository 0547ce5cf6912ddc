#include "t/sim/study.h"

#include "libstat/tails.h"

static void ask(struct study *study, GRand *random, size_t item, enum lt_use use, double pi)
{
	const struct design *design = &study->design;
	struct lt_checked checked = world_check(study->world, item, use);
	checked.draw = study->sample.count + 1;
	checked.pi = design->omission == OMIT_PI ? 1 : pi;
	double draw_skips = checked.wrong[0] ? design->skip_wrong : design->skip_right;
	checked.gap = g_rand_double(random) < (use == LT_EXTRA ? design->top_up_skips : draw_skips);
	if (checked.gap && design->skips_lost && use != LT_EXTRA) {
		study->sample.lost++;
		return;
	}
	study->withheld[item] = true;
	if ((checked.gap && design->omission == OMIT_GAPS) ||
	    (use == LT_EXTRA && design->omission == OMIT_TOP_UPS))
		return;
	checked.wrong = checked.gap ? study->all_wrong : checked.wrong;
	study->checked[study->sample.count++] = checked;
}

enum pool { EVERY_ITEM, UNMARKED, MARKED };

/* Asks about `wanted` items of a pool, of those that nobody has been asked about. */
static void draw(struct study *study, GRand *random, enum pool pool, size_t wanted, bool top_up)
{
	const struct world *world = study->world;
	if (wanted == 0)
		return;
	g_autofree size_t *items = g_new(size_t, world->items);
	size_t count = 0;
	for (size_t i = 0; i < world->items; i++)
		if (!study->withheld[i] && (pool == EVERY_ITEM || world->marked[i] == (pool == MARKED)))
			items[count++] = i;
	wanted = MIN(wanted, count);
	for (size_t i = 0; i < wanted; i++) {
		shuffle_front(random, items + i, count - i, 1);
		enum lt_use use =
		    study->design.method == LT_SPLIT && g_rand_boolean(random) ? LT_DEV : LT_CERT;
		ask(study, random, items[i], top_up ? LT_EXTRA : use, (double)wanted / (double)count);
	}
}

struct study study_draw(struct world *world, const struct design *design, guint32 seed)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	struct study study = { .world = world,
		.design = *design,
		.checked = g_new(struct lt_checked, MIN(world->items, design->top_ups) + design->draws),
		.withheld = g_new0(bool, world->items),
		.all_wrong = g_new(bool, world->tiers) };
	study.sample.items = study.checked;
	for (size_t tier = 0; tier < world->tiers; tier++)
		study.all_wrong[tier] = true;
	draw(&study, random, design->marked_draws ? UNMARKED : EVERY_ITEM,
	    design->draws - design->marked_draws, false);
	draw(&study, random, MARKED, design->marked_draws, false);
	draw(&study, random, MARKED, design->top_ups, true);
	return study;
}

static struct outcome score(const struct study *study, const struct lt_verdict *verdict)
{
	const struct world *world = study->world;
	size_t accepted = 0, cheaper = 0, delivered = 0, wrong = 0;
	for (size_t i = 0; verdict->outlook.status == LT_MET && i < world->items; i++) {
		size_t tier = accepting_tier(&verdict->rule, &world->answers[i * world->tiers]);
		if (tier == world->tiers)
			continue;
		accepted++;
		cheaper += tier + 1 < world->tiers;
		delivered += !study->withheld[i];
		wrong += !study->withheld[i] && world->wrong[i * world->tiers + tier];
	}
	return (struct outcome){ .outlook = verdict->outlook,
		.false_claim = (double)wrong > study->design.error * (double)delivered + 1e-9,
		.coverage = (double)accepted / (double)world->items,
		.by_cheaper_tiers = (double)cheaper / (double)world->items };
}

static void decide_by_binomial(struct lt_verdict *verdict, double error)
{
	g_assert_true(verdict->lane_count == 1 && verdict->lanes[0].count == 1);
	const struct lt_set *set = verdict->lanes[0].sets;
	bool passed = lt_binom_at_most(set->errors, set->n, error) <= set->level;
	verdict->rule.gates[0] = (struct lt_gate){ set->threshold, passed };
	verdict->outlook.status = passed ? LT_MET : LT_INSUFFICIENT;
}

struct outcome study_certify(const struct study *study)
{
	const struct design *design = &study->design;
	const struct lt_corpus corpus = world_corpus(study->world);
	bool undo_halving = design->omission == OMIT_HALVING && 2 * study->sample.count > corpus.items;
	const struct lt_risk_contract contract = { .error = design->error,
		.alpha = undo_halving ? 2 * SIM_ALPHA : SIM_ALPHA,
		.per_class = design->per_class,
		.method = design->method };
	struct lt_verdict verdict;
	g_assert_true(lt_selective_risk(&contract, &corpus, &study->sample, &verdict));
	if (design->omission == OMIT_HYPERGEOMETRIC)
		decide_by_binomial(&verdict, design->error);
	struct outcome outcome = score(study, &verdict);
	lt_verdict_free(&verdict);
	return outcome;
}

void study_free(struct study *study)
{
	g_free(study->checked);
	g_free(study->withheld);
	g_free(study->all_wrong);
}

struct outcome study_play(struct world *world, const struct design *design, guint32 seed)
{
	struct study study = study_draw(world, design, seed);
	struct outcome outcome = study_certify(&study);
	study_free(&study);
	return outcome;
}
