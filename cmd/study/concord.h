/* Agreement among the people of a study, from its files alone. Any fault ends the program. */
#ifndef LT_CONCORD_H
#define LT_CONCORD_H

#include "cmd/core/options.h"

/* A new array, with a result for each schema that has a contract. It writes nothing, and reads neither the
 * log nor the predictions. */
json_t *lt_agree_in_study(struct lt_options *options, size_t max_pairs);

#endif
