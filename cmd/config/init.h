/* A first config, for a file of predictions. Any fault ends the program. */
#ifndef LT_INIT_H
#define LT_INIT_H

#include "cmd/core/options.h"

/* Scans options->files, and writes a commented config to options->output, which must not exist yet. Without a
 * seed, one is made from the predictions. */
void lt_write_first_config(struct lt_options *options, double error, const uint64_t *seed);

#endif
