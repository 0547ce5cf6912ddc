/* How far people agree with each other. labeltest-methods(7) gives the definitions. */
#ifndef LT_AGREEMENT_H
#define LT_AGREEMENT_H

#include "libstat/loss/loss.h"

enum { LT_ITEMS_FOR_LIMITS = 10 };

/* Answers, by item. Each is the number of a label, and every item has two or more. */
struct lt_ratings {
	const uint32_t *labels;
	const size_t *starts; /* of each item, and then the end */
	size_t items;
	/* NULL to compare all of an item's answers with each other. Otherwise its first is compared with the
	 * rest, and these are their shares of the rest. */
	const double *focus;
};

/* NaN where it is not defined. The limits are NaN too with fewer than LT_ITEMS_FOR_LIMITS items. */
struct lt_figure {
	double estimate, lower, upper;
};

struct lt_agreement {
	struct lt_figure alpha;
	struct lt_figure kappa; /* Cohen's if the ratings have a focus, else Fleiss'; only for classes */
	struct lt_figure agreement, loss;
	size_t sampled; /* the pairs behind alpha's expected disagreement; 0 if that is exact */
};

struct lt_agreement_terms {
	const struct lt_value *labels; /* distinct */
	size_t label_count;
	struct lt_metric metric;
	double tolerance;
	double level; /* one minus the confidence */
	uint64_t seed;
};

/* Room to work in, so that a measurement costs no more than its own ratings. The labels must outlive it.
 * NULL if memory ran out. */
struct lt_gauge *lt_gauge_new(const struct lt_agreement_terms *terms);
void lt_gauge_free(struct lt_gauge *gauge);

/* Sets and structures have no closed form for the disagreement of chance. It is exact if that takes at most
 * `effort` losses, or a few for each item, and is otherwise sampled with that many. False if memory ran out.
 */
bool lt_measure_agreement(
    struct lt_gauge *gauge, const struct lt_ratings *ratings, size_t effort, struct lt_agreement *agreement);

#endif
