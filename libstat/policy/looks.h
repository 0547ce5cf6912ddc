/* When a contract is tested, which of its stored results stands, and how many draws it asks for.
 * Contracts that share a rule are decided as one. labeltest-methods(7) gives the rules. */
#ifndef LT_LOOKS_H
#define LT_LOOKS_H

#include <stdint.h>

#include "libstat/policy/levels.h"
#include "libstat/selective.h"

/* What has changed since a look, if anything. Of several changes, the last in this list counts. */
enum lt_change {
	LT_UNCHANGED,
	LT_OTHER_TERMS,       /* the contract was edited */
	LT_OTHER_PREDICTIONS, /* or a version, or the scheme */
	LT_OTHER_CASCADE,
	LT_OTHER_SAMPLE,
};

/* What has become of the labels that a look tested. */
enum lt_edits { LT_UNEDITED, LT_NO_MORE_ERRORS, LT_MORE_ERRORS };

/* A stored result, beside the study as it is now. */
struct lt_look {
	bool spent; /* not for an estimate, or a test that could not run */
	size_t draws, rung;
	enum lt_status status;
	size_t needed;             /* the draws that it projected; 0 if none */
	size_t next;               /* the draws that a pilot called for */
	size_t covered, uncovered; /* the items under its rule, and the others; both 0 if it has no rule */
	enum lt_change change;
	/* These three matter only if nothing has changed. */
	enum lt_edits edits;
	bool has_every_label; /* no other cert item has been answered */
	bool other_dev_rule;  /* dev would now choose otherwise */
};

enum lt_occasion { LT_WHEN_DUE, LT_NOW, LT_RETEST };

struct lt_situation {
	enum lt_schedule schedule;
	enum lt_occasion occasion;
	const struct lt_look *looks; /* from first to last */
	size_t count;

	size_t planned, items;
	/* Each is a number of draws. */
	size_t ready;     /* the first so many are answered, or were given up on */
	size_t answered;  /* up to the last one that is */
	size_t requested; /* in the rounds so far */
	size_t most;      /* that the corpus, the plan and the budget allow */
	size_t edited_at; /* that were ready when an edit first added errors to the last look */
	size_t opening;   /* that a series starts with */
	size_t least;     /* that are wanted whatever the results */
	size_t free;      /* that other contracts want whatever theirs */

	/* For selective_risk, the strictest target and its chance of a false claim; else 0. */
	double error, delta;
};

#define LT_NO_LOOK SIZE_MAX

struct lt_decision {
	size_t standing; /* the look whose result is in force, or else stale; or LT_NO_LOOK */
	bool stale;
	bool edited;     /* an edit has added errors to it, and it stands until the next test */
	size_t outdated; /* the last look at an earlier sample, until this one has had one; or LT_NO_LOOK */

	bool test; /* now, on the first `draws` */
	size_t draws, rung;
	struct lt_staging staging;
	double portion; /* of its look's share that the test may use */

	size_t wanted; /* draws in all, for the planner */
};

/* The draws that a pilot's look logs as `next`, given those that its labels call for. */
size_t lt_next_after_pilot(const struct lt_situation *now, size_t called_for);

/* After a test, add its look and ask again: several may be due. */
struct lt_decision lt_decide(const struct lt_situation *now);

#endif
