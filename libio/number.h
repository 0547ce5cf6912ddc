/* Numbers as text, whatever the locale. */
#ifndef LT_NUMBER_H
#define LT_NUMBER_H

#include "libio/text.h"

/* Reads a finite decimal such as -1.5e-3, .5 or 0,5, rounded exactly as strtod(3) would. */
bool lt_parse_number(struct lt_text text, double *number);

/* Whether the text is a number by JSON's stricter grammar. */
bool lt_is_json_number(struct lt_text text);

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
