#include "cmd/study/run.h"

int main(int argc, char **argv)
{
	g_autofree char *estimand_name = NULL, *by = NULL, *max_width = NULL;
	g_auto(GStrv) rule = NULL;
	const GOptionEntry own[] = {
		LT_OPTION("estimand", 0, &estimand_name,
		    "prevalence, mean or accuracy (default: by the family)", "NAME"),
		LT_OPTION("by", 0, &by, "Estimate for each value of this column", "FIELD"),
		LT_OPTION("max-width", 0, &max_width, "The widest interval that will do", "W"),
		LT_OPTIONS("result", &rule, "The rule that picks a cascade's label, from lt-certify", "FILE"),
		G_OPTION_ENTRY_NULL,
	};
	const struct lt_program program = {
		.operands = "[PREDICTIONS...]",
		.summary =
		    "Estimate true shares, means or accuracy, with intervals that hold however bad the machine is.",
		.example = "lt-ppi --labels sample.csv --by topic predictions.csv.gz >> result.jsonl",
		.shared = LT_ALL_OPTIONS,
		.own = own,
	};
	struct lt_options *options = lt_parse_options(&program, argc, argv);
	if (options->config)
		return lt_run_config(options, 1U << LT_PPI);
	struct lt_contract contract = lt_contract_from(options, LT_PPI);
	contract.estimand =
	    (enum lt_estimand)lt_choice_option("estimand", estimand_name, lt_estimand_names, LT_ESTIMANDS);
	contract.max_width = lt_number_option("max-width", max_width, LT_ABOVE_ZERO, NAN);
	contract.by = lt_text_option("by", by);
	if (contract.estimand == LT_MEAN)
		lt_expect_numbers(options->scheme);
	lt_require_labels(options);
	return lt_run_contracts(options, &contract, 1, rule);
}
