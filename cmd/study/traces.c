#include "cmd/study/traces.h"

#include "cmd/study/answer-files.h"
#include "cmd/study/sheet.h"

static const char *const quoting[] = { "out/results.jsonl", "out/certificate.json" };

bool lt_has_traces(const LtConfig *config)
{
	g_autoptr(GPtrArray) requests = lt_files_in(config, "requests");
	bool found = requests->len > 0;
	for (size_t i = 0; !found && i < G_N_ELEMENTS(quoting); i++) {
		g_autofree char *path = lt_config_path(config, quoting[i]);
		found = g_file_test(path, G_FILE_TEST_EXISTS);
	}
	return found;
}

/* A file that cannot be read says nothing, and the next run writes it again. */
json_t *lt_quoted_hashes(const LtConfig *config)
{
	json_t *quoted = json_object();
	for (size_t i = 0; i < G_N_ELEMENTS(quoting); i++) {
		g_autofree char *path = lt_config_path(config, quoting[i]);
		json_auto_t *first = json_load_file(path, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, NULL);
		const json_t *in_certificate = json_array_get(json_object_get(first, "results"), 0);
		const char *hash = lt_get_string(
		    json_object_get(in_certificate ? in_certificate : first, "log"), "last_hash");
		if (*hash)
			json_object_set_new_nocheck(quoted, path, json_string(hash));
	}
	return quoted;
}

static bool has_hash(const LtLog *log, const char *hash)
{
	for (size_t place = lt_log_length(log); place-- > 0;)
		if (g_str_equal(lt_log_hash(log, place), hash))
			return true;
	return false;
}

void lt_check_traces(const LtStudy *study, json_t *quoted)
{
	const char *log = lt_log_path(study->log), *path;
	const json_t *hash;
	json_object_foreach(quoted, path, hash)
	{
		if (!has_hash(study->log, json_string_value(hash)))
			lt_die(
			    "%s: the log has lost its end, or was replaced: no entry has the hash that %s quotes; put the log and its record back from a backup or version control, or remove that file if it is the one at fault",
			    log, path);
	}
	g_autoptr(GPtrArray) requests = lt_files_in(study->config, "requests");
	for (guint i = 0; i < requests->len; i++)
		if (lt_round_named(requests->pdata[i]) > study->rounds->len)
			lt_die(
			    "%s: the log has no record of %s; restore the log if it has lost entries, or else move that file to labels/",
			    log, (char *)requests->pdata[i]);
}
