/* A check that the draws of a sample could be a random sample of the corpus. */
#ifndef LT_RANDOMNESS_H
#define LT_RANDOMNESS_H

#include "libstat/corpus.h"

/* A sample is refused only when a random one would look like it less often than this. */
#define LT_PLAINLY 1e-6

/* The way in which the sample is least like the corpus. */
struct lt_skew {
	double p; /* an upper bound, corrected for tiers and classes */
	size_t tier;
	bool by_class; /* the answers of `label`; if not, those with at least `confidence` */
	uint32_t label;
	double confidence;
	double sample_share, corpus_share;
};

/* False if memory ran out. */
bool lt_find_skew(const struct lt_corpus *corpus, const struct lt_sample *sample, struct lt_skew *skew);

#endif
