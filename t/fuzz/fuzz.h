/* What the fuzz targets share. A target is t/fuzz/fuzz-NAME.c, and its first inputs are in t/fuzz/seeds/NAME.
 * It aborts if the code under test breaks a promise. */
#ifndef LT_FUZZ_H
#define LT_FUZZ_H

#include <sys/mman.h>

#include "libio/file.h"
#include "libio/text.h"

/* libFuzzer calls this, and so does replay.c. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline struct lt_text fuzz_text(const uint8_t *data, size_t size)
{
	return (struct lt_text){ size ? (const char *)data : "", size };
}

typedef struct lt_file FuzzFile;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FuzzFile, lt_file_free)

/* A file in memory. Its name is a path that leads to it. */
static inline FuzzFile *fuzz_file(struct lt_text content)
{
	int fd = memfd_create("fuzz", MFD_CLOEXEC);
	g_assert_true(fd >= 0 && lt_write_fully(fd, content.at, content.length));
	FuzzFile *file = g_new(FuzzFile, 1);
	*file = (FuzzFile){ g_strdup_printf("/proc/self/fd/%d", fd), fd, 0 };
	return file;
}

/* A call either succeeds, or says why not in one line of text that starts with the file's name. */
static inline bool fuzz_outcome(bool ok, GError **error, const char *name)
{
	g_assert_true(ok == !*error);
	if (*error) {
		const char *message = (*error)->message;
		g_assert_true(g_str_has_prefix(message, name));
		g_assert_true(g_utf8_validate(message, -1, NULL) && !strpbrk(message, "\n\r\033"));
	}
	g_clear_error(error);
	return ok;
}

#endif
