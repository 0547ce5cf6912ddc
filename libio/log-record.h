/* The files beside a log: its record, and lines that were set aside. Private to libio. */
#ifndef LT_LOG_RECORD_H
#define LT_LOG_RECORD_H

#include "libio/error.h"
#include "libio/text.h"

enum { LT_HASH_DIGITS = 64 };

struct lt_hash {
	char hex[LT_HASH_DIGITS + 1];
};

struct lt_record {
	char *path;
	enum { LT_RECORD_MISSING, LT_RECORD_DAMAGED, LT_RECORD_SOUND } state;
	size_t entries; /* 0 unless it is sound */
	struct lt_hash last;
};

/* Whether the text is the 64 lower-case digits of a hash. */
bool lt_is_hash(struct lt_text text);

/* Finds and reads a log's record, in place of what `record` held. One that is missing or damaged is not an
 * error here. Start the struct zeroed, and free its path. */
bool lt_record_read(struct lt_record *record, const char *log_path, GError **error);
bool lt_record_write(struct lt_record *record, size_t entries, const struct lt_hash *last, GError **error);

/* Keeps a line in a file beside the record, named after its hash. Gives that file's path, a new string. */
char *lt_record_set_aside(
    const struct lt_record *record, struct lt_text line, const struct lt_hash *hash, GError **error);

/* Makes a new file's name outlast a power cut. */
bool lt_sync_folder_of(const char *path, GError **error);

#endif
