/* Lists as Python and R print them, which is how pandas and write.csv leave them in a cell. */
#ifndef LT_LITERAL_H
#define LT_LITERAL_H

#include "libio/text.h"

/* A new string: the valid JSON for ['a', 'b'], ('a',), {'a'}, set(), [{'x': 1}], NumPy's ['a' 'b'], c("a",
 * "b") or character(0). NULL for any other text, and for one that is JSON already. */
char *lt_literal_as_json(struct lt_text text);

#endif
