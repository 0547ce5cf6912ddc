/* One simulated study: draw a sample, let the truth answer it, certify, and score what is delivered. */
#ifndef LT_SIM_STUDY_H
#define LT_SIM_STUDY_H

#include "libstat/selective.h"
#include "t/sim/world.h"

/* One minus the confidence of every simulated contract. */
#define SIM_ALPHA 0.1

/* A safeguard that is taken away, to show that the simulation notices. */
enum omission {
	OMIT_NOTHING,
	OMIT_GAPS,           /* skipped draws are dropped */
	OMIT_TOP_UPS,        /* top-ups are withheld from delivery, but the test is not told */
	OMIT_PI,             /* every draw claims the same probability */
	OMIT_HALVING,        /* the level stays whole when over half the corpus is sampled */
	OMIT_HYPERGEOMETRIC, /* the binomial alone decides; for a corpus with one confidence */
};

struct design {
	enum lt_method method; /* LT_SPLIT sends each draw to dev with probability 1/2 */
	double error;
	bool per_class;
	size_t draws;
	size_t marked_draws; /* if not 0, a stratified sample: this many of the draws are of marked items */
	size_t top_ups;      /* marked items that are labelled beyond the draws; SIZE_MAX for them all */
	double skip_wrong, skip_right; /* the chance that people skip a draw, by the first tier's answer */
	double top_up_skips;           /* the chance that people skip a top-up */
	bool skips_lost;               /* a skipped draw's row is deleted, so its item can be delivered */
	enum omission omission;
};

struct study {
	struct world *world;
	struct design design;
	struct lt_sample sample;
	struct lt_checked *checked;
	bool *withheld;  /* per item: put to people, so not delivered */
	bool *all_wrong; /* what a gap counts as */
};

struct outcome {
	struct lt_outlook outlook;
	bool false_claim;        /* over a share `error` of the delivered labels are wrong */
	double coverage;         /* the rule's share of the corpus, sampled items included */
	double by_cheaper_tiers; /* the share of the corpus that tiers before the last answer */
};

/* Without strata or top-ups, a larger study with the same seed continues the smaller one.
 * Release it with study_free. */
struct study study_draw(struct world *world, const struct design *design, guint32 seed);
struct outcome study_certify(const struct study *study);
void study_free(struct study *study);

/* All three in turn. */
struct outcome study_play(struct world *world, const struct design *design, guint32 seed);

#endif
