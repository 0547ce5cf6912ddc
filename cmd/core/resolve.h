/* One answer for each item of labels tables. Any fault ends the program. */
#ifndef LT_RESOLVE_H
#define LT_RESOLVE_H

#include "cmd/core/judge.h"

/* Writes the options' files as one labels table that any contract program reads as it would them. */
void lt_resolve(struct lt_options *options);

/* A new judge with no machine. Dies if the labels are ordinal and their order is unknown. */
LtJudge *lt_judge_of_people(LtScheme *scheme, const LtPeople *people);

#endif
