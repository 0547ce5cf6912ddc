#include "cmd/core/export.h"
#include "cmd/study/study.h"
#include "libio/index-file.h"

int main(int argc, char **argv)
{
	g_autofree char *by = NULL;
	gboolean manifest = FALSE;
	const GOptionEntry own[] = {
		LT_OPTION("by", 0, &by, "Record each item's group in this column", "FIELD"),
		LT_FLAG("manifest", &manifest, "List the inputs as shards, for lt-export --manifest"),
		G_OPTION_ENTRY_NULL,
	};
	const struct lt_program program = {
		.operands = "[PREDICTIONS...]",
		.summary = "Store an index of predictions, which the contract programs read in their place.",
		.example = "lt-scan predictions.csv.gz -o predictions.index",
		.shared = LT_TABLE_OPTIONS | LT_LABELS_OPTIONS | LT_CONFIG_OPTIONS,
		.own = own,
	};
	struct lt_options *options = lt_parse_options(&program, argc, argv);
	if (options->config && options->output)
		lt_die("-o cannot go with --config: a study keeps its index in state/");
	if (options->config) {
		lt_study_open(options, lt_config_read(options->config), LT_LOG_WRITE);
		return 0;
	}
	if (manifest && by)
		lt_die("--by cannot go with --manifest: an export needs no groups");
	if (manifest)
		lt_allow_rescan(options);
	LtOutput *output = lt_begin_output(options->output);
	if (lt_output_is_terminal(output))
		lt_die("an index is not for a terminal; give -o FILE");

	g_autoptr(LtResponses) responses = lt_load_responses(options, options->label_files);
	g_autoptr(LtKeymap) labelled = lt_responses_keys(responses);
	g_autoptr(LtIndex) index = lt_index_new(options->schemes, lt_text_option("by", by));
	struct lt_scan scan = {
		.options = options, .keep = labelled, .visit = lt_look_for_fields, .takes_indexes = true
	};
	lt_scan(&scan, index);
	lt_scan_clear(&scan);
	if (manifest)
		lt_reduce_to_manifest(options, index, responses);
	LT_TRY(lt_index_store(index, output, &error));
	lt_end_output(output);
	return 0;
}
