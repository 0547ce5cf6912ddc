/* The kinds selective_risk and threshold_legacy: from a join to their results. */
#ifndef LT_RISK_H
#define LT_RISK_H

#include "cmd/core/contract.h"
#include "cmd/core/evidence.h"
#include "cmd/core/join.h"
#include "libstat/selective.h"

struct lt_risk_request {
	double error;     /* NaN for no selective_risk contract */
	double threshold; /* NaN for no threshold_legacy contract */
	bool per_class;
	size_t method; /* enum lt_method, or LT_METHOD_BY_LABELS */
};

/* A new array of results. With both kinds, the tested rule lies above the legacy threshold. */
json_t *lt_certify(const LtJoin *join, const struct lt_risk_request *request);

/* These die unless the labels allow the method, or a rule per class. */
enum lt_method lt_choose_method(const LtJoin *join, const LtCascade *cascade, size_t wanted);
void lt_require_classes(const LtJudge *judge);

/* One contract's outcome. */
struct lt_risk {
	struct lt_risk_contract contract;
	double confidence;
	const LtJudge *judge;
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

/* In words: each is a new string. */
char *lt_risk_statement(const struct lt_risk *risk);
char *lt_legacy_statement(const struct lt_risk *risk, double threshold);
void lt_risk_notes(const struct lt_risk *risk, GPtrArray *notes);

/* That many items as a share of the corpus. */
double lt_risk_share(const struct lt_risk *risk, size_t items);

#endif
