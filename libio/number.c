/* Clinger (1990), "How to read floating point numbers accurately": when the digits and the power of
 * ten are both exact, one division is correctly rounded. */
#include "libio/number.h"

#include <float.h>
#include <math.h>
#include <stdint.h>

enum { EXACT_DIGITS = 19, EXACT_POWER = 22 };

static const double powers_of_ten[EXACT_POWER + 1] = { 1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10,
	1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22 };

static inline const char *read_digits(const char *at, const char *end, uint64_t *digits)
{
	for (; at < end && (unsigned)(*at - '0') < 10; at++)
		*digits = *digits * 10 + (unsigned)(*at - '0');
	return at;
}

static const char *skip_digits(const char *at, const char *end)
{
	uint64_t unused = 0;
	return read_digits(at, end, &unused);
}

static bool is_exponent(const char *at, const char *end)
{
	if (*at != 'e' && *at != 'E')
		return false;
	at += 1 + (at + 1 < end && (at[1] == '+' || at[1] == '-'));
	return at < end && skip_digits(at, end) == end;
}

/* Python prints 17 digits, more than a double holds. A wider quotient rounds to the right double
 * unless it lies exactly half-way between two. */
static bool divide_exactly(uint64_t digits, size_t places, double *number)
{
	if (digits <= (uint64_t)1 << DBL_MANT_DIG) {
		*number = (double)digits / powers_of_ten[places];
		return true;
	}
	long double quotient = (long double)digits / powers_of_ten[places];
	*number = (double)quotient;
	long double mirrored = quotient + (quotient - *number);
	return LDBL_MANT_DIG >= 64 && (quotient == *number || (double)mirrored != mirrored);
}

static bool parse_slowly(struct lt_text text, double *number)
{
	g_autofree char *copy = g_strdelimit(g_strndup(text.at, text.length), ",", '.');
	*number = g_ascii_strtod(copy, NULL);
	return isfinite(*number);
}

bool lt_parse_number(struct lt_text text, double *number)
{
	const char *end = text.at + text.length;
	const char *first = text.at + (text.length > 0 && (text.at[0] == '-' || text.at[0] == '+'));
	uint64_t digits = 0;
	const char *at = read_digits(first, end, &digits);
	size_t whole = (size_t)(at - first), places = 0;
	if (at < end && (*at == '.' || *at == ',')) {
		const char *fraction = at + 1;
		at = read_digits(fraction, end, &digits);
		places = (size_t)(at - fraction);
	}
	if (whole + places == 0 || (at < end && !is_exponent(at, end)))
		return false;
	size_t significant = whole + places - (whole > 0 && *first == '0');
	if (at < end || significant > EXACT_DIGITS || !divide_exactly(digits, places, number))
		return parse_slowly(text, number);
	*number = text.at[0] == '-' ? -*number : *number;
	return true;
}

bool lt_is_json_number(struct lt_text text)
{
	const char *end = text.at + text.length, *first = text.at + (text.length > 0 && text.at[0] == '-');
	const char *at = skip_digits(first, end);
	if (at == first || (*first == '0' && at > first + 1))
		return false;
	if (at < end && *at == '.') {
		const char *fraction = at + 1;
		if ((at = skip_digits(fraction, end)) == fraction)
			return false;
	}
	return at == end || is_exponent(at, end);
}

/* Counts and short fractions are most of what is written, and printf takes far longer over them. */
static bool format_short(double number, struct lt_digits *digits)
{
	const uint64_t scale = 10000;
	if (signbit(number) || !(number < 1e10) || round(number * (double)scale) / (double)scale != number)
		return false;
	uint64_t units = (uint64_t)round(number * (double)scale);
	char *at = digits->text;
	uint64_t place = scale;
	while (place * 10 <= units)
		place *= 10;
	for (; place >= scale || (place > 0 && units > 0); units %= place, place /= 10) {
		if (place == scale / 10)
			*at++ = '.';
		*at++ = (char)('0' + units / place);
	}
	*at = '\0';
	return true;
}

struct lt_digits lt_format_number(double number)
{
	static const char *const formats[] = { "%.15g", "%.16g", "%.17g" };
	struct lt_digits digits;
	if (format_short(number, &digits))
		return digits;
	for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
		if (g_ascii_strtod(
		        g_ascii_formatd(digits.text, sizeof digits.text, formats[i], number), NULL) == number)
			break;
	return digits;
}

double lt_round_to(double number, int digits)
{
	/* Where the power of ten is exact, this is the double that the rounded decimal would be read as. */
	double places = digits - 1 - floor(log10(fabs(number)));
	if (places >= 0 && places <= EXACT_POWER)
		return round(number * powers_of_ten[(size_t)places]) / powers_of_ten[(size_t)places];
	struct lt_digits format, text;
	g_snprintf(format.text, sizeof format.text, "%%.%dg", digits);
	return number == 0
	    ? number
	    : g_ascii_strtod(g_ascii_formatd(text.text, sizeof text.text, format.text, number), NULL);
}

double lt_tidy(double number)
{
	return lt_round_to(number, 12);
}

struct lt_digits lt_format_count(size_t count)
{
	struct lt_digits plain, grouped = { { 0 } };
	int length = g_snprintf(plain.text, sizeof plain.text, "%zu", count);
	for (int from = 0, to = 0; from < length; from++) {
		if (from > 0 && (length - from) % 3 == 0)
			grouped.text[to++] = ',';
		grouped.text[to++] = plain.text[from];
	}
	return grouped;
}

struct lt_digits lt_format_percent(double share)
{
	double percent = 100 * share, scale = 10;
	double edge = fmin(fabs(percent), fabs(100 - percent));
	while (edge > 0 && edge * scale < 10 && scale < 1e9)
		scale *= 10;
	struct lt_digits digits;
	g_ascii_formatd(digits.text, sizeof digits.text, "%.12g", round(percent * scale) / scale);
	g_strlcat(digits.text, "%", sizeof digits.text);
	return digits;
}
