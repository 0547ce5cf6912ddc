/* What the statistics see of a corpus and of the items that people checked. The caller owns it all. */
#ifndef LT_CORPUS_H
#define LT_CORPUS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The confidence of an answer that is missing or unusable. It reaches no threshold. */
#define LT_UNANSWERED (-1.0)

/* One source's answer to one item. */
struct lt_answer {
	double confidence; /* in [0, 1], or LT_UNANSWERED */
	uint32_t label;    /* the predicted class, below lt_corpus.classes */
};

/* A corpus is read in batches, so that no second copy of a billion confidences is needed. */
struct lt_corpus {
	size_t items;
	size_t tiers;   /* the sources of the cascade, cheapest first */
	size_t classes; /* 1 if labels are not classes */
	size_t batches;
	/* Gives *items rows of `tiers` answers, which last until the next call. */
	const struct lt_answer *(*read)(void *source, size_t batch, size_t *items);
	void *source;
};

enum lt_use {
	LT_CERT,  /* a random draw that tests */
	LT_DEV,   /* a random draw that chooses thresholds */
	LT_EXTRA, /* labelled, so never delivered, but not a uniform draw: a top-up */
};

/* An item of the corpus that was put to people. */
struct lt_checked {
	enum lt_use use;
	bool gap;  /* drawn but skipped; the caller marks it wrong in every tier */
	double pi; /* its inclusion probability; any one value if the draws are uniform */
	const struct lt_answer *answers; /* one per tier */
	const bool *wrong;               /* one per tier */
	size_t draw; /* its place in the random order, from 1; read only by a test after a pilot */
};

struct lt_sample {
	const struct lt_checked *items;
	size_t count;
	size_t lost; /* skipped draws whose item is unknown */
};

/* Whether two inclusion probabilities differ by more than rounding. NaN differs from nothing. */
static inline bool lt_pi_differs(double a, double b)
{
	return fabs(a - b) > 1e-4 * a;
}

#endif
