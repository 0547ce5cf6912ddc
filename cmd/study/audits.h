/* Judging the answers to audits. Any fault ends the program. */
#ifndef LT_AUDITS_H
#define LT_AUDITS_H

#include "cmd/study/study.h"

/* Logs a verdict for each contract that has new audits. A violation begins a fresh sample. Gives a new array
 * of the verdicts that stand. */
json_t *lt_audit_study(LtStudy *study);

/* A new object with the `status`, `audits`, `errors` and `evidence` that stand for a contract. */
json_t *lt_audit_verdict(const LtStudy *study, const struct lt_book *book, const char *contract);

/* A new array of all the logged verdicts on a contract, of earlier samples too. */
json_t *lt_audit_history(const LtStudy *study, const struct lt_book *book, const char *contract);

#endif
