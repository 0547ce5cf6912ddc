#include "cmd/study/run.h"

int main(int argc, char **argv)
{
	g_autofree char *max_distance = NULL, *groups_by = NULL;
	g_auto(GStrv) annotators = NULL, rule = NULL;
	const GOptionEntry own[] = {
		LT_OPTION("max-distance", 0, &max_distance, "The largest mean distance that will do", "D"),
		LT_OPTION("groups-by", 0, &groups_by, "Also compare with each group in this column", "NAME"),
		LT_OPTIONS("annotators", &annotators, "The table of people that has that column", "FILE"),
		LT_OPTIONS("result", &rule, "The rule that picks a cascade's label, from lt-certify", "FILE"),
		G_OPTION_ENTRY_NULL,
	};
	const struct lt_program program = {
		.operands = "[PREDICTIONS...]",
		.summary =
		    "Measure how far the machine's probabilities are from the spread of people's answers.",
		.example =
		    "lt-dist --labels answers.csv --annotators people.csv --groups-by age predictions.csv.gz",
		.shared = LT_ALL_OPTIONS,
		.own = own,
	};
	struct lt_options *options = lt_parse_options(&program, argc, argv);
	if (options->config)
		return lt_run_config(options, 1U << LT_DISTRIBUTIONAL);
	struct lt_contract contract = lt_contract_from(options, LT_DISTRIBUTIONAL);
	contract.max_distance = lt_number_option("max-distance", max_distance, LT_SHARE, NAN);
	contract.groups_by = lt_text_option("groups-by", groups_by);
	if (groups_by && !annotators)
		lt_die("--groups-by needs --annotators, a table with the columns 'annotator' and %s",
		    lt_q(groups_by));
	if (annotators && !groups_by)
		lt_die("--annotators needs --groups-by, the column that has each person's group");
	lt_require_labels(options);
	options->needs_fields = true;
	options->annotator_files = lt_input_files(options, annotators);
	return lt_run_contracts(options, &contract, 1, rule);
}
