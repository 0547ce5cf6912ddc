#include "cmd/study/entries.h"

LtLog *lt_open_log(const char *path, enum lt_log_access access)
{
	LtLog *log = LT_TRY(lt_log_open(path, access, &error));
	if (lt_log_note(log))
		lt_warn("%s", lt_log_note(log));
	return log;
}

json_t *lt_entry(LtLog *log, size_t place)
{
	return LT_TRY(lt_log_entry(log, place, &error));
}

json_t *lt_append_entry(LtLog *log, const char *event, json_t *body, const char *summary, ...)
{
	va_list arguments;
	va_start(arguments, summary);
	json_t *members = json_pack("{s:o}", "summary", json_vsprintf(summary, arguments));
	va_end(arguments);
	if (json_object_update_new(members, body) != 0)
		lt_die("%s: an entry would hold text that is not UTF-8", lt_log_path(log));
	LT_TRY(lt_log_append(log, event, members, &error));
	return lt_entry(log, lt_log_length(log) - 1);
}

bool lt_holds_results(const json_t *entry)
{
	return json_array_size(json_object_get(entry, "tests")) > 0;
}

void lt_die_of_entry(const LtLog *log, const json_t *entry)
{
	lt_die(
	    "%s:%zu: this entry makes no sense here; was the log written by a later labeltest, or by hand?",
	    lt_log_path(log), lt_get_count(entry, "entry"));
}

json_t *lt_json_key(struct lt_key key)
{
	return json_string_nocheck(lt_request_of(key).text);
}

struct lt_key lt_key_in(const LtLog *log, const json_t *entry, const json_t *key)
{
	struct lt_key parsed;
	if (!json_is_string(key) || !lt_request_parse(lt_text_of(json_string_value(key)), &parsed))
		lt_die_of_entry(log, entry);
	return parsed;
}

json_t *lt_receipt_of(const struct lt_response *answer)
{
	return json_pack("[o, s, s]", lt_json_key(answer->key), answer->annotator, answer->label);
}

struct lt_response *lt_response_in(
    const LtLog *log, const json_t *entry, const json_t *receipt, LtResponses *responses)
{
	const json_t *key = json_array_get(receipt, 0);
	const char *annotator = json_string_value(json_array_get(receipt, 1)),
	           *label = json_string_value(json_array_get(receipt, 2));
	if (!annotator || !label || !*label)
		lt_die_of_entry(log, entry);
	const struct lt_response about = { .key = lt_key_in(log, entry, key),
		.id = json_string_value(key),
		.schema = "",
		.file = lt_log_path(log),
		.line = lt_get_count(entry, "entry") };
	return g_memdup2(lt_responses_add(responses, &about, annotator, label), sizeof about);
}
