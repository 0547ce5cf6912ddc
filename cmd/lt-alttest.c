#include "cmd/core/alttest.h"
#include "cmd/core/results.h"
#include "libstat/student.h"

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
	double allowance = lt_number_option("epsilon", epsilon, LT_SHARE, 0.1);
	enum lt_score score = (enum lt_score)lt_choice_option("metric", metric, lt_score_names, LT_SCORES);
	if (score == LT_NEG_RMSE)
		lt_expect_numbers(options->scheme);
	lt_require_labels(options);
	lt_student_setup();

	g_autoptr(LtJoin) join = lt_join_new(options, NULL);
	json_auto_t *results = lt_alttest_results(join, allowance, score);
	return lt_deliver_results(options, results);
}
