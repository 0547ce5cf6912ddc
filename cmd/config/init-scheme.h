/* A first guess at a schema's scheme, from the machine's answers. */
#ifndef LT_INIT_SCHEME_H
#define LT_INIT_SCHEME_H

#include "libio/index.h"

/* Appends an entry of `annotation_schemes`. False if its labels cannot be scored. */
bool lt_append_scheme(GString *out, const LtIndex *index, const char *schema);

/* Appends an array of strings as a YAML list, and ends the line. */
void lt_append_names(GString *out, const GPtrArray *names);

#endif
