/* The kinds selective_risk and threshold_legacy: from a join to their results. */
#ifndef LT_RISK_H
#define LT_RISK_H

#include "cmd/core/contract.h"
#include "cmd/core/evidence.h"
#include "cmd/core/join.h"
#include "libio/result.h"
#include "libstat/selective.h"

/* Contracts of selective_risk that share one rule, which lies above a floor. */
struct lt_shared_rule {
	const struct lt_contract *const *contracts;
	size_t count;
	const double *alphas; /* the levels of a logged look; NULL if it is not logged */
	double floor;
	struct lt_staging staging;

	/* What the test found. */
	bool ran;
	uint64_t choice; /* these two as in struct lt_verdict */
	size_t next_draws;
};

/* A new array, with a result for each contract. */
json_t *lt_certify(const LtJoin *join, struct lt_shared_rule *rule);

json_t *lt_legacy_result(const LtJoin *join, const struct lt_contract *contract);

/* These die unless the labels allow the method, or a rule per class. */
enum lt_method lt_choose_method(const LtJoin *join, const LtCascade *cascade, size_t wanted, bool per_class);
void lt_require_classes(const LtJudge *judge);

/* One contract's outcome. */
struct lt_risk {
	struct lt_risk_contract contract;
	double confidence;
	bool logged;
	LtJudge *judge;
	const LtPeople *people;
	const LtEvidence *evidence;
	struct lt_verdict verdict;
};

/* The chosen sets that accept, added up; of one tier, or of all with SIZE_MAX. */
struct lt_set lt_accepted(const struct lt_verdict *verdict, size_t tier);

/* The items of a set that get the machine's label: those that were not put to people. */
size_t lt_delivered(const struct lt_set *set);

bool lt_lane_accepts(const struct lt_verdict *verdict, const struct lt_lane *lane);

/* The class that a lane is for, as the predictions spell it; NULL unless the rule is per class. */
const char *lt_lane_class(const struct lt_risk *risk, const struct lt_lane *lane);

/* A new array of the names of the classes that a rule per class could not test. */
GPtrArray *lt_untested_classes(const struct lt_risk *risk);

/* The bound on the error of the labels that remain, after people have labelled others that were tested. */
double lt_bound_on_the_rest(double error, size_t tested, size_t remaining);

/* In words: each is a new string. The statement of a contract that is met starts with its claim. */
char *lt_risk_claim(double confidence, double error, size_t delivered);
char *lt_risk_statement(const struct lt_risk *risk);
char *lt_legacy_statement(const struct lt_risk *risk, double threshold);
void lt_risk_notes(const struct lt_risk *risk, GPtrArray *notes);

/* Completes a result of either kind, and releases the verdict. It takes over `terms`. */
json_t *lt_risk_result(struct lt_risk *risk, struct lt_result result, json_t *terms, GPtrArray *notes);

/* That many items as a share of the corpus. */
double lt_risk_share(const struct lt_risk *risk, size_t items);

#endif
