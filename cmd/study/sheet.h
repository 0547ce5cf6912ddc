/* The file that puts a round to people. Any fault ends the program. */
#ifndef LT_SHEET_H
#define LT_SHEET_H

#include "cmd/study/study.h"

/* A new string: the file's name from the study's folder. */
char *lt_round_name(size_t round);

/* The round whose file has this name, or 0. */
size_t lt_round_named(const char *name);

/* The new text of the sheet for a round's asks, which need not have been logged yet. */
GString *lt_round_sheet(const LtStudy *study, const json_t *asks);

void lt_write_round(const LtStudy *study, size_t round, const GString *sheet);

/* Makes a folder of the study, unless it is there. */
void lt_make_folder(const LtConfig *config, const char *name);

#endif
