/* A sample of a corpus in shards. Their indexes decide which items it picks, and each shard's shortlist has
 * the rows of those that could be its own. Any fault ends the program. */
#ifndef LT_SHORTLIST_H
#define LT_SHORTLIST_H

#include "cmd/core/sample.h"

/* The options' tables are one shard. Any indexes among their files are those of all shards. */
void lt_write_shortlist(struct lt_options *options, const struct lt_sample_request *request);

/* As lt_draw_sample, for files that are the indexes of all shards and tables with the picked items' rows. */
GArray *lt_draw_from_shortlists(struct lt_scan *scan, LtIndex *index, const struct lt_design *design);

#endif
