/* JSON in rows, where Jansson is too slow: it is checked and cut into tokens where it lies. */
#ifndef LT_JSON_H
#define LT_JSON_H

#include "libio/number.h"

enum { LT_JSON_DEPTH = 64, LT_JSON_KEYS = 100000 };

enum lt_token_type { LT_JSON_OBJECT, LT_JSON_ARRAY, LT_JSON_STRING, LT_JSON_PRIMITIVE };

/* A value, or the key that comes before a member's value. */
struct lt_token {
	enum lt_token_type type;
	unsigned start, end; /* in the text */
	unsigned size;       /* an array's elements, or an object's members */
	unsigned span;       /* tokens: itself and all that it holds */
};

/* Start it zeroed, reuse it, and release it with lt_json_clear. */
struct lt_json {
	struct lt_token *tokens; /* in the order of the text; a string's leave out its quotes */
	unsigned count, room;
};

/* Reads exactly one value. Returns NULL, or the fault as a static string.
 * Python's NaN and Infinity are let through as primitives, as are raw control characters in strings. */
const char *lt_json_parse(struct lt_json *json, struct lt_text text);
void lt_json_clear(struct lt_json *json);

/* Likewise for a value one level down, which the text starts with, whatever follows it. */
const char *lt_json_parse_member(struct lt_json *json, struct lt_text text);

/* From inside a string, its closing quote; NULL if it is malformed. */
const char *lt_json_string_end(const char *at, const char *end);

/* The quick way to the same, which gives up at an escape or a control character, and near the end. */
LT_INLINE const char *lt_json_plain_end(const char *at, const char *end)
{
	for (; end - at >= LT_VECTOR; at += LT_VECTOR) {
		uint64_t marks = lt_unplain_marks(lt_vector_at(at), '\\');
		if (marks)
			return at[__builtin_ctzll(marks)] == '"' ? at + __builtin_ctzll(marks) : NULL;
	}
	return NULL;
}

static inline struct lt_text lt_token_text(struct lt_text text, const struct lt_token *token)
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
