/* Whether a byte may stand depends only on the three before it (Unicode, table 3-7). So a test with no branch
 * serves for all, and the compiler takes a vector of them at a time. GLib looks at the ends, and at faults.
 */
#include "libio/utf8.h"

enum { STRETCH = 1024, LONGEST = 4 };

LT_INLINE bool is_ascii(const unsigned char *at)
{
	unsigned char highest = 0;
	for (size_t i = 0; i < STRETCH; i++) {
		unsigned char less_one = (unsigned char)(at[i] - 1); /* NUL wraps around */
		highest = MAX(highest, less_one);
	}
	return highest < 0x7F;
}

LT_INLINE bool is_sound(const unsigned char *at)
{
	unsigned char faults = 0;
	for (ptrdiff_t i = 0; i < STRETCH; i++) {
		unsigned char byte = at[i], last = at[i - 1];
		unsigned char must_continue = (last >= 0xC0) | (at[i - 2] >= 0xE0) | (at[i - 3] >= 0xF0);
		unsigned char is_never_used = (byte == 0) | ((byte & 0xFE) == 0xC0) | (byte > 0xF4);
		unsigned char is_out_of_range = ((last == 0xE0) & (byte < 0xA0)) |
		    ((last == 0xED) & (byte >= 0xA0)) | ((last == 0xF0) & (byte < 0x90)) |
		    ((last == 0xF4) & (byte >= 0x90));
		faults |= (unsigned char)((must_continue ^ ((byte & 0xC0) == 0x80)) | is_never_used |
		    is_out_of_range);
	}
	return !faults;
}

/* The bytes before `at` must be sound. Gives how far they go on so, in whole stretches. */
LT_WIDEST_VECTORS static const char *pass_sound(const char *at, const char *end)
{
	for (; end - at >= STRETCH; at += STRETCH) {
		const unsigned char *bytes = (const unsigned char *)at;
		if (!(bytes[-1] < 0x80 && is_ascii(bytes)) && !is_sound(bytes))
			break;
	}
	return at;
}

const char *lt_utf8_fault(struct lt_text text)
{
	const char *at, *end = text.at + text.length;
	(void)g_utf8_validate_len(text.at, MIN(text.length, 2 * (size_t)LONGEST), &at);
	if (at - text.at >= LONGEST) {
		at = pass_sound(at, end) - 1;
		while ((*at & 0xC0) == 0x80)
			at--;
	}
	return g_utf8_validate_len(at, (gsize)(end - at), &at) ? NULL : at;
}
