/* Finding one's way in parsed JSON. A value that is not there behaves as null, so look-ups may be chained. */
#ifndef LT_VALUE_H
#define LT_VALUE_H

#include "libio/json.h"

/* Start it zeroed, reuse it, and release it with lt_parsed_clear. It borrows the text. */
struct lt_parsed {
	struct lt_json json;
	struct lt_text text;
};

struct lt_value {
	const struct lt_parsed *in; /* NULL if there is no such value */
	unsigned at;
};

#define LT_NO_VALUE ((struct lt_value){ NULL, 0 })

/* Returns NULL, or the fault as a static string. */
const char *lt_parse_value(struct lt_parsed *parsed, struct lt_text text, struct lt_value *value);
void lt_parsed_clear(struct lt_parsed *parsed);

static inline bool lt_value_is(struct lt_value value, enum lt_token_type type)
{
	return value.in && value.in->json.tokens[value.at].type == type;
}

/* As it is written, but for a string's quotes. */
static inline struct lt_text lt_value_raw(struct lt_value value)
{
	return value.in ? lt_token_text(value.in->text, &value.in->json.tokens[value.at]) : lt_text_of("");
}

static inline bool lt_value_says(struct lt_value value, const char *word)
{
	return lt_text_equal(lt_value_raw(value), lt_text_of(word));
}

/* Python writes a missing value as NaN. */
static inline bool lt_value_is_null(struct lt_value value)
{
	return !value.in ||
	    (lt_value_is(value, LT_JSON_PRIMITIVE) && (lt_value_raw(value).at[0] | ('n' ^ 'N')) == 'n');
}

/* The elements of an array or the keys of an object; 0 for anything else. */
static inline size_t lt_value_size(struct lt_value value)
{
	return value.in && (lt_value_is(value, LT_JSON_ARRAY) || lt_value_is(value, LT_JSON_OBJECT))
	    ? (size_t)value.in->json.tokens[value.at].size
	    : 0;
}

/* The first element of an array, or the first key of an object. */
static inline struct lt_value lt_value_first(struct lt_value container)
{
	return lt_value_size(container) ? (struct lt_value){ container.in, container.at + 1 } : LT_NO_VALUE;
}

static inline struct lt_value lt_value_next(struct lt_value container, struct lt_value child)
{
	const struct lt_token *tokens = child.in->json.tokens;
	unsigned last = child.at + lt_value_is(container, LT_JSON_OBJECT), next = last + tokens[last].span;
	return next < container.at + tokens[container.at].span ? (struct lt_value){ child.in, next }
	                                                       : LT_NO_VALUE;
}

#define LT_EACH_CHILD(child, container)                                     \
	for (struct lt_value child = lt_value_first(container); (child).in; \
	     (child) = lt_value_next(container, child))

/* What a key of an object leads to. */
static inline struct lt_value lt_value_under(struct lt_value key)
{
	return (struct lt_value){ key.in, key.at + 1 };
}

/* The member with a key that is written just so, which suits the formats' own keys. */
static inline struct lt_value lt_value_member(struct lt_value object, const char *name)
{
	if (!lt_value_is(object, LT_JSON_OBJECT))
		return LT_NO_VALUE;
	LT_EACH_CHILD (key, object)
		if (lt_value_says(key, name))
			return lt_value_under(key);
	return LT_NO_VALUE;
}

/* Likewise for a user's key, which may be written with escapes. */
struct lt_value lt_value_find(struct lt_value object, const char *name);

/* False unless the value is a finite number. */
bool lt_value_number(struct lt_value value, double *number);

/* Appends an array or object with no space between its tokens, and so on one line. */
void lt_value_compact(GString *out, struct lt_value container);

#endif
