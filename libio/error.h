/* Errors of libio. A message reads "file:line: cause", and says what to do where it can. */
#ifndef LT_ERROR_H
#define LT_ERROR_H

#include <errno.h>
#include <glib.h>
#include <stdbool.h>

#define LT_ERROR g_quark_from_static_string("labeltest")

/* Sets the error and gives false. */
#define lt_fail(error, ...) (g_set_error(error, LT_ERROR, 0, __VA_ARGS__), false)

static inline const char *lt_errno_advice(int number)
{
	switch (number) {
	case ENOENT:
		return "; check the path, and that its folder exists";
	case EISDIR:
		return "; name a file, not a folder";
	case EACCES:
		return "; check the permissions of the file and its folder";
	case ENOSPC:
		return "; make room, and run this again";
	default:
		return "";
	}
}

/* Likewise for a failed system call on the named file. */
#define lt_fail_errno(error, name) lt_fail(error, "%s: %s%s", name, g_strerror(errno), lt_errno_advice(errno))

#endif
