#include "libio/json.h"

static const char invalid[] = "this is not valid JSON";
static const char too_deep[] = "JSON is nested deeper than the limit of 64";
static const char too_wide[] = "more keys than the limit of 100000";

/* By the letter after the backslash. */
static const char escaped_byte[UCHAR_MAX + 1] = { ['"'] = '"',
	['\\'] = '\\',
	['/'] = '/',
	['b'] = '\b',
	['f'] = '\f',
	['n'] = '\n',
	['r'] = '\r',
	['t'] = '\t' };

/* The length of the escape that starts with this backslash; 0 if it is none. */
LT_INLINE size_t escape_length(const char *at, const char *end)
{
	if (end - at >= 6 && at[1] == 'u')
		return g_ascii_isxdigit(at[2]) && g_ascii_isxdigit(at[3]) && g_ascii_isxdigit(at[4]) &&
		        g_ascii_isxdigit(at[5])
		    ? 6
		    : 0;
	return end - at >= 2 && escaped_byte[(unsigned char)at[1]] ? 2 : 0;
}

const char *lt_json_string_end(const char *at, const char *end)
{
	const struct lt_sought specials = lt_seek('"', '\\', '\0');
	char padded[LT_WINDOW];
	for (const char *window = at; window < end; window += LT_WINDOW) {
		for (uint64_t marks = lt_window_marks(lt_window_at(window, end, padded), &specials); marks;
		     marks &= marks - 1) {
			const char *found = window + __builtin_ctzll(marks);
			if (found < at) /* part of the last escape */
				continue;
			if (found < end && *found == '"')
				return found;
			if (found == end || !*found || (at = found + escape_length(found, end)) == found)
				return NULL;
		}
	}
	return NULL;
}

static const char *word_end(const char *at, const char *end)
{
	static const char *const words[] = { "null", "true", "false", "NaN", "Infinity", "-Infinity" };
	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		if (lt_text_starts((struct lt_text){ at, (size_t)(end - at) }, words[i]))
			return at + strlen(words[i]);
	return NULL;
}

struct walk {
	struct lt_json *json;
	const char *text, *at, *end;
	unsigned count;
};

/* Passes any space, and gives the next byte, or NUL at the end. */
LT_INLINE char peek(struct walk *walk)
{
	for (; walk->at < walk->end; walk->at++) {
		char byte = *walk->at;
		if (G_LIKELY(byte > ' ') || (byte != ' ' && byte != '\n' && byte != '\r' && byte != '\t'))
			return byte;
	}
	return '\0';
}

LT_INLINE bool take(struct walk *walk, char punctuation)
{
	if (peek(walk) != punctuation)
		return false;
	walk->at++;
	return true;
}

LT_INLINE void add_token(struct walk *walk, enum lt_token_type type, const char *start, const char *end)
{
	struct lt_json *json = walk->json;
	if (G_UNLIKELY(walk->count == json->room)) {
		json->room = MAX(64, 2 * json->room);
		json->tokens = g_renew(struct lt_token, json->tokens, json->room);
	}
	json->tokens[walk->count++] =
	    (struct lt_token){ type, (unsigned)(start - walk->text), (unsigned)(end - walk->text), 0, 1 };
}

LT_INLINE bool take_string(struct walk *walk)
{
	if (!take(walk, '"'))
		return false;
	const char *stop = lt_json_plain_end(walk->at, walk->end);
	if (!stop && !(stop = lt_json_string_end(walk->at, walk->end)))
		return false;
	add_token(walk, LT_JSON_STRING, walk->at, stop);
	walk->at = stop + 1;
	return true;
}

LT_INLINE bool take_primitive(struct walk *walk)
{
	const char *stop = lt_json_number_end(walk->at, walk->end);
	if (!stop && !(stop = word_end(walk->at, walk->end)))
		return false;
	add_token(walk, LT_JSON_PRIMITIVE, walk->at, stop);
	walk->at = stop;
	return true;
}

/* An array or object that has not been closed. */
struct container {
	unsigned token, size;
	char closer;
};

LT_INLINE void close_container(struct walk *walk, struct container closed)
{
	struct lt_token *token = &walk->json->tokens[closed.token];
	token->end = (unsigned)(walk->at - walk->text);
	token->size = closed.size;
	token->span = walk->count - closed.token;
}

LT_INLINE const char *take_value(struct walk *walk, size_t levels_above)
{
	struct container outer[LT_JSON_DEPTH], inner = { 0 };
	size_t depth = 0;
	do {
		if (inner.closer == '}' && !(take_string(walk) && take(walk, ':')))
			return invalid;
		if (++inner.size > LT_JSON_KEYS && levels_above + depth == 1 && inner.closer == '}')
			return too_wide;
		char first = peek(walk);
		if (first == '{' || first == '[') {
			if (levels_above + depth == LT_JSON_DEPTH)
				return too_deep;
			outer[depth++] = inner;
			inner = (struct container){ walk->count, 0, first == '{' ? '}' : ']' };
			add_token(walk, first == '{' ? LT_JSON_OBJECT : LT_JSON_ARRAY, walk->at, walk->at);
			walk->at++;
			if (peek(walk) != inner.closer)
				continue;
		} else if (first == '"' ? !take_string(walk) : !take_primitive(walk)) {
			return invalid;
		}
		for (; depth > 0 && !take(walk, ','); inner = outer[--depth]) {
			if (!take(walk, inner.closer))
				return invalid;
			close_container(walk, inner);
		}
	} while (depth > 0);
	return NULL;
}

static const char *parse_first(struct lt_json *json, struct lt_text text, size_t levels_above)
{
	struct walk walk = { json, text.at, text.at, text.at + text.length, 0 };
	const char *fault = take_value(&walk, levels_above);
	json->count = walk.count;
	return fault;
}

const char *lt_json_parse_member(struct lt_json *json, struct lt_text text)
{
	return parse_first(json, text, 1);
}

const char *lt_json_parse(struct lt_json *json, struct lt_text text)
{
	const char *fault = parse_first(json, text, 0);
	if (fault)
		return fault;
	struct walk rest = { .at = text.at + json->tokens->end + (json->tokens->type == LT_JSON_STRING),
		.end = text.at + text.length };
	(void)peek(&rest);
	return rest.at == rest.end ? NULL : invalid;
}

void lt_json_clear(struct lt_json *json)
{
	g_free(json->tokens);
	*json = (struct lt_json){ 0 };
}

static gunichar read_hex(const char *digits)
{
	gunichar code = 0;
	for (size_t i = 0; i < 4; i++)
		code = code << 4 | (gunichar)g_ascii_xdigit_value(digits[i]);
	return code;
}

/* Reads \uXXXX, or a surrogate pair of them. */
static gunichar read_unicode(struct lt_text *escaped)
{
	gunichar code = read_hex(escaped->at + 2);
	*escaped = lt_text_after(*escaped, 6);
	if (code >> 10 == 0xD800 >> 10 && lt_text_starts(*escaped, "\\u") &&
	    read_hex(escaped->at + 2) >> 10 == 0xDC00 >> 10) {
		code = 0x10000 + ((code & 0x3FF) << 10 | (read_hex(escaped->at + 2) & 0x3FF));
		*escaped = lt_text_after(*escaped, 6);
	}
	return code != 0 && g_unichar_validate(code) ? code : 0xFFFD;
}

void lt_json_unescape(GString *out, struct lt_text escaped)
{
	char *to = lt_reserve(out, escaped.length);
	for (const char *slash; (slash = memchr(escaped.at, '\\', escaped.length));) {
		to = mempcpy(to, escaped.at, (size_t)(slash - escaped.at));
		escaped = lt_text_after(escaped, (size_t)(slash - escaped.at));
		if (slash[1] != 'u') {
			*to++ = escaped_byte[(unsigned char)slash[1]];
			escaped = lt_text_after(escaped, 2);
		} else {
			to += g_unichar_to_utf8(read_unicode(&escaped), to);
		}
	}
	lt_extend_to(out, mempcpy(to, escaped.at, escaped.length));
}

static inline char *escape_byte(char *to, char byte)
{
	const char *known = NULL;
	if ((unsigned char)byte >= ' ' && byte != '"' && byte != '\\')
		*to++ = byte;
	else if (byte && (known = memchr(escaped_byte, byte, sizeof escaped_byte)))
		to = mempcpy(to, (char[]){ '\\', (char)(known - escaped_byte) }, 2);
	else
		to += g_snprintf(to, 7, "\\u%04x", byte);
	return to;
}

void lt_json_escape(GString *out, struct lt_text text)
{
	char *to = lt_reserve(out, 6 * text.length + 2);
	*to++ = '"';
	for (size_t i = 0; i < text.length;) {
		size_t stop = MIN(i + LT_VECTOR, text.length);
		if (lt_copy_if_plain(to, text.at + i, stop - i, '\\')) {
			to += stop - i;
			i = stop;
		}
		for (; i < stop; i++)
			to = escape_byte(to, text.at[i]);
	}
	*to++ = '"';
	lt_extend_to(out, to);
}
