/* A log's descriptor, and its two locks. Private to libio.
 *
 * A writer holds one lock for as long as it has the log open. It takes the other only while it changes the
 * log or the record, and readers share that one while they verify. So a reader never sees half of an append,
 * and never waits for a writer's whole run. */
#ifndef LT_LOG_FILE_H
#define LT_LOG_FILE_H

#include <sys/types.h>

#include "libio/error.h"
#include "libio/text.h"

struct lt_log_file {
	const char *path;
	int fd; /* -1 if there is no file */
	bool writing, created;
	off_t size;
};

/* Takes the writer's lock, or a reader's. Without `create`, a missing file is no error, and fd stays -1. */
bool lt_log_file_open(struct lt_log_file *file, bool create, GError **error);

/* Removes a file that was created and is still empty. */
void lt_log_file_close(struct lt_log_file *file);

/* Shuts readers out. Fails if something that ignores the locks has changed the file's size or replaced it. */
bool lt_log_file_begin_change(const struct lt_log_file *file, GError **error);

/* Ends a writer's change, or a reader's verifying. */
void lt_log_file_release(const struct lt_log_file *file);

/* These two sync the file. An append that fails is taken back. */
bool lt_log_file_append(struct lt_log_file *file, struct lt_text text, GError **error);
bool lt_log_file_shorten(struct lt_log_file *file, size_t by, GError **error);

#endif
