/* Files for the tests of libio. */
#ifndef LT_TEST_SCRATCH_H
#define LT_TEST_SCRATCH_H

#include <unistd.h>

#include "libio/text.h"

static char *scratch_folder;

/* g_test_run, with a folder that is removed afterwards. G_TEST_OPTION_ISOLATE_DIRS leaks in GLib 2.74. */
static inline int run_in_scratch_folder(void)
{
	scratch_folder = g_dir_make_tmp("labeltest-XXXXXX", NULL);
	g_assert_nonnull(scratch_folder);
	int status = g_test_run();
	g_assert_no_errno(rmdir(scratch_folder));
	g_free(scratch_folder);
	return status;
}

static inline void remove_scratch_file(void *path)
{
	(void)unlink(path);
	g_free(path);
}

/* A new string. The file, if one is made, goes when the test ends. */
static inline char *scratch_path(const char *name)
{
	char *path = g_build_filename(scratch_folder, name, NULL);
	g_test_queue_destroy(remove_scratch_file, g_strdup(path));
	return path;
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
