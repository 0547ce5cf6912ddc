/* An exact test of one set from two stages of draws, which holds however the size of the second was chosen
 * from the first. */
#ifndef LT_TWOSTAGE_H
#define LT_TWOSTAGE_H

#include "libstat/settest.h"

struct lt_count {
	size_t n, errors;
};

/* How a set's tested items came in. */
struct lt_stages {
	struct lt_count scouts; /* they chose where to test, so they are known and test nothing */
	struct lt_count pilot;  /* the rest of the first stage */
	size_t horizon;  /* that pilot and second stage were expected to come to, before either was read */
	double lateness; /* see lt_lateness */
};

/* Were a stage's `errors` placed among its `draws` at random, the chance that the last comes at `last`, from
 * 1, or later. It ranks samples with as many errors, which lets a test use the whole of its level. */
double lt_lateness(size_t errors, size_t last, size_t draws);

/* The larger of the p-values for the whole set and for its delivered items. The evidence counts all stages,
 * and has no lost draws. */
double lt_two_stage_p_value(const struct lt_evidence *evidence, const struct lt_stages *stages, double error);

/* The lowest error that would pass at this level, rounded up in the fifth decimal. */
double lt_two_stage_upper(const struct lt_evidence *evidence, const struct lt_stages *stages, double level);

#endif
