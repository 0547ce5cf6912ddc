/* Drawing a sample, and writing it as a blind labels table. Any fault ends the program. */
#ifndef LT_SAMPLE_H
#define LT_SAMPLE_H

#include "cmd/core/design.h"
#include "cmd/core/scan.h"

struct lt_sample_request {
	struct lt_design design;
	const char *by;        /* may be NULL */
	const GPtrArray *show; /* the fields that people see; NULL for all that keep them blind */
	const GPtrArray *annotators;
	double overlap;
	size_t overlap_k;
	bool sheet;
	bool merge; /* the files are the shards' indexes and shortlists */
	const GPtrArray *answer_files;
};

void lt_write_sample(struct lt_options *options, const struct lt_sample_request *request);

/* A picked item, with the row that each source has for it. */
struct lt_drawn {
	struct lt_pick pick;
	const char *schema;
	GPtrArray *rows; /* struct lt_row, in the order of the sources' names */
};

/* Scans the predictions, and gives a new array of struct lt_drawn, schema by schema. */
GArray *lt_draw_sample(struct lt_scan *scan, LtIndex *index, const struct lt_design *design);

/* The same in steps: the picks from a finished index, with no rows; and their rows from the scan's files, of
 * which the index is either finished or still empty. */
GArray *lt_pick_sample(
    const struct lt_options *options, const LtIndex *index, const struct lt_design *design);
void lt_fetch_rows(struct lt_scan *scan, LtIndex *index, GArray *drawn);

/* A new array of the columns, borrowed from `columns`, that people are shown. */
GPtrArray *lt_blind_fields(const GArray *columns, const GArray *drawn, const GPtrArray *show);

/* Adds those columns to a labels table, under names that cannot be read back as roles. */
void lt_add_shown_fields(LtWriter *writer, const GPtrArray *fields, const struct lt_naming *naming);

/* An item's text may stand on only one of its sources' rows. */
const struct lt_row *lt_fullest_row(const GPtrArray *rows);

#endif
