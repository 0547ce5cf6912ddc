#include "cmd/core/split.h"

int main(int argc, char **argv)
{
	g_autofree char *seed = NULL, *fraction = NULL;
	const GOptionEntry own[] = {
		LT_OPTION("seed", 0, &seed, "Fixes which items are dev (default 0)", "S"),
		LT_OPTION("dev-fraction", 0, &fraction, "The chance that an item is dev (default 0.5)", "F"),
		G_OPTION_ENTRY_NULL,
	};
	const struct lt_program program = {
		.operands = "[LABELS...]",
		.summary =
		    "Mark each item of a labels table as dev, to choose thresholds, or cert, to test them.",
		.example = "lt-split --seed 7 sample.csv > split.csv",
		.shared = LT_TABLE_OPTIONS,
		.own = own,
		.rewrites_input = true,
	};
	struct lt_options *options = lt_parse_options(&program, argc, argv);
	lt_split_labels(options, lt_count_option("seed", seed, 0, UINT64_MAX, 0),
	    lt_number_option("dev-fraction", fraction, LT_SHARE, 0.5));
	return 0;
}
