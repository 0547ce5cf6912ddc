#include "cmd/core/alttest.h"
#include "cmd/study/run.h"

int main(int argc, char **argv)
{
	g_autofree char *epsilon = NULL, *metric = NULL;
	const GOptionEntry own[] = {
		LT_OPTION("epsilon", 0, &epsilon, "How much more often a person may win (default 0.1)", "E"),
		LT_OPTION(
		    "metric", 0, &metric, "accuracy, neg_rmse or neg_loss (default: by the family)", "NAME"),
		G_OPTION_ENTRY_NULL,
	};
	const struct lt_program program = {
		.operands = "[PREDICTIONS...]",
		.summary =
		    "Test whether each source can stand in for one of the people who labelled the sample.",
		.example =
		    "lt-alttest --epsilon 0.15 --labels answers.csv predictions.csv.gz >> result.jsonl",
		.shared = LT_ALL_OPTIONS,
		.own = own,
	};
	struct lt_options *options = lt_parse_options(&program, argc, argv);
	if (options->config)
		return lt_run_config(options, 1U << LT_NO_WORSE_THAN_HUMAN);
	struct lt_contract contract = lt_contract_from(options, LT_NO_WORSE_THAN_HUMAN);
	contract.epsilon = lt_number_option("epsilon", epsilon, LT_SHARE, contract.epsilon);
	contract.metric = (enum lt_score)lt_choice_option("metric", metric, lt_score_names, LT_SCORES);
	if (contract.metric == LT_NEG_RMSE)
		lt_expect_numbers(options->scheme);
	lt_require_labels(options);
	return lt_run_contracts(options, &contract, 1, NULL);
}
