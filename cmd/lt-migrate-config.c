#include "cmd/config/migrate.h"

int main(int argc, char **argv)
{
	g_autofree char *predictions = NULL;
	const GOptionEntry own[] = {
		LT_OPTION("predictions-file", 0, &predictions,
		    "Where the study will find the machine's labels", "PATH"),
		G_OPTION_ENTRY_NULL,
	};
	const struct lt_program program = {
		.operands = "[CONFIG]",
		.summary = "Write a study.yaml from a Potato config. No key or secret is copied.",
		.example =
		    "lt-migrate-config --predictions-file predictions.csv.gz config.yaml -o study.yaml",
		.own = own,
	};
	const struct lt_options *options = lt_parse_options(&program, argc, argv);
	if (options->files->len > 1)
		lt_die("expected one config, and got %u", options->files->len);
	if (lt_text_option("predictions-file", predictions) && !*predictions)
		lt_die("--predictions-file must be a path, and is empty");
	lt_migrate_config(options->files->pdata[0], predictions, options->output);
	return 0;
}
