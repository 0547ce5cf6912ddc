#include "cmd/study/run.h"

int main(int argc, char **argv)
{
	g_autofree char *error = NULL, *threshold = NULL, *method = NULL;
	gboolean per_class = FALSE, retest = FALSE, untuned = FALSE;
	const GOptionEntry own[] = {
		LT_OPTION("error", 0, &error, "The share of accepted labels that may be wrong", "E"),
		LT_FLAG("per-class", &per_class, "Test a threshold for each predicted class"),
		LT_OPTION(
		    "method", 0, &method, "pooled or split (default: split if there are dev labels)", "NAME"),
		LT_OPTION("threshold", 0, &threshold, "Accept from this confidence up, with no test", "T"),
		LT_FLAG("retest", &retest, "Spend a look on the rule that dev now picks"),
		LT_FLAG("untuned", &untuned, "Changed predictions were not tuned on the logged answers"),
		G_OPTION_ENTRY_NULL,
	};
	const struct lt_program program = {
		.operands = "[PREDICTIONS...]",
		.summary = "Find the machine labels that may be kept, and bound their error.",
		.example = "lt-certify --error 0.05 --labels sample.csv predictions.csv.gz > result.jsonl",
		.shared = LT_ALL_OPTIONS,
		.own = own,
		.with_config = (const char *const[]){ "retest", NULL },
	};
	struct lt_options *options = lt_parse_options(&program, argc, argv);
	if (retest && !options->looks && !options->config)
		lt_die("--retest takes the next look, so it needs --looks");
	options->retest = retest;
	options->untuned = untuned;
	if (options->config)
		return lt_run_config(options, 1U << LT_SELECTIVE_RISK | 1U << LT_THRESHOLD_LEGACY);
	struct lt_contract contracts[] = { lt_contract_from(options, LT_SELECTIVE_RISK),
		lt_contract_from(options, LT_THRESHOLD_LEGACY) },
	                   *risk = &contracts[0], *legacy = &contracts[1];
	risk->error = lt_number_option("error", error, LT_INNER_SHARE, NAN);
	legacy->threshold = lt_number_option("threshold", threshold, LT_SHARE, NAN);
	risk->per_class = per_class;
	risk->method = lt_choice_option("method", method, lt_method_names, LT_METHOD_BY_LABELS);
	if (!error && (!threshold || per_class || method))
		lt_die("give --error, the share of accepted labels that may be wrong, such as --error 0.05");
	if (risk->error < 1e-9)
		lt_die("--error is below the limit of 1e-9");
	if (error) {
		lt_require_labels(options);
		legacy->id = lt_kind_names[LT_THRESHOLD_LEGACY];
	}
	return lt_run_contracts(options, error ? risk : legacy, error && threshold ? 2 : 1, NULL);
}
