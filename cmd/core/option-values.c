#include "cmd/core/options.h"

#include <inttypes.h>

#include "libio/number.h"

double lt_number_value(const char *subject, const char *text, enum lt_range range)
{
	static const char *const expected[] = { "a number", "a number from 0 up", "a number above 0",
		"a number from 0 to 1", "a number above 0 and below 1" };
	double x = 0;
	bool is_number = lt_parse_number(lt_text_trim(lt_text_of(text)), &x);
	const bool fits[] = { true, x >= 0, x > 0, x >= 0 && x <= 1, x > 0 && x < 1 };
	bool is_percentage = range >= LT_SHARE && (strchr(text, '%') || (x > 1 && x < 100));
	if (!is_number || !fits[range])
		lt_die("%s must be %s, not %s%s", subject, expected[range], lt_q(text),
		    is_percentage ? "; write 5% as 0.05" : "");
	return x;
}

uint64_t lt_count_value(const char *subject, const char *text, uint64_t least, uint64_t most)
{
	guint64 count = 0;
	if (!g_ascii_string_to_unsigned(text, 10, least, most, &count, NULL))
		lt_die("%s must be a whole number from %" PRIu64 " to %" PRIu64 ", not %s", subject, least,
		    most, lt_q(text));
	return count;
}

size_t lt_choice_value(const char *subject, const char *text, const char *const *choices)
{
	g_autoptr(GPtrArray) known = g_ptr_array_new();
	for (size_t i = 0; choices[i]; i++) {
		if (lt_same_name(lt_text_of(text), lt_text_of(choices[i])))
			return i;
		g_ptr_array_add(known, (char *)choices[i]);
	}
	lt_die("%s cannot be %s; the choices are %s", subject, lt_q(text), lt_q_list(known));
}

static char *with_dashes(const char *name)
{
	return g_strconcat(name[1] ? "--" : "-", name, NULL);
}

double lt_number_option(const char *name, const char *text, enum lt_range range, double otherwise)
{
	g_autofree char *option = with_dashes(name);
	return text ? lt_number_value(option, text, range) : otherwise;
}

uint64_t lt_count_option(
    const char *name, const char *text, uint64_t least, uint64_t most, uint64_t otherwise)
{
	g_autofree char *option = with_dashes(name);
	return text ? lt_count_value(option, text, least, most) : otherwise;
}

size_t lt_choice_option(const char *name, const char *text, const char *const *choices, size_t otherwise)
{
	g_autofree char *option = with_dashes(name);
	return text ? lt_choice_value(option, text, choices) : otherwise;
}

const char *lt_text_option(const char *name, const char *text)
{
	if (text && !g_utf8_validate(text, -1, NULL))
		lt_die("--%s: %s is not UTF-8 text", name, lt_q(text));
	return text;
}

static GStrv split_list(const char *text)
{
	json_auto_t *array = json_loads(text, 0, NULL);
	g_autoptr(GStrvBuilder) strings = g_strv_builder_new();
	for (size_t i = 0; i < json_array_size(array); i++) {
		const json_t *member = json_array_get(array, i);
		g_autofree char *literal = json_is_string(member)
		    ? NULL
		    : json_dumps(member, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
		g_strv_builder_add(strings, literal ? literal : json_string_value(member));
	}
	return json_is_array(array) ? g_strv_builder_end(strings) : g_strsplit(text, ",", -1);
}

GPtrArray *lt_list_option(const char *name, const char *text)
{
	GPtrArray *list = g_ptr_array_new_with_free_func(g_free);
	g_auto(GStrv) parts = split_list(text ? lt_text_option(name, text) : "");
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	for (size_t i = 0; parts[i]; i++) {
		if (!*g_strstrip(parts[i]))
			lt_die("--%s has an empty name in %s", name, lt_q(text));
		if (!g_hash_table_add(seen, parts[i]))
			lt_die("--%s names %s twice", name, lt_q(parts[i]));
		g_ptr_array_add(list, g_strdup(parts[i]));
	}
	return list;
}
