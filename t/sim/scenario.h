/* Many studies of one corpus and design, judged and printed as a row of a table.
 * LT_SIM=full plays 4,000 studies of each; LT_SIM_SEED=N plays other ones. */
#ifndef LT_SIM_SCENARIO_H
#define LT_SIM_SCENARIO_H

#include "t/sim/real.h"
#include "t/sim/study.h"
#include "t/sim/synthetic.h"

enum methods { BOTH_METHODS, POOLED_ONLY, SPLIT_ONLY };

struct scenario {
	const char *name;
	struct dataset dataset; /* the corpus, if it has a folder */
	struct shape shape;     /* otherwise */
	bool drop_marked;       /* the marked items leave the corpus first */
	struct design design;   /* but for its method */
	enum methods methods;
	double met_at_least; /* a share of studies, so that a method cannot pass by never claiming anything */
	size_t short_studies; /* in the short form, where the default cannot show a small excess */
};

/* Adds a test for each scenario and method. False claims must stay within SIM_ALPHA or, if the
 * design omits a safeguard, exceed it. */
void add_scenarios(const char *group, const struct scenario *scenarios, size_t count);

/* Likewise, with a test of the caller's. */
typedef void scenario_test(const struct scenario *scenario, struct world *world, const struct design *design);
void add_scenario_tests(
    const char *group, const struct scenario *scenarios, size_t count, scenario_test *test);

bool sim_is_full(void);
size_t study_count(const struct scenario *scenario);

/* A seed that follows from the running test's name. */
guint32 study_seed(size_t study);

/* Whether so many events, or so few, would come about less than once in 10,000 runs at this rate. */
bool plainly_above(size_t events, size_t studies, double rate);
bool plainly_below(size_t events, size_t studies, double rate);

double percent(size_t part, size_t whole);

/* Prints a TAP comment that starts with the running test's name. */
void print_row(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
