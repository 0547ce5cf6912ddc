#include "cmd/core/resolve.h"

int main(int argc, char **argv)
{
	const struct lt_program program = {
		.operands = "[LABELS...]",
		.summary = "Turn several people's answers to each item into one.",
		.example = "lt-resolve --truth dawid_skene answers.csv -o resolved.csv",
		.shared = LT_TABLE_OPTIONS | LT_SCHEMA_OPTION | LT_SCHEME_OPTIONS,
	};
	lt_resolve(lt_parse_options(&program, argc, argv));
	return 0;
}
