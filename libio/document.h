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

/* A digest as 16 hex digits, since JSON's readers round long numbers. */
json_t *lt_json_digest(uint64_t digest);

/* A new array of the strings. */
json_t *lt_json_strings(const GPtrArray *strings);

/* An object's member; "", NaN or 0 if it is missing or of another type. The object may be NULL. */
const char *lt_get_string(const json_t *object, const char *key);
double lt_get_number(const json_t *object, const char *key);
size_t lt_get_count(const json_t *object, const char *key);

/* Whether an object's member is this string, and whether two objects agree in a member that both have. */
bool lt_member_is(const json_t *object, const char *key, const char *string);
bool lt_same_member(const json_t *a, const json_t *b, const char *key);

/* Loops over an array, which may be NULL, with a new variable for its members. `break` does not leave it. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `member` is declared here. */
#define LT_EACH(member, array)                                                            \
	for (size_t member##_at = 0; member##_at < json_array_size(array); member##_at++) \
		for (json_t *member = json_array_get(array, member##_at); member; member = NULL)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
