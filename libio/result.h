/* Results: one JSON object a line, in the format of labeltest-results(5). */
#ifndef LT_RESULT_H
#define LT_RESULT_H

#include "libio/document.h"
#include "libio/input.h"
#include "libstat/status.h"

enum { LT_RESULT_FORMAT = 1 };

extern const char *const lt_status_names[]; /* ends in NULL */

/* The members that every kind of result has. */
struct lt_result {
	const char *contract, *kind, *schema, *method;
	enum lt_status status;
	const char *statement;
	double confidence; /* NaN for a kind that claims nothing */
	double alpha;
	size_t labels_used;
	size_t labels_needed; /* 0 if nothing is projected */
	size_t labels_possible;
	const GPtrArray *notes;
};

/* A new result. It takes over `metrics` and `about`, an object whose members it gains. */
json_t *lt_result_new(const struct lt_result *result, json_t *metrics, json_t *about);

/* Appends the results in a file to a JSON array. */
bool lt_results_read(const struct lt_file *file, json_t *results, GError **error);

bool lt_result_is(const json_t *result, const char *kind);
enum lt_status lt_result_status(const json_t *result);
bool lt_result_is_met(const json_t *result);

/* For a stored result that has been overtaken. The old statement may be among the arguments. */
void lt_result_restate(json_t *result, enum lt_status status, const char *format, ...) G_GNUC_PRINTF(3, 4);
void lt_result_note(json_t *result, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Whether the result is of a kind that accepts machine labels. */
bool lt_result_has_rule(const json_t *result);

/* How many machine labels such a result delivers. */
size_t lt_result_delivered(const json_t *result);

/* What a result records of the labels it was given; NULL if nothing. */
const json_t *lt_result_sample(const json_t *result);

/* How the results with rules for one schema bear on each other. All are borrowed, and any may be NULL. */
struct lt_ruling {
	json_t *rule;    /* the one that says which labels are accepted */
	json_t *blocker; /* one that is not met, so that none is */
	json_t *rival;   /* one with another rule; what both accept has not been tested */
};
struct lt_ruling lt_ruling_for(const json_t *results, const char *schema);

#endif
