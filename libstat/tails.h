/* Exact binomial and hypergeometric probabilities. Nothing here allocates.
 * Arguments that describe no distribution give NaN, which fails every "p <= alpha". */
#ifndef LT_TAILS_H
#define LT_TAILS_H

#include <stddef.h>

/* P(X <= k) and P(X >= k) for X ~ Binomial(n, p). */
double lt_binom_at_most(size_t k, size_t n, double p);
double lt_binom_at_least(size_t k, size_t n, double p);

/* The Clopper-Pearson one-sided upper bound on p, at confidence 1 - alpha. It is 1 if k == n. */
double lt_binom_upper(size_t k, size_t n, double alpha);

/* P(X = k), P(X <= k) and P(X >= k), where X counts the marked items among n that are
 * drawn without replacement from a total. */
double lt_hyper_mass(size_t k, size_t n, size_t marked, size_t total);
double lt_hyper_at_most(size_t k, size_t n, size_t marked, size_t total);
double lt_hyper_at_least(size_t k, size_t n, size_t marked, size_t total);

#endif
