/* What the log's entries mean for a study's books. Every change to them goes through here, so that a run that
 * was killed and one that was not arrive at the same. */
#ifndef LT_LEDGER_H
#define LT_LEDGER_H

#include "cmd/study/study.h"

/* Takes in the entries that have been appended since the last call. */
void lt_catch_up(LtStudy *study);

/* Appends an entry as lt_append_entry does, and takes it in. */
#define lt_record(study, ...) (lt_append_entry((study)->log, __VA_ARGS__), lt_catch_up(study))

/* NULL if no contract is on that schema. */
struct lt_book *lt_book_named(const LtStudy *study, const char *schema);

/* Makes the case if there is none. */
struct lt_case *lt_case_for(struct lt_book *book, struct lt_key key);

/* Makes the array if there is none. */
void lt_add_answer(GPtrArray **answers, const struct lt_response *answer);

#endif
