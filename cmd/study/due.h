/* Which programs have work in a study. Each one that opens it reads all of its answers and its log, so a run
 * leaves out the others. */
#ifndef LT_DUE_H
#define LT_DUE_H

#include "cmd/study/study.h"

/* Writes their names, a line each, in the order to run them. */
void lt_list_due(LtStudy *study);

#endif
