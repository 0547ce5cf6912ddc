/* What lets a shard be exported alone, with the rows that an export of the whole would give it. Any fault
 * ends the program. */
#ifndef LT_MANIFEST_H
#define LT_MANIFEST_H

#include "cmd/core/cascade.h"
#include "cmd/core/people.h"
#include "cmd/core/scan.h"

/* Takes the finished index of the options' files, each of which is a shard. It is then fit only to be stored.
 */
void lt_reduce_to_manifest(const struct lt_options *options, LtIndex *whole, const LtResponses *responses);

typedef struct {
	const char *name;
	LtIndex *whole; /* with entries for labelled items, and for those that lie in several shards */
	LtIndex *shard; /* with the same codes; empty until lt_scan_shard */
	char *misfit;
} LtManifest;

LtManifest *lt_manifest_read(struct lt_file *file, GPtrArray *schemes);
void lt_manifest_free(LtManifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtManifest, lt_manifest_free)

/* Dies unless the manifest knows every item that people were asked about. */
void lt_manifest_check_labels(const LtManifest *manifest, const LtCascade *cascade, const LtPeople *people);

/* Scans the options' files, and dies unless together they are one of the manifest's shards. */
void lt_scan_shard(LtManifest *manifest, struct lt_scan *scan);

#endif
