#include "cmd/study/run.h"

int main(int argc, char **argv)
{
	g_autofree char *labels = NULL, *usd = NULL, *reward = NULL, *by = NULL;
	gboolean per_class = FALSE;
	const GOptionEntry own[] = {
		LT_OPTION("human-labels", 0, &labels, "The budget, in answers", "N"),
		LT_OPTION("human-usd", 0, &usd, "The budget, in dollars", "USD"),
		LT_OPTION("reward-usd", 0, &reward, "The price of one answer", "USD"),
		LT_FLAG("per-class", &per_class, "Project rules with a threshold for each class"),
		LT_OPTION("by", 0, &by, "Project the widths for each value of this column", "FIELD"),
		G_OPTION_ENTRY_NULL,
	};
	const struct lt_program program = {
		.operands = "[PREDICTIONS...]",
		.summary =
		    "Project what a budget of human labels would certify, from a pilot sample or at best.",
		.example = "lt-budget --human-labels 1000 --labels pilot.csv predictions.csv.gz",
		.shared = LT_ALL_OPTIONS,
		.own = own,
	};
	struct lt_options *options = lt_parse_options(&program, argc, argv);
	if (options->config)
		return lt_run_config(options, 1U << LT_BUDGET_FIRST);
	const double most = 1e15;
	struct lt_contract contract = lt_contract_from(options, LT_BUDGET_FIRST);
	contract.reward_usd = lt_number_option("reward-usd", reward, LT_ABOVE_ZERO, NAN);
	contract.per_class = per_class;
	contract.by = lt_text_option("by", by);
	if (labels && usd)
		lt_die("give --human-labels or --human-usd, not both");
	if (usd && !reward)
		lt_die("--human-usd needs --reward-usd, the price of one answer");
	if (labels)
		contract.answers = (double)lt_count_option("human-labels", labels, 1, (uint64_t)most, 0);
	if (usd)
		contract.answers = fmin(most,
		    floor(lt_number_option("human-usd", usd, LT_ABOVE_ZERO, 0) / contract.reward_usd + 1e-9));
	if (!labels && !usd && (options->label_files->len > 0 || options->naming.name[LT_HUMAN]))
		lt_die("give the budget, with --human-labels N or --human-usd USD");
	return lt_run_contracts(options, &contract, 1, NULL);
}
