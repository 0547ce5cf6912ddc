#include "cmd/study/audits.h"
#include "libio/result.h"

int main(int argc, char **argv)
{
	const struct lt_program program = {
		.operands = "--config FILE",
		.summary =
		    "Judge a study's audits: are the accepted labels wrong more often than a contract allows?",
		.example = "lt-audit --config study/study.yaml --check",
		.shared = LT_CONFIG_OPTIONS | LT_CHECK_OPTION | LT_THREADS_OPTION,
		.needs_config = true,
	};
	struct lt_options *options = lt_parse_options(&program, argc, argv);
	if (!options->config)
		lt_die("give the study, as in: %s", program.example);
	json_auto_t *verdicts =
	    lt_audit_study(lt_study_open(options, lt_config_read(options->config), LT_LOG_WRITE));
	g_autoptr(GString) text = g_string_new(NULL);
	bool violated = false;
	LT_EACH (verdict, verdicts) {
		lt_document_append(text, verdict, false);
		violated = violated || lt_result_status(verdict) == LT_VIOLATED;
	}
	LtOutput *output = lt_begin_output(options->output);
	lt_put(output, text);
	lt_end_output(output);
	return options->check && violated ? LT_EXIT_NOT_MET : 0;
}
