/* What in the predictions would waste people's answers, said before anyone is asked. */
#ifndef LT_INIT_WARNINGS_H
#define LT_INIT_WARNINGS_H

#include "cmd/core/options.h"
#include "libio/index.h"

void lt_warn_before_study(const struct lt_options *options, const LtIndex *index, const char *schema);

#endif
