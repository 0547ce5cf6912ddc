/* A log with its record: the chain, recovery, and the listing of its entries. An input is the record's line,
 * and then the log. */
#include <unistd.h>

#include "cmd/study/listing.h"
#include "libio/layout.h"
#include "libio/log-chain.h"
#include "t/fuzz/json-mutator.h"

static void put(const char *path, struct lt_text content)
{
	g_assert_true(g_file_set_contents_full(
	    path, content.at, (gssize)content.length, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static void remove_folder(const char *folder)
{
	g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
	for (const char *name; (name = g_dir_read_name(files));) {
		g_autofree char *path = g_build_filename(folder, name, NULL);
		g_assert_no_errno(unlink(path));
	}
	g_assert_no_errno(rmdir(folder));
}

static void list_entries(LtLog *log)
{
	for (size_t place = 0; place < lt_log_length(log); place++) {
		GError *error = NULL;
		const json_t *entry = lt_log_entry(log, place, &error);
		if (!fuzz_outcome(entry, &error, lt_log_path(log)))
			return;
		(void)lt_entry_time(entry);
	}
	g_autoptr(GPtrArray) logs = g_ptr_array_new();
	g_ptr_array_add(logs, log);
	lt_list_logs(logs, "/dev/null");
}

/* A log that can be read can be added to, and is then whole. */
static void check_append(const char *path, size_t length)
{
	LtLog *writer = lt_log_open(path, LT_LOG_WRITE, NULL);
	g_assert_true(writer && lt_log_append(writer, "note", json_object(), NULL));
	lt_log_free(writer);
	g_autoptr(LtLog) log = lt_log_open(path, LT_LOG_READ, NULL);
	g_assert_true(log && !lt_log_note(log));
	g_assert_cmpuint(lt_log_length(log), ==, length + 1);
}

static void read_log(struct lt_text record, struct lt_text lines)
{
	g_autofree char *folder = g_dir_make_tmp("labeltest-XXXXXX", NULL);
	g_autofree char *path = g_build_filename(folder, "looks.log", NULL),
	                *record_path = g_strconcat(path, ".head", NULL);
	put(path, lines);
	if (record.length > 0)
		put(record_path, record);
	GError *error = NULL;
	g_autoptr(LtLog) log = lt_log_open(path, LT_LOG_READ, &error);
	if (fuzz_outcome(log, &error, path) && log) {
		list_entries(log);
		check_append(path, lt_log_length(log));
	}
	remove_folder(folder);
}

/* Gives each whole line its number and the hash before it, which no mutation would get right. */
static void read_rechained(struct lt_block lines)
{
	g_autoptr(GString) log = g_string_new(NULL);
	struct lt_hash hash = *lt_chain_hash_before(NULL, 0);
	size_t entries = 0;
	while (memchr(lines.text.at, '\n', lines.text.length)) {
		struct lt_text line = lt_take_line(&lines, '\n');
		size_t start = log->len;
		g_string_append_printf(log, "{\"entry\":%zu,\"previous\":\"%s\"", ++entries, hash.hex);
		lt_append(log, lt_text_after(line, MIN(line.length, log->len - start)));
		hash = lt_hash_of(lt_text_after(lt_text_in(log), start));
		g_string_append_c(log, '\n');
	}
	lt_append(log, lines.text);
	g_autofree char *record = g_strdup_printf("{\"entries\":%zu,\"hash\":\"%s\"}", entries, hash.hex);
	read_log(lt_text_of(record), lt_text_in(log));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct lt_block lines = { fuzz_text(data, size), 1 };
	struct lt_text record = lt_take_line(&lines, '\n');
	read_log(record, lines.text);
	read_rechained(lines);
	return 0;
}
