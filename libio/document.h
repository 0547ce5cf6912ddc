/* Small helpers for the JSON documents that Jansson holds. */
#ifndef LT_DOCUMENT_H
#define LT_DOCUMENT_H

#include <jansson.h>

#include "libio/text.h"

/* Appends the document and a line end, with 15 digits if that keeps every number exact, and else with 17. */
void lt_document_append(GString *out, const json_t *document, bool indented);

/* A count; and a computed figure, without its noise, or null if it is not finite. */
json_t *lt_json_count(size_t count);
json_t *lt_json_figure(double figure);

/* A new array of the strings. */
json_t *lt_json_strings(const GPtrArray *strings);

/* An object's member; "", NaN or 0 if it is missing or of another type. The object may be NULL. */
const char *lt_get_string(const json_t *object, const char *key);
double lt_get_number(const json_t *object, const char *key);
size_t lt_get_count(const json_t *object, const char *key);

#endif
