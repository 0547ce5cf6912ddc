#include "cmd/core/calibrate.h"
#include "cmd/core/join.h"

int main(int argc, char **argv)
{
	g_autofree char *method = NULL;
	gboolean apply = FALSE;
	const GOptionEntry own[] = {
		LT_FLAG("apply", &apply, "Write the predictions with a column 'calibrated'"),
		LT_OPTION(
		    "method", 0, &method, "identity, platt or isotonic (default: by the labels)", "NAME"),
		G_OPTION_ENTRY_NULL,
	};
	const struct lt_program program = {
		.operands = "[PREDICTIONS...]",
		.summary =
		    "Fit each source's confidence to how often it is right, and report its reliability.",
		.example = "lt-calibrate --labels sample.csv --apply predictions.csv.gz -o calibrated.csv.gz",
		.shared = LT_TABLE_OPTIONS | LT_LABELS_OPTIONS | LT_SELECTION_OPTIONS | LT_SCHEME_OPTIONS,
		.own = own,
	};
	struct lt_options *options = lt_parse_options(&program, argc, argv);
	lt_require_labels(options);
	lt_calibrate(options, (enum lt_fit)lt_choice_option("method", method, lt_fit_names, LT_FITS), apply);
	return 0;
}
