/* The work of lt-import. Any fault ends the program. */
#ifndef LT_CORE_IMPORT_H
#define LT_CORE_IMPORT_H

#include "cmd/core/options.h"
#include "libio/import/import.h"

/* From --from and --to. Refuses any of the program's own options that the conversion would ignore. */
enum lt_conversion lt_choose_conversion(const char *from, const char *to, const GOptionEntry *own);

/* Fills in what the shared options settle. */
void lt_run_import(struct lt_options *options, struct lt_import asked);

#endif
