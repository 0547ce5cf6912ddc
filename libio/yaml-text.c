#include "libio/yaml.h"

static bool needs_quotes(const char *text)
{
	/* Other readers take these for truth values, or for nothing. */
	static const char *const typed[] = { "null", "true", "false", "yes", "no", "on", "off", "y", "n" };
	for (size_t i = 0; i < G_N_ELEMENTS(typed); i++)
		if (lt_text_is(lt_text_of(text), typed[i]))
			return true;
	bool starts_well = g_ascii_isalpha(*text) || *text == '/' || g_str_has_prefix(text, "../");
	return !starts_well || text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-./")];
}

void lt_yaml_append_text(GString *out, const char *text)
{
	if (!needs_quotes(text)) {
		g_string_append(out, text);
		return;
	}
	g_string_append_c(out, '"');
	for (const char *at = text; *at; at = g_utf8_next_char(at)) {
		gunichar character = g_utf8_get_char(at);
		bool ends_line = character == 0x2028 || character == 0x2029;
		if (character == '"' || character == '\\')
			g_string_append_c(out, '\\');
		if (character <= 0xFFFF && (ends_line || !g_unichar_isprint(character)))
			g_string_append_printf(out, "\\u%04X", character);
		else
			g_string_append_unichar(out, character);
	}
	g_string_append_c(out, '"');
}
