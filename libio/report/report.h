/* The certificate for an array of results. */
#ifndef LT_REPORT_H
#define LT_REPORT_H

#include "libio/document.h"
#include "libio/number.h"

enum lt_report_format {
	LT_REPORT_TEXT,
	LT_REPORT_MARKDOWN,
	LT_REPORT_HTML,
	LT_REPORT_JSON,
	LT_REPORT_METHODS
};

/* The formats' names, ending in NULL. */
extern const char *const lt_report_formats[];

/* The format that a path's ending asks for, or else text. The path may be NULL. */
enum lt_report_format lt_report_format_for(const char *path);

/* A contract's error or confidence as a percentage. Rounding it could claim more than was tested. */
struct lt_digits lt_format_term(double share);

/* Appends the certificate. The same results give the same bytes. */
void lt_report(GString *out, const json_t *results, enum lt_report_format format);

/* Appends where a study stands, in a few lines of text. The alarms and steps are sentences. The command,
 * unless it is NULL, is the one that runs the study. */
void lt_report_status(
    GString *out, const json_t *results, const GPtrArray *alarms, const json_t *steps, const char *command);

/* An interval's ends times `scale`, rounded outwards to two digits of its width or more. */
struct lt_limits {
	struct lt_digits lower, upper;
	int decimals;
};
struct lt_limits lt_format_limits(double lower, double upper, double scale);

/* A new string that lists a ppi result's intervals for its estimand; NULL if it has none, or too many for a
 * sentence. */
char *lt_few_estimates(const json_t *estimates, const char *estimand);

#endif
