#include "cmd/core/results.h"
#include "cmd/core/risk.h"

int main(int argc, char **argv)
{
	g_autofree char *error = NULL, *threshold = NULL, *method = NULL;
	gboolean per_class = FALSE;
	const GOptionEntry own[] = {
		LT_OPTION("error", 0, &error, "The share of accepted labels that may be wrong", "E"),
		LT_FLAG("per-class", &per_class, "Test a threshold for each predicted class"),
		LT_OPTION(
		    "method", 0, &method, "pooled or split (default: split if there are dev labels)", "NAME"),
		LT_OPTION("threshold", 0, &threshold, "Accept from this confidence up, with no test", "T"),
		G_OPTION_ENTRY_NULL,
	};
	const struct lt_program program = {
		.operands = "[PREDICTIONS...]",
		.summary = "Find the machine labels that may be kept, and bound their error.",
		.example = "lt-certify --error 0.05 --labels sample.csv predictions.csv.gz > result.jsonl",
		.shared = LT_ALL_OPTIONS,
		.own = own,
	};
	struct lt_options *options = lt_parse_options(&program, argc, argv);
	const struct lt_risk_request request = {
		.error = lt_number_option("error", error, LT_INNER_SHARE, NAN),
		.threshold = lt_number_option("threshold", threshold, LT_SHARE, NAN),
		.per_class = per_class,
		.method = lt_choice_option("method", method, lt_method_names, LT_METHOD_BY_LABELS),
	};
	if (!error && (!threshold || per_class || method))
		lt_die("give --error, the share of accepted labels that may be wrong, such as --error 0.05");
	if (request.error < 1e-9)
		lt_die("--error is below the limit of 1e-9");
	if (error)
		lt_require_labels(options);

	g_autoptr(LtJoin) join = lt_join_new(options, NULL);
	json_auto_t *results = lt_certify(join, &request);
	return lt_deliver_results(options, results);
}
