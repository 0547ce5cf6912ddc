#include "cmd/config/init-paths.h"

#include <stdlib.h>

#include "cmd/config/config.h"
#include "libio/yaml.h"

/* Both are absolute, with no . or .. in them. */
static char *way_between(const char *folder, const char *file)
{
	g_autofree char *from = g_build_filename(folder, "/", NULL);
	size_t shared = 0;
	for (size_t i = 0; from[i] && from[i] == file[i]; i++)
		shared = from[i] == '/' ? i + 1 : shared;
	GString *way = g_string_new(file + shared);
	for (const char *at = from + shared; *at; at++)
		if (*at == '/')
			g_string_prepend(way, "../");
	return g_string_free(way, FALSE);
}

static char *real_path(const char *path)
{
	char *real = realpath(path, NULL);
	if (!real)
		lt_die("%s: %s", path, g_strerror(errno));
	return real;
}

/* The links that the user went through are kept if they can be, but .. does not lead back out of one. */
static char *path_from(const char *folder, const struct lt_file *file)
{
	g_autofree char *from = g_canonicalize_filename(folder, NULL),
	                *to = g_canonicalize_filename(file->name, NULL);
	g_autofree char *way = way_between(from, to), *reached = g_build_filename(folder, way, NULL);
	if (lt_file_is(file, reached))
		return g_steal_pointer(&way);
	g_autofree char *parent = g_path_get_dirname(file->name), *name = g_path_get_basename(file->name);
	g_autofree char *real_from = real_path(folder), *real_parent = real_path(parent);
	g_autofree char *real_to = g_build_filename(real_parent, name, NULL);
	return way_between(real_from, real_to);
}

static void check_file(const struct lt_file *file)
{
	if (file->fd < 0 && !g_file_test(file->name, G_FILE_TEST_EXISTS))
		lt_die("%s: %s", file->name, g_strerror(errno));
	if (file->fd >= 0 || !lt_file_can_reread(file))
		lt_die("%s: a study reads its predictions on every run, so they must be in a file; name one",
		    file->name);
}

char *lt_predictions_value(const GPtrArray *files, const char *folder)
{
	GString *value = g_string_new(files->len > 1 ? "[" : "");
	for (guint i = 0; i < files->len; i++) {
		const struct lt_file *file = files->pdata[i];
		check_file(file);
		g_autofree char *path =
		    g_path_is_absolute(file->name) ? g_strdup(file->name) : path_from(folder, file);
		if (!g_utf8_validate(path, -1, NULL))
			lt_die(
			    "%s: the path is not UTF-8, so a config cannot hold it; rename it", file->name);
		g_autofree char *pattern = lt_glob_escape(path);
		g_string_append(value, i > 0 ? ", " : "");
		lt_yaml_append_text(value, pattern);
	}
	return g_string_free(g_string_append(value, files->len > 1 ? "]" : ""), FALSE);
}
