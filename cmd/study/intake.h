/* Which of the answers in a study's files answer its requests. Any fault ends the program. */
#ifndef LT_INTAKE_H
#define LT_INTAKE_H

#include "cmd/study/study.h"

/* Sorts the cases, finds each one's side and final answers, and dies of any answer that the study cannot
 * take. */
void lt_check_answers(const LtStudy *study, struct lt_book *book);

/* Logs the answers to requests that are new. */
void lt_receive_answers(LtStudy *study, struct lt_book *book);

/* Settles the answers that tests use. */
void lt_settle_answers(const LtStudy *study, struct lt_book *book);

#endif
