/* How often a source is right at each confidence, as results give it. */
#ifndef LT_RELIABILITY_H
#define LT_RELIABILITY_H

#include "cmd/core/evidence.h"
#include "libio/document.h"
#include "libstat/calibration.h"

/* A new array, with an object for each bin. */
json_t *lt_describe_bins(const struct lt_reliability *table);

/* A new array, with the table of the answered draws for each source that states confidences. */
json_t *lt_describe_reliability(const LtEvidence *evidence);

#endif
