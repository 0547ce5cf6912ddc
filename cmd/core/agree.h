/* Results of the kind agreement. Any fault ends the program. */
#ifndef LT_AGREE_H
#define LT_AGREE_H

#include "cmd/core/people.h"

/* So many keep a result within the longest line that can be read back. */
enum { LT_MOST_PAIRS = 50000 };

/* A new result for one schema's answers. */
json_t *lt_agreement_result(
    const LtPeople *people, const char *schema, LtScheme scheme, double confidence, size_t max_pairs);

/* A new array, with a result for each schema in the options' files. */
json_t *lt_agree(struct lt_options *options, size_t max_pairs);

#endif
