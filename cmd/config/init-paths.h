/* How a first config names the predictions. */
#ifndef LT_INIT_PATHS_H
#define LT_INIT_PATHS_H

#include "cmd/core/options.h"

/* A new YAML value that names these struct lt_file from a config in the folder. Dies if one is no file
 * that a study could read again. */
char *lt_predictions_value(const GPtrArray *files, const char *folder);

#endif
