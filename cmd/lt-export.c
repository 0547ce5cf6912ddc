#include "cmd/core/export.h"
#include "cmd/core/results.h"
#include "cmd/study/deliver.h"

int main(int argc, char **argv)
{
	g_auto(GStrv) result_paths = NULL;
	g_autofree char *schema = NULL, *manifest = NULL;
	const GOptionEntry own[] = {
		LT_OPTIONS("result", &result_paths, "Results from lt-certify; may be repeated", "FILE"),
		LT_OPTION("schema", 0, &schema, "Export only this schema", "NAME"),
		LT_OPTION("manifest", 0, &manifest, "The predictions are one of the shards that this lists",
		    "FILE"),
		G_OPTION_ENTRY_NULL,
	};
	const struct lt_program program = {
		.operands = "[PREDICTIONS...]",
		.summary = "Write the final label of every item: the machine's, a person's, or none yet.",
		.example =
		    "lt-export --result result.jsonl --labels sample.csv predictions.csv.gz -o labels.csv.gz",
		.shared = LT_TABLE_OPTIONS | LT_LABELS_OPTIONS | LT_CHECK_OPTION | LT_CONFIG_OPTIONS,
		.own = own,
	};
	struct lt_options *options = lt_parse_options(&program, argc, argv);
	if (options->config) {
		bool in_force =
		    lt_export_study(lt_study_open(options, lt_config_read(options->config), LT_LOG_READ));
		return options->check && !in_force ? LT_EXIT_NOT_MET : 0;
	}
	if (!result_paths)
		lt_die("give --result, the file that lt-certify wrote");
	g_autoptr(GPtrArray) result_files = lt_input_files(options, result_paths);
	json_auto_t *results = lt_load_results(result_files);
	g_autoptr(GPtrArray) permits = lt_permits_from(results, schema, lt_first_name(result_files));
	g_autoptr(GPtrArray) manifests = lt_input_files(options, (char *[]){ manifest, NULL });
	bool in_force = lt_export(options, permits, manifest ? manifests->pdata[0] : NULL);
	return options->check && !in_force ? LT_EXIT_NOT_MET : 0;
}
