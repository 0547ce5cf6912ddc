/* Tokens are respelled one by one, and the JSON reader then judges the whole. */
#include "libio/literal.h"

#include "libio/json.h"
#include "libio/number.h"

struct respelling {
	struct lt_text rest;
	GString *json;
	bool after_value, has_keys, has_strings;
	bool in_call; /* inside NumPy's np.str_(...) */
};

static char take_byte(struct respelling *state)
{
	char byte = state->rest.at[0];
	state->rest = lt_text_after(state->rest, 1);
	return byte;
}

/* \U and eight digits, for a character that does not print. */
static bool respell_wide(struct respelling *state)
{
	const size_t length = 8;
	g_autofree char *digits = g_strndup(state->rest.at, MIN(state->rest.length, length));
	guint64 code;
	if (strlen(digits) < length ||
	    !g_ascii_string_to_unsigned(digits, 16, 0x10000, 0x10FFFF, &code, NULL))
		return false;
	g_string_append_unichar(state->json, (gunichar)code);
	state->rest = lt_text_after(state->rest, length);
	return true;
}

static bool respell_escape(struct respelling *state)
{
	char letter = take_byte(state);
	if (letter == 'U')
		return respell_wide(state);
	const char same[] = { '\\', letter, '\0' };
	g_string_append(state->json, letter == 'x' ? "\\u00" : letter == '\'' ? "'" : same);
	return true;
}

static bool respell_string(struct respelling *state)
{
	state->has_strings = true;
	g_string_append_c(state->json, '"');
	for (char quote = take_byte(state); state->rest.length > 0;) {
		char byte = take_byte(state);
		if (byte == quote)
			return g_string_append_c(state->json, '"');
		if (byte == '"')
			g_string_append(state->json, "\\\"");
		else if (byte != '\\')
			g_string_append_c(state->json, byte);
		else if (state->rest.length == 0 || !respell_escape(state))
			break;
	}
	return false;
}

static bool respell_word(struct respelling *state)
{
	struct lt_text word = { state->rest.at, 0 };
	while (word.length < state->rest.length && !strchr(" \r\n,:()[]{}'\"", word.at[word.length]))
		word.length++;
	state->rest = lt_text_after(state->rest, word.length);
	if (lt_text_starts(word, "np.") && lt_text_starts(state->rest, "(")) {
		take_byte(state);
		state->after_value = false;
		return state->in_call = true;
	}
	word.length -= word.length > 1 && word.at[word.length - 1] == '.'; /* NumPy's 1. */
	if (lt_is_json_number(word))
		lt_append(state->json, word);
	else if (lt_text_is(word, "true") || lt_text_is(word, "false"))
		g_string_append(state->json, lt_text_is(word, "true") ? "true" : "false");
	else if (lt_text_equal(word, lt_text_of("None")))
		g_string_append(state->json, "null");
	else
		return false;
	return true;
}

static void respell_punctuation(struct respelling *state)
{
	GString *json = state->json;
	char byte = take_byte(state);
	if (byte == ')' && state->in_call) {
		state->in_call = false;
		return;
	}
	if (byte == ')' && g_str_has_suffix(json->str, ",")) /* a tuple of one */
		g_string_truncate(json, json->len - 1);
	g_string_append_c(json, byte == '(' ? '[' : byte == ')' ? ']' : byte);
	state->has_keys = state->has_keys || byte == ':';
	state->after_value = strchr(")]}", byte);
}

static bool respell_token(struct respelling *state)
{
	char next = state->rest.at[0];
	if (g_ascii_isspace(next))
		return take_byte(state);
	if (state->after_value && !strchr(",:)]}", next)) /* NumPy writes no commas */
		g_string_append_c(state->json, ',');
	if (strchr(",:()[]{}", next)) {
		respell_punctuation(state);
		return true;
	}
	state->after_value = true;
	return next == '\'' || next == '"' ? respell_string(state) : respell_word(state);
}

static bool is_json(struct lt_text text)
{
	struct lt_json json = { 0 };
	bool valid = !lt_json_parse(&json, text);
	lt_json_clear(&json);
	return valid;
}

char *lt_literal_as_json(struct lt_text text)
{
	static const char *const empty[] = { "()", "set()", "character(0)", "integer(0)", "numeric(0)" };
	for (size_t i = 0; i < G_N_ELEMENTS(empty); i++)
		if (lt_text_equal(text, lt_text_of(empty[i])))
			return g_strdup("[]");
	struct respelling state = { .rest = lt_text_after(text, lt_text_starts(text, "c(")) };
	if (state.rest.length == 0 || !strchr("[{(", state.rest.at[0]) || is_json(text))
		return NULL;
	/* (0, 5] and [0, 5) are the names of bins, and (1, 2) may be one too. */
	char opening = state.rest.at[0];
	if ((opening == '(') != (text.at[text.length - 1] == ')'))
		return NULL;
	g_autoptr(GString) json = state.json = g_string_sized_new(text.length);
	while (state.rest.length > 0)
		if (!respell_token(&state))
			return NULL;
	if (opening == '{' && !state.has_keys && g_str_has_suffix(json->str, "}")) {
		json->str[0] = '[';
		json->str[json->len - 1] = ']';
	}
	bool is_list = text.at[0] != '(' || state.has_strings;
	return is_list && is_json(lt_text_in(json)) ? g_string_free(g_steal_pointer(&json), FALSE) : NULL;
}
