/* Clinger (1990), "How to read floating point numbers accurately": when the digits and the power of
 * ten are both exact, one division is correctly rounded. */
#include "libio/number.h"

#include <float.h>
#include <math.h>
#include <stdint.h>

enum { EXACT_DIGITS = 19, EXACT_POWER = 22 };

static const double powers_of_ten[EXACT_POWER + 1] = { 1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10,
	1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22 };

/* Of a word whose bytes have had '0' taken off, with the first digit in the lowest. */
LT_INLINE uint64_t value_of_eight(uint64_t digits)
{
	digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
	digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF;
	return (digits * 10000 + (digits >> 32)) & 0xFFFFFFFF;
}

LT_INLINE const char *read_digits(const char *at, const char *end, uint64_t *digits)
{
	for (; end - at >= 8 && !lt_not_digits(lt_word_at(at)); at += 8)
		*digits = *digits * 100000000 + value_of_eight(lt_word_at(at) ^ LT_EACH_BYTE('0'));
	for (; at < end && (unsigned)(*at - '0') < 10; at++)
		*digits = *digits * 10 + (unsigned)(*at - '0');
	return at;
}

static bool is_exponent(const char *at, const char *end)
{
	if (*at != 'e' && *at != 'E')
		return false;
	at += 1 + (at + 1 < end && (at[1] == '+' || at[1] == '-'));
	return at < end && lt_skip_digits(at, end) == end;
}

/* Python prints 17 digits, more than a double holds. A quotient of over 60 bits, with its lowest set if
 * there is a remainder, rounds as the exact one does. */
LT_INLINE bool divide_exactly(uint64_t digits, size_t places, double *number)
{
	if (digits <= (uint64_t)1 << DBL_MANT_DIG && (digits == 0 || places <= DBL_DIG)) {
		*number = (double)(int64_t)digits / powers_of_ten[places];
		return true;
	}
#ifdef __SIZEOF_INT128__
	uint64_t divisor = (uint64_t)powers_of_ten[places];
	int spare = __builtin_clzll(digits), divisor_spare = __builtin_clzll(divisor);
	divisor <<= divisor_spare;
	unsigned __int128 dividend = (unsigned __int128)(digits << spare) << 62;
	uint64_t quotient = (uint64_t)(dividend / divisor);
	quotient |= quotient * divisor != (uint64_t)dividend;
	const uint64_t scale_bits = (uint64_t)(DBL_MAX_EXP - 1 - 62 - spare + divisor_spare)
	    << (DBL_MANT_DIG - 1);
	double scale;
	memcpy(&scale, &scale_bits, sizeof scale);
	*number = (double)(int64_t)quotient * scale;
	return true;
#else
	return false;
#endif
}

static bool parse_slowly(struct lt_text text, double *number)
{
	g_autofree char *copy = g_strdelimit(g_strndup(text.at, text.length), ",", '.');
	*number = g_ascii_strtod(copy, NULL);
	return isfinite(*number);
}

/* One to eight digits as a word, with zeros after them. */
LT_INLINE uint64_t digits_at(const char *at, size_t count)
{
	return lt_short_word_at(at, count) ^ LT_EACH_BYTE('0') >> 8 * (8 - count);
}

/* One to sixteen digits after a whole part of one, as nearly every confidence has. Zeros after them change
 * nothing, and spare the branches on their number. */
LT_INLINE bool parse_fraction(uint64_t whole, struct lt_text digits, double *number)
{
	const uint64_t eight_places = 100000000;
	uint64_t first = digits.length > 8 ? digits_at(digits.at, 8) : digits_at(digits.at, digits.length);
	uint64_t value = whole * eight_places + value_of_eight(first);
	if (lt_not_digits(first ^ LT_EACH_BYTE('0')))
		return false;
	if (digits.length <= 8) {
		*number = (double)(int64_t)value / (double)eight_places;
		return true;
	}
	uint64_t rest = digits_at(digits.at + 8, digits.length - 8);
	return !lt_not_digits(rest ^ LT_EACH_BYTE('0')) &&
	    divide_exactly(value * eight_places + value_of_eight(rest), 16, number);
}

/* One to eight bytes of digits and at most one point. */
LT_INLINE bool parse_short(struct lt_text text, double *number)
{
	uint64_t digits = digits_at(text.at, text.length) << 8 * (8 - text.length);
	uint64_t point = lt_not_digits(digits ^ LT_EACH_BYTE('0')) >> 7;
	if (!point)
		return divide_exactly(value_of_eight(digits), 0, number);
	if ((point & (point - 1)) || (digits & point * 0xFF) != point * ('.' ^ '0') || text.length == 1)
		return false;
	digits = (digits & (point - 1)) << 8 | (digits & -(point << 8));
	*number = (double)(int64_t)value_of_eight(digits) / powers_of_ten[7 - __builtin_ctzll(point) / 8];
	return true;
}

G_GNUC_NO_INLINE static bool parse_any(struct lt_text text, double *number)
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

bool lt_parse_number(struct lt_text text, double *number)
{
	bool is_fraction =
	    text.length > 2 && text.length <= 2 + 16 && text.at[1] == '.' && (unsigned)(*text.at - '0') < 10;
	bool is_read = is_fraction
	    ? parse_fraction((unsigned)(*text.at - '0'), lt_text_after(text, 2), number)
	    : text.length > 0 && text.length <= 8 && parse_short(text, number);
	return is_read || parse_any(text, number);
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
