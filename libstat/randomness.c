/* Confidences are compared by the Dvoretzky-Kiefer-Wolfowitz bound, and classes by exact tails.
 * Draws with unequal probabilities are weighted by 1/pi and counted at Kish's effective size; their
 * classes are not compared, since no exact tail applies.
 *
 * Massart (1990), Annals of Probability 18, 1269-1283. */
#include "libstat/randomness.h"

#include <float.h>
#include <string.h>

#include "libstat/memory.h"
#include "libstat/order.h"
#include "libstat/tails.h"

/* One tier's answers, in the sample and in the corpus. Slot 2i holds the confidences between the
 * sample's distinct values i - 1 and i, and slot 2i + 1 those equal to value i. */
struct comparison {
	size_t draws, distinct;
	double weight, squared_weight;
	double *confidences, *drawn_weight;
	double *lowest; /* per slot, of the corpus's confidences */
	size_t *in_slot, *class_items, *class_draws;
	/* Per cell of the scale, the distinct values that lie in higher cells; and the most that one cell
	 * holds. */
	uint32_t *above_cell;
	size_t fullest;
};

static inline size_t slot_of(const struct comparison *c, double confidence)
{
	size_t above = lt_count_above(c->confidences, c->distinct, confidence);
	return 2 * above + (c->confidences[above] == confidence);
}

/* Confidences crowd against 1, so the cells are even in the logarithm of the doubt. */
enum { CELL_BITS = 9, OCTAVES = 32, CELLS = (OCTAVES + 2) << CELL_BITS };

static inline size_t cell_of(double confidence)
{
	const uint64_t smallest = (uint64_t)(DBL_MAX_EXP - 1 - OCTAVES) << CELL_BITS;
	double doubt = 1 - (confidence > 1 ? 1 : confidence > 0 ? confidence : 0) + 0x1p-32;
	uint64_t bits;
	memcpy(&bits, &doubt, sizeof bits);
	return (size_t)((bits >> (DBL_MANT_DIG - 1 - CELL_BITS)) - smallest);
}

static void fill_cells(struct comparison *c)
{
	size_t passed = 0;
	for (size_t cell = 0; cell < CELLS; cell++) {
		size_t first = passed;
		while (passed < c->distinct && cell_of(c->confidences[passed]) == cell)
			passed++;
		c->above_cell[cell] = (uint32_t)first;
		c->fullest = passed - first > c->fullest ? passed - first : c->fullest;
	}
	for (size_t i = 0; i <= c->fullest; i++)
		c->confidences[c->distinct + i] = -INFINITY;
}

/* Each step of a binary search waits for the one before, so several searches go side by side. */
enum { AT_ONCE = 8 };

static inline void count_items(
    const struct comparison *c, const struct lt_answer *answers, size_t count, size_t stride)
{
	double confidences[AT_ONCE];
	size_t above[AT_ONCE];
	for (size_t i = 0; i < AT_ONCE; i++) {
		confidences[i] = answers[(i < count ? i : 0) * stride].confidence;
		above[i] = c->above_cell[cell_of(confidences[i])];
	}
	for (size_t left = c->fullest + 1; left > 1; left -= left / 2)
		for (size_t i = 0; i < AT_ONCE; i++)
			above[i] +=
			    (left / 2) & -(size_t)(c->confidences[above[i] + left / 2 - 1] > confidences[i]);
	for (size_t i = 0; i < count; i++) {
		size_t slot = 2 * above[i] + (c->confidences[above[i]] == confidences[i]);
		c->in_slot[slot]++;
		c->lowest[slot] = confidences[i] < c->lowest[slot] ? confidences[i] : c->lowest[slot];
		c->class_items[answers[i * stride].label]++;
	}
}

/* A uniform sample need not state its pi. */
static double weight_of(const struct lt_checked *item)
{
	return item->pi > 0 ? 1 / item->pi : 1;
}

static void tally(
    struct comparison *c, const struct lt_corpus *corpus, const struct lt_sample *sample, size_t tier)
{
	for (size_t i = 0; i < sample->count; i++)
		if (sample->items[i].use != LT_EXTRA)
			c->confidences[c->draws++] = sample->items[i].answers[tier].confidence;
	qsort(c->confidences, c->draws, sizeof *c->confidences, lt_descending);
	for (size_t i = 0; i < c->draws; i++)
		if (i == 0 || c->confidences[i] != c->confidences[c->distinct - 1])
			c->confidences[c->distinct++] = c->confidences[i];
	fill_cells(c);
	for (size_t slot = 0; slot <= 2 * c->distinct; slot++)
		c->lowest[slot] = 1;

	for (size_t i = 0; i < sample->count; i++) {
		const struct lt_checked *item = &sample->items[i];
		if (item->use == LT_EXTRA)
			continue;
		c->drawn_weight[slot_of(c, item->answers[tier].confidence)] += weight_of(item);
		c->weight += weight_of(item);
		c->squared_weight += weight_of(item) * weight_of(item);
		c->class_draws[item->answers[tier].label]++;
	}
	for (size_t batch = 0; batch < corpus->batches; batch++) {
		size_t items;
		const struct lt_answer *answers = corpus->read(corpus->source, batch, &items);
		for (size_t i = 0; i < items; i += AT_ONCE)
			count_items(c, answers + i * corpus->tiers + tier,
			    items - i < AT_ONCE ? items - i : AT_ONCE, corpus->tiers);
	}
}

static struct lt_skew compare_confidences(const struct comparison *c, size_t items, size_t lost)
{
	struct lt_skew worst = { .p = 1 };
	double drawn = 0, held = 0, distance = 0;
	for (size_t slot = 0; slot < 2 * c->distinct; slot++) {
		drawn += c->drawn_weight[slot] / c->weight;
		held += (double)c->in_slot[slot] / (double)items;
		if (fabs(drawn - held) > distance) {
			distance = fabs(drawn - held);
			worst = (struct lt_skew){
				.confidence = c->lowest[slot], .sample_share = drawn, .corpus_share = held
			};
		}
	}
	/* Lost draws may have been any items, so they excuse their own share of the distance. */
	distance = fmax(0, distance - (double)lost / (double)(c->draws + lost));
	worst.p = 2 * exp(-2 * c->weight * c->weight / c->squared_weight * distance * distance);
	return worst;
}

static struct lt_skew compare_classes(const struct comparison *c, const struct lt_corpus *corpus, size_t lost)
{
	struct lt_skew worst = { .p = 1 };
	size_t n = c->draws + lost, present = 0;
	for (size_t i = 0; i < corpus->classes; i++)
		present += c->class_items[i] > 0;
	for (uint32_t i = 0; i < corpus->classes; i++) {
		size_t k = c->class_draws[i], items = c->class_items[i];
		double tail = fmin(lt_hyper_at_most(k + lost, n, items, corpus->items),
		    lt_hyper_at_least(k, n, items, corpus->items));
		double p = 2 * (double)present * tail;
		if (items > 0 && p < worst.p)
			worst = (struct lt_skew){ .p = p,
				.by_class = true,
				.label = i,
				.sample_share = (double)k / (double)c->draws,
				.corpus_share = (double)items / (double)corpus->items };
	}
	return worst;
}

static bool find_in_tier(
    const struct lt_corpus *corpus, const struct lt_sample *sample, size_t tier, struct lt_skew *skew)
{
	LT_SCRATCH double *confidences = LT_NEW(double, 2 * sample->count);
	LT_SCRATCH uint32_t *above_cell = LT_NEW(uint32_t, CELLS);
	LT_SCRATCH double *drawn_weight = LT_NEW(double, 2 * sample->count);
	LT_SCRATCH double *lowest = LT_NEW(double, 2 * sample->count);
	LT_SCRATCH size_t *in_slot = LT_NEW(size_t, 2 * sample->count);
	LT_SCRATCH size_t *class_items = LT_NEW(size_t, corpus->classes);
	LT_SCRATCH size_t *class_draws = LT_NEW(size_t, corpus->classes);
	if (!confidences || !above_cell || !drawn_weight || !lowest || !in_slot || !class_items ||
	    !class_draws)
		return false;
	struct comparison c = { .confidences = confidences,
		.above_cell = above_cell,
		.drawn_weight = drawn_weight,
		.lowest = lowest,
		.in_slot = in_slot,
		.class_items = class_items,
		.class_draws = class_draws };
	tally(&c, corpus, sample, tier);
	*skew = (struct lt_skew){ .p = 1 };
	if (c.draws == 0)
		return true;

	*skew = compare_confidences(&c, corpus->items, sample->lost);
	bool equal_weights = c.weight * c.weight / c.squared_weight > (double)c.draws * (1 - 1e-8);
	if (equal_weights) {
		struct lt_skew of_class = compare_classes(&c, corpus, sample->lost);
		*skew = of_class.p < skew->p ? of_class : *skew;
	}
	return true;
}

bool lt_find_skew(const struct lt_corpus *corpus, const struct lt_sample *sample, struct lt_skew *skew)
{
	*skew = (struct lt_skew){ .p = 1 };
	for (size_t tier = 0; tier < corpus->tiers; tier++) {
		struct lt_skew found;
		if (!find_in_tier(corpus, sample, tier, &found))
			return false;
		found.p *= (double)corpus->tiers;
		found.tier = tier;
		*skew = found.p < skew->p ? found : *skew;
	}
	return true;
}
