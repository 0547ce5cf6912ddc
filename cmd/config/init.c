#include "cmd/config/init.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "cmd/config/init-paths.h"
#include "cmd/config/init-scheme.h"
#include "cmd/config/init-warnings.h"
#include "cmd/core/cascade.h"
#include "cmd/core/scan.h"
#include "libio/number.h"
#include "libio/yaml.h"

static void append_key(GString *out, const char *lead, const char *text)
{
	if (!text)
		return;
	g_string_append_printf(out, "%s: ", lead);
	lt_yaml_append_text(out, text);
	g_string_append_c(out, '\n');
}

static void append_reading(GString *out, const struct lt_options *options)
{
	const char *heading = "column:\n";
	for (enum lt_role role = 0; role < LT_GROUP; role++)
		if (options->naming.name[role]) {
			g_string_append_printf(out, "%s  ", heading);
			append_key(out, lt_role_names[role], options->naming.name[role]);
			heading = "";
		}
	append_key(out, "encoding", options->encoding);
	append_key(out, "labels_encoding", options->labels_encoding);
}

/* A new array of the distinct names, in order. */
static GPtrArray *all_sources(const LtIndex *index)
{
	GPtrArray *sources = g_ptr_array_new();
	for (guint i = 0; i < index->streams->len; i++) {
		const struct lt_stream *stream = index->streams->pdata[i];
		if (!g_ptr_array_find_with_equal_func(sources, stream->source, g_str_equal, NULL))
			g_ptr_array_add(sources, (char *)stream->source);
	}
	g_ptr_array_sort(sources, lt_compare_strings);
	return sources;
}

static void append_sources(GString *out, const GPtrArray *sources, const char *predictions)
{
	g_string_append(out, "\nsources:\n");
	for (guint i = 0; i < sources->len; i++) {
		append_key(out, "  - id", sources->pdata[i]);
		g_string_append_printf(out, "    predictions_file: %s\n", predictions);
		if (i == 0)
			g_string_append(out,
			    "    # version: prompt-1    # change it when the model or the prompt changes\n");
	}
}

static void append_cascade(
    GString *out, const LtIndex *index, const GPtrArray *schemas, const GPtrArray *sources)
{
	if (sources->len == 1)
		return;
	g_string_append(
	    out, "\n# These are in the order of their names. Put the cheapest source first.\ncascade:");
	g_autoptr(GString) by_schema = g_string_new("\n");
	bool are_alike = true;
	for (guint i = 0; i < schemas->len; i++) {
		g_autoptr(GPtrArray) tiers = lt_sources_of(index, schemas->pdata[i]);
		are_alike = are_alike && tiers->len == sources->len;
		g_string_append(by_schema, "  ");
		lt_yaml_append_text(by_schema, schemas->pdata[i]);
		g_string_append(by_schema, ": ");
		lt_append_names(by_schema, tiers);
	}
	g_string_append(out, are_alike ? " " : by_schema->str);
	if (are_alike)
		lt_append_names(out, sources);
}

static void append_contracts(GString *out, const GPtrArray *schemas, double error)
{
	g_string_append(out, "\ncontracts:\n");
	for (guint i = 0; i < schemas->len; i++) {
		g_autofree char *id =
		    g_strconcat("accuracy", schemas->len > 1 ? "-" : NULL, schemas->pdata[i], NULL);
		append_key(out, "  - id", id);
		g_string_append(out, "    kind: selective_risk\n");
		append_key(out, "    schema", schemas->pdata[i]);
		g_string_append_printf(out,
		    "    error: %s    # the share of accepted labels that may be wrong\n    confidence: 0.9\n",
		    lt_format_number(error).text);
	}
	g_string_append(
	    out, "  # - id: rates    # intervals for the true shares, or for the mean\n  #   kind: ppi\n");
	append_key(out, "  #   schema", schemas->pdata[0]);
}

static void append_humans(GString *out)
{
	g_string_append(out,
	    "\nhumans:\n"
	    "  dev_fraction: 0    # fixed by the first run; make it 0.5 to tune a prompt on half of the answers\n"
	    "  # sample_size: auto\n"
	    "  # round_size: 1000\n"
	    "  # audit_rate: 0.02\n"
	    "  # show: [text]    # the fields that people see\n"
	    "  # annotators: [ana, ben, chi]\n"
	    "\n"
	    "# budgets: {human_labels: 2000}\n");
}

/* A link that leads nowhere counts too. */
static void refuse_to_replace(const char *path)
{
	struct stat status;
	if (path && lstat(path, &status) == 0)
		lt_die("%s: the file exists; edit it, or remove it to start again", path);
}

static LtIndex *scan_predictions(struct lt_options *options)
{
	/* These columns are in people's tables, which do not exist yet. */
	for (enum lt_role role = LT_HUMAN; role < LT_GROUP; role++)
		options->naming.found[role] = true;
	LtIndex *index = lt_index_new(options->schemes, NULL);
	struct lt_scan scan = { .options = options, .needs_rows = true };
	lt_scan(&scan, index);
	lt_scan_clear(&scan);
	return index;
}

void lt_write_first_config(struct lt_options *options, double error, const uint64_t *seed)
{
	refuse_to_replace(options->output);
	g_autofree char *folder = g_path_get_dirname(options->output ? options->output : "-");
	g_autofree char *predictions = lt_predictions_value(options->files, folder);
	LtOutput *output = lt_begin_output(options->output);
	g_autoptr(LtIndex) index = scan_predictions(options);
	g_autoptr(GPtrArray) schemas = lt_schemas_of(index, options->scheme), sources = all_sources(index),
	                     scored = g_ptr_array_new();

	g_autoptr(GString) out =
	    g_string_new("# labeltest-study(5) has every key. Paths are relative to this file.\n");
	/* Not lt-sample's default, or the first draws would be a pilot's, on which the prompt may have been
	 * tuned. */
	uint64_t own_seed =
	    1000 + ((const struct lt_stream *)index->streams->pdata[0])->tally.digest[0] % 999000;
	g_string_append_printf(
	    out, "seed: %" PRIu64 "    # fixed by the first run\n", seed ? *seed : own_seed);
	append_reading(out, options);
	g_string_append(out, "\nannotation_schemes:\n");
	for (guint i = 0; i < schemas->len; i++)
		if (lt_append_scheme(out, index, schemas->pdata[i]))
			g_ptr_array_add(scored, schemas->pdata[i]);
	if (scored->len == 0)
		lt_die(
		    "%s: no labels are classes, numbers, sets of classes, shapes or traces, and only those can be scored",
		    lt_first_name(options->files));
	append_sources(out, sources, predictions);
	append_cascade(out, index, scored, sources);
	append_contracts(out, scored, error);
	append_humans(out);

	lt_put(output, out);
	refuse_to_replace(options->output); /* the scan may have taken minutes */
	lt_end_output(output);
	for (guint i = 0; i < scored->len; i++)
		lt_warn_before_study(options, index, scored->pdata[i]);
}
