/* The predictions that a config names, as one index. A study keeps the items that came after its sample
 * apart, under a schema of their own, so that a contract sees just the corpus that was sampled. Any fault
 * ends the program. */
#ifndef LT_PREDICTIONS_H
#define LT_PREDICTIONS_H

#include "cmd/config/config.h"
#include "cmd/core/scan.h"
#include "cmd/study/sides.h"

typedef struct lt_predictions {
	const LtConfig *config;
	struct lt_options *options;
	GPtrArray *schemes; /* for each of the config's schemas, one for each side */
	GHashTable
	    *source_of;    /* a file's path -> the source of rows that name none, if only one has the file */
	GPtrArray *fields; /* that something groups by */

	LtIndex *index;
	size_t indexes;    /* that it has had */
	GArray *columns;   /* as in struct lt_scan */
	GPtrArray *groups; /* by part: its value for each field */
} LtPredictions;

/* Gives the options the config's files, unless they have some, and its ways to read them. They last until the
 * program ends. */
LtPredictions *lt_predictions_new(const LtConfig *config, struct lt_options *options);

/* A new index for lt_predictions_adopt to be given. */
LtIndex *lt_predictions_empty_index(const LtPredictions *predictions);

/* Takes over a finished index and its columns, in place of any others. */
void lt_predictions_adopt(LtPredictions *predictions, LtIndex *index, GArray *columns);

/* For each schema, `sampled` has an index of the corpus that was sampled, or NULL if that is all of it.
 * `keep` is as in struct lt_scan. Either may be NULL. */
void lt_predictions_scan(LtPredictions *predictions, const LtIndex *const *sampled, const LtKeymap *keep);

LtScheme *lt_side_scheme(const LtPredictions *predictions, size_t schema, enum lt_side side);
LtCascade *lt_side_cascade(
    const LtPredictions *predictions, size_t schema, enum lt_side side, GPtrArray *sources);

/* Makes the index's groups those of one field, or of none with NULL. */
void lt_group_by(const LtPredictions *predictions, const char *field);

#endif
