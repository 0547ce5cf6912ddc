/* The log against synthetic entries. Expected hashes are from GLib's SHA-256, which the log does not use,
 * and in test_bytes from sha256sum. */
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "libio/log.h"
#include "libio/pipeline.h"
#include "t/random.h"
#include "t/scratch.h"

#define ZEROS "0000000000000000000000000000000000000000000000000000000000000000"
#define LOG "looks.log"
#define RECORD LOG ".head"

static GPtrArray *names_here(void)
{
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
	for (const char *name; (name = g_dir_read_name(folder));)
		g_ptr_array_add(names, g_strdup(name));
	g_ptr_array_sort(names, lt_compare_strings);
	return names;
}

static void remove_files(void)
{
	g_autoptr(GPtrArray) names = names_here();
	for (guint i = 0; i < names->len; i++)
		g_assert_no_errno(remove(names->pdata[i]));
}

/* Each file's name, inode, time and content. */
static char *snapshot(void)
{
	GString *text = g_string_new(NULL);
	g_autoptr(GPtrArray) names = names_here();
	for (guint i = 0; i < names->len; i++) {
		struct stat status;
		g_assert_no_errno(stat(names->pdata[i], &status));
		g_autoptr(GString) bytes = contents_of(names->pdata[i]);
		g_string_append_printf(text, "%s %ju %jd.%ld %u\n", (char *)names->pdata[i],
		    (uintmax_t)status.st_ino, (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
		    g_string_hash(bytes));
	}
	return g_string_free(text, FALSE);
}

static void put(const char *name, struct lt_text content)
{
	(void)unlink(name);
	g_assert_true(g_file_set_contents_full(
	    name, content.at, (gssize)content.length, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static void assert_file(const char *name, const char *want)
{
	g_autoptr(GString) got = contents_of(name);
	g_assert_cmpstr(got->str, ==, want);
	g_assert_cmpuint(got->len, ==, strlen(want));
}

static void assert_contains(const char *text, const char *part)
{
	if (!text || !strstr(text, part))
		g_assert_cmpstr(text, ==, part);
}

static char *hash_of(const char *line)
{
	return g_compute_checksum_for_string(G_CHECKSUM_SHA256, line, (gssize)strcspn(line, "\n"));
}

/* The lines of a whole log, with their ends. Entry n has "n":n. */
static GPtrArray *new_lines(size_t count, int padding)
{
	GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
	for (size_t n = 1; n <= count; n++) {
		g_autofree char *previous = n > 1 ? hash_of(lines->pdata[n - 2]) : g_strdup(ZEROS);
		g_ptr_array_add(lines,
		    g_strdup_printf(
		        "{\"entry\":%zu,\"previous\":\"%s\",\"time\":\"2001-09-09T01:46:40Z\",\"event\":\"look\",%s\"n\":%zu%*s}\n",
		        n, previous, n == 1 ? "\"format\":1," : "", n, padding, ""));
	}
	return lines;
}

static char *record_of(const GPtrArray *lines, size_t entries)
{
	g_autofree char *hash = hash_of(lines->pdata[entries - 1]);
	return g_strdup_printf("{\"entries\":%zu,\"hash\":\"%s\"}\n", entries, hash);
}

static void put_record(const GPtrArray *lines, size_t entries)
{
	g_autofree char *record = record_of(lines, entries);
	put(RECORD, lt_text_of(record));
}

/* The lines that the digits name, in that order. */
static GString *joined(const GPtrArray *lines, const char *digits)
{
	GString *text = g_string_new(NULL);
	for (; *digits; digits++)
		g_string_append(text, lines->pdata[*digits - '1']);
	return text;
}

static void put_lines(const GPtrArray *lines, const char *digits)
{
	g_autoptr(GString) text = joined(lines, digits);
	put(LOG, lt_text_in(text));
}

static LtLog *must_open(enum lt_log_access access)
{
	g_autoptr(GError) error = NULL;
	LtLog *log = lt_log_open(LOG, access, &error);
	g_assert_no_error(error);
	return log;
}

static bool append(LtLog *log, GError **error)
{
	return lt_log_append(
	    log, "look", json_pack("{s:o}", "n", lt_json_count(lt_log_length(log) + 1)), error);
}

static void assert_length(enum lt_log_access access, size_t length)
{
	g_autoptr(LtLog) log = must_open(access);
	g_assert_cmpuint(lt_log_length(log), ==, length);
	g_assert_null(lt_log_note(log));
}

/* By readers and writers alike, and no file changes. */
static void assert_refused(const char *cause)
{
	g_autofree char *before = snapshot();
	for (enum lt_log_access access = LT_LOG_READ; access <= LT_LOG_WRITE; access++) {
		g_autoptr(GError) error = NULL;
		g_assert_null(lt_log_open(LOG, access, &error));
		assert_contains(error->message, cause);
	}
	g_autofree char *after = snapshot();
	g_assert_cmpstr(after, ==, before);
}

static void test_bytes(void)
{
	g_autoptr(GPtrArray) lines = new_lines(3, 0);
	g_autoptr(LtLog) log = must_open(LT_LOG_WRITE);
	g_assert_cmpstr(lt_log_last_hash(log), ==, ZEROS);
	g_assert_true(append(log, NULL));
	/* head -n 1 looks.log | tr -d '\n' | sha256sum */
	g_assert_cmpstr(
	    lt_log_last_hash(log), ==, "c9abe729d0fe3b5d8fd8e45382b611140a57b4feadf6494f89f2862715ecebe1");
	g_assert_true(append(log, NULL));
	g_assert_true(lt_log_append(log, "look", json_pack("{s:i, s:i}", "entry", 9, "n", 3), NULL));
	g_autoptr(GString) want = joined(lines, "123");
	g_autofree char *record = record_of(lines, 3);
	assert_file(LOG, want->str);
	assert_file(RECORD, record);
	g_assert_cmpint(lt_entry_time(lt_log_entry(log, 2, NULL)), ==, 1000000000);
}

static void test_round_trip(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	json_auto_t *values =
	    json_pack("[f, f, f, f, s, s%]", 0.1, 0.1 + 0.2, 1.0, 5e-324, "é\n\"", "a\0b", (size_t)3);
	for (size_t i = 0; i < 100; i++)
		json_array_append_new(values, json_real(g_rand_double(random)));
	g_autoptr(LtLog) writer = must_open(LT_LOG_WRITE);
	g_assert_true(lt_log_append(writer, "look", json_pack("{s:O}", "values", values), NULL));
	g_autoptr(LtLog) reader = must_open(LT_LOG_READ);
	g_assert_true(json_equal(json_object_get(lt_log_entry(reader, 0, NULL), "values"), values));
	g_assert_true(lt_log_entry(reader, 0, NULL) == lt_log_entry(reader, 0, NULL));
}

static void test_opening_changes_nothing(void)
{
	assert_length(LT_LOG_READ, 0);
	assert_length(LT_LOG_WRITE, 0);
	g_autofree char *nothing = snapshot();
	g_assert_cmpstr(nothing, ==, "");
	put(LOG, lt_text_of(""));
	assert_length(LT_LOG_WRITE, 0);

	g_autoptr(GPtrArray) lines = new_lines(3, 0);
	put_lines(lines, "12");
	put_record(lines, 2);
	g_autofree char *before = snapshot(), *third = hash_of(lines->pdata[2]);
	assert_length(LT_LOG_WRITE, 2);
	g_autoptr(LtLog) reader = must_open(LT_LOG_READ);
	g_assert_true(append(reader, NULL));
	g_assert_cmpstr(lt_log_last_hash(reader), ==, third);
	g_assert_cmpuint(lt_get_count(lt_log_entry(reader, 2, NULL), "n"), ==, 3);
	g_autofree char *after = snapshot();
	g_assert_cmpstr(after, ==, before);
}

static void test_place_of_record(void)
{
	g_assert_no_errno(mkdir("state", 0700));
	g_autoptr(GPtrArray) lines = new_lines(3, 0);
	g_autofree char *first = record_of(lines, 1), *third = record_of(lines, 3);
	put_lines(lines, "1");
	assert_length(LT_LOG_WRITE, 1);
	assert_file("state/" RECORD, first);
	put_lines(lines, "123");
	put_record(lines, 2);
	assert_length(LT_LOG_WRITE, 3);
	assert_file(RECORD, third);
	assert_file("state/" RECORD, first);
	g_assert_no_errno(unlink("state/" RECORD));
}

static void test_moved_lines(void)
{
	static const char *const cases[][2] = {
		{ "2345", LOG ":1: entry 1 was removed" },
		{ "1245", LOG ":3: entry 3 was removed" },
		{ "15", LOG ":2: entries 2 to 4 were removed" },
		{ "1234", LOG ":5: entry 5 was removed: the log ends here, but " RECORD " records 5" },
		{ "1", LOG ":2: entries 2 to 5 were removed" },
		{ "", LOG ":1: entries 1 to 5 were removed: the log is empty" },
		{ "21345", LOG ":1: the entries were reordered: entry 1 is on line 2" },
		{ "13452", LOG ":2: the entries were reordered: entry 2 is on line 5" },
		{ "12354", LOG ":4: the entries were reordered" },
		{ "122345", LOG ":3: entry 2 is duplicated: it is also on line 2" },
		{ "142345", LOG ":2: entry 4 is duplicated: it is also on line 5" },
		{ "123455", LOG ":6: entry 5 is duplicated" },
		{ "1234512345", LOG ":6: entry 1 is duplicated" },
	};
	g_autoptr(GPtrArray) lines = new_lines(5, 0);
	put_record(lines, 5);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		put_lines(lines, cases[i][0]);
		assert_refused(cases[i][1]);
	}
	g_assert_no_errno(unlink(LOG));
	assert_refused(LOG ": the log is missing, though its record " RECORD " exists");
}

static void test_edits(void)
{
	static const char *const cases[][3] = {
		{ "\"n\":1", "\"n\":7", LOG ":1: entry 1 was edited" },
		{ "\"n\":2", "\"n\":7", LOG ":2: entry 2 was edited" },
		{ "\"n\":3", "\"n\":7", LOG ":3: entry 3 was edited: its hash is not the one in " RECORD },
		{ "look", "peek", LOG ":1: entry 1 was edited" },
		{ "\"entry\":2", "\"entry\":3", LOG ":2: entry 2 was edited: it has another number" },
		{ "\n", "\r\n", LOG ":1: entry 1 was edited: its line end has become CRLF" },
		{ "\"n\":2}\n", "\"n\":2}\n\n", LOG ":3: the log was edited: this line is not an entry" },
		{ "\"n\":3}\n", "\"n\":3}\nhello\n", LOG ":4: the log was edited" },
		{ "\"n\":3}\n", "\"n", LOG ":3: entry 3 was cut short" },
		{ "\"format\":1", "\"format\":2",
		    LOG ":1: the log is of format 2 and this labeltest reads format 1" },
	};
	g_autoptr(GPtrArray) lines = new_lines(3, 0);
	put_record(lines, 3);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(GString) text = joined(lines, "123");
		g_assert_cmpuint(g_string_replace(text, cases[i][0], cases[i][1], 0), >, 0);
		put(LOG, lt_text_in(text));
		assert_refused(cases[i][2]);
	}
	g_autoptr(GString) ahead = joined(lines, "123");
	g_string_replace(ahead, "\"n\":3}", "\"n\":3", 0);
	put(LOG, lt_text_in(ahead));
	put_record(lines, 2);
	assert_refused(LOG ":3: entry 3 was edited: it is not JSON");
}

/* Any changed byte is refused, and one inside a line is blamed on that line. */
static void test_random_damage(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autoptr(GPtrArray) lines = new_lines(5, 0);
	put_record(lines, 5);
	for (size_t round = 0; round < 2000; round++) {
		g_autoptr(GString) text = joined(lines, "12345");
		size_t at = below(random, text->len - 1), line = 1;
		for (size_t i = 0; i < at; i++)
			line += text->str[i] == '\n';
		char sound = text->str[at], other = (char)(sound ^ (char)(1 + below(random, 255)));
		if (round % 4 == 0)
			g_string_truncate(text, at);
		else if (round % 4 == 1)
			g_string_erase(text, (gssize)at, 1);
		else
			text->str[at] = other;
		put(LOG, lt_text_in(text));
		g_autofree char *where = g_strdup_printf(LOG ":%zu: ", line);
		assert_refused(sound == '\n' || other == '\n' ? LOG ":" : where);
	}
}

static void test_other_files(void)
{
	static const char *const others[] = { "id,label\n1,cat\n", "no line end", "\n", "{\"format\":2}\n",
		"{\"id\":1}", "{\"entry\":7,", "\x1F\x8B\x08" };
	for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
		put(LOG, lt_text_of(others[i]));
		assert_refused(LOG ":1: this is not a log of looks");
	}
	g_autoptr(GError) error = NULL;
	g_assert_no_errno(mkfifo("pipe", 0600));
	g_assert_null(lt_log_open("pipe", LT_LOG_READ, &error));
	assert_contains(error->message, "not a plain file");
}

static void assert_not_restored(const char *hash, const char *cause)
{
	g_autofree char *before = snapshot();
	g_autoptr(GError) error = NULL;
	g_assert_false(lt_log_restore_record(LOG, hash, &error));
	assert_contains(error->message, cause);
	g_autofree char *after = snapshot();
	g_assert_cmpstr(after, ==, before);
}

static void test_lost_record(void)
{
	static const char *const damaged[] = { "", "{\"entries\":3,\"hash\":\"abc\"}\n",
		("{\"entries\":0,\"hash\":\"" ZEROS "\"}\n") };
	g_autoptr(GPtrArray) lines = new_lines(3, 0);
	g_autofree char *second = hash_of(lines->pdata[1]), *record = record_of(lines, 3);
	assert_not_restored(second, "No such file");
	put_lines(lines, "123");
	assert_refused(RECORD ": the log's record is missing");
	assert_refused("lt-looks --restore HASH " LOG);
	assert_not_restored(ZEROS, "no entry has the hash");
	assert_not_restored("abc", "64 hexadecimal digits");
	put_lines(lines, "1232");
	assert_not_restored(second, "duplicated");
	for (size_t i = 0; i < G_N_ELEMENTS(damaged); i++) {
		put(RECORD, lt_text_of(damaged[i]));
		put_lines(lines, "");
		assert_refused("every entry was removed");
		put_lines(lines, "123");
		assert_refused(RECORD ": the log's record is damaged");
		g_assert_true(lt_log_restore_record(LOG, second, NULL));
		assert_file(RECORD, record);
	}
	put_lines(lines, "12");
	assert_not_restored(second, "entry 3 was removed");
}

static void assert_recovers(const GPtrArray *lines, size_t whole, size_t written)
{
	const char *next = lines->pdata[whole];
	g_autofree char *kept = g_strndup("123", whole), *torn = g_strndup(next, written);
	g_autoptr(GString) text = g_string_append(joined(lines, kept), torn);
	remove_files();
	put(LOG, lt_text_in(text));
	if (whole > 0)
		put_record(lines, whole);
	bool is_torn = written + 1 < strlen(next);
	g_autofree char *before = snapshot();
	g_autoptr(LtLog) reader = must_open(LT_LOG_READ);
	g_autofree char *after = snapshot();
	g_assert_cmpstr(after, ==, before);
	g_autoptr(LtLog) writer = must_open(LT_LOG_WRITE);
	g_assert_cmpuint(lt_log_length(reader), ==, whole + !is_torn);
	g_assert_true(is_torn == (lt_log_note(writer) != NULL));
	if (is_torn) {
		assert_contains(lt_log_note(reader), "half-written last line is ignored");
		assert_file(strrchr(lt_log_note(writer), ' ') + 1, torn);
		g_assert_true(append(writer, NULL));
	}
	g_string_append(text, next + written);
	g_autofree char *record = record_of(lines, whole + 1);
	assert_file(LOG, text->str);
	assert_file(RECORD, record);
}

/* A crash early, late and in the middle of the first append and of a later one. */
static void test_crashes(void)
{
	g_autoptr(GPtrArray) lines = new_lines(3, 0);
	for (size_t whole = 0; whole < 3; whole += 2) {
		size_t length = strlen(lines->pdata[whole]);
		const size_t cuts[] = { 1, 10, 50, 100, length - 2, length - 1, length };
		for (size_t i = 0; i < G_N_ELEMENTS(cuts); i++)
			assert_recovers(lines, whole, cuts[i]);
	}
}

static void append_within(LtLog *log, rlim_t bytes, GError **error)
{
	struct rlimit usual;
	g_assert_no_errno(getrlimit(RLIMIT_FSIZE, &usual));
	g_assert_no_errno(setrlimit(RLIMIT_FSIZE, &(struct rlimit){ bytes, usual.rlim_max }));
	bool appended = append(log, error);
	g_assert_no_errno(setrlimit(RLIMIT_FSIZE, &usual));
	g_assert_false(appended);
}

static void test_failed_append(void)
{
	g_autoptr(GPtrArray) lines = new_lines(3, 0);
	g_autoptr(LtLog) log = must_open(LT_LOG_WRITE);
	g_autoptr(GString) want = g_string_new(NULL);
	for (size_t i = 0; i < lines->len; i++) {
		for (size_t room = 0; room < strlen(lines->pdata[i]); room += 40) {
			g_autoptr(GError) error = NULL;
			append_within(log, want->len + room, &error);
			g_assert_cmpstr(error->message, ==, LOG ": File too large");
			assert_file(LOG, want->str);
			assert_length(LT_LOG_READ, i);
		}
		g_assert_true(append(log, NULL));
		g_string_append(want, lines->pdata[i]);
	}
	assert_file(LOG, want->str);
}

static void test_failed_record(void)
{
	g_autoptr(LtLog) log = must_open(LT_LOG_WRITE);
	g_assert_no_errno(mkdir(RECORD, 0700));
	g_assert_false(append(log, NULL));
	g_assert_false(append(log, NULL));
	g_assert_no_errno(rmdir(RECORD));
	assert_length(LT_LOG_READ, 1);
	g_assert_true(append(log, NULL));
	assert_length(LT_LOG_READ, 2);
}

static void test_replaced_while_open(void)
{
	g_autoptr(GPtrArray) lines = new_lines(1, 0);
	g_autoptr(LtLog) log = must_open(LT_LOG_WRITE);
	g_autoptr(GError) error = NULL;
	g_assert_true(append(log, NULL));
	put_lines(lines, "1");
	g_assert_false(append(log, &error));
	assert_contains(error->message, "changed while it was open");
	assert_length(LT_LOG_READ, 1);
}

enum { WRITERS = 4, TURNS = 3 };

/* Writers that append nothing remove the empty log from under those that wait. */
static void write_or_read(void *data, size_t thread)
{
	gint *writing = data;
	for (size_t turn = 0; thread < WRITERS && turn < TURNS; turn++) {
		g_autoptr(LtLog) log = must_open(LT_LOG_WRITE);
		g_assert_true(turn == 0 || append(log, NULL));
	}
	if (thread < WRITERS)
		g_atomic_int_add(writing, -1);
	for (size_t seen = 0; thread == WRITERS && g_atomic_int_get(writing) > 0;) {
		g_autoptr(LtLog) log = must_open(LT_LOG_READ);
		g_assert_null(lt_log_note(log));
		g_assert_cmpuint(lt_log_length(log), >=, seen);
		seen = lt_log_length(log);
	}
}

/* The locks belong to descriptors, so threads contend as processes do. */
static void test_concurrent(void)
{
	for (size_t round = 0; round < 20; round++) {
		remove_files();
		gint writing = WRITERS;
		lt_in_parallel(WRITERS + 1, write_or_read, &writing);
		assert_length(LT_LOG_READ, WRITERS * (TURNS - 1));
	}
}

static void test_killed_writer(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_assert_no_errno(fflush(NULL));
	for (size_t round = 0, length = 0; round < 20; round++) {
		pid_t child = fork();
		g_assert_no_errno(child);
		if (child == 0) {
			/* Or it would name its temporary files as its parent does. */
			g_random_set_seed((guint32)round);
			LtLog *log = must_open(LT_LOG_WRITE);
			while (append(log, NULL))
				continue;
			_exit(1);
		}
		g_usleep(below(random, 10000));
		int status = 0;
		g_assert_no_errno(kill(child, SIGKILL));
		g_assert_no_errno(waitpid(child, &status, 0));
		g_assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
		g_autoptr(LtLog) log = must_open(LT_LOG_WRITE);
		g_assert_cmpuint(lt_log_length(log), >=, length);
		g_assert_true(append(log, NULL));
		length = lt_log_length(log);
	}
}

/* Long enough to be hashed by threads. */
static void test_long_log(void)
{
	g_autoptr(GPtrArray) lines = new_lines(1200, 2000);
	g_autoptr(GString) text = g_string_new(NULL);
	for (guint i = 0; i < lines->len; i++)
		g_string_append(text, lines->pdata[i]);
	put(LOG, lt_text_in(text));
	put_record(lines, lines->len);
	assert_length(LT_LOG_READ, lines->len);
	g_string_replace(text, "\"n\":1111", "\"n\":1112", 1);
	put(LOG, lt_text_in(text));
	assert_refused(LOG ":1111: entry 1111 was edited");
}

static void test_clock(void)
{
	g_assert_cmpint(lt_now(), ==, 1000000000);
	g_setenv("SOURCE_DATE_EPOCH", "soon", TRUE);
	gint64 before = g_get_real_time() / G_USEC_PER_SEC, now = lt_now();
	g_assert_true(before <= now && now <= g_get_real_time() / G_USEC_PER_SEC);
}

static const struct test {
	const char *name;
	void (*run)(void);
} tests[] = {
	{ "/log/bytes", test_bytes },
	{ "/log/round-trip", test_round_trip },
	{ "/log/opening-changes-nothing", test_opening_changes_nothing },
	{ "/log/place-of-record", test_place_of_record },
	{ "/log/moved-lines", test_moved_lines },
	{ "/log/edits", test_edits },
	{ "/log/random-damage", test_random_damage },
	{ "/log/other-files", test_other_files },
	{ "/log/lost-record", test_lost_record },
	{ "/log/crashes", test_crashes },
	{ "/log/failed-append", test_failed_append },
	{ "/log/failed-record", test_failed_record },
	{ "/log/replaced-while-open", test_replaced_while_open },
	{ "/log/concurrent", test_concurrent },
	{ "/log/killed-writer", test_killed_writer },
	{ "/log/long-log", test_long_log },
	{ "/log/clock", test_clock },
};

static void run_in_empty_folder(const void *test)
{
	g_setenv("SOURCE_DATE_EPOCH", "1000000000", TRUE);
	g_assert_no_errno(chdir(scratch_folder));
	((const struct test *)test)->run();
	remove_files();
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	(void)signal(SIGXFSZ, SIG_IGN);
	for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
		g_test_add_data_func(tests[i].name, &tests[i], run_in_empty_folder);
	return run_in_scratch_folder();
}
