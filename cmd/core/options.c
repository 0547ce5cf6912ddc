#include "cmd/core/options.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "libio/gzip.h"

/* One thread inflates, and it cannot keep more than a few others busy. */
enum { USUAL_THREADS = 4, MAX_THREADS = 256 };

static struct lt_options options;

static struct {
	GStrv files, labels, columns;
	char *threads, *schema, *source, *cascade, *family, *tolerance, *scheme_labels, *min, *max,
	    *confidence, *truth, *seed;
	gboolean help, version;
} given;

static const struct {
	unsigned group;
	GOptionEntry entry;
} shared[] = {
	{ LT_LABELS_OPTIONS,
	    LT_OPTIONS("labels", &given.labels, "People's answers; may be repeated", "FILE") },
	{ LT_CONFIDENCE_OPTION,
	    LT_OPTION("confidence", 0, &given.confidence, "How sure a claim must be (default 0.9)", "C") },
	{ LT_CONTRACT_OPTIONS,
	    LT_OPTION("contract", 0, &options.contract, "The contract's name; with --config, just that one",
	        "ID") },
	{ LT_CONFIG_OPTION,
	    LT_OPTION(
	        "config", 0, &options.config, "Take the contracts and files from this study.yaml", "FILE") },
	{ LT_CONFIG_OPTIONS,
	    LT_OPTION("looks", 0, &options.looks, "The log that counts every look", "FILE") },
	{ LT_CONFIG_OPTIONS,
	    LT_FLAG("scanned", &options.scanned, "Trust the index that lt-scan --config has just made") },
	{ LT_CONTRACT_OPTIONS,
	    LT_FLAG("when-due", &options.when_due, "In a study, test only what the planner would") },
	{ LT_CHECK_OPTION, LT_FLAG("check", &options.check, "Exit 1 if a contract is not met") },
	{ LT_SCHEMA_OPTION, LT_OPTION("schema", 0, &given.schema, "Use this schema's rows", "NAME") },
	{ LT_SOURCE_OPTIONS, LT_OPTION("source", 0, &given.source, "Use this source's answers", "NAME") },
	{ LT_SOURCE_OPTIONS,
	    LT_OPTION("cascade", 0, &given.cascade, "Use these sources, cheapest first", "A,B") },
	{ LT_SCHEME_OPTIONS,
	    LT_OPTION("family", 0, &given.family,
	        "nominal, ordinal, continuous, multilabel, regions, segments, objects3d or traces", "NAME") },
	{ LT_SCHEME_OPTIONS,
	    LT_OPTION("tolerance", 0, &given.tolerance, "The largest loss that counts as right", "T") },
	{ LT_SCHEME_OPTIONS,
	    LT_OPTION("scheme-labels", 0, &given.scheme_labels, "The allowed labels, in order", "A,B") },
	{ LT_SCHEME_OPTIONS,
	    LT_OPTION("min-value", 0, &given.min, "The low end of a scale of numbers", "X") },
	{ LT_SCHEME_OPTIONS, LT_OPTION("max-value", 0, &given.max, "The high end of that scale", "X") },
	{ LT_SCHEME_OPTIONS,
	    LT_OPTION("truth", 0, &given.truth, "majority or dawid_skene: how several answers become one",
	        "NAME") },
	{ LT_SCHEME_OPTIONS,
	    LT_OPTION("seed", 0, &given.seed, "Fixes ties and resampling (default 0)", "S") },
	{ LT_TABLE_OPTIONS,
	    LT_OPTIONS("column", &given.columns, "The column that has a role, such as id=uid", "ROLE=NAME") },
	{ LT_TABLE_OPTIONS,
	    LT_OPTION("encoding", 0, &options.encoding, "The tables' encoding (default UTF-8)", "NAME") },
	{ LT_LABELS_OPTIONS,
	    LT_OPTION(
	        "labels-encoding", 0, &options.labels_encoding, "The encoding of the labels alone", "NAME") },
	{ LT_THREADS_OPTION, LT_OPTION("threads", 0, &given.threads, "Use this many threads", "N") },
	{ 0, LT_OPTION("output", 'o', &options.output, "Write this file, whole or not at all", "FILE") },
	{ 0, { "help", 'h', 0, G_OPTION_ARG_NONE, &given.help, "Show this help", NULL } },
	{ 0, LT_FLAG("version", &given.version, "Show the version") },
	{ 0, LT_OPTIONS(G_OPTION_REMAINING, &given.files, NULL, NULL) },
};

/* GOption's own help would pass through the locale's charset, and would not notice a failed write. */
G_NORETURN static void answer_and_exit(const struct lt_program *program, GOptionContext *context)
{
	const char *name = program_invocation_short_name;
	g_autofree char *ending =
	    g_strdup_printf("Example:\n  %s\n\nThe manual is %s(1).", program->example, name);
	g_option_context_set_summary(context, program->summary);
	g_option_context_set_description(context, ending);
	g_autofree char *help = g_option_context_get_help(context, TRUE, NULL);
	g_autoptr(GString) text = g_string_new(help);
	g_string_replace(text, "…", "...", 0);
	if (!given.help)
		g_string_printf(text, "%s (labeltest) " LT_VERSION ", gzip by %s\n", name, lt_gzip_engine);
	lt_write_text(NULL, text);
	_exit(0);
}

static void refuse_beside_config(const GOptionEntry *entry, const char *const *open)
{
	bool is_given = entry->arg == G_OPTION_ARG_NONE ? *(gboolean *)entry->arg_data
	                                                : *(void **)entry->arg_data != NULL;
	if (is_given && !(open && g_strv_contains(open, entry->long_name)))
		lt_die("--%s cannot go with --config: %s settles that", entry->long_name, options.config);
}

/* A contract's terms have one source, so that the log and the config cannot disagree. */
static void check_against_config(const struct lt_program *program)
{
	static const char *const open[] = { "labels", "contract", "check", "config", "looks", "scanned",
		"when-due", "threads", NULL };
	for (const GOptionEntry *entry = program->own; entry && entry->long_name; entry++)
		refuse_beside_config(entry, program->with_config);
	for (size_t i = 0; i < G_N_ELEMENTS(shared); i++)
		if (shared[i].group)
			refuse_beside_config(&shared[i].entry, open);
}

static void read_arguments(const struct lt_program *program, int argc, char **argv)
{
	g_set_prgname(program_invocation_short_name);
	g_autoptr(GOptionContext) context = g_option_context_new(program->operands);
	g_option_context_set_help_enabled(context, FALSE);
	if (program->own)
		g_option_context_add_main_entries(context, program->own, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(shared); i++)
		if ((shared[i].group & program->shared) == shared[i].group)
			g_option_context_add_main_entries(
			    context, (GOptionEntry[]){ shared[i].entry, G_OPTION_ENTRY_NULL }, NULL);
	GError *error = NULL;
	if (!g_option_context_parse(context, &argc, &argv, &error))
		lt_die("%s; see --help", error->message);
	if (given.help || given.version)
		answer_and_exit(program, context);
	if (options.config)
		check_against_config(program);
	else if (options.scanned || options.when_due ||
	    (options.looks && !(program->shared & LT_CONTRACT_OPTIONS)))
		lt_die("--%s is for a study; give its --config",
		    options.scanned        ? "scanned"
		        : options.when_due ? "when-due"
		                           : "looks");
}

static void name_columns(void)
{
	for (char **column = given.columns; column && *column; column++) {
		char *equals = strchr(lt_text_option("column", *column), '=');
		if (!equals)
			lt_die("--column takes ROLE=NAME, such as label=prediction, not %s", lt_q(*column));
		*equals = '\0';
		options.naming.name[lt_choice_option("column's role", *column, lt_role_names, 0)] =
		    g_strstrip(equals + 1);
	}
}

static LtScheme *read_scheme(void)
{
	LtScheme *scheme = lt_scheme_new(lt_text_option("schema", given.schema));
	scheme->family =
	    (enum lt_family)lt_choice_option("family", given.family, lt_family_names, LT_FAMILIES);
	scheme->tolerance = lt_number_option("tolerance", given.tolerance, LT_SHARE, NAN);
	scheme->min = lt_number_option("min-value", given.min, LT_ANY_NUMBER, NAN);
	scheme->max = lt_number_option("max-value", given.max, LT_ANY_NUMBER, NAN);
	scheme->truth = (enum lt_truth)lt_choice_option("truth", given.truth, lt_truth_names, LT_MAJORITY);
	scheme->seed = lt_count_option("seed", given.seed, 0, UINT64_MAX, 0);
	if (given.min)
		lt_expect_numbers(scheme);
	if (scheme->tolerance == 1)
		lt_die(
		    "--tolerance 1 would count every label as right; it is a share of the scale, so one step of five points is 0.25");
	if ((given.min || given.max) && !(scheme->min < scheme->max && isfinite(scheme->max - scheme->min)))
		lt_die("give both --min-value and --max-value, the first below the second");
	if (given.min && scheme->family != LT_CONTINUOUS && scheme->family != LT_ORDINAL)
		lt_die("--min-value and --max-value need --family continuous or ordinal");
	if (given.scheme_labels && (given.min || scheme->family == LT_CONTINUOUS))
		lt_die(
		    "--scheme-labels lists classes; a scale of numbers takes --min-value and --max-value instead");
	g_autoptr(GPtrArray) labels = lt_list_option("scheme-labels", given.scheme_labels);
	for (guint i = 0; i < labels->len; i++)
		if (!lt_scheme_list(scheme, labels->pdata[i]))
			lt_die("--scheme-labels has %s twice", lt_q(labels->pdata[i]));
	return scheme;
}

static void protect(const struct lt_file *file, const char *output)
{
	if (output && (lt_file_is(file, output) || (file->fd < 0 && g_str_equal(file->name, output))))
		lt_die("%s: this is an input, and -o would replace it; choose another name", output);
}

void lt_protect_input(const struct lt_options *parsed, const char *path)
{
	if (path)
		protect(&(struct lt_file){ (char *)path, -1, -1 }, parsed->output);
}

static GPtrArray *files_at(char *const *paths, const char *output)
{
	static bool reads_standard_input;
	GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)lt_file_free);
	for (; paths && *paths; paths++) {
		struct lt_file *file = lt_file_new(*paths);
		g_ptr_array_add(files, file);
		if (file->fd == STDIN_FILENO && reads_standard_input)
			lt_die("only one input can be standard input; name a file for the other");
		reads_standard_input = reads_standard_input || file->fd == STDIN_FILENO;
		protect(file, output);
	}
	return files;
}

GPtrArray *lt_input_files(const struct lt_options *parsed, char *const *paths)
{
	return files_at(paths, parsed->output);
}

static void check_output_name(void)
{
	static const char *const unwritten[] = { "xlsx", "xls", "ods", "parquet", "pdf", "zip", "zst", "xz",
		"bz2" };
	for (size_t i = 0; i < G_N_ELEMENTS(unwritten); i++)
		if (lt_path_ends(options.output, unwritten[i]))
			lt_die(
			    "%s: cannot write .%s; a table is .csv, .tsv or .jsonl, with or without .gz, and a certificate .txt, .md, .html or .json",
			    options.output, unwritten[i]);
}

struct lt_options *lt_parse_options(const struct lt_program *program, int argc, char **argv)
{
	static char dash[] = "-", *const standard_input[] = { dash, NULL };
	/* A limit on file sizes then makes a write fail, with a message. */
	(void)signal(SIGXFSZ, SIG_IGN);
	read_arguments(program, argc, argv);
	if (!given.files && !options.config && !program->needs_config && isatty(STDIN_FILENO))
		lt_die("name a file to read, as in: %s", program->example);
	options.files = files_at(given.files || options.config ? given.files : standard_input,
	    program->rewrites_input ? NULL : options.output);
	options.label_files = files_at(given.labels, options.output);
	check_output_name();
	lt_protect_input(&options, options.config);
	lt_protect_input(&options, options.looks);
	name_columns();
	options.threads = lt_count_option(
	    "threads", given.threads, 1, MAX_THREADS, MIN(g_get_num_processors(), USUAL_THREADS));
	if (given.source && given.cascade)
		lt_die("give --source or --cascade, not both");
	options.cascade = lt_list_option("cascade", given.cascade);
	if (given.source)
		g_ptr_array_add(options.cascade, g_strdup(lt_text_option("source", given.source)));
	options.schemes = g_ptr_array_new();
	g_ptr_array_add(options.schemes, options.scheme = read_scheme());
	options.confidence = lt_number_option("confidence", given.confidence, LT_INNER_SHARE, 0.9);
	if (options.confidence < 0.5)
		lt_die("--confidence must be at least 0.5; for a significance level of 0.05, give 0.95");
	lt_text_option("contract", options.contract);
	lt_has_config = options.config != NULL;
	return &options;
}

struct lt_reading lt_reading_for(struct lt_options *parsed, enum lt_table_kind kind)
{
	return (struct lt_reading){ kind, &parsed->naming,
		kind == LT_LABELS && parsed->labels_encoding ? parsed->labels_encoding : parsed->encoding,
		isatty(STDERR_FILENO) ? lt_show_progress : NULL };
}

void lt_check_naming(const struct lt_options *parsed)
{
	for (enum lt_role role = 0; role < LT_GROUP; role++) {
		const char *name = parsed->naming.name[role];
		if (name && *name && !parsed->naming.found[role])
			lt_die("--column %s: no table has a column %s", lt_role_names[role], lt_q(name));
	}
}
