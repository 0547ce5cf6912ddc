#include "libio/text.h"

enum { QUOTED_CHARACTERS = 60, LISTED_STRINGS = 12, COMPARED_BYTES = 100 };

struct lt_text lt_text_trim_ends(struct lt_text text)
{
	const char *no_break = "\xC2\xA0";
	for (size_t before = SIZE_MAX; text.length != before && text.length > 0;) {
		before = text.length;
		if (g_ascii_isspace(text.at[0]))
			text = lt_text_after(text, 1);
		else if (lt_text_starts(text, no_break))
			text = lt_text_after(text, 2);
		else if (g_ascii_isspace(text.at[text.length - 1]))
			text.length--;
		else if (text.length >= 2 && lt_text_starts(lt_text_after(text, text.length - 2), no_break))
			text.length -= 2;
	}
	return text;
}

char *lt_quote(struct lt_text text)
{
	g_autofree char *valid =
	    g_utf8_make_valid(text.at, (gssize)MIN(text.length, 8 * (size_t)QUOTED_CHARACTERS));
	GString *quoted = g_string_new("'");
	const char *at = valid;
	for (size_t shown = 0; *at && shown < QUOTED_CHARACTERS; shown++, at = g_utf8_next_char(at)) {
		gunichar character = g_utf8_get_char(at);
		g_string_append_unichar(quoted, g_unichar_iscntrl(character) ? ' ' : character);
	}
	g_string_append(quoted, *at ? "...'" : "'");
	return g_string_free(quoted, FALSE);
}

char *lt_quote_list(const GPtrArray *strings)
{
	GString *list = g_string_new(NULL);
	for (guint i = 0; i < strings->len && i < LISTED_STRINGS; i++) {
		g_autofree char *quoted = lt_quote(lt_text_of(strings->pdata[i]));
		g_string_append_printf(list, "%s%s",
		    i == 0                      ? ""
		        : i + 1 == strings->len ? " and "
		                                : ", ",
		    quoted);
	}
	if (strings->len > LISTED_STRINGS)
		g_string_append_printf(list, " and %u more", strings->len - LISTED_STRINGS);
	return g_string_free(list, FALSE);
}

static size_t edit_distance(const char *a, const char *b)
{
	size_t length = strnlen(b, COMPARED_BYTES), row[COMPARED_BYTES + 1];
	for (size_t j = 0; j <= length; j++)
		row[j] = j;
	for (size_t i = 0; a[i] && i < COMPARED_BYTES; i++) {
		size_t diagonal = row[0]++;
		for (size_t j = 1; j <= length; j++) {
			size_t replaced = diagonal + (g_ascii_tolower(a[i]) != g_ascii_tolower(b[j - 1]));
			size_t inserted = MIN(row[j], row[j - 1]) + 1;
			diagonal = row[j];
			row[j] = MIN(replaced, inserted);
		}
	}
	return row[length];
}

const char *lt_nearest(const char *typed, const GPtrArray *strings)
{
	const char *nearest = NULL;
	size_t least = SIZE_MAX;
	for (guint i = 0; i < strings->len; i++) {
		size_t distance = edit_distance(typed, strings->pdata[i]);
		if (distance < least) {
			least = distance;
			nearest = strings->pdata[i];
		}
	}
	return nearest;
}

int lt_compare_strings(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static int by_string_at(const void *left, const void *right, void *strings)
{
	return strcmp(((char **)strings)[*(const guint *)left], ((char **)strings)[*(const guint *)right]);
}

GArray *lt_order_of_strings(const GPtrArray *strings)
{
	GArray *order = g_array_sized_new(FALSE, FALSE, sizeof(guint), strings->len);
	for (guint i = 0; i < strings->len; i++)
		g_array_append_val(order, i);
	g_array_sort_with_data(order, by_string_at, strings->pdata);
	return order;
}

LT_WIDEST_VECTORS size_t lt_count_byte(struct lt_text text, char byte)
{
	/* Counts that fit a byte let the compiler take a whole vector at a time. */
	const size_t stretch = 224;
	size_t count = 0, at = 0;
	for (; at + stretch <= text.length; at += stretch) {
		unsigned char in_stretch = 0;
		for (size_t i = 0; i < stretch; i++)
			in_stretch = (unsigned char)(in_stretch + (text.at[at + i] == byte));
		count += in_stretch;
	}
	for (; at < text.length; at++)
		count += text.at[at] == byte;
	return count;
}
