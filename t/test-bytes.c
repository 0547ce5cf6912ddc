/* What looks at many bytes at once, against GLib or a plain loop. */
#include "libio/number.h"
#include "libio/utf8.h"
#include "t/random.h"

static void test_utf8(void)
{
	static const char *const characters[] = { "a", "\x7F", "\xC2\x80", "\u07FF", "\u0800", "\uD7FF",
		"\uE000", "\uFFFD", "\U00010000", "\U0010FFFF" };
	static const unsigned char edges[] = { 0, 'a', 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1, 0xC2,
		0xE0, 0xED, 0xEF, 0xF0, 0xF4, 0xF5, 0xFF };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	size_t sound = 0;
	for (int round = 0; round < 10000; round++) {
		g_autoptr(GString) text = g_string_new(NULL);
		for (size_t length = below(random, 3500); text->len <= length;) {
			g_autofree char *run = g_strnfill(below(random, 30) ? 0 : below(random, 1500), 'a');
			g_string_append(g_string_append(text, run), ONE_OF(random, characters));
		}
		/* Half of the damage is where the first stretch ends. */
		size_t at = g_rand_boolean(random) ? below(random, text->len) : 1024 + below(random, 12);
		for (size_t edits = below(random, 3); edits > 0 && at < text->len; edits--)
			text->str[at++] = (char)ONE_OF(random, edges);
		const char *fault;
		bool is_sound = g_utf8_validate_len(text->str, text->len, &fault);
		g_assert_true(lt_utf8_fault(lt_text_in(text)) == (is_sound ? NULL : fault));
		sound += is_sound;
	}
	g_assert_cmpuint(sound, >, 2000);
	g_assert_cmpuint(sound, <, 8000);
}

/* Each text has a block of its own length, so that a sanitizer sees any step past its end. */
static void test_copy_and_compare(void)
{
	static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
	for (size_t length = 1; length < sizeof letters; length++) {
		g_autofree char *from = g_memdup2(letters, length), *to = g_malloc0(length);
		for (size_t at = 0; at < length; from[at] = letters[at], at++) {
			for (int byte = 0; byte <= UCHAR_MAX; byte++) {
				from[at] = (char)byte;
				bool is_plain = byte >= ' ' && byte != '"' && byte != ',';
				g_assert_true(
				    lt_copy_if_plain(memset(to, 0, length), from, length, ',') == is_plain);
				g_assert_true(!is_plain || memcmp(to, from, length) == 0);
				g_assert_true(lt_same_bytes(from, letters, length) == (byte == letters[at]));
			}
		}
	}
}

/* The grammar is that of RFC 8259. Text that follows a number must not change how it is read. */
static void test_json_numbers(void)
{
	static const char bytes[] = "0000111999....eE-+,";
	g_autoptr(GRegex) grammar =
	    g_regex_new("^-?(0|[1-9][0-9]*)(\\.[0-9]+)?([eE][-+]?[0-9]+)?$", 0, 0, NULL);
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	size_t numbers = 0;
	for (int round = 0; round < 100000; round++) {
		char text[64];
		size_t length = 1 + below(random, g_rand_boolean(random) ? 6 : 24);
		for (size_t i = 0; i < length; i++)
			text[i] = bytes[below(random, below(random, 3) ? 10 : sizeof bytes - 1)];
		text[length] = '\0';
		bool is_number = g_regex_match(grammar, text, 0, NULL);
		g_assert_true(lt_is_json_number(lt_text_of(text)) == is_number);
		memset(text + length, ']', sizeof text - length);
		g_assert_true((lt_json_number_end(text, text + sizeof text) == text + length) == is_number);
		numbers += is_number;
	}
	g_assert_cmpuint(numbers, >, 10000);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/bytes/utf8", test_utf8);
	g_test_add_func("/bytes/copy-and-compare", test_copy_and_compare);
	g_test_add_func("/bytes/json-numbers", test_json_numbers);
	return g_test_run();
}
