#include "cmd/core/agree.h"
#include "cmd/core/results.h"
#include "cmd/study/concord.h"

int main(int argc, char **argv)
{
	g_autofree char *max_pairs = NULL;
	const GOptionEntry own[] = {
		LT_OPTION(
		    "max-pairs", 0, &max_pairs, "List this many pairs of people at most (default 1000)", "N"),
		G_OPTION_ENTRY_NULL,
	};
	const struct lt_program program = {
		.operands = "[LABELS...]",
		.summary = "Measure how far people agree with each other: overall, by person and by pair.",
		.example = "lt-agree --family ordinal --confidence 0.95 answers.csv",
		.shared = LT_TABLE_OPTIONS | LT_SCHEMA_OPTION | LT_SCHEME_OPTIONS | LT_CONFIDENCE_OPTION |
		    LT_CONFIG_OPTION,
		.own = own,
		.with_config = (const char *const[]){ "max-pairs", NULL },
	};
	struct lt_options *options = lt_parse_options(&program, argc, argv);
	size_t most = lt_count_option("max-pairs", max_pairs, 0, LT_MOST_PAIRS, 1000);
	json_auto_t *results = options->config ? lt_agree_in_study(options, most) : lt_agree(options, most);
	return lt_deliver_results(options, results);
}
