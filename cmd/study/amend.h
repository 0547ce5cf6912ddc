/* What a study has learned since a result was logged: audits, and labels that have taken the place of some of
 * the machine's. */
#ifndef LT_AMEND_H
#define LT_AMEND_H

#include "cmd/study/examine.h"
#include "cmd/study/study.h"

void lt_amend_results(const LtStudy *study, const struct lt_book *book, const struct lt_findings *findings);

#endif
