/* An input that the user named, which may have to be read more than once. */
#ifndef LT_FILE_H
#define LT_FILE_H

#include <sys/types.h>

#include "libio/error.h"

struct lt_file {
	char *name;  /* for messages */
	int fd;      /* of standard input or of a spooled pipe; else -1, and the name is the path */
	off_t start; /* where fd's data begins; -1 if it cannot seek */
};

/* "-" is standard input. Nothing is opened yet. */
struct lt_file *lt_file_new(const char *path);
void lt_file_free(struct lt_file *file);

/* A descriptor at the start of the data, for the caller to close; -1 on failure. */
int lt_file_open(const struct lt_file *file, GError **error);

bool lt_file_can_reread(const struct lt_file *file);

/* Copies a pipe to a nameless file in TMPDIR, so that it can be read again. Does nothing to a real file. */
bool lt_file_spool(struct lt_file *file, GError **error);

/* Whether the path leads to this same file. */
bool lt_file_is(const struct lt_file *file, const char *path);

/* read(2) and write(2) that go on until all is done. A short count means the end of the file. */
gssize lt_read_fully(int fd, char *to, size_t length);
bool lt_write_fully(int fd, const char *from, size_t length);

#endif
