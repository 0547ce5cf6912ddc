/* What lt-looks does with the logs that it is given. These die on failure. */
#ifndef LT_LISTING_H
#define LT_LISTING_H

#include "cmd/core/options.h"
#include "libio/log.h"

/* A new string: the operand itself, or the log in a study's folder. */
char *lt_log_named_by(const struct lt_file *operand);

/* A new array of the operands' logs, verified and read-only. Each must exist. Notes go to standard error. */
GPtrArray *lt_verified_logs(const struct lt_options *options);

/* One table, with a row for each test, or for an entry that has none. A NULL path is standard output. */
void lt_list_logs(const GPtrArray *logs, const char *path);

#endif
