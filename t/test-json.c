/* The reference is Jansson, a strict parser. */
#include <jansson.h>

#include "libio/json.h"
#include "t/random.h"

static bool agrees_and_is_valid(struct lt_json *json, const GString *text)
{
	json_error_t fault;
	json_auto_t *value =
	    json_loadb(text->str, text->len, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, &fault);
	bool valid = !lt_json_parse(json, lt_text_in(text));
	if (valid != (value != NULL) && (value || json_error_code(&fault) != json_error_numeric_overflow))
		g_error("we take %s for %s", text->str, valid ? "valid" : "invalid");
	return valid;
}

static void test_every_short_sequence(void)
{
	static const char *const tokens[] = { "", "{", "}", "[", "]", ":", ",", "\"a\"", "1" };
	const size_t base = G_N_ELEMENTS(tokens);
	struct lt_json json = { 0 };
	g_autoptr(GString) text = g_string_new(NULL);
	size_t valid = 0;
	for (size_t code = 0; code < base * base * base * base * base * base; code++) {
		g_string_truncate(text, 0);
		for (size_t rest = code; rest > 0; rest /= base)
			g_string_append(text, tokens[rest % base]);
		valid += agrees_and_is_valid(&json, text);
	}
	g_assert_cmpuint(valid, >, 100);
	lt_json_clear(&json);
}

static void test_damaged_documents(void)
{
	static const char *const documents[] = {
		"{\"id\":\"a\",\"label\":[\"x\",-0.5e+3,true],\"box\":{\"at\":[[0,10],{}],\"\":null}}",
		" [ { \"a\" : \"\\\"\\\\\\n\\u00e9\" } , [ ] , false , 1E2 ] ",
	};
	static const char bytes[] = "{}[]:,\"\\ 01.-+eun/'";
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autoptr(GString) text = g_string_new(NULL);
	struct lt_json json = { 0 };
	size_t valid = 0;
	for (int round = 0; round < 100000; round++) {
		g_string_assign(text, ONE_OF(random, documents));
		for (size_t edits = 1 + below(random, 3); edits > 0; edits--) {
			gssize at = (gssize)below(random, text->len);
			if (g_rand_boolean(random))
				g_string_erase(text, at, 1);
			if (g_rand_boolean(random))
				g_string_insert_c(text, at, bytes[below(random, sizeof bytes - 1)]);
		}
		if (!strstr(text->str, "\\u0000")) /* which Jansson refuses */
			valid += agrees_and_is_valid(&json, text);
	}
	g_assert_cmpuint(valid, >, 10000);
	g_assert_cmpuint(valid, <, 90000);
	lt_json_clear(&json);
}

static void test_depth_limit(void)
{
	static const size_t depths[] = { 64, 65, 100000, 64, 65 };
	struct lt_json json = { 0 };
	for (size_t i = 0; i < G_N_ELEMENTS(depths); i++) {
		g_autofree char *opened = g_strnfill(depths[i], '['), *closed = g_strnfill(depths[i], ']');
		g_autofree char *text = g_strconcat(opened, closed, NULL);
		g_assert_cmpstr(lt_json_parse(&json, lt_text_of(text)), ==,
		    depths[i] > 64 ? "JSON is nested deeper than the limit of 64" : NULL);
	}
	lt_json_clear(&json);
}

static void test_what_python_writes(void)
{
	struct lt_json json = { 0 };
	g_assert_null(lt_json_parse(&json, lt_text_of("[NaN, Infinity, -Infinity]")));
	g_assert_nonnull(lt_json_parse(&json, lt_text_of("[None]")));
	g_assert_nonnull(lt_json_parse(&json, lt_text_of("{'id': 1}")));
	lt_json_clear(&json);
}

static void assert_unescapes(struct lt_text escaped, const char *want)
{
	g_autoptr(GString) plain = g_string_new(NULL);
	lt_json_unescape(plain, escaped);
	g_assert_cmpstr(plain->str, ==, want);
}

static void test_strings(void)
{
	static const gint32 limits[] = { 0x20, 0x80, 0x80, 0x800, 0xD800, 0x110000 };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int round = 0; round < 10000; round++) {
		g_autoptr(GString) plain = g_string_new(NULL), ours = g_string_new(NULL);
		for (size_t length = below(random, 20); length > 0; length--) {
			gunichar character = (gunichar)g_rand_int_range(random, 1, ONE_OF(random, limits));
			g_string_append_unichar(plain, g_unichar_validate(character) ? character : '/');
		}
		lt_json_escape(ours, lt_text_in(plain));
		json_auto_t *read = json_loads(ours->str, JSON_DECODE_ANY, NULL);
		g_assert_cmpstr(json_string_value(read), ==, plain->str);
		g_autofree char *theirs =
		    json_dumps(read, JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_ESCAPE_SLASH);
		assert_unescapes((struct lt_text){ theirs + 1, strlen(theirs) - 2 }, plain->str);
	}
}

static void test_what_utf8_cannot_hold(void)
{
	assert_unescapes(lt_text_of("a\\u0000b"), "a\uFFFDb");
	assert_unescapes(lt_text_of("\\ud83d"), "\uFFFD");
	assert_unescapes(lt_text_of("\\ude00\\ud83d\\u0041"), "\uFFFD\uFFFDA");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/json/grammar/every-short-sequence", test_every_short_sequence);
	g_test_add_func("/json/grammar/damaged-documents", test_damaged_documents);
	g_test_add_func("/json/grammar/depth-limit", test_depth_limit);
	g_test_add_func("/json/grammar/what-python-writes", test_what_python_writes);
	g_test_add_func("/json/strings/random", test_strings);
	g_test_add_func("/json/strings/what-utf8-cannot-hold", test_what_utf8_cannot_hold);
	return g_test_run();
}
