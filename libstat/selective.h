/* selective_risk: choose a rule, and test that at most a share `error` of the machine labels that it
 * delivers are wrong. labeltest-methods(7) describes both methods. */
#ifndef LT_SELECTIVE_H
#define LT_SELECTIVE_H

#include "libstat/rule.h"
#include "libstat/status.h"
#include "libstat/twostage.h"

enum lt_method { LT_POOLED, LT_SPLIT };

/* Another contract on the same schema. */
struct lt_partner {
	double error, alpha;
	const struct lt_sample *sample; /* the same items in the same order; only `wrong` may differ */
};

/* For the two looks of a pooled study that sizes itself; zero for any other. */
struct lt_staging {
	size_t planned; /* the size that suits a usual corpus of so many items */
	size_t pilot;   /* the draws that the first look had; 0 at that look */
};

struct lt_risk_contract {
	double error;
	double alpha; /* the chance of a false claim that this look may spend */
	bool per_class;
	enum lt_method method; /* LT_POOLED takes no LT_DEV items, and with per_class one tier */
	/* A set passes only if the test of each of these does too. Whichever of the contracts is run, with
	 * the others as its partners, the rule is the same; the counts, levels and p-values are its own, and
	 * so is the outlook if nothing passes. All must be run with one method and one value of per_class. */
	const struct lt_partner *partners;
	size_t partner_count;
	struct lt_staging staging;
};

/* A candidate: the items of a lane whose confidence reaches a threshold. */
struct lt_set {
	double threshold;
	size_t items;               /* in the corpus, sampled ones included */
	size_t n, errors;           /* LT_CERT items; gaps are among both */
	size_t dev, dev_errors;     /* LT_DEV items */
	size_t extra, extra_errors; /* LT_EXTRA items */
	bool unequal;               /* drawn with unequal probabilities, so it cannot be tested */
	double level, p;            /* level is 0 if the walk did not come here */
	bool passed;                /* the partners' tests too */
	struct lt_stages stages;    /* its horizon is 0 unless a pilot came first */
	struct lt_count new_scouts; /* those that no stricter set holds */
	size_t last_error;          /* the draw of the last LT_CERT error */
};

/* The items that reach one tier or, with per_class, those of them in one predicted class. */
struct lt_lane {
	size_t tier;
	uint32_t label; /* 0 unless per_class */
	size_t items;   /* in the corpus */
	/* Nested, from strict to lenient. After them come `count` more for each partner, with its counts. */
	struct lt_set *sets;
	size_t count;
	const struct lt_set *chosen; /* the set of the lane's gate, passed or not; NULL if it has none */
	/* A pooled cascade has one lane for all tiers. These are each tier's part of each set; else NULL. */
	struct lt_set *parts;
};

enum lt_obstacle {
	LT_NO_OBSTACLE,
	LT_FEW_LABELS,    /* more labels are expected to pass, or to settle it */
	LT_GAPS,          /* it would pass but for the skipped draws */
	LT_UNEQUAL,       /* the sets to test were drawn with unequal probabilities */
	LT_DEV_MARGINAL,  /* split: dev's lowest error lies between error / 2 and error */
	LT_NOT_CONFIRMED, /* split: dev's choice failed, and dev and cert together put it above the target */
	LT_ERROR_HIGH,    /* no threshold has an error below the target */
	LT_NO_SEPARATION, /* likewise, and there is only one threshold */
	LT_NO_ANSWERS,    /* no item has a usable machine answer */
};

struct lt_outlook {
	enum lt_status status;
	enum lt_obstacle obstacle;
	double lowest_error;  /* of the thresholds with enough labels to judge; NaN if there are none */
	size_t labels_needed; /* draws in all; 0 if nothing can be projected */
	double coverage;      /* the share of the corpus that those would first certify; NaN if unknown */
};

struct lt_verdict {
	struct lt_outlook outlook;
	double level; /* alpha, or half of it */
	struct lt_rule rule;
	struct lt_lane *lanes;
	size_t lane_count;
	size_t untested_classes; /* too small for this sample, summed over tiers */
	/* For a cascade, the shares of the corpus that dev expects it, and its last source alone, to cover.
	 */
	double expected_coverage, expected_coverage_of_last;
	/* Names what dev chose: equal for two verdicts whose tests start at the same thresholds and have the
	 * same candidates. 0 for the pooled method. */
	uint64_t choice;
	size_t next_draws; /* after a pilot, those in all that the next look should have */
};

/* The items of a lane's chosen set that a tier answers, or NULL if it has no gate there. */
const struct lt_set *lt_chosen_part(
    const struct lt_verdict *verdict, const struct lt_lane *lane, size_t tier);

/* An upper bound on a set's error at a level, by the test that it gets. NaN if it cannot be tested. */
double lt_set_upper(const struct lt_set *set, size_t lost, double level);

/* False if memory ran out. Either way, release the verdict with lt_verdict_free. */
bool lt_selective_risk(const struct lt_risk_contract *contract, const struct lt_corpus *corpus,
    const struct lt_sample *sample, struct lt_verdict *verdict);

/* Whether some set was tested with enough labels that it could have passed, for the contract and each
 * partner. If not, the look spent nothing. */
bool lt_verdict_ran(const struct lt_risk_contract *contract, const struct lt_verdict *verdict);

/* For each of several targets in place of the contract's, only the share of the corpus that the rule would
 * cover. */
bool lt_certified_shares(struct lt_risk_contract contract, const struct lt_corpus *corpus,
    const struct lt_sample *sample, const double *errors, double *shares, size_t count);

/* threshold_legacy: the verdict of a rule that accepts, untested, each tier's answers from a threshold up. */
bool lt_fixed_threshold(double threshold, const struct lt_corpus *corpus, const struct lt_sample *sample,
    struct lt_verdict *verdict);

void lt_verdict_free(struct lt_verdict *verdict);

#endif
