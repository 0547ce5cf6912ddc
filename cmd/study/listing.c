#include "cmd/study/listing.h"

#include <unistd.h>

enum column { ENTRY, TIME, EVENT, SCHEMA, CONTRACT, LOOK, ALPHA, LABELS, STATUS, SUMMARY, HASH, COLUMNS };
enum { BATCH_BYTES = 256 << 10 };

/* A cell is the member of a test's result, or else that of the entry. */
static const struct {
	const char *name, *in_result, *in_entry;
	enum lt_content content;
} columns[COLUMNS] = {
	[ENTRY] = { "entry", NULL, "entry", LT_NUMBERS },
	[TIME] = { "time", NULL, "time", LT_WORDS },
	[EVENT] = { "event", NULL, "event", LT_WORDS },
	[SCHEMA] = { "schema", "schema", "schema", LT_WORDS },
	[CONTRACT] = { "contract", "contract", "contract", LT_WORDS },
	[LOOK] = { "look", "look", NULL, LT_NUMBERS },
	[ALPHA] = { "alpha", "alpha", NULL, LT_NUMBERS },
	[LABELS] = { "labels", "labels_used", NULL, LT_NUMBERS },
	[STATUS] = { "status", "status", "status", LT_WORDS },
	[SUMMARY] = { "summary", "statement", "summary", LT_WORDS },
	[HASH] = { "hash", NULL, NULL, LT_WORDS },
};

char *lt_log_named_by(const struct lt_file *operand)
{
	if (operand->fd == STDIN_FILENO)
		lt_die("name a log or a study's folder; standard input has no record to verify it against");
	if (g_file_test(operand->name, G_FILE_TEST_IS_DIR))
		return g_build_filename(operand->name, "looks.log", NULL);
	return g_strdup(operand->name);
}

GPtrArray *lt_verified_logs(const struct lt_options *options)
{
	GPtrArray *logs = g_ptr_array_new_with_free_func((GDestroyNotify)lt_log_free);
	for (guint i = 0; i < options->files->len; i++) {
		g_autofree char *path = lt_log_named_by(options->files->pdata[i]);
		LtLog *log = LT_TRY(lt_log_open(path, LT_LOG_READ, &error));
		if (access(path, F_OK) != 0)
			lt_die("%s: %s", path, g_strerror(errno));
		/* So far, -o has been compared only with the operands. */
		g_ptr_array_unref(
		    lt_input_files(options, (char *[]){ path, (char *)lt_log_record_path(log), NULL }));
		if (lt_log_note(log))
			lt_warn("%s", lt_log_note(log));
		g_ptr_array_add(logs, log);
	}
	return logs;
}

static struct lt_cell cell_of(const json_t *value, struct lt_digits *room)
{
	if (!json_is_number(value))
		return lt_string_cell(json_string_value(value));
	*room = lt_format_number(json_number_value(value));
	return lt_string_cell(room->text);
}

static void write_row(
    const LtWriter *writer, GString *out, const json_t *entry, const json_t *result, const char *hash)
{
	struct lt_cell cells[COLUMNS];
	struct lt_digits rooms[COLUMNS];
	for (size_t i = 0; i < COLUMNS; i++) {
		const json_t *value = json_object_get(result, columns[i].in_result);
		cells[i] = cell_of(value ? value : json_object_get(entry, columns[i].in_entry), &rooms[i]);
	}
	cells[HASH] = lt_string_cell(hash);
	lt_write_row(writer, out, cells, NULL);
}

static void list_log(const LtLog *log, const LtWriter *writer, LtOutput *output)
{
	g_autoptr(GString) rows = g_string_new(NULL);
	for (size_t place = 0; place < lt_log_length(log); place++) {
		json_auto_t *entry = LT_TRY(lt_log_parse_entry(log, place, &error));
		const json_t *tests = json_object_get(entry, "tests");
		for (size_t i = 0; i < MAX(json_array_size(tests), 1); i++)
			write_row(writer, rows, entry, json_object_get(json_array_get(tests, i), "result"),
			    lt_log_hash(log, place));
		if (rows->len >= BATCH_BYTES) {
			lt_put(output, rows);
			g_string_truncate(rows, 0);
		}
	}
	lt_put(output, rows);
}

void lt_list_logs(const GPtrArray *logs, const char *path)
{
	g_autoptr(LtWriter) writer = lt_writer_new(lt_format_for(path, LT_TSV), true);
	for (size_t i = 0; i < COLUMNS; i++)
		lt_writer_add(writer, columns[i].name, columns[i].content, i);
	LtOutput *output = lt_begin_output(path);
	/* Formulas are disarmed everywhere, but a sheet's UTF-8 mark would only hinder a pipeline. */
	g_autoptr(GString) header = g_string_new(NULL);
	lt_write_header(writer, header);
	if (!lt_path_ends(path, "csv"))
		g_string_replace(header, LT_UTF8_MARK, "", 1);
	lt_put(output, header);
	for (guint i = 0; i < logs->len; i++)
		list_log(logs->pdata[i], writer, output);
	lt_end_output(output);
}
