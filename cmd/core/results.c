#include "cmd/core/results.h"

#include "libio/report/report.h"

json_t *lt_load_results(const GPtrArray *files)
{
	json_t *results = json_array();
	for (guint i = 0; i < files->len; i++)
		LT_TRY(lt_results_read(files->pdata[i], results, &error));
	return results;
}

static int finish(
    const struct lt_options *options, const json_t *results, LtOutput *output, const GString *text)
{
	lt_put(output, text);
	lt_end_output(output);
	for (size_t i = 0; options->check && i < json_array_size(results); i++)
		if (!lt_result_is_met(json_array_get(results, i)))
			return LT_EXIT_NOT_MET;
	return 0;
}

int lt_deliver_results(const struct lt_options *options, const json_t *results)
{
	LtOutput *output = lt_begin_output(options->output);
	g_autoptr(GString) text = g_string_new(NULL);
	if (json_array_size(results) > 0 &&
	    (lt_path_ends(options->output, "txt") || lt_path_ends(options->output, "md") ||
	        lt_path_ends(options->output, "html") || lt_output_is_terminal(output)))
		lt_report(text, results, lt_report_format_for(options->output));
	else
		for (size_t i = 0; i < json_array_size(results); i++)
			lt_document_append(text, json_array_get(results, i), false);
	return finish(options, results, output, text);
}

int lt_deliver_certificate(const struct lt_options *options, const json_t *results, size_t format)
{
	g_autoptr(GString) text = g_string_new(NULL);
	lt_report(text, results, (enum lt_report_format)format);
	return finish(options, results, lt_begin_output(options->output), text);
}
