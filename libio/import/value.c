#include "libio/import/value.h"

#include "libio/number.h"

const char *lt_parse_value(struct lt_parsed *parsed, struct lt_text text, struct lt_value *value)
{
	*value = LT_NO_VALUE;
	const char *fault = lt_json_parse(&parsed->json, text);
	if (fault)
		return fault;
	parsed->text = text;
	*value = (struct lt_value){ parsed, 0 };
	return NULL;
}

void lt_parsed_clear(struct lt_parsed *parsed)
{
	lt_json_clear(&parsed->json);
}

static bool is_named(struct lt_value key, const char *name)
{
	struct lt_text raw = lt_value_raw(key);
	if (!memchr(raw.at, '\\', raw.length))
		return lt_value_says(key, name);
	g_autoptr(GString) plain = g_string_new(NULL);
	lt_json_unescape(plain, raw);
	return g_str_equal(plain->str, name);
}

struct lt_value lt_value_find(struct lt_value object, const char *name)
{
	if (!lt_value_is(object, LT_JSON_OBJECT))
		return LT_NO_VALUE;
	LT_EACH_CHILD (key, object)
		if (is_named(key, name))
			return lt_value_under(key);
	return LT_NO_VALUE;
}

bool lt_value_number(struct lt_value value, double *number)
{
	return lt_value_is(value, LT_JSON_PRIMITIVE) && lt_parse_number(lt_value_raw(value), number);
}

void lt_value_compact(GString *out, struct lt_value container)
{
	struct lt_text raw = lt_value_raw(container);
	bool quoted = false, escaped = false;
	for (size_t i = 0; i < raw.length; i++) {
		unsigned char byte = (unsigned char)raw.at[i];
		if (quoted && byte < ' ')
			g_string_append_printf(out, "\\u%04x", byte);
		else if (quoted || byte > ' ')
			g_string_append_c(out, raw.at[i]);
		quoted ^= byte == '"' && !escaped;
		escaped = byte == '\\' && !escaped;
	}
}
