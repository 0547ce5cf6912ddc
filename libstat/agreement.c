/* Alpha and both kappas are one less the ratio of two mean distances: among the answers to an item, and
 * between answers paired by chance. To first order that ratio is a mean over items, of values whose range is
 * known. So it gets the limits of bounded.h, which allow for a disagreement that the sample happened to miss.
 * A bootstrap does not: where all agree, it gives an interval of no width.
 *
 * Cohen (1960), Educational and Psychological Measurement 20, 37-46. Fleiss (1971), Psychological Bulletin
 * 76, 378-382. Krippendorff (2011), "Computing Krippendorff's alpha-reliability". */
#include <math.h>

#include "libstat/bounded.h"
#include "libstat/gauge.h"
#include "libstat/memory.h"

static const struct lt_figure undefined = { NAN, NAN, NAN };

struct lt_gauge *lt_gauge_new(const struct lt_agreement_terms *terms)
{
	struct lt_gauge *gauge = LT_NEW(struct lt_gauge, 1);
	if (!gauge)
		return NULL;
	*gauge = (struct lt_gauge){ .terms = *terms,
		.used = LT_NEW(struct lt_used, terms->label_count),
		.slot_of = LT_NEW(uint32_t, terms->label_count),
		.present = LT_NEW(uint32_t, terms->label_count) };
	if (gauge->used && gauge->slot_of && gauge->present)
		return gauge;
	lt_gauge_free(gauge);
	return NULL;
}

void lt_gauge_free(struct lt_gauge *gauge)
{
	free(gauge->used);
	free(gauge->slot_of);
	free(gauge->present);
	free(gauge);
}

static void find_used(struct lt_gauge *gauge, const struct lt_ratings *ratings)
{
	while (gauge->used_count > 0)
		gauge->slot_of[gauge->used[--gauge->used_count].label] = 0;
	for (size_t at = 0; at < ratings->starts[ratings->items]; at++) {
		uint32_t label = ratings->labels[at];
		if (gauge->slot_of[label])
			continue;
		gauge->used[gauge->used_count++] =
		    (struct lt_used){ .label = label, .position = gauge->terms.labels[label].position };
		gauge->slot_of[label] = (uint32_t)gauge->used_count;
	}
}

/* Means over the pairs of answers to one item. */
struct discord {
	double distance, differing, beyond_tolerance, loss;
};

static void add_pairs(const struct lt_gauge *gauge, uint32_t a, uint32_t b, double share, struct discord *sum)
{
	if (a == b)
		return;
	double loss = lt_loss_between(gauge, a, b),
	       apart = lt_used_label(gauge, a)->place - lt_used_label(gauge, b)->place;
	sum->distance += share * (lt_is_scale(gauge->terms.metric.family) ? apart * apart : loss);
	sum->differing += share;
	sum->beyond_tolerance += lt_within_tolerance(loss, gauge->terms.tolerance) ? 0 : share;
	sum->loss += share * loss;
}

static struct discord discord_with_first(
    const struct lt_gauge *gauge, const struct lt_ratings *ratings, size_t item)
{
	struct discord sum = { 0 };
	for (size_t first = ratings->starts[item], at = first + 1; at < ratings->starts[item + 1]; at++)
		add_pairs(gauge, ratings->labels[first], ratings->labels[at], ratings->focus[at], &sum);
	return sum;
}

/* Equal answers are counted first, so a crowd on one item costs no more than its distinct labels. */
static struct discord discord_among(struct lt_gauge *gauge, const struct lt_ratings *ratings, size_t item)
{
	const uint32_t *labels = ratings->labels + ratings->starts[item];
	size_t count = ratings->starts[item + 1] - ratings->starts[item], distinct = 0;
	for (size_t i = 0; i < count; i++)
		if (lt_used_label(gauge, labels[i])->count++ == 0)
			gauge->present[distinct++] = labels[i];
	double pairs = (double)count * (double)(count - 1) / 2;
	struct discord sum = { 0 };
	while (distinct-- > 0) {
		struct lt_used *a = lt_used_label(gauge, gauge->present[distinct]);
		for (size_t i = 0; i < distinct; i++) {
			const struct lt_used *b = lt_used_label(gauge, gauge->present[i]);
			add_pairs(gauge, a->label, b->label, (double)(a->count * b->count) / pairs, &sum);
		}
		a->count = 0;
	}
	return sum;
}

/* Items often have equal values, and the search for a limit takes as long as there are entries. */
static size_t merge_repeats(struct lt_tallied *values, size_t count)
{
	enum { BITS = 10 };
	uint32_t last_at[1 << BITS] = { 0 };
	size_t kept = 0;
	for (size_t i = 0; i < count; i++) {
		union {
			double value;
			uint64_t bits;
		} key = { values[i].value };
		uint32_t *at = &last_at[key.bits * 0x9E3779B97F4A7C15 >> (64 - BITS)];
		if (*at && values[*at - 1].value == key.value) {
			values[*at - 1].count++;
		} else {
			values[kept++] = values[i];
			*at = (uint32_t)kept;
		}
	}
	return kept;
}

/* The mean of one value for each item, from `low` to `high`. The values are used up. */
static struct lt_figure bounded_mean(
    struct lt_tallied *values, size_t items, double low, double high, struct lt_leeway leeway)
{
	struct lt_figure mean = { 0, NAN, NAN };
	size_t count = merge_repeats(values, items);
	for (size_t i = 0; i < count; i++)
		mean.estimate += values[i].count * values[i].value;
	mean.estimate /= (double)items;
	if (items < LT_ITEMS_FOR_LIMITS)
		return mean;
	mean.upper = mean.estimate + lt_room_above(values, count, high, leeway);
	for (size_t i = 0; i < count; i++)
		values[i].value = -values[i].value;
	mean.lower = mean.estimate - lt_room_above(values, count, -low, leeway);
	return mean;
}

static struct lt_figure complement(struct lt_figure figure)
{
	return (struct lt_figure){ 1 - figure.estimate, 1 - figure.upper, 1 - figure.lower };
}

/* The limits stay within 0 and `most`, unless the estimate does not. */
static struct lt_figure clamped(struct lt_figure figure, double most)
{
	figure.lower = figure.lower < 0 ? 0 : figure.lower;
	figure.upper = figure.upper > most ? fmax(most, figure.estimate) : figure.upper;
	return figure;
}

struct measuring {
	size_t items;
	struct lt_unit *units;
	struct lt_tallied *values;
	struct lt_leeway leeway;
};

/* With `unreplaced`, chance never pairs an answer with itself, as Krippendorff has it. */
static struct lt_figure coefficient(const struct measuring *measuring, double farthest, bool unreplaced)
{
	const struct lt_unit *units = measuring->units;
	double weight = 0, heaviest = 0, observed = 0, expected = 0;
	for (size_t i = 0; i < measuring->items; i++) {
		weight += units[i].weight;
		heaviest = fmax(heaviest, units[i].weight);
		observed += units[i].weight * units[i].observed;
		expected += units[i].weight * units[i].expected;
	}
	if (!(expected > 0))
		return undefined;
	double ratio = observed / expected, chance = expected / weight;
	double correction = unreplaced ? 1 - 1 / weight : 1, centre = correction * ratio,
	       scale = correction * (double)measuring->items / expected;
	/* An item moves the expected distance twice over, since it can be either end of a pair. */
	for (size_t i = 0; i < measuring->items; i++) {
		double pull = units[i].observed - ratio * (2 * units[i].expected - chance);
		measuring->values[i] = (struct lt_tallied){ centre + scale * units[i].weight * pull, 1 };
	}
	struct lt_figure figure = bounded_mean(measuring->values, measuring->items,
	    centre - scale * heaviest * ratio * (2 * farthest - chance), centre + scale * heaviest,
	    measuring->leeway);
	figure.estimate = centre;
	return complement(clamped(figure, 2));
}

static struct lt_figure share(const struct measuring *measuring)
{
	return clamped(bounded_mean(measuring->values, measuring->items, 0, 1, measuring->leeway), 1);
}

bool lt_measure_agreement(
    struct lt_gauge *gauge, const struct lt_ratings *ratings, size_t effort, struct lt_agreement *agreement)
{
	*agreement = (struct lt_agreement){ undefined, undefined, undefined, undefined, 0 };
	size_t items = ratings->items;
	if (items == 0)
		return true;
	LT_SCRATCH struct lt_unit *units = LT_NEW(struct lt_unit, items);
	LT_SCRATCH struct lt_tallied *values = LT_NEW(struct lt_tallied, items);
	LT_SCRATCH struct discord *discords = LT_NEW(struct discord, items);
	if (!units || !values || !discords)
		return false;
	const struct measuring measuring = { items, units, values,
		lt_leeway_for(gauge->terms.level, (double)items, 1) };
	find_used(gauge, ratings);

	double farthest = lt_expect_alpha(gauge, ratings, effort, units, &agreement->sampled);
	for (size_t i = 0; i < items; i++) {
		discords[i] =
		    ratings->focus ? discord_with_first(gauge, ratings, i) : discord_among(gauge, ratings, i);
		units[i].observed = discords[i].distance;
	}
	agreement->alpha = coefficient(&measuring, farthest, true);

	if (gauge->terms.metric.family == LT_NOMINAL || gauge->terms.metric.family == LT_ORDINAL) {
		for (size_t i = 0; i < items; i++)
			units[i].observed = discords[i].differing;
		agreement->kappa = coefficient(&measuring, lt_expect_kappa(gauge, ratings, units), false);
	}

	for (size_t i = 0; i < items; i++)
		values[i] = (struct lt_tallied){ discords[i].beyond_tolerance, 1 };
	agreement->agreement = complement(share(&measuring));
	for (size_t i = 0; i < items; i++)
		values[i] = (struct lt_tallied){ discords[i].loss, 1 };
	agreement->loss = share(&measuring);
	return true;
}
