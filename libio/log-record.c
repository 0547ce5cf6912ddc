#include "libio/log-record.h"

#include <fcntl.h>
#include <unistd.h>

#include "libio/document.h"
#include "libio/file.h"
#include "libio/output.h"

#define ENDING ".head"
enum { LONGEST_RECORD = 1024 };

bool lt_is_hash(struct lt_text text)
{
	bool valid = text.length == LT_HASH_DIGITS;
	for (size_t i = 0; valid && i < text.length; i++)
		valid = g_ascii_isxdigit(text.at[i]) && !g_ascii_isupper(text.at[i]);
	return valid;
}

static char *record_path(const char *log_path)
{
	g_autofree char *beside = g_strconcat(log_path, ENDING, NULL), *name = g_path_get_basename(beside);
	const char *slash = strrchr(log_path, '/');
	g_autofree char *state =
	    g_strdup_printf("%.*sstate", slash ? (int)(slash + 1 - log_path) : 0, log_path);
	if (g_file_test(beside, G_FILE_TEST_EXISTS) || !g_file_test(state, G_FILE_TEST_IS_DIR))
		return g_steal_pointer(&beside);
	return g_build_filename(state, name, NULL);
}

static void parse_record(struct lt_record *record, struct lt_text text)
{
	json_auto_t *json = json_loadb(text.at, text.length, JSON_REJECT_DUPLICATES, NULL);
	json_int_t entries = json_integer_value(json_object_get(json, "entries"));
	const char *hash = lt_get_string(json, "hash");
	record->state = entries > 0 && lt_is_hash(lt_text_of(hash)) ? LT_RECORD_SOUND : LT_RECORD_DAMAGED;
	if (record->state == LT_RECORD_SOUND) {
		record->entries = (size_t)entries;
		g_strlcpy(record->last.hex, hash, sizeof record->last.hex);
	}
}

bool lt_record_read(struct lt_record *record, const char *log_path, GError **error)
{
	g_free(record->path);
	*record = (struct lt_record){ .path = record_path(log_path), .state = LT_RECORD_MISSING };
	int fd = open(record->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0)
		return errno == ENOENT || errno == ENOTDIR || lt_fail_errno(error, record->path);
	char bytes[LONGEST_RECORD];
	gssize length = lt_read_fully(fd, bytes, sizeof bytes);
	bool ok = length >= 0 || lt_fail_errno(error, record->path);
	close(fd);
	if (ok)
		parse_record(record, (struct lt_text){ bytes, (size_t)length });
	return ok;
}

bool lt_sync_folder_of(const char *path, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(path);
	int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fd < 0)
		return lt_fail_errno(error, folder);
	/* EINVAL is from a file system that has no way to do it. */
	bool ok = fsync(fd) == 0 || errno == EINVAL || lt_fail_errno(error, folder);
	close(fd);
	return ok;
}

static bool write_whole(const char *path, struct lt_text text, GError **error)
{
	g_autoptr(LtOutput) output = lt_output_open(path, error);
	return output && lt_output_write(output, text, error) && lt_output_commit(output, error);
}

bool lt_record_write(struct lt_record *record, size_t entries, const struct lt_hash *last, GError **error)
{
	g_autofree char *text = g_strdup_printf("{\"entries\":%zu,\"hash\":\"%s\"}\n", entries, last->hex);
	/* A power cut may bring an older record back, which is harmless. It must not leave none. */
	if (!write_whole(record->path, lt_text_of(text), error) ||
	    (record->state != LT_RECORD_SOUND && !lt_sync_folder_of(record->path, error)))
		return false;
	*record = (struct lt_record){ record->path, LT_RECORD_SOUND, entries, *last };
	return true;
}

char *lt_record_set_aside(
    const struct lt_record *record, struct lt_text line, const struct lt_hash *hash, GError **error)
{
	g_autofree char *path = g_strdup_printf(
	    "%.*s.torn-%.12s", (int)(strlen(record->path) - strlen(ENDING)), record->path, hash->hex);
	return write_whole(path, line, error) && lt_sync_folder_of(path, error) ? g_steal_pointer(&path)
	                                                                        : NULL;
}
