#include "cmd/core/import.h"

static const char *const tools[] = { "potato", "label-studio", "openai", "coco", "alttest", "wide", NULL };

static const char *const options_of[LT_CONVERSIONS][8] = {
	[LT_FROM_POTATO] = { "from", "schema", "as", "sets" },
	[LT_FROM_LABEL_STUDIO] = { "from", "schema", "as", "source", "sets", "control", "fractions" },
	[LT_FROM_OPENAI] = { "from", "schema", "source", "answer-key" },
	[LT_FROM_COCO] = { "from", "schema", "as", "source", "images", "min-score", "polygons" },
	[LT_FROM_ALTTEST] = { "from", "schema", "as", "source" },
	[LT_FROM_WIDE] = { "from", "schema", "as", "answer-columns", "missing" },
	[LT_TO_LABEL_STUDIO] = { "to", "schema" },
};

enum lt_conversion lt_choose_conversion(const char *from, const char *to, const GOptionEntry *own)
{
	if (!from == !to)
		lt_die("give either --from, such as --from label-studio, or --to label-studio");
	lt_choice_option("to", to, (const char *const[]){ tools[LT_FROM_LABEL_STUDIO], NULL }, 0);
	enum lt_conversion conversion =
	    (enum lt_conversion)lt_choice_option("from", from, tools, LT_TO_LABEL_STUDIO);
	for (; own->long_name; own++) {
		bool is_given = own->arg == G_OPTION_ARG_NONE ? *(gboolean *)own->arg_data
		                                              : *(void **)own->arg_data != NULL;
		if (is_given && !g_strv_contains(options_of[conversion], own->long_name))
			lt_die("--%s does not go with --%s %s", own->long_name, from ? "from" : "to",
			    from ? from : to);
	}
	return conversion;
}

void lt_run_import(struct lt_options *options, struct lt_import asked)
{
	bool reads_any_table = asked.conversion == LT_FROM_WIDE || asked.conversion == LT_TO_LABEL_STUDIO;
	for (enum lt_role role = 0; !reads_any_table && role < LT_GROUP; role++)
		if (options->naming.name[role] && (role != LT_ID || asked.conversion == LT_FROM_ALTTEST))
			lt_die("--column %s does not go with --from %s", lt_role_names[role],
			    tools[asked.conversion]);
	if (asked.conversion == LT_TO_LABEL_STUDIO && lt_format_for(options->output, LT_JSONL) != LT_JSONL)
		lt_die("%s: tasks are JSON; choose a name that ends in .json", options->output);
	asked.reading = lt_reading_for(options, LT_ITEMS);
	asked.threads = options->threads;
	asked.output_name = options->output;
	asked.output = lt_begin_output(options->output);
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
	LT_TRY(lt_import(&asked, options->files, notes, &error));
	if (reads_any_table)
		lt_check_naming(options);
	lt_end_output(asked.output);
	for (guint i = 0; i < notes->len; i++)
		lt_warn("%s", (const char *)notes->pdata[i]);
}
