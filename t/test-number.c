/* The reference is the C library's strtod, which rounds correctly. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "libio/number.h"
#include "t/random.h"

static void assert_as_strtod(const char *text)
{
	double got = NAN, want = strtod(text, NULL);
	if (!lt_parse_number(lt_text_of(text), &got) || got != want || !signbit(got) != !signbit(want))
		g_error("%s was read as %a, not %a", text, got, want);
}

static void test_short_decimals(void)
{
	char text[32];
	for (int i = 0; i <= 200000; i++) {
		g_snprintf(text, sizeof text, "%d.%05d", i / 100000, i % 100000);
		assert_as_strtod(text);
	}
}

static void test_fractions(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int round = 0; round < 100000; round++) {
		char text[32] = { (char)('0' + below(random, 2) * below(random, 10)), '.' };
		size_t digits = 1 + below(random, 20);
		for (size_t i = 0, zeros = below(random, 2) * below(random, digits); i < digits; i++)
			text[2 + i] = (char)(i < zeros ? '0' : '0' + below(random, 10));
		assert_as_strtod(text);
		g_assert_true(lt_is_below_one(lt_text_of(text)) == (text[0] == '0'));
		double number;
		text[2 + below(random, digits)] = "/:.x"[below(random, 4)];
		g_assert_false(
		    lt_parse_number(lt_text_of(text), &number) || lt_is_below_one(lt_text_of(text)));
	}
}

static void test_any_digits(void)
{
	static const char *const signs[] = { "", "", "-", "+" },
	                         *const exponents[] = { "", "", "", "e-7", "E+12" };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autoptr(GString) text = g_string_new(NULL);
	for (int round = 0; round < 200000; round++) {
		size_t digits = 1 + below(random, 25), point = below(random, digits + 1);
		g_string_assign(text, ONE_OF(random, signs));
		for (size_t i = 0; i < digits; i++)
			g_string_append_printf(text, "%s%zu", i == point ? "." : "", below(random, 10));
		assert_as_strtod(g_string_append(text, ONE_OF(random, exponents))->str);
	}
}

/* At 19 digits, most of these are closer to half-way than 64 bits can tell. */
static void test_near_half_way(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	char text[64];
	for (int round = 0; round < 50000; round++) {
		double low = round < 10 ? nextafter(ldexp(1, -round), 0) : g_rand_double(random);
		for (int places = 16; places <= 20; places++) {
			g_snprintf(
			    text, sizeof text, "%.*Lf", places, ((long double)low + nextafter(low, 2)) / 2);
			assert_as_strtod(text);
		}
	}
}

static void test_exactly_half_way(void)
{
	char text[64];
	for (uint64_t i = 0; i < 1000; i++) {
		g_snprintf(text, sizeof text, "%" PRIu64, ((uint64_t)1 << 53) + i);
		assert_as_strtod(text);
		g_snprintf(text, sizeof text, "%" PRIu64 ".5", ((uint64_t)1 << 52) + i);
		assert_as_strtod(text);
	}
}

static void test_edges(void)
{
	static const char *const numbers[] = { "0", "-0", "-0.0", "1.", ".5", "007", "4.9e-324", "1e-999",
		"1.7976931348623157e308", "18446744073709551615", "18446744073709551616",
		"0.18446744073709551616" };
	for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
		assert_as_strtod(numbers[i]);
	static const char *const others[] = { "", "-", ".", "-.", "e5", "1e", "1e+", "1e5x", "1.2.3",
		"1,234.5", "--1", " 1", "1 ", "95%", "0x10", "nan", "inf", "1e999" };
	double number;
	for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
		g_assert_false(lt_parse_number(lt_text_of(others[i]), &number));
	g_assert_true(lt_parse_number(lt_text_of("0,25"), &number) && number == 0.25);
	g_assert_true(lt_parse_number(lt_text_of("2,5E-01"), &number) && number == 0.25);
	g_assert_true(lt_parse_number((struct lt_text){ "0.259", 4 }, &number) && number == 0.25);
}

static void test_written_numbers_read_back(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int round = 0; round < 50000; round++) {
		double number = ldexp(
		           g_rand_double(random), round % 2 ? 0 : g_rand_int_range(random, -1070, 1020)),
		       read;
		struct lt_digits digits = lt_format_number(number);
		g_assert_true(lt_is_json_number(lt_text_of(digits.text)));
		g_assert_true(lt_parse_number(lt_text_of(digits.text), &read) && read == number);
	}
}

/* Short numbers are written without printf, which is the reference. */
static void test_short_numbers_as_printf(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int round = 0; round < 50000; round++) {
		double number = (g_rand_int(random) >> g_rand_int_range(random, 0, 32)) / pow(10, round % 7);
		g_autofree char *want = g_strdup_printf("%.15g", number);
		struct lt_digits got = lt_format_number(number);
		g_assert_cmpstr(got.text, ==, want);
	}
}

static void assert_digits(struct lt_digits got, const char *want)
{
	g_assert_cmpstr(got.text, ==, want);
}

static void test_for_people(void)
{
	assert_digits(lt_format_number(0.1), "0.1");
	assert_digits(lt_format_number(lt_tidy(0.1 + 0.2)), "0.3");
	assert_digits(lt_format_count(0), "0");
	assert_digits(lt_format_count(999), "999");
	assert_digits(lt_format_count(1234567), "1,234,567");
	assert_digits(lt_format_percent(0), "0%");
	assert_digits(lt_format_percent(0.6923), "69.2%");
	assert_digits(lt_format_percent(0.99999), "99.999%");
	assert_digits(lt_format_percent(0.00012), "0.012%");
	assert_digits(lt_format_percent(1), "100%");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/number/parse/fractions", test_fractions);
	g_test_add_func("/number/parse/short-decimals", test_short_decimals);
	g_test_add_func("/number/parse/any-digits", test_any_digits);
	g_test_add_func("/number/parse/near-half-way", test_near_half_way);
	g_test_add_func("/number/parse/exactly-half-way", test_exactly_half_way);
	g_test_add_func("/number/parse/edges", test_edges);
	g_test_add_func("/number/format/reads-back", test_written_numbers_read_back);
	g_test_add_func("/number/format/for-people", test_for_people);
	g_test_add_func("/number/short-as-printf", test_short_numbers_as_printf);
	return g_test_run();
}
