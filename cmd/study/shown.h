/* What people are shown of the items in a round. An index has no ids or fields, so this reads the files
 * again. Any fault ends the program. */
#ifndef LT_SHOWN_H
#define LT_SHOWN_H

#include "cmd/core/sample.h"
#include "cmd/study/study.h"

typedef struct lt_shown LtShown;

LtShown *lt_shown_new(const LtStudy *study);
void lt_shown_free(LtShown *shown);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtShown, lt_shown_free)

void lt_shown_want(LtShown *shown, const struct lt_book *book, struct lt_key key);

/* Reads the rows that are wanted, and gives a new array of the columns that keep people blind. */
GPtrArray *lt_shown_fetch(LtShown *shown);

/* With the fields from the table of items. NULL if the predictions no longer have the item. */
const struct lt_row *lt_shown_row(const LtShown *shown, const struct lt_book *book, struct lt_key key);

#endif
