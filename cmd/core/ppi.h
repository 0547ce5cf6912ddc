/* The kind ppi: from a subject to its result. */
#ifndef LT_CORE_PPI_H
#define LT_CORE_PPI_H

#include "cmd/core/estimands.h"

/* The estimand is LT_ESTIMANDS, and the width NaN, if the user gave none. */
json_t *lt_ppi_result(const LtSubject *subject, enum lt_estimand estimand, double max_width);

#endif
