/* The alternative annotator test: can the machine stand in for one of the people? */
#ifndef LT_ALTTEST_H
#define LT_ALTTEST_H

#include "libstat/loss/loss.h"

enum { LT_ALTTEST_PEOPLE = 3, LT_ALTTEST_ITEMS = 30 };

/* How an answer is scored against the other people's. */
enum lt_score { LT_ACCURACY, LT_NEG_RMSE, LT_NEG_LOSS, LT_SCORES };

struct lt_scoring {
	enum lt_score score;
	struct lt_metric metric;
	double tolerance; /* LT_ACCURACY: the loss up to which two answers agree */
};

/* Each person's total cost against the others on one item; lower is better. It does not depend on the
 * machine, so it serves for every source. Answers that share a `label` must be equal. */
void lt_people_costs(
    const struct lt_scoring *scoring, const struct lt_value *answers, size_t count, double *costs);

/* For each of count >= 2 people left out in turn: 1 if they alone win the item, -1 if the machine alone does,
 * and 0 if both do. A machine that is NULL gave no answer, and loses. */
void lt_duel(const struct lt_scoring *scoring, const struct lt_value *answers, const double *costs,
    size_t count, const struct lt_value *machine, int *outcomes);

/* One person's record against the machine. */
struct lt_rival {
	size_t items, person_only, machine_only;
	/* Filled in by lt_alttest, for those with enough items. */
	bool counted, beaten;
	double p;        /* of the paper's t-test */
	double padded_p; /* with two more differences, of 1 and -1, in the variance; or a score test's, if
	                    larger */
};

struct lt_alttest {
	size_t people;                              /* with enough items */
	double winning_rate, advantage_probability; /* NaN if there are none */
	bool passed;                                /* by the paper's rule */
	double p; /* that under half of the people are truly beaten; 1 with too few people */
};

/* False if memory ran out. */
bool lt_alttest(struct lt_rival *rivals, size_t count, double epsilon, double alpha, struct lt_alttest *test);

#endif
