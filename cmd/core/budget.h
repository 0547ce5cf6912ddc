/* The kind budget_first: from a subject to its result. */
#ifndef LT_BUDGET_H
#define LT_BUDGET_H

#include "cmd/core/subject.h"

struct lt_budget {
	double answers;    /* that the budget pays for; NaN if there is none */
	double reward_usd; /* for one of them; NaN if that is not known */
	bool per_class;
};

json_t *lt_budget_result(const LtSubject *subject, const struct lt_budget *budget);

#endif
