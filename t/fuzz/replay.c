/* Stands in for libFuzzer in `make check`: gives a target each of its seeds, or the files that are named. */
#include <glob.h>

#include "t/fuzz/fuzz.h"

static void replay(const void *path)
{
	g_autofree char *bytes = NULL;
	gsize length = 0;
	g_assert_true(g_file_get_contents(path, &bytes, &length, NULL));
	/* With no NUL after it, a read past the end shows under AddressSanitizer. */
	g_autofree uint8_t *exact = g_memdup2(bytes, length);
	LLVMFuzzerTestOneInput(exact, length);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	const char *target = program_invocation_short_name + strlen("fuzz-");
	g_autofree char *pattern = g_strdup_printf("t/fuzz/seeds/%s/*", target);
	glob_t seeds = { 0 };
	if (argc == 1 && glob(pattern, 0, NULL, &seeds) != 0)
		g_error("%s: there are no seeds; run this from the top of the source", pattern);
	for (char **path = argc == 1 ? seeds.gl_pathv : argv + 1; *path; path++) {
		g_autofree char *name = g_path_get_basename(*path),
		                *test = g_strdup_printf("/fuzz/%s/%s", target, name);
		g_test_add_data_func(test, *path, replay);
	}
	int status = g_test_run();
	globfree(&seeds);
	return status;
}
