/* Adding the column `split` to labels tables. */
#ifndef LT_SPLIT_H
#define LT_SPLIT_H

#include "cmd/core/options.h"

/* Writes the options' files as one table, each item dev with this chance and otherwise cert. */
void lt_split_labels(struct lt_options *options, uint64_t seed, double dev_fraction);

#endif
