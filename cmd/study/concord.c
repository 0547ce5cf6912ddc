#include "cmd/study/concord.h"

#include "cmd/core/agree.h"
#include "cmd/study/answer-files.h"

static void add_folder(struct lt_options *options, const LtConfig *config, const char *folder)
{
	g_autoptr(GPtrArray) names = lt_files_in(config, folder);
	for (guint i = 0; i < names->len; i++) {
		g_autofree char *path = lt_config_path(config, names->pdata[i]);
		lt_protect_input(options, path);
		g_ptr_array_add(options->label_files, lt_file_new(path));
	}
}

static LtResponses *read_answers(struct lt_options *options, const LtConfig *config)
{
	if (options->files->len == 0) {
		add_folder(options, config, "requests");
		add_folder(options, config, "labels");
	}
	struct lt_options reading = *options;
	reading.naming = config->naming;
	reading.encoding = (char *)config->encoding;
	reading.labels_encoding = (char *)config->labels_encoding;
	/* Rounds number their draws apart, and agreement has no use for the design. */
	reading.naming.name[LT_DRAW] = reading.naming.name[LT_PI] = reading.naming.name[LT_SPLIT_ROLE] = "";
	return lt_load_responses(&reading, options->files->len ? options->files : options->label_files);
}

/* A new array, of the first contract on each schema. */
static GPtrArray *leading_contracts(const LtConfig *config)
{
	GPtrArray *leading = g_ptr_array_new();
	for (guint i = 0; i < config->schemas->len; i++) {
		const LtScheme *scheme = g_array_index(config->schemas, struct lt_schema, i).scheme;
		g_autoptr(GPtrArray) contracts = lt_contracts_on(config, scheme->name);
		if (contracts->len > 0)
			g_ptr_array_add(leading, contracts->pdata[0]);
	}
	return leading;
}

json_t *lt_agree_in_study(struct lt_options *options, size_t max_pairs)
{
	const LtConfig *config = lt_config_read(options->config);
	g_autoptr(LtResponses) responses = read_answers(options, config);
	g_autoptr(GPtrArray) contracts = leading_contracts(config);
	for (guint i = 0; contracts->len > 1 && i < responses->rows->len; i++) {
		const struct lt_response *row = &g_array_index(responses->rows, struct lt_response, i);
		if (!*row->schema)
			lt_die(
			    "%s:%zu: the study has several schemas, and this label names none; add a schema column",
			    row->file, row->line);
	}
	json_t *results = json_array();
	for (guint i = 0; i < contracts->len; i++) {
		const struct lt_contract *contract = contracts->pdata[i];
		g_autoptr(LtPeople) people = lt_people_new(responses, contract->scheme->name, true);
		json_array_append_new(results,
		    lt_agreement_result(
		        people, contract->scheme->name, *contract->scheme, contract->confidence, max_pairs));
	}
	return results;
}
