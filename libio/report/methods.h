/* A cited paragraph on results, for a paper or a dataset card. Private to the report. */
#ifndef LT_METHODS_H
#define LT_METHODS_H

#include "libio/report/page.h"

void lt_render_methods(GString *out, const json_t *results);

/* Adds, as cells, the sentences that say what a result found. */
void lt_add_findings(struct lt_page_block *sentences, const json_t *result, const json_t *results);

/* Appends the entry of each work that the paragraph cites. */
void lt_append_references(GString *out, const char *paragraph);

#endif
