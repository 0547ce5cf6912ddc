#include "cmd/core/contract.h"

const char *const lt_kind_names[LT_KINDS + 1] = { "selective_risk", "threshold_legacy", "ppi",
	"no_worse_than_human", "distributional", "budget_first", NULL };

const char *const lt_method_names[] = { "pooled", "split", NULL };

struct lt_contract lt_contract_of(enum lt_kind kind, LtScheme *scheme, GPtrArray *cascade)
{
	return (struct lt_contract){ .id = lt_kind_names[kind],
		.kind = kind,
		.scheme = scheme,
		.cascade = cascade,
		.confidence = 0.9,
		.error = NAN,
		.threshold = NAN,
		.method = LT_METHOD_BY_LABELS,
		.estimand = LT_ESTIMANDS,
		.max_width = NAN,
		.epsilon = kind == LT_NO_WORSE_THAN_HUMAN ? 0.1 : NAN,
		.metric = LT_SCORES,
		.max_distance = NAN,
		.answers = NAN,
		.reward_usd = NAN };
}
