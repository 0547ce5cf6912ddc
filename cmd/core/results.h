/* Reading and writing results, for the programs. Any fault ends the program. */
#ifndef LT_RESULTS_H
#define LT_RESULTS_H

#include "cmd/core/options.h"
#include "libio/result.h"

/* A new array of the results in these files. */
json_t *lt_load_results(const GPtrArray *files);

/* A new string with a line for each. */
GString *lt_jsonl_of(const json_t *results);

/* `statuses` has a bit for each enum lt_status. */
bool lt_any_result(const json_t *results, unsigned statuses);

/* The exit status, which --check makes depend on the results. */
int lt_checked_status(const struct lt_options *options, const json_t *results);

/* Writes them as JSONL; or as a certificate, to a terminal or to a name that asks for one. Returns the exit
 * status. */
int lt_deliver_results(const struct lt_options *options, const json_t *results);

/* Writes the certificate in a format of lt_report_formats. Returns the exit status. */
int lt_deliver_certificate(const struct lt_options *options, const json_t *results, size_t format);

#endif
