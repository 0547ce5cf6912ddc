/* A cascade and its labels, as the corpus and the sample that libstat tests. */
#ifndef LT_EVIDENCE_H
#define LT_EVIDENCE_H

#include "cmd/core/judge.h"
#include "libstat/corpus.h"

typedef struct {
	struct lt_corpus corpus;
	struct lt_sample sample;
	size_t cert, dev; /* answered draws */
	size_t gaps;      /* skipped ones whose items are known */
	size_t extra;     /* other labelled items that stay in the corpus */
	size_t removed;   /* labelled items that have left it */
	size_t outside;   /* those of them that no log accounts for */
	uint64_t digest;  /* of what people said of the sample's items */

	const LtCascade *cascade;
	double floor;
	bool judges; /* if not, only the draws and the machine's answers are filled in */
	LtKeymap *left;
	GArray *batch, *items, *answers, *wrong;
} LtEvidence;

/* An answer with a confidence below `floor` counts as none. Without `use_dev`, every draw is LT_CERT. */
LtEvidence *lt_evidence_new(LtJudge *judge, const LtPeople *people, double floor, bool use_dev);
void lt_evidence_free(LtEvidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtEvidence, lt_evidence_free)

/* Only the draws and the machine's answers, for a contract that reads people's answers in its own way. */
LtEvidence *lt_evidence_of_draws(LtJudge *judge, const LtPeople *people);

/* A view that another thread can read. Of its members, release only `batch`. */
void lt_evidence_share(const LtEvidence *evidence, LtEvidence *view);

#define LT_SKIPS_UNCHECKED "The labels have no draw column, so skipped items could not be checked."
#define LT_NOT_LOGGED \
	"This look was not logged. Its confidence holds for one test: trying again with more labels, another target or another model adds to the chance of a false claim."

/* Adds, as new strings, what the user should know of which labels counted. */
void lt_evidence_notes(const LtEvidence *evidence, const LtPeople *people, GPtrArray *notes);

/* A new sentence that names the skipped draws; NULL if there are none. */
char *lt_describe_gaps(const LtPeople *people, const LtKeymap *left, const char *consequence);

#endif
