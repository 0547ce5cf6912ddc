#include "libio/log.h"

#include "libio/log-chain.h"
#include "libio/log-file.h"

struct lt_log {
	struct lt_chain chain;
	struct lt_record record;
	struct lt_log_file file;
	GMappedFile *mapping;   /* the lines that were there at the opening */
	GStringChunk *appended; /* and those since */
	char *note;
};

static void clear_link(void *link)
{
	json_decref(((struct lt_link *)link)->entry);
}

static LtLog *new_log(const char *path, enum lt_log_access access)
{
	LtLog *log = g_new0(LtLog, 1);
	log->chain = (struct lt_chain){ .path = g_strdup(path),
		.links = g_array_new(FALSE, FALSE, sizeof(struct lt_link)),
		.torn = lt_text_of("") };
	g_array_set_clear_func(log->chain.links, clear_link);
	log->file =
	    (struct lt_log_file){ .path = log->chain.path, .fd = -1, .writing = access == LT_LOG_WRITE };
	log->appended = g_string_chunk_new(16 << 10);
	return log;
}

void lt_log_free(LtLog *log)
{
	g_clear_pointer(&log->mapping, g_mapped_file_unref);
	lt_log_file_close(&log->file);
	g_array_unref(log->chain.links);
	g_string_chunk_free(log->appended);
	g_free(log->chain.path);
	g_free(log->record.path);
	g_free(log->note);
	g_free(log);
}

static bool map_lines(LtLog *log, GError **error)
{
	g_autoptr(GError) cause = NULL;
	log->mapping = g_mapped_file_new_from_fd(log->file.fd, FALSE, &cause);
	if (!log->mapping)
		return lt_fail(error, "%s: %s", log->file.path, cause->message);
	struct lt_text bytes = { g_mapped_file_get_contents(log->mapping),
		g_mapped_file_get_length(log->mapping) };
	if (bytes.at)
		lt_chain_split(&log->chain, bytes);
	return true;
}

/* A log is made before its record, so a record that was there first proves that a missing log is lost. The
 * record is read again under the lock. */
static bool read_verified(LtLog *log, bool create, GError **error)
{
	const char *path = log->chain.path;
	if (!lt_record_read(&log->record, path, error))
		return false;
	bool recorded = log->record.state != LT_RECORD_MISSING;
	if (!lt_log_file_open(&log->file, create && !recorded, error))
		return false;
	if (log->file.fd < 0)
		return !recorded ||
		    lt_fail(error,
		        "%s: the log is missing, though its record %s exists; put the log back from a backup or version control",
		        path, log->record.path);
	return lt_record_read(&log->record, path, error) && map_lines(log, error) &&
	    lt_chain_verify(&log->chain, &log->record, error);
}

/* Only a first entry can be written with no record there. */
static bool require_record(const LtLog *log, GError **error)
{
	size_t length = lt_log_length(log);
	bool missing = log->record.state == LT_RECORD_MISSING;
	if (log->record.state == LT_RECORD_SOUND || length == 1 || (length == 0 && missing))
		return true;
	if (length == 0)
		return lt_fail(error,
		    "%s:1: every entry was removed: the log has none, though its record %s exists; put the log back from a backup or version control",
		    log->chain.path, log->record.path);
	return lt_fail(error,
	    "%s: the log's record is %s, so nothing shows that entry %zu is its last; restore it with 'lt-looks --restore HASH %s', taking the hash from the latest certificate",
	    log->record.path, missing ? "missing" : "damaged", length, log->chain.path);
}

/* The log must have been synced. Its name must last too, before a record says that it exists. */
static bool update_record(LtLog *log, GError **error)
{
	size_t length = lt_log_length(log);
	return log->record.entries == length ||
	    ((log->record.entries > 0 || lt_sync_folder_of(log->chain.path, error)) &&
	        lt_record_write(&log->record, length, lt_chain_hash_before(&log->chain, length), error));
}

static void note_torn_line(LtLog *log, const char *outcome, const char *where)
{
	log->note = g_strdup_printf(
	    "%s:%zu: a half-written last line %s%s", log->chain.path, lt_log_length(log) + 1, outcome, where);
}

static bool set_torn_line_aside(LtLog *log, GError **error)
{
	struct lt_text torn = log->chain.torn;
	struct lt_hash hash = lt_hash_of(torn);
	g_autofree char *aside = lt_record_set_aside(&log->record, torn, &hash, error);
	if (!aside)
		return false;
	note_torn_line(log, "was set aside in ", aside);
	return lt_log_file_shorten(&log->file, torn.length, error);
}

/* Finishes what a crash interrupted. Appending nothing still syncs what that writer left unsynced. */
static bool recover(LtLog *log, GError **error)
{
	const struct lt_chain *chain = &log->chain;
	if (chain->torn.length == 0 && !chain->unended && log->record.entries == lt_log_length(log))
		return true;
	bool ok = lt_log_file_begin_change(&log->file, error) &&
	    (chain->torn.length > 0
	            ? set_torn_line_aside(log, error)
	            : lt_log_file_append(&log->file, lt_text_of(chain->unended ? "\n" : ""), error)) &&
	    update_record(log, error);
	lt_log_file_release(&log->file);
	return ok;
}

LtLog *lt_log_open(const char *path, enum lt_log_access access, GError **error)
{
	g_autoptr(LtLog) log = new_log(path, access);
	if (!read_verified(log, access == LT_LOG_WRITE, error) || !require_record(log, error))
		return NULL;
	if (access == LT_LOG_WRITE)
		return recover(log, error) ? g_steal_pointer(&log) : NULL;
	if (log->chain.torn.length > 0)
		note_torn_line(log, "is ignored", "");
	lt_log_file_release(&log->file);
	return g_steal_pointer(&log);
}

/* A sound record is verified as ever, or an old hash would excuse the removal of later entries. */
bool lt_log_restore_record(const char *path, const char *hash, GError **error)
{
	g_autofree char *wanted = g_ascii_strdown(hash, -1), *quoted = lt_quote(lt_text_of(hash));
	if (!lt_is_hash(lt_text_of(wanted)))
		return lt_fail(error, "%s: expected a hash of 64 hexadecimal digits, got %s", path, quoted);
	g_autoptr(LtLog) log = new_log(path, LT_LOG_WRITE);
	if (!read_verified(log, false, error))
		return false;
	if (log->file.fd < 0)
		return lt_fail(error, "%s: %s", path, g_strerror(ENOENT));
	for (size_t place = 0; place < lt_log_length(log); place++)
		if (g_str_equal(lt_log_hash(log, place), wanted))
			return recover(log, error);
	return lt_fail(error,
	    "%s: no entry has the hash %s: it is from another log, or this one was rewritten or has lost its end",
	    path, wanted);
}

const char *lt_log_note(const LtLog *log)
{
	return log->note;
}

const char *lt_log_path(const LtLog *log)
{
	return log->chain.path;
}

const char *lt_log_record_path(const LtLog *log)
{
	return log->record.path;
}

size_t lt_log_length(const LtLog *log)
{
	return log->chain.links->len;
}

const char *lt_log_last_hash(const LtLog *log)
{
	return lt_chain_hash_before(&log->chain, lt_log_length(log))->hex;
}

const char *lt_log_hash(const LtLog *log, size_t place)
{
	g_assert(place < lt_log_length(log));
	return lt_chain_at(&log->chain, place)->hash.hex;
}

json_t *lt_log_parse_entry(const LtLog *log, size_t place, GError **error)
{
	g_assert(place < lt_log_length(log));
	json_t *entry = lt_parse_log_line(lt_chain_at(&log->chain, place)->line);
	if (!entry)
		(void)lt_fail(error, "%s:%zu: the entry is not JSON, so labeltest did not write this log",
		    log->chain.path, place + 1);
	return entry;
}

json_t *lt_log_entry(LtLog *log, size_t place, GError **error)
{
	g_assert(place < lt_log_length(log));
	struct lt_link *link = lt_chain_at(&log->chain, place);
	if (!link->entry)
		link->entry = lt_log_parse_entry(log, place, error);
	return link->entry;
}

static GString *next_line(const LtLog *log, const char *event, json_t *body)
{
	g_autoptr(GDateTime) now = g_date_time_new_from_unix_utc(lt_now());
	g_autofree char *time = g_date_time_format_iso8601(now);
	json_auto_t *entry = json_pack("{s:o, s:s, s:s, s:s}", "entry", lt_json_count(lt_log_length(log) + 1),
	    "previous", lt_log_last_hash(log), "time", time, "event", event);
	if (lt_log_length(log) == 0)
		json_object_set_new(entry, "format", json_integer(LT_LOG_FORMAT));
	json_object_update_missing(entry, body);
	GString *line = g_string_new(NULL);
	lt_document_append(line, entry, false);
	return line;
}

static void add_link(LtLog *log, const GString *line)
{
	size_t length = line->len - 1;
	struct lt_text kept = { g_string_chunk_insert_len(log->appended, line->str, (gssize)length), length };
	struct lt_link link = { kept, lt_hash_of(kept), NULL };
	g_array_append_val(log->chain.links, link);
}

bool lt_log_append(LtLog *log, const char *event, json_t *body, GError **error)
{
	g_autoptr(GString) line = next_line(log, event, body);
	json_decref(body);
	if (!log->file.writing) {
		add_link(log, line);
		return true;
	}
	/* If the last entry could not be recorded, no other may follow it until it is. */
	bool ok = lt_log_file_begin_change(&log->file, error) && update_record(log, error) &&
	    lt_log_file_append(&log->file, lt_text_in(line), error);
	if (ok) {
		add_link(log, line);
		ok = update_record(log, error);
	}
	lt_log_file_release(&log->file);
	return ok;
}
