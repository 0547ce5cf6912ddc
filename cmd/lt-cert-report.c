#include "cmd/core/results.h"
#include "libio/report/report.h"

int main(int argc, char **argv)
{
	g_autofree char *format = NULL;
	const GOptionEntry own[] = {
		LT_OPTION("format", 0, &format,
		    "text, md, html, json or methods (default: by the output's name, else text)", "NAME"),
		G_OPTION_ENTRY_NULL,
	};
	const struct lt_program program = {
		.operands = "[RESULTS...]",
		.summary = "Write the certificate for results.",
		.example = "lt-cert-report result.jsonl -o certificate.html",
		.shared = LT_CHECK_OPTION,
		.own = own,
	};
	const struct lt_options *options = lt_parse_options(&program, argc, argv);
	size_t chosen =
	    lt_choice_option("format", format, lt_report_formats, lt_report_format_for(options->output));
	json_auto_t *results = lt_load_results(options->files);
	return lt_deliver_certificate(options, results, chosen);
}
