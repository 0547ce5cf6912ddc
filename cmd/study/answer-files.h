/* The files in which a study's answers arrive. Any fault ends the program. */
#ifndef LT_ANSWER_FILES_H
#define LT_ANSWER_FILES_H

#include "cmd/study/study.h"

/* A new array of the names, from the study's folder, of the files in one of its folders and below. They are
 * in the order of their names, with numbers by size. Hidden files and editors' backups are left out. */
GPtrArray *lt_files_in(const LtConfig *config, const char *folder);

/* Reads them all into study->responses, and gives each row to its case. A later answer replaces an earlier
 * one, so the files are read in the order in which the log first saw them. Gives the names of those that it
 * has not seen, as a new array. */
json_t *lt_read_answer_files(LtStudy *study);

/* Ends the program if the book has no sample yet, and a schema that had one has left the config. */
void lt_refuse_renaming(const LtStudy *study, const struct lt_book *book);

#endif
