/* Results, and the certificate that is made of them. */
#include "libio/report/report.h"
#include "libio/result.h"
#include "libio/scheme.h"
#include "t/fuzz/json-mutator.h"

/* The body of the HTML is written so that it is XML too. */
static bool is_balanced(const char *body)
{
	static const GMarkupParser no_callbacks = { 0 };
	g_autoptr(GMarkupParseContext) parser = g_markup_parse_context_new(&no_callbacks, 0, NULL, NULL);
	return g_markup_parse_context_parse(parser, "<html>", -1, NULL) &&
	    g_markup_parse_context_parse(parser, body, -1, NULL) &&
	    g_markup_parse_context_end_parse(parser, NULL);
}

/* Whatever the results hold, every format is UTF-8 that cannot drive a terminal, and JSON is JSON. */
static void render(const json_t *results)
{
	for (enum lt_report_format format = 0; lt_report_formats[format]; format++) {
		g_autoptr(GString) out = g_string_new(NULL);
		lt_report(out, results, format);
		g_assert_true(g_utf8_validate_len(out->str, out->len, NULL) && !strpbrk(out->str, "\r\033"));
		json_auto_t *document = format == LT_REPORT_JSON ? json_loads(out->str, 0, NULL) : NULL;
		g_assert_true(format != LT_REPORT_JSON || document);
		g_assert_true(format != LT_REPORT_MARKDOWN || !strchr(out->str, '<'));
		g_assert_true(format != LT_REPORT_HTML || is_balanced(strstr(out->str, "<body>")));
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(FuzzFile) file = fuzz_file(fuzz_text(data, size));
	json_auto_t *results = json_array();
	GError *error = NULL;
	if (!fuzz_outcome(lt_results_read(file, results, &error), &error, file->name))
		return 0;
	render(results);
	g_autoptr(GString) status = g_string_new(NULL);
	g_autoptr(GPtrArray) no_alarms = g_ptr_array_new();
	lt_report_status(status, results, no_alarms,
	    json_object_get(json_object_get(json_array_get(results, 0), "study"), "next"), NULL);
	LT_EACH (result, results) {
		LtScheme *scheme = lt_scheme_from_json("pet", json_object_get(result, "scheme"));
		g_clear_pointer(&scheme, lt_scheme_free);
	}
	return 0;
}
