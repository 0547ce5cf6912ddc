#define LT_JSON_TOKENIZER
#include "libio/json.h"

#include "libio/number.h"

static const char invalid[] = "this is not valid JSON";
static const char too_deep[] = "JSON is nested deeper than the limit of 64";
static const char too_wide[] = "more keys than the limit of 100000";

struct walk {
	const char *at, *end;
	struct lt_text text;
	const jsmntok_t *token, *tokens_end;
};

static inline void skip_space(struct walk *walk)
{
	while (walk->at < walk->end && (unsigned char)*walk->at <= ' ' && g_ascii_isspace(*walk->at))
		walk->at++;
}

static inline bool take(struct walk *walk, char punctuation)
{
	skip_space(walk);
	if (walk->at == walk->end || *walk->at != punctuation)
		return false;
	walk->at++;
	return true;
}

static bool is_primitive(struct lt_text text)
{
	static const char *const words[] = { "null", "true", "false", "NaN", "Infinity", "-Infinity" };
	if (lt_is_json_number(text))
		return true;
	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		if (lt_text_equal(text, lt_text_of(words[i])))
			return true;
	return false;
}

/* Passes the next token if it starts here: the whole of a scalar, or the bracket of a container. */
static inline const jsmntok_t *take_token(struct walk *walk)
{
	skip_space(walk);
	const jsmntok_t *token = walk->token;
	if (token == walk->tokens_end)
		return NULL;
	int quote = token->type == JSMN_STRING;
	if (walk->text.at + token->start - quote != walk->at)
		return NULL;
	if (token->type == JSMN_PRIMITIVE && !is_primitive(lt_token_text(walk->text, token)))
		return NULL;
	walk->at = quote || token->type == JSMN_PRIMITIVE ? walk->text.at + token->end + quote : walk->at + 1;
	return walk->token++;
}

/* jsmn takes "{1 2,}" without complaint, so the punctuation between its tokens is checked here. */
static const char *check_grammar(struct walk *walk)
{
	char closers[LT_JSON_DEPTH];
	size_t depth = 0;
	do {
		const jsmntok_t *token;
		if (depth > 0 && closers[depth - 1] == '}' &&
		    !((token = take_token(walk)) && token->type == JSMN_STRING && take(walk, ':')))
			return invalid;
		if (!(token = take_token(walk)))
			return invalid;
		if (token->type == JSMN_OBJECT || token->type == JSMN_ARRAY) {
			if (depth == LT_JSON_DEPTH)
				return too_deep;
			closers[depth] = token->type == JSMN_OBJECT ? '}' : ']';
			if (!take(walk, closers[depth])) {
				depth++;
				continue;
			}
		}
		while (depth > 0 && !take(walk, ','))
			if (!take(walk, closers[--depth]))
				return invalid;
	} while (depth > 0);
	skip_space(walk);
	return walk->at == walk->end ? NULL : invalid;
}

static bool is_too_deep(const struct lt_json *json, int token)
{
	size_t depth = 0;
	for (; token >= 0 && depth <= LT_JSON_DEPTH; token = json->tokens[token].parent)
		depth += json->tokens[token].type == JSMN_OBJECT || json->tokens[token].type == JSMN_ARRAY;
	return depth > LT_JSON_DEPTH;
}

static bool is_too_wide(const struct lt_json *json)
{
	return json->tokens[0].type == JSMN_OBJECT && json->tokens[0].size > LT_JSON_KEYS;
}

const char *lt_json_parse(struct lt_json *json, struct lt_text text)
{
	jsmn_parser parser;
	jsmn_init(&parser);
	int count = JSMN_ERROR_NOMEM;
	while (!json->tokens ||
	    (count = jsmn_parse(&parser, text.at, text.length, json->tokens, json->room)) ==
	        JSMN_ERROR_NOMEM) {
		if (json->tokens && is_too_deep(json, parser.toksuper))
			return too_deep;
		if (json->tokens && is_too_wide(json))
			return too_wide;
		json->room = MAX(64, 2 * json->room);
		json->tokens = g_renew(jsmntok_t, json->tokens, json->room);
	}
	if (count < 0)
		return is_too_deep(json, parser.toksuper) ? too_deep : invalid;
	if (count > 0 && is_too_wide(json))
		return too_wide;
	json->count = (unsigned)count;
	struct walk walk = { text.at, text.at + text.length, text, json->tokens, json->tokens + count };
	return check_grammar(&walk);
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

static const char escape_letters[] = "\"\\bfnrt/", escaped_bytes[] = "\"\\\b\f\n\r\t/";

void lt_json_unescape(GString *out, struct lt_text escaped)
{
	char *to = lt_reserve(out, escaped.length);
	for (const char *slash; (slash = memchr(escaped.at, '\\', escaped.length));) {
		to = mempcpy(to, escaped.at, (size_t)(slash - escaped.at));
		escaped = lt_text_after(escaped, (size_t)(slash - escaped.at));
		const char *letter = strchr(escape_letters, slash[1]);
		if (letter) {
			*to++ = escaped_bytes[letter - escape_letters];
			escaped = lt_text_after(escaped, 2);
		} else {
			to += g_unichar_to_utf8(read_unicode(&escaped), to);
		}
	}
	lt_extend_to(out, mempcpy(to, escaped.at, escaped.length));
}

void lt_json_escape(GString *out, struct lt_text text)
{
	char *to = lt_reserve(out, 6 * text.length + 2);
	*to++ = '"';
	for (size_t i = 0; i < text.length; i++) {
		char byte = text.at[i];
		if ((unsigned char)byte >= ' ' && byte != '"' && byte != '\\') {
			*to++ = byte;
			continue;
		}
		const char *known = byte ? strchr(escaped_bytes, byte) : NULL;
		to += known ? g_snprintf(to, 3, "\\%c", escape_letters[known - escaped_bytes])
		            : g_snprintf(to, 7, "\\u%04x", byte);
	}
	*to++ = '"';
	lt_extend_to(out, to);
}
