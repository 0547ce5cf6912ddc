/* From a Potato config to a study's. Any fault ends the program. */
#ifndef LT_MIGRATE_H
#define LT_MIGRATE_H

#include "cmd/core/options.h"

/* Warns of what it leaves out or changes. `predictions` and `output` may be NULL. */
void lt_migrate_config(const struct lt_file *potato, const char *predictions, const char *output);

#endif
