/* One answer from several people's. */
#ifndef LT_CONSENSUS_H
#define LT_CONSENSUS_H

#include "libstat/loss/loss.h"

struct lt_consensus {
	size_t chosen; /* which answer stands */
	bool tied;     /* a different answer did as well, and the lot decided */
	double
	    position; /* continuous: the median, which may lie between two answers; else the chosen one's */
};

/* The answer with the least total loss to the others: the majority for classes, the median on a scale,
 * and the medoid for sets. Among ties the lowest lot wins, so equal answers must hold equal lots, and
 * the order of the answers then has no effect. count is at least 1. Allocates nothing. */
struct lt_consensus lt_consensus(
    const struct lt_metric *metric, const struct lt_value *answers, const uint64_t *lots, size_t count);

#endif
