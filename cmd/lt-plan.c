#include "cmd/config/init.h"
#include "cmd/study/due.h"
#include "cmd/study/plan.h"

int main(int argc, char **argv)
{
	g_autofree char *error = NULL, *seed = NULL;
	gboolean quiet = FALSE, status = FALSE, verify = FALSE, due = FALSE, init = FALSE;
	const GOptionEntry own[] = {
		LT_FLAG("quiet", &quiet, "Speak only if something is wrong, and then exit 1"),
		LT_FLAG("status", &status, "Only say where the study stands"),
		LT_FLAG("verify", &verify, "Only check the results against the log and the inputs"),
		LT_FLAG("due", &due, "Only take in what is new, and name the programs that have work"),
		LT_FLAG("init", &init, "Write a first config for the predictions, to -o"),
		LT_OPTION(
		    "error", 0, &error, "With --init: the share of accepted labels that may be wrong", "E"),
		LT_OPTION("seed", 0, &seed,
		    "With --init: fixes the random order (default: by the predictions)", "S"),
		G_OPTION_ENTRY_NULL,
	};
	const struct lt_program program = {
		.operands = "[PREDICTIONS...]",
		.summary = "Write a study's next round of requests and its results, and say what to do next.",
		.example = "lt-plan --config study/study.yaml",
		.shared = LT_CONFIG_OPTIONS | LT_TABLE_OPTIONS | LT_CHECK_OPTION,
		.own = own,
		.with_config = (const char *const[]){ "quiet", "status", "verify", "due", NULL },
		.needs_config = true,
	};
	struct lt_options *options = lt_parse_options(&program, argc, argv);
	if (init) {
		double target = lt_number_option("error", error, LT_INNER_SHARE, NAN);
		if (!(target >= 1e-9))
			lt_die(
			    "give --error, the share of accepted labels that may be wrong, such as --error 0.05");
		if (!options->output)
			lt_die("give -o, the config to write");
		uint64_t chosen = lt_count_option("seed", seed, 0, UINT64_MAX, 0);
		lt_write_first_config(options, target, seed ? &chosen : NULL);
		return 0;
	}
	if (!options->config)
		lt_die("give the study, as in: %s", program.example);
	if (quiet + status + verify + due > 1)
		lt_die("give only one of --quiet, --status, --verify and --due");
	lt_is_quiet = quiet;
	options->rescans = verify;
	LtStudy *study = lt_study_open(
	    options, lt_config_read(options->config), status || verify ? LT_LOG_READ : LT_LOG_WRITE);
	if (due) {
		lt_list_due(study);
		return 0;
	}
	return status ? lt_show_status(study) : verify ? lt_verify_results(study) : lt_plan(study, quiet);
}
