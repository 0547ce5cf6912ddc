/* The table that says which group each person is in. Any fault ends the program. */
#ifndef LT_ANNOTATORS_H
#define LT_ANNOTATORS_H

#include "cmd/core/options.h"

/* A new table of the annotators' values in this column, for lt_group_of_annotator. */
GHashTable *lt_read_annotators(struct lt_options *options, const GPtrArray *files, const char *column);

/* NULL if they have none. */
const char *lt_group_of_annotator(GHashTable *groups, const char *annotator);

#endif
