/* Numbers as text, whatever the locale. */
#ifndef LT_NUMBER_H
#define LT_NUMBER_H

#include "libio/text.h"

/* Reads a finite decimal such as -1.5e-3, .5 or 0,5, rounded exactly as strtod(3) would. */
bool lt_parse_number(struct lt_text text, double *number);

/* The high bit of each byte that is not a digit. */
LT_INLINE uint64_t lt_not_digits(uint64_t word)
{
	word ^= LT_EACH_BYTE('0');
	return (((word & LT_EACH_BYTE(0x7F)) + LT_EACH_BYTE(0x80 - 10)) | word) & LT_EACH_BYTE(0x80);
}

LT_INLINE const char *lt_skip_digits(const char *at, const char *end)
{
	for (; end - at >= 8; at += 8) {
		uint64_t others = lt_not_digits(lt_word_at(at));
		if (others)
			return at + __builtin_ctzll(others) / 8;
	}
	while (at < end && (unsigned)(*at - '0') < 10)
		at++;
	return at;
}

/* Whether the text is "0." and digits, which is quicker to see than its value. */
LT_INLINE bool lt_is_below_one(struct lt_text text)
{
	if (text.length <= 2 || !lt_text_starts(text, "0."))
		return false;
	size_t digits = text.length - 2;
	return digits <= 8 ? !(lt_not_digits(lt_short_word_at(text.at + 2, digits)) << 8 * (8 - digits))
	                   : lt_skip_digits(text.at + 2, text.at + text.length) == text.at + text.length;
}

/* The end of the number that starts here, by JSON's stricter grammar; NULL if none does. */
LT_INLINE const char *lt_json_number_end(const char *at, const char *end)
{
	/* One look settles a short decimal, where the steps below would each wait for the one before. */
	if (end - at >= LT_VECTOR) {
		lt_vector bytes = lt_vector_at(at);
		uint64_t others = ~lt_marks_of((lt_vector)((bytes >= '0') & (bytes <= '9')));
		int point = __builtin_ctzll(others), stop = __builtin_ctzll(others & (others - 1));
		if (stop < LT_VECTOR && at[point] == '.' && point > 0 && stop > point + 1 &&
		    (at[stop] | ('e' ^ 'E')) != 'e' && (point == 1 || *at != '0'))
			return at + stop;
	}
	const char *first = at + (at < end && *at == '-');
	if ((at = lt_skip_digits(first, end)) == first || (at > first + 1 && *first == '0'))
		return NULL;
	if (at < end && *at == '.') {
		first = at + 1;
		if ((at = lt_skip_digits(first, end)) == first)
			return NULL;
	}
	if (G_LIKELY(at == end || (*at != 'e' && *at != 'E')))
		return at;
	first = at + 1 + (at + 1 < end && (at[1] == '+' || at[1] == '-'));
	at = lt_skip_digits(first, end);
	return at == first ? NULL : at;
}

static inline bool lt_is_json_number(struct lt_text text)
{
	return lt_json_number_end(text.at, text.at + text.length) == text.at + text.length;
}

struct lt_digits {
	char text[G_ASCII_DTOSTR_BUF_SIZE];
};

/* The fewest digits, from 15 up, that read back as the same finite number. */
struct lt_digits lt_format_number(double number);

/* To so many significant digits, at most 15. */
double lt_round_to(double number, int digits);

/* Rounds away the last digits of a computed figure, which are noise. */
double lt_tidy(double number);

/* "12,345" and "69.2%", for people. A share is never rounded to 0% or 100% unless it is. */
struct lt_digits lt_format_count(size_t count);
struct lt_digits lt_format_percent(double share);

#endif
