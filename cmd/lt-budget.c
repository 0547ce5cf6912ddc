#include "cmd/core/budget.h"
#include "cmd/core/results.h"
#include "libstat/student.h"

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
	const double most = 1e15;
	struct lt_budget budget = { NAN, lt_number_option("reward-usd", reward, LT_ABOVE_ZERO, NAN),
		per_class };
	if (labels && usd)
		lt_die("give --human-labels or --human-usd, not both");
	if (usd && !reward)
		lt_die("--human-usd needs --reward-usd, the price of one answer");
	if (labels)
		budget.answers = (double)lt_count_option("human-labels", labels, 1, (uint64_t)most, 0);
	if (usd)
		budget.answers = fmin(most,
		    floor(lt_number_option("human-usd", usd, LT_ABOVE_ZERO, 0) / budget.reward_usd + 1e-9));
	if (!labels && !usd && (options->label_files->len > 0 || options->naming.name[LT_HUMAN]))
		lt_die("give the budget, with --human-labels N or --human-usd USD");
	lt_student_setup();

	g_autoptr(LtJoin) join = lt_join_new(options, lt_text_option("by", by));
	g_autoptr(LtSubject) subject = lt_subject_new(join, NULL);
	json_auto_t *results = json_pack("[o]", lt_budget_result(subject, &budget));
	return lt_deliver_results(options, results);
}
