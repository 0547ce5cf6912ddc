/* The disagreement of answers that are paired by chance. Classes and scales have closed forms, so nothing
 * here visits every pair of answers. */
#include <math.h>
#include <stdlib.h>

#include "libstat/gauge.h"
#include "libstat/random.h"

enum { FEWEST_DRAWS = 8 };

static size_t answers_to(const struct lt_ratings *ratings, size_t item)
{
	return ratings->starts[item + 1] - ratings->starts[item];
}

/* An answer's share of its item. With a focus, the first answer has half. */
static double share_of(const struct lt_ratings *ratings, size_t item, size_t at)
{
	if (!ratings->focus)
		return 1 / (double)answers_to(ratings, item);
	return at == ratings->starts[item] ? 0.5 : ratings->focus[at] / 2;
}

static size_t side_of(const struct lt_ratings *ratings, size_t item, size_t at, bool two_sided)
{
	return two_sided && at != ratings->starts[item];
}

/* Each side's masses come to 1. */
static void weigh(
    struct lt_gauge *gauge, const struct lt_ratings *ratings, const struct lt_unit *units, bool two_sided)
{
	double totals[LT_SIDES_OF_A_PAIR] = { 0 };
	for (size_t i = 0; i < gauge->used_count; i++)
		gauge->used[i].mass[0] = gauge->used[i].mass[1] = 0;
	for (size_t item = 0; item < ratings->items; item++)
		for (size_t at = ratings->starts[item]; at < ratings->starts[item + 1]; at++) {
			size_t side = side_of(ratings, item, at, two_sided);
			double mass = units[item].weight * share_of(ratings, item, at);
			lt_used_label(gauge, ratings->labels[at])->mass[side] += mass;
			totals[side] += mass;
		}
	for (struct lt_used *used = gauge->used; used < gauge->used + gauge->used_count; used++) {
		used->mass[0] /= totals[0];
		used->mass[1] = two_sided ? used->mass[1] / totals[1] : used->mass[0];
	}
}

static void expect_of_classes(struct lt_gauge *gauge)
{
	for (struct lt_used *used = gauge->used; used < gauge->used + gauge->used_count; used++)
		for (size_t side = 0; side < LT_SIDES_OF_A_PAIR; side++)
			used->chance[side] = 1 - used->mass[side];
}

static int by_position(const void *left, const void *right)
{
	double a = ((const struct lt_used *)left)->position, b = ((const struct lt_used *)right)->position;
	return (a > b) - (a < b);
}

/* Krippendorff's ordinal distance is the interval distance between midranks. */
static void place_at_midranks(struct lt_gauge *gauge)
{
	qsort(gauge->used, gauge->used_count, sizeof *gauge->used, by_position);
	double below = 0;
	for (uint32_t i = 0; i < gauge->used_count; i++) {
		struct lt_used *used = &gauge->used[i];
		gauge->slot_of[used->label] = i + 1;
		used->place = below + used->mass[0] / 2;
		below += used->mass[0];
	}
}

static void expect_on_scale(struct lt_gauge *gauge)
{
	struct lt_used *first = gauge->used, *end = first + gauge->used_count;
	/* Halved, so that the range cannot overflow. */
	for (struct lt_used *used = first; used < end; used++)
		used->place = used->position / 2;
	if (gauge->terms.metric.family == LT_ORDINAL)
		place_at_midranks(gauge);
	double low = INFINITY, high = -INFINITY, mean = 0, variance = 0;
	for (const struct lt_used *used = first; used < end; used++) {
		low = fmin(low, used->place);
		high = fmax(high, used->place);
	}
	for (struct lt_used *used = first; used < end; used++) {
		used->place = high > low ? (used->place - low) / (high - low) : 0;
		mean += used->mass[0] * used->place;
	}
	for (const struct lt_used *used = first; used < end; used++)
		variance += used->mass[0] * (used->place - mean) * (used->place - mean);
	for (struct lt_used *used = first; used < end; used++)
		used->chance[0] = (used->place - mean) * (used->place - mean) + variance;
}

static void expect_by_loss(struct lt_gauge *gauge)
{
	for (struct lt_used *a = gauge->used; a < gauge->used + gauge->used_count; a++) {
		a->chance[0] = 0;
		for (struct lt_used *b = gauge->used; b < a; b++) {
			double loss = lt_loss_between(gauge, a->label, b->label);
			a->chance[0] += b->mass[0] * loss;
			b->chance[0] += a->mass[0] * loss;
		}
	}
}

/* From the labels' mean distances to the items'. Gives the largest of the former. */
static double spread_over_items(
    const struct lt_gauge *gauge, const struct lt_ratings *ratings, struct lt_unit *units, bool two_sided)
{
	double farthest = 0;
	for (size_t item = 0; item < ratings->items; item++) {
		units[item].expected = 0;
		for (size_t at = ratings->starts[item]; at < ratings->starts[item + 1]; at++) {
			size_t other_side = two_sided && !side_of(ratings, item, at, two_sided);
			double chance = lt_used_label(gauge, ratings->labels[at])->chance[other_side];
			units[item].expected += share_of(ratings, item, at) * chance;
			farthest = fmax(farthest, chance);
		}
	}
	return farthest;
}

/* One of an item's answers, by its share. */
static uint32_t draw_from(const struct lt_ratings *ratings, size_t item, struct lt_random *random)
{
	size_t at = ratings->starts[item];
	double left = lt_random_uniform(random);
	for (; at + 1 < ratings->starts[item + 1] && left >= share_of(ratings, item, at); at++)
		left -= share_of(ratings, item, at);
	return ratings->labels[at];
}

/* One of all the answers, by its mass. */
static uint32_t draw_from_all(const struct lt_ratings *ratings, struct lt_random *random)
{
	if (ratings->focus)
		return draw_from(ratings, lt_random_below(random, ratings->items), random);
	return ratings->labels[lt_random_below(random, ratings->starts[ratings->items])];
}

static void expect_by_sampling(
    const struct lt_gauge *gauge, const struct lt_ratings *ratings, size_t draws, struct lt_unit *units)
{
	struct lt_random random = { gauge->terms.seed };
	for (size_t item = 0; item < ratings->items; item++) {
		double total = 0;
		for (size_t i = 0; i < draws; i++) {
			uint32_t own = draw_from(ratings, item, &random);
			total += lt_loss_between(gauge, own, draw_from_all(ratings, &random));
		}
		units[item].expected = total / (double)draws;
	}
}

double lt_expect_alpha(struct lt_gauge *gauge, const struct lt_ratings *ratings, size_t effort,
    struct lt_unit *units, size_t *sampled)
{
	size_t draws = effort / ratings->items > FEWEST_DRAWS ? effort / ratings->items : FEWEST_DRAWS;
	for (size_t item = 0; item < ratings->items; item++)
		units[item].weight = ratings->focus ? 2 : (double)answers_to(ratings, item);
	weigh(gauge, ratings, units, false);
	if (gauge->terms.metric.family == LT_NOMINAL) {
		expect_of_classes(gauge);
	} else if (lt_is_scale(gauge->terms.metric.family)) {
		expect_on_scale(gauge);
	} else if (gauge->used_count * (gauge->used_count - 1) / 2 <= draws * ratings->items) {
		expect_by_loss(gauge);
	} else {
		expect_by_sampling(gauge, ratings, draws, units);
		*sampled = draws * ratings->items;
		return 1;
	}
	return spread_over_items(gauge, ratings, units, false);
}

double lt_expect_kappa(struct lt_gauge *gauge, const struct lt_ratings *ratings, struct lt_unit *units)
{
	for (size_t item = 0; item < ratings->items; item++)
		units[item].weight = 1;
	weigh(gauge, ratings, units, ratings->focus != NULL);
	expect_of_classes(gauge);
	return spread_over_items(gauge, ratings, units, ratings->focus != NULL);
}
