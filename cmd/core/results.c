#include "cmd/core/results.h"

#include "libio/report/report.h"

json_t *lt_load_results(const GPtrArray *files)
{
	json_t *results = json_array();
	for (guint i = 0; i < files->len; i++)
		LT_TRY(lt_results_read(files->pdata[i], results, &error));
	return results;
}

GString *lt_jsonl_of(const json_t *results)
{
	GString *text = g_string_new(NULL);
	LT_EACH (result, results)
		lt_document_append(text, result, false);
	return text;
}

bool lt_any_result(const json_t *results, unsigned statuses)
{
	LT_EACH (result, results)
		if (statuses & 1U << lt_result_status(result))
			return true;
	return false;
}

int lt_checked_status(const struct lt_options *options, const json_t *results)
{
	return options->check && lt_any_result(results, ~(1U << LT_MET)) ? LT_EXIT_NOT_MET : 0;
}

static GString *certificate_of(const json_t *results, enum lt_report_format format)
{
	GString *text = g_string_new(NULL);
	lt_report(text, results, format);
	return text;
}

int lt_deliver_results(const struct lt_options *options, const json_t *results)
{
	LtOutput *output = lt_begin_output(options->output);
	bool is_for_reading = lt_path_ends(options->output, "txt") || lt_path_ends(options->output, "md") ||
	    lt_path_ends(options->output, "html") || lt_output_is_terminal(output);
	g_autoptr(GString) text = is_for_reading && json_array_size(results) > 0
	    ? certificate_of(results, lt_report_format_for(options->output))
	    : lt_jsonl_of(results);
	lt_put(output, text);
	lt_end_output(output);
	return lt_checked_status(options, results);
}

int lt_deliver_certificate(const struct lt_options *options, const json_t *results, size_t format)
{
	g_autoptr(GString) text = certificate_of(results, (enum lt_report_format)format);
	lt_write_text(options->output, text);
	return lt_checked_status(options, results);
}
