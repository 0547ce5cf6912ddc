/* From the names in a config to paths that can be opened. */
#include "cmd/config/config.h"

#include <glob.h>

static char *path_in(const char *folder, const char *name)
{
	/* A bare - would be standard input. */
	bool stands_alone = g_path_is_absolute(name) || (g_str_equal(folder, ".") && !g_str_equal(name, "-"));
	return stands_alone ? g_strdup(name) : g_build_filename(folder, name, NULL);
}

char *lt_config_path(const LtConfig *config, const char *name)
{
	return path_in(config->folder, name);
}

char *lt_glob_escape(const char *path)
{
	GString *escaped = g_string_new(NULL);
	for (; *path; path++) {
		if (strchr("*?[\\", *path))
			g_string_append_c(escaped, '\\');
		g_string_append_c(escaped, *path);
	}
	return g_string_free(escaped, FALSE);
}

/* To pass over a folder that cannot be read would shrink the corpus without a word. */
static int refuse_unreadable(const char *folder, int cause)
{
	if (cause != ENOENT && cause != ENOTDIR)
		lt_die("%s: %s", folder, g_strerror(cause));
	return 0;
}

static void add_matches(GPtrArray *paths, const LtConfig *config, const char *pattern)
{
	g_autofree char *folder = lt_glob_escape(config->folder), *whole = path_in(folder, pattern);
	glob_t found = { 0 };
	lt_need_memory(glob(whole, GLOB_MARK | GLOB_NOSORT, refuse_unreadable, &found) != GLOB_NOSPACE);
	for (size_t i = 0; i < found.gl_pathc; i++)
		if (!g_str_has_suffix(found.gl_pathv[i], "/"))
			g_ptr_array_add(paths, path_in(".", found.gl_pathv[i]));
	globfree(&found);
}

GPtrArray *lt_source_paths(const LtConfig *config, const struct lt_source *source)
{
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	for (guint i = 0; i < source->patterns->len; i++) {
		g_autofree char *path = lt_config_path(config, source->patterns->pdata[i]);
		guint before = paths->len;
		if (g_file_test(path, G_FILE_TEST_EXISTS))
			g_ptr_array_add(paths, g_strdup(path));
		else
			add_matches(paths, config, source->patterns->pdata[i]);
		if (paths->len == before)
			lt_die(
			    "%s:%zu: no file matches %s; 'predictions_file' is relative to the config's folder",
			    config->path, source->line, path);
	}
	g_ptr_array_sort(paths, lt_compare_strings);
	for (guint i = paths->len; i > 1; i--)
		if (g_str_equal(paths->pdata[i - 1], paths->pdata[i - 2]))
			g_ptr_array_remove_index(paths, i - 1);
	return paths;
}
