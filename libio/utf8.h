/* Checking that text is UTF-8 with no NUL, many times as fast as GLib. Private to libio. */
#ifndef LT_UTF8_H
#define LT_UTF8_H

#include "libio/text.h"

/* NULL if all is well; else the start of the first character that is not. */
const char *lt_utf8_fault(struct lt_text text);

#endif
