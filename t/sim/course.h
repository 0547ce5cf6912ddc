/* The whole course of a simulated study: rounds of draws, looks and audits, with a user who presses their
 * luck. Every decision is libstat's. The bookkeeping stands in for the log, and whole-studies.bats checks the
 * real one. */
#ifndef LT_SIM_COURSE_H
#define LT_SIM_COURSE_H

#include "t/sim/study.h"

enum peeking {
	NEVER_PEEKS,
	PEEKS_AT_EACH_BATCH,
	PEEKS_WHEN_LUCKY, /* counts disagreements, and runs nothing within a round unless they would pass */
};

enum retrying {
	NEVER_RETRIES,
	TRIES_NEW_MODELS, /* each as good as the last, but on other items */
	TUNES_THE_MODEL,  /* each mends some errors in the answers that the user may read, and no others */
};

enum safeguard {
	ALL_SAFEGUARDS,
	NO_LEVELS,        /* every look has the whole of SIM_ALPHA */
	NO_PORTION,       /* a look inside a long opening round has its whole share */
	NO_HELD_OUT,      /* a tuned model is tested on answers that it was tuned on */
	NO_BLIND_ANSWERS, /* tests take the rechecked answers */
};

struct habit {
	enum peeking peeking;
	enum retrying retrying;
	bool untuned;  /* the source says so, and a pooled study reuses its answers */
	bool rechecks; /* disagreements only, and some then agree with the machine */
	bool skips_audits;
	enum safeguard without;
};

struct course_outcome {
	bool met, violated; /* ever */
	bool false_claim;   /* ever met, with over a share `error` of the labels then delivered wrong */
	size_t looks, answers;
	size_t rounds;    /* of draws, at the default round_size */
	size_t delivered; /* machine labels, in the end */
};

/* Of the design this takes the method, the error, per_class, the skips, and as `draws` the planned size,
 * which is 0 for auto. */
struct course_outcome course_play(
    const struct world *world, const struct design *design, const struct habit *habit, guint32 seed);

/* Plays so many, and prints a row. False claims must stay within SIM_ALPHA or, if the habit is without a
 * safeguard, exceed it. */
void course_judge(const struct world *world, const struct design *design, const struct habit *habit,
    size_t studies, double met_at_least);

#endif
