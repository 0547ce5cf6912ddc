/* The exact test that the delivered items of one set are wrong at most a share `error` of the time. */
#ifndef LT_SETTEST_H
#define LT_SETTEST_H

#include <stddef.h>

struct lt_evidence {
	size_t items;               /* the set that the tested items were drawn from */
	size_t n, errors;           /* the tested items */
	size_t extra, extra_errors; /* other items of the set that have a person's label */
	size_t lost;                /* skipped draws that may lie in the set; each counts as an error */
};

/* The most errors that so many items may hold. */
size_t lt_errors_allowed(size_t items, double error);

/* The fewest errors in the set that would put its delivered items above the target. There must be some. */
size_t lt_fewest_that_break(const struct lt_evidence *evidence, double error);

/* The larger of the binomial p-value for the set and the hypergeometric one for its delivered items. */
double lt_set_p_value(const struct lt_evidence *evidence, double error);

/* The level at which sets are tested once `sampled` of the corpus's items have gone to people. */
double lt_test_level(double alpha, size_t sampled, size_t items);

/* The fewest labels that can pass at this level: all of them right. */
double lt_fewest_labels(double error, double level);

#endif
