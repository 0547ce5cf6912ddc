/* Reading and writing the members of the log's entries. Any fault ends the program. */
#ifndef LT_ENTRIES_H
#define LT_ENTRIES_H

#include "cmd/core/options.h"
#include "libio/log.h"
#include "libio/responses.h"

/* Also tells the user what the opening found.  */
LtLog *lt_open_log(const char *path, enum lt_log_access access);

json_t *lt_entry(LtLog *log, size_t place);

/* Appends an entry, which takes over `body`, and gives it back. */
json_t *lt_append_entry(LtLog *log, const char *event, json_t *body, const char *summary, ...)
    G_GNUC_PRINTF(4, 5);

/* Whether it holds results: a look, a test that could not run, or an estimate. */
bool lt_holds_results(const json_t *entry);

/* The log is not what this release wrote, though its chain is whole. */
G_NORETURN void lt_die_of_entry(const LtLog *log, const json_t *entry);

json_t *lt_json_key(struct lt_key key);
struct lt_key lt_key_in(const LtLog *log, const json_t *entry, const json_t *key);

/* An answer as the log keeps it, and a new response from that, to release with g_free. */
json_t *lt_receipt_of(const struct lt_response *answer);
struct lt_response *lt_response_in(
    const LtLog *log, const json_t *entry, const json_t *receipt, LtResponses *responses);

#endif
