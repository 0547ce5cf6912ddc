/* The log of looks: JSONL that is only appended to, in which each entry has the SHA-256 of the one before.
 * A record in another file has the log's length and last hash, so that losing its end is noticed too.
 * labeltest-log(5) gives the format. */
#ifndef LT_LOG_H
#define LT_LOG_H

#include "libio/document.h"
#include "libio/error.h"

typedef struct lt_log LtLog;

enum lt_log_access {
	LT_LOG_READ,  /* changes no file: what is appended stays in memory */
	LT_LOG_WRITE, /* holds the lock until the log is freed, and waits for it */
};

/* Verifies the chain and the record. A log that does not exist, and has no record, has no entries yet. */
LtLog *lt_log_open(const char *path, enum lt_log_access access, GError **error);
void lt_log_free(LtLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtLog, lt_log_free)

/* What a person should know of the opening, such as a half-written last line; or NULL. */
const char *lt_log_note(const LtLog *log);

const char *lt_log_path(const LtLog *log);
const char *lt_log_record_path(const LtLog *log);
size_t lt_log_length(const LtLog *log);

/* Of the last entry, in hex; 64 zeros if there is none. */
const char *lt_log_last_hash(const LtLog *log);

/* The entry at a place from 0, which lasts as long as the log and must not be changed. It is parsed when it
 * is first asked for. */
json_t *lt_log_entry(LtLog *log, size_t place, GError **error);

/* For one pass over a long log: a new reference to an entry that the log does not keep, and its hash. */
json_t *lt_log_parse_entry(const LtLog *log, size_t place, GError **error);
const char *lt_log_hash(const LtLog *log, size_t place);

/* Appends an entry with `entry`, `previous`, `time`, `event`, and then the members of `body`, which it takes
 * over. It is synced, and then recorded. On failure the log is as it was, or has the whole entry. */
bool lt_log_append(LtLog *log, const char *event, json_t *body, GError **error);

/* Makes a lost record again, if the chain is whole and holds an entry with this hash. */
bool lt_log_restore_record(const char *path, const char *hash, GError **error);

/* The time in seconds since 1970: SOURCE_DATE_EPOCH, or else the clock. And the time of an entry. */
gint64 lt_now(void);
gint64 lt_entry_time(const json_t *entry);

#endif
