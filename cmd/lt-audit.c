#include "cmd/core/results.h"
#include "cmd/study/audits.h"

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
	g_autoptr(GString) text = lt_jsonl_of(verdicts);
	lt_write_text(options->output, text);
	return options->check && lt_any_result(verdicts, 1U << LT_VIOLATED) ? LT_EXIT_NOT_MET : 0;
}
