/* What every contract program does once it has read its options. Any fault ends the program. */
#ifndef LT_RUN_H
#define LT_RUN_H

#include "cmd/core/docket.h"

/* A contract of this kind, with the shared options' values. */
struct lt_contract lt_contract_from(const struct lt_options *options, enum lt_kind kind);

/* Each writes the results, and returns the exit status. */

/* For contracts from the command line, which are all on one schema. `rule_paths` may be NULL. */
int lt_run_contracts(
    struct lt_options *options, struct lt_contract *contracts, size_t count, char *const *rule_paths);

/* For those in --config of some kinds, a bit for each. */
int lt_run_config(struct lt_options *options, unsigned kinds);

#endif
