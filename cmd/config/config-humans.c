/* The sections `humans` and `budgets`. */
#include "cmd/config/config-parts.h"

enum { MAX_SIZE = 100000000, MAX_PEOPLE_PER_ITEM = 1000, FEWEST_FOR_A_DISTRIBUTION = 3 };

static size_t read_sample_size(struct lt_section humans)
{
	const char *text = lt_text_key(humans, "sample_size");
	if (!text || lt_text_is(lt_text_of(text), "auto"))
		return 0;
	g_autofree char *subject = g_strdup_printf(
	    "%s:%zu: 'sample_size', unless it is auto,", humans.path, lt_line_of(humans, "sample_size"));
	return lt_count_value(subject, text, 1, MAX_SIZE);
}

double lt_answers_paid_for(const LtConfig *config, struct lt_section section)
{
	const double most = 1e15;
	double usd = lt_number_key(section, "human_usd", LT_ABOVE_ZERO, NAN);
	uint64_t labels = lt_count_key(section, "human_labels", 1, (uint64_t)most, 0);
	if (isnan(usd))
		return labels ? (double)labels : NAN;
	if (labels)
		lt_die_at(section, "human_usd", "give 'human_labels' or 'human_usd', not both");
	if (isnan(config->humans.reward_usd))
		lt_die_at(section, "human_usd",
		    "'human_usd' needs 'reward_usd' under 'humans', the price of one answer");
	double answers = fmin(most, floor(usd / config->humans.reward_usd + 1e-9));
	if (answers < 1)
		lt_die_at(section, "human_usd",
		    "'human_usd' must be at least 'reward_usd', the price of one answer");
	return answers;
}

void lt_read_humans(LtConfig *config, struct lt_section top)
{
	const struct lt_section section = lt_subsection(top, "humans"),
	                        budgets = lt_subsection(top, "budgets");
	lt_check_keys(section, LT_IN_HUMANS);
	lt_check_keys(budgets, LT_IN_BUDGETS);
	struct lt_humans *humans = &config->humans;
	humans->dev_fraction = lt_number_key(section, "dev_fraction", LT_SHARE, 0.5);
	humans->audit_rate = lt_number_key(section, "audit_rate", LT_SHARE, 0.02);
	humans->overlap = lt_number_key(section, "overlap", LT_SHARE, 0);
	humans->reward_usd = lt_number_key(section, "reward_usd", LT_ABOVE_ZERO, NAN);
	humans->sample_size = read_sample_size(section);
	humans->round_size = lt_count_key(section, "round_size", 1, MAX_SIZE, 1000);
	humans->show = lt_names_key(section, "show");
	humans->uncertain = lt_flag_key(section, "uncertain");

	GPtrArray *annotators = lt_names_key(section, "annotators");
	humans->annotators = annotators ? annotators : g_ptr_array_new();
	size_t people = humans->annotators->len ? humans->annotators->len : MAX_PEOPLE_PER_ITEM;
	humans->overlap_k = lt_count_key(section, "overlap_k", 1, MAX_PEOPLE_PER_ITEM, MIN(3, people));
	humans->distribution_k = lt_count_key(
	    section, "distribution_k", FEWEST_FOR_A_DISTRIBUTION, MAX_PEOPLE_PER_ITEM, MIN(5, people));

	humans->by = lt_name_key(section, "by");
	humans->min_per_group = lt_count_key(section, "min_per_group", 1, MAX_SIZE, humans->by ? 10 : 0);
	if (humans->min_per_group && !humans->by)
		lt_die_at(
		    section, "min_per_group", "'min_per_group' needs 'by', the column that names the groups");

	double answers = lt_answers_paid_for(config, budgets);
	config->budget = isnan(answers) ? SIZE_MAX : (size_t)answers;
}

static bool has_kind(const LtConfig *config, enum lt_kind kind)
{
	for (guint i = 0; i < config->contracts->len; i++)
		if (g_array_index(config->contracts, struct lt_contract, i).kind == kind)
			return true;
	return false;
}

void lt_check_annotators(const LtConfig *config, struct lt_section top)
{
	const struct lt_section section = lt_subsection(top, "humans");
	const struct lt_humans *humans = &config->humans;
	size_t people = humans->annotators->len, for_overlap = MAX(humans->overlap_k, 2),
	       for_distribution = MAX(humans->distribution_k, FEWEST_FOR_A_DISTRIBUTION);
	if (people == 0)
		return;
	if (people < for_overlap && (humans->overlap > 0 || has_kind(config, LT_NO_WORSE_THAN_HUMAN)))
		lt_die_at(section, "annotators",
		    "the overlap needs %zu people ('overlap_k'), and 'annotators' names %zu", for_overlap,
		    people);
	if (people < for_distribution && has_kind(config, LT_DISTRIBUTIONAL))
		lt_die_at(section, "annotators",
		    "a distributional contract needs %zu people ('distribution_k'), and 'annotators' names %zu",
		    for_distribution, people);
}
