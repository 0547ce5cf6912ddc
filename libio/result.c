#include "libio/result.h"

#include <math.h>

#include "libio/layout.h"

const char *const lt_status_names[] = { "met", "insufficient", "infeasible", "violated", "stale", NULL };

static json_t *projection_of(const struct lt_result *result)
{
	if (result->labels_needed)
		return json_pack("{s:o, s:b}", "labels_needed", lt_json_count(result->labels_needed),
		    "reachable", result->labels_needed <= result->labels_possible);
	return json_pack("{s:n, s:o}", "labels_needed", "reachable",
	    result->status == LT_INSUFFICIENT ? json_null() : json_boolean(result->status == LT_MET));
}

json_t *lt_result_new(const struct lt_result *result, json_t *metrics, json_t *about)
{
	json_t *json = json_pack("{s:i, s:s, s:s, s:s, s:s, s:s, s:s, s:o, s:n, s:o, s:o}", "format",
	    LT_RESULT_FORMAT, "contract", result->contract, "kind", result->kind, "schema", result->schema,
	    "method", result->method, "status", lt_status_names[result->status], "statement",
	    result->statement, "confidence", lt_json_figure(result->confidence), "look", "alpha",
	    lt_json_figure(result->alpha), "labels_used", lt_json_count(result->labels_used));
	json_object_update_new(json, about);
	json_object_set_new(json, "projection", projection_of(result));
	json_object_set_new(json, "notes", lt_json_strings(result->notes));
	json_object_set_new(json, "metrics", metrics);
	return json;
}

static bool add_result(const char *file, size_t line, struct lt_text text, json_t *results, GError **error)
{
	json_error_t fault;
	json_auto_t *result = json_loadb(text.at, text.length, JSON_REJECT_DUPLICATES, &fault);
	int format = 0;
	const char *string;
	if (json_unpack(result, "{s:i}", "format", &format) == 0 && format != LT_RESULT_FORMAT)
		return lt_fail(error,
		    "%s:%zu: the result is of format %d and this labeltest reads format %d; upgrade it", file,
		    line, format, LT_RESULT_FORMAT);
	if (!result ||
	    json_unpack_ex(result, &fault, 0, "{s:i, s:s, s:s, s:s, s:s, s:s, s:{}}", "format", &format,
	        "contract", &string, "kind", &string, "schema", &string, "status", &string, "statement",
	        &string, "metrics") != 0) {
		g_autofree char *cause = lt_quote(lt_text_of(fault.text));
		return lt_fail(error,
		    "%s:%zu: this is not a result (%s); give the JSON lines that lt-certify writes to a .jsonl file",
		    file, line, cause);
	}
	json_array_append(results, result);
	return true;
}

bool lt_results_read(const struct lt_file *file, json_t *results, GError **error)
{
	g_autoptr(LtInput) input = lt_input_open(file, error);
	if (!input)
		return false;
	g_autoptr(GString) pending = g_string_new(NULL);
	size_t before = json_array_size(results);
	struct lt_block block = { .line = 1 };
	for (gssize got = 1; got > 0;) {
		if (pending->len > LT_MAX_RECORD)
			return lt_fail(error, "%s:%zu: a record is longer than the limit of 64 MiB",
			    file->name, block.line);
		size_t length = MIN(MAX(pending->len / 2, 64 << 10), LT_MAX_RECORD + 1 - pending->len);
		if ((got = lt_input_read(input, pending, length, error)) < 0)
			return false;
		block.text = lt_text_in(pending);
		while (
		    block.text.length > 0 && (got == 0 || memchr(block.text.at, '\n', block.text.length))) {
			struct lt_text line = lt_text_trim(lt_take_line(&block, '\n'));
			if (lt_text_starts(line, LT_UTF8_MARK))
				line = lt_text_after(line, strlen(LT_UTF8_MARK));
			if (line.length > 0 && !add_result(file->name, block.line - 1, line, results, error))
				return false;
		}
		g_string_erase(pending, 0, (gssize)(pending->len - block.text.length));
	}
	return json_array_size(results) > before ||
	    lt_fail(error, "%s: there are no results here; did lt-certify fail?", file->name);
}

bool lt_result_is(const json_t *result, const char *kind)
{
	return g_str_equal(lt_get_string(result, "kind"), kind);
}

enum lt_status lt_result_status(const json_t *result)
{
	for (enum lt_status status = 0; lt_status_names[status]; status++)
		if (g_str_equal(lt_get_string(result, "status"), lt_status_names[status]))
			return status;
	return LT_INSUFFICIENT;
}

bool lt_result_is_met(const json_t *result)
{
	return lt_result_status(result) == LT_MET;
}

void lt_result_restate(json_t *result, enum lt_status status, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	json_t *statement = json_vsprintf(format, arguments);
	va_end(arguments);
	json_object_set_new(result, "statement", statement);
	json_object_set_new(result, "status", json_string(lt_status_names[status]));
}

void lt_result_note(json_t *result, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	json_array_append_new(json_object_get(result, "notes"), json_vsprintf(format, arguments));
	va_end(arguments);
}

bool lt_result_has_rule(const json_t *result)
{
	return lt_result_is(result, "selective_risk") || lt_result_is(result, "threshold_legacy");
}

const json_t *lt_result_sample(const json_t *result)
{
	return json_object_get(json_object_get(result, "metrics"), "sample");
}

size_t lt_result_delivered(const json_t *result)
{
	json_t *delivered = json_object_get(json_object_get(result, "metrics"), "delivered_by_source");
	size_t total = 0;
	for (void *at = json_object_iter(delivered); at; at = json_object_iter_next(delivered, at))
		total += lt_get_count(delivered, json_object_iter_key(at));
	return total;
}

/* Contracts that share a rule have the same gates, each with figures of its own. */
static bool same_gates(const json_t *theirs, const json_t *ours, const char *key)
{
	const json_t *a = json_object_get(theirs, key), *b = json_object_get(ours, key);
	bool same = json_array_size(a) == json_array_size(b);
	for (size_t i = 0; same && i < json_array_size(a); i++)
		for (const char *const *member =
		         (const char *const[]){ "source", "class", "threshold", NULL };
		     same && *member; member++)
			same = lt_same_member(json_array_get(a, i), json_array_get(b, i), *member);
	return same;
}

/* Whether `other` accepts everything that `rule` does, from the same tiers. */
static bool gives_way(const json_t *other, const json_t *rule)
{
	if (!lt_same_member(other, rule, "predictions") || !lt_same_member(other, rule, "cascade"))
		return false;
	const json_t *theirs = json_object_get(other, "metrics"), *ours = json_object_get(rule, "metrics");
	if (!lt_result_is(other, "threshold_legacy"))
		return same_gates(theirs, ours, "thresholds") &&
		    same_gates(theirs, ours, "failed_thresholds");
	const json_t *thresholds = json_object_get(ours, "thresholds");
	for (size_t i = 0; i < json_array_size(thresholds); i++)
		if (!(lt_get_number(json_array_get(thresholds, i), "threshold") >=
		        lt_get_number(other, "threshold")))
			return false;
	return true;
}

struct lt_ruling lt_ruling_for(const json_t *results, const char *schema)
{
	struct lt_ruling ruling = { 0 };
	g_autoptr(GPtrArray) ours = g_ptr_array_new();
	for (size_t i = 0; i < json_array_size(results); i++) {
		json_t *result = json_array_get(results, i);
		if (!lt_result_has_rule(result) || !g_str_equal(lt_get_string(result, "schema"), schema))
			continue;
		g_ptr_array_add(ours, result);
		if (!lt_result_is_met(result) &&
		    (!ruling.blocker || json_object_get(ruling.blocker, "blocked_by")))
			ruling.blocker = result;
		/* A tested rule comes before an untested one, and of untested ones the strictest. */
		if (!ruling.rule ||
		    (lt_result_is(ruling.rule, "threshold_legacy") &&
		        (lt_result_is(result, "selective_risk") || gives_way(ruling.rule, result))))
			ruling.rule = result;
	}
	for (guint i = 0; !ruling.blocker && !ruling.rival && i < ours->len; i++)
		if (ours->pdata[i] != ruling.rule && !gives_way(ours->pdata[i], ruling.rule))
			ruling.rival = ours->pdata[i];
	return ruling;
}
