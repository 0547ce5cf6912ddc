/* JSON in rows, where Jansson is too slow: jsmn finds the tokens, and this checks what jsmn does not. */
#ifndef LT_JSON_H
#define LT_JSON_H

#ifndef LT_JSON_TOKENIZER
#define JSMN_HEADER
#endif
#define JSMN_PARENT_LINKS
#include <jsmn.h>

#include "libio/text.h"

enum { LT_JSON_DEPTH = 64, LT_JSON_KEYS = 100000 };

/* Start it zeroed, reuse it, and release it with lt_json_clear. */
struct lt_json {
	jsmntok_t *tokens; /* in the order of the text; a string's leave out its quotes */
	unsigned count, room;
};

/* Reads exactly one value. Returns NULL, or the fault as a static string.
 * Python's NaN and Infinity are let through as primitives, as are raw control characters in strings. */
const char *lt_json_parse(struct lt_json *json, struct lt_text text);
void lt_json_clear(struct lt_json *json);

static inline struct lt_text lt_token_text(struct lt_text text, const jsmntok_t *token)
{
	return (struct lt_text){ text.at + token->start, (size_t)(token->end - token->start) };
}

/* Whether a checked primitive is NaN, Infinity or -Infinity. */
static inline bool lt_is_not_finite(struct lt_text primitive)
{
	return primitive.at[primitive.length - 1] == 'N' || primitive.at[primitive.length - 1] == 'y';
}

/* Appends the text that the inside of a checked string stands for, which is never longer.
 * A lone surrogate or a NUL becomes U+FFFD. */
void lt_json_unescape(GString *out, struct lt_text escaped);

/* Appends text as a string, with its quotes. */
void lt_json_escape(GString *out, struct lt_text text);

#endif
