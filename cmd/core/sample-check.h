/* The check that the draws could be a random sample of these predictions. It reads the whole index, so it
 * runs beside the contract's own work; no result may be written until it has ended. */
#ifndef LT_SAMPLE_CHECK_H
#define LT_SAMPLE_CHECK_H

#include "cmd/core/evidence.h"

typedef struct lt_sample_check LtSampleCheck;

/* Either dies if the draws plainly are not. The evidence must outlive the check. */
LtSampleCheck *lt_begin_sample_check(const LtEvidence *evidence, const LtPeople *people, size_t threads);

/* Adds a note, as a new string, if there is a doubt that it cannot settle. Frees the check. */
void lt_end_sample_check(LtSampleCheck *check, GPtrArray *notes);

#endif
