/* The table that says which group each person is in. Any fault ends the program. */
#ifndef LT_ANNOTATORS_H
#define LT_ANNOTATORS_H

#include "cmd/core/options.h"

/* A new table from each annotator to their value in this column, for those who have one. */
GHashTable *lt_read_annotators(struct lt_options *options, const GPtrArray *files, const char *column);

#endif
