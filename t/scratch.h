/* Files for the tests of libio. With G_TEST_OPTION_ISOLATE_DIRS, they go when their test ends. */
#ifndef LT_TEST_SCRATCH_H
#define LT_TEST_SCRATCH_H

#include <unistd.h>

#include "libio/text.h"

static inline char *scratch_path(const char *name)
{
	g_assert_no_errno(g_mkdir_with_parents(g_get_user_cache_dir(), 0700));
	return g_build_filename(g_get_user_cache_dir(), name, NULL);
}

static inline char *scratch_file(const char *name, struct lt_text content)
{
	char *path = scratch_path(name);
	(void)unlink(path); /* without its atomic flags, GLib 2.74 does not truncate */
	g_assert_true(g_file_set_contents_full(
	    path, content.at, (gssize)content.length, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
	return path;
}

static inline GString *contents_of(const char *path)
{
	g_autofree char *bytes = NULL;
	gsize length = 0;
	g_assert_true(g_file_get_contents(path, &bytes, &length, NULL));
	return g_string_new_len(bytes, (gssize)length);
}

#endif
