/* Borrowed slices of text, and a fast way to build lines. */
#ifndef LT_TEXT_H
#define LT_TEXT_H

#include "libio/bytes.h"

/* Not NUL-terminated. `at` is never NULL. */
struct lt_text {
	const char *at;
	size_t length;
};

static inline struct lt_text lt_text_of(const char *string)
{
	return (struct lt_text){ string, strlen(string) };
}

static inline struct lt_text lt_text_in(const GString *string)
{
	return (struct lt_text){ string->str, string->len };
}

static inline bool lt_text_equal(struct lt_text a, struct lt_text b)
{
	return a.length == b.length && lt_same_bytes(a.at, b.at, a.length);
}

static inline bool lt_text_starts(struct lt_text text, const char *prefix)
{
	return text.length >= strlen(prefix) && memcmp(text.at, prefix, strlen(prefix)) == 0;
}

static inline struct lt_text lt_text_after(struct lt_text text, size_t skipped)
{
	return (struct lt_text){ text.at + skipped, text.length - skipped };
}

/* Ignores ASCII case. */
static inline bool lt_text_is(struct lt_text text, const char *word)
{
	return text.length == strlen(word) && g_ascii_strncasecmp(text.at, word, text.length) == 0;
}

/* The first place of the byte, or `end`. */
static inline const char *lt_find_byte(const char *at, const char *end, char byte)
{
	const char *found = memchr(at, byte, (size_t)(end - at));
	return found ? found : end;
}

/* The length up to the last line end, and with it. */
static inline size_t lt_whole_lines(struct lt_text text, char newline)
{
	const char *last = memrchr(text.at, newline, text.length);
	return last ? (size_t)(last - text.at) + 1 : 0;
}

size_t lt_count_byte(struct lt_text text, char byte);

#define LT_UTF8_MARK "\xEF\xBB\xBF"

/* DOS editors, and Windows's copy when it joins files, end a file with Ctrl-Z. */
static inline struct lt_text lt_text_before_end_mark(struct lt_text text)
{
	return (
	    struct lt_text){ text.at, text.length - (text.length > 0 && text.at[text.length - 1] == '\x1A') };
}

/* Drops white space, and the no-break spaces that come with pasted text, from both ends. */
struct lt_text lt_text_trim_ends(struct lt_text text);

static inline struct lt_text lt_text_trim(struct lt_text text)
{
	bool clean = text.length == 0 ||
	    ((signed char)text.at[0] > ' ' && (signed char)text.at[text.length - 1] > ' ');
	if (!clean)
		text = lt_text_trim_ends(text);
	return (
	    struct lt_text){ text.at, text.length }; /* copied whole, GCC 12's analyzer takes it for unset */
}

/* Room for `length` more bytes. GLib's own appends cost a call each, which shows at 50 a row. */
static inline char *lt_reserve(GString *string, size_t length)
{
	if (G_UNLIKELY(string->len + length >= string->allocated_len)) {
		size_t used = string->len;
		g_string_set_size(string, used + length);
		string->len = used;
	}
	return string->str + string->len;
}

/* Ends the string at a position inside the room that was reserved. */
static inline void lt_extend_to(GString *string, char *end)
{
	*end = '\0';
	string->len = (size_t)(end - string->str);
}

static inline void lt_append(GString *string, struct lt_text text)
{
	lt_extend_to(string, mempcpy(lt_reserve(string, text.length), text.at, text.length));
}

/* These return new strings, for messages. Users' text is put in quotes, cut short, and kept on one line. */
char *lt_quote(struct lt_text text);
/* "'a', 'b' and 'c'": the first few of an array of strings, and how many more there are. */
char *lt_quote_list(const GPtrArray *strings);

/* Of an array of strings, the fewest edits away from `typed`; NULL if it is empty. */
const char *lt_nearest(const char *typed, const GPtrArray *strings);

/* For g_ptr_array_sort on strings. */
int lt_compare_strings(const void *left, const void *right);

/* A new array of guint: the places of the strings, in their byte order. */
GArray *lt_order_of_strings(const GPtrArray *strings);

#endif
