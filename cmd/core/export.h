/* The final label of every item. Any fault ends the program. */
#ifndef LT_EXPORT_H
#define LT_EXPORT_H

#include "cmd/core/join.h"
#include "cmd/core/manifest.h"
#include "cmd/core/permit.h"
#include "cmd/core/scan.h"

/* `permits` is an array of LtPermit. Returns whether all are met, and are for these predictions. With a
 * manifest, which may be NULL, the options' files are one shard of the predictions. */
bool lt_export(struct lt_options *options, const GPtrArray *permits, struct lt_file *manifest);

/* One schema's part of an export. */
struct lt_delivery {
	const LtPermit *permit;
	const LtScheme *scheme; /* of its rows in the index */
	bool monitored;         /* its items came to a study after the test */
	LtPeople *people;
	LtCascade *cascade; /* NULL until the predictions have been scanned */
	LtJudge *judge;
	struct lt_judged *finals; /* by item of people, for those that have an answer */
	bool stale;               /* these are not the predictions that were tested */
	size_t accepted;
	LtCascade *shard; /* or NULL: has the items that `cascade` lacks, if that is of a manifest */
};

/* For deliveries whose cascades are of this index: reads its rows again, and writes them out. The scan has
 * the columns of the first pass. */
void lt_export_indexed(
    struct lt_scan *scan, LtIndex *index, struct lt_delivery *deliveries, size_t count, LtOutput *output);

/* A visit for that first pass, which notes the sources whose rows have fields. */
bool lt_look_for_fields(void *data, size_t thread, const struct lt_row *row,
    const struct lt_prediction *prediction, GString *out, GError **error);

/* The rest is shared by the export's own files. */

typedef struct lt_export_rows LtExportRows;

/* Whether these are the rows of a permit's only source, or may stand in for them. */
static inline bool lt_may_be_tested(const LtPermit *permit, const struct lt_stream *stream)
{
	return g_str_equal(stream->source, permit->sources->pdata[0]) ||
	    g_str_equal(stream->source, LT_DEFAULT_SOURCE);
}

/* Writes rows for these deliveries, with the fields among `columns`. Before they have a cascade, it
 * writes the rows that may have been tested, and takes each for its item's only one. */
LtExportRows *lt_export_rows_new(struct lt_delivery *deliveries, size_t count, enum lt_format format,
    const GArray *columns, size_t threads);
const LtWriter *lt_export_rows_writer(const LtExportRows *rows);

/* Adds what was accepted to the deliveries, and frees the rest. */
void lt_export_rows_finish(LtExportRows *rows);

void lt_export_row(LtExportRows *rows, size_t thread, const struct lt_row *row,
    const struct lt_prediction *prediction, GString *out);

#endif
