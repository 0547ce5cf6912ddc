/* What the files behind agreement.h share. Private to libstat. */
#ifndef LT_GAUGE_H
#define LT_GAUGE_H

#include "libstat/agreement.h"

/* Chance draws one answer from each of two sides. They differ only for Cohen's kappa. */
enum { LT_SIDES_OF_A_PAIR = 2 };

/* A label that the ratings at hand use. */
struct lt_used {
	uint32_t label;
	double position;
	double mass[LT_SIDES_OF_A_PAIR];
	double place;                      /* on a scale, from 0 to 1 */
	double chance[LT_SIDES_OF_A_PAIR]; /* its mean distance to a side's answers */
	size_t count;                      /* within the item at hand */
};

struct lt_gauge {
	struct lt_agreement_terms terms;
	struct lt_used *used;
	size_t used_count;
	uint32_t *slot_of; /* by label: one more than its place among the used, or 0 */
	uint32_t *present; /* room for an item's distinct labels */
};

static inline struct lt_used *lt_used_label(const struct lt_gauge *gauge, uint32_t label)
{
	return &gauge->used[gauge->slot_of[label] - 1];
}

static inline double lt_loss_between(const struct lt_gauge *gauge, uint32_t a, uint32_t b)
{
	return a == b ? 0 : lt_loss(&gauge->terms.metric, &gauge->terms.labels[a], &gauge->terms.labels[b]);
}

static inline bool lt_is_scale(enum lt_family family)
{
	return family == LT_ORDINAL || family == LT_CONTINUOUS;
}

/* An item's part in a coefficient: the mean distance among its answers, and from them to all answers. */
struct lt_unit {
	double weight, observed, expected;
};

/* For alpha: sets each unit's weight and expected distance, and each label's place. Gives the most that an
 * item could expect. *sampled is set as in struct lt_agreement, unless it would be 0. */
double lt_expect_alpha(struct lt_gauge *gauge, const struct lt_ratings *ratings, size_t effort,
    struct lt_unit *units, size_t *sampled);

/* Likewise for kappa, which takes labels as classes and gives every item the same weight. */
double lt_expect_kappa(struct lt_gauge *gauge, const struct lt_ratings *ratings, struct lt_unit *units);

#endif
