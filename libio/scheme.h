/* What the user has said about a schema's labels. */
#ifndef LT_SCHEME_H
#define LT_SCHEME_H

#include <jansson.h>

#include "libio/error.h"
#include "libio/shapes.h"

/* The names of a schema and a source that the predictions do not name. */
#define LT_DEFAULT_SCHEMA "default"
#define LT_DEFAULT_SOURCE "model"

extern const char *const lt_family_names[LT_FAMILIES + 1]; /* ends in NULL */

/* How several people's answers become one. */
enum lt_truth { LT_MAJORITY, LT_DAWID_SKENE };
extern const char *const lt_truth_names[]; /* ends in NULL */

typedef struct lt_scheme {
	char *name;            /* NULL for whichever the predictions have */
	enum lt_family family; /* LT_FAMILIES if it is not stated */
	double tolerance;      /* these three are NaN if they are not stated */
	double min, max;
	LtSpellings *labels; /* in the order of the scale; NULL if they are not listed */
	GPtrArray *spelled;  /* the same labels as the user wrote them */
	enum lt_truth truth;
	uint64_t seed; /* for ties and resampling */
} LtScheme;

LtScheme *lt_scheme_new(const char *name);
void lt_scheme_free(LtScheme *scheme);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtScheme, lt_scheme_free)

/* False if the label is empty, or already listed. */
bool lt_scheme_list(LtScheme *scheme, const char *label);

/* For a job that needs numbers: an unstated family is continuous, or ordinal if labels are listed. */
void lt_expect_numbers(LtScheme *scheme);

/* Whether a label is one of the scheme's. If it is, it is rewritten in the scheme's spelling. */
bool lt_scheme_admit(const LtScheme *scheme, enum lt_label_kind kind, GString *canonical);

/* The same for shapes that have been read. */
bool lt_scheme_admit_shapes(const LtScheme *scheme, LtShapes *shapes);

/* The same, but for the list of labels: for a label of which only the kind and the number are known. */
bool lt_scheme_fits(const LtScheme *scheme, enum lt_label_kind kind, double number);

/* A number as coarse as an index may store it. Bounds are compared so, to give one answer everywhere. */
uint32_t lt_coarse_bits(double number);
double lt_coarse_number(uint32_t bits);

/* The scheme as a result carries it, less its name. lt_scheme_from_json gives NULL if it is malformed. */
json_t *lt_scheme_to_json(const LtScheme *scheme);
LtScheme *lt_scheme_from_json(const char *name, json_t *json);

#endif
