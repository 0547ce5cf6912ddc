#include "cmd/study/predictions.h"

#include "cmd/core/export.h"
#include "cmd/study/casting.h"

static void add_field(GPtrArray *fields, const char *field)
{
	if (field && !g_ptr_array_find_with_equal_func(fields, field, g_str_equal, NULL))
		g_ptr_array_add(fields, (char *)field);
}

static void find_files(LtPredictions *predictions)
{
	const LtConfig *config = predictions->config;
	struct lt_options *options = predictions->options;
	bool are_given = options->files->len > 0;
	for (guint i = 0; are_given && config->sources->len == 1 && i < options->files->len; i++)
		g_hash_table_insert(predictions->source_of,
		    g_strdup(((struct lt_file *)options->files->pdata[i])->name),
		    (char *)g_array_index(config->sources, struct lt_source, 0).id);
	for (guint s = 0; !are_given && s < config->sources->len; s++) {
		const struct lt_source *source = &g_array_index(config->sources, struct lt_source, s);
		g_autoptr(GPtrArray) paths = lt_source_paths(config, source);
		for (guint i = 0; i < paths->len; i++) {
			const struct lt_file *same = NULL;
			for (guint f = 0; s > 0 && !same && f < options->files->len; f++)
				same = lt_file_is(options->files->pdata[f], paths->pdata[i])
				    ? options->files->pdata[f]
				    : NULL;
			g_hash_table_insert(predictions->source_of,
			    g_strdup(same ? same->name : paths->pdata[i]), same ? NULL : (char *)source->id);
			lt_protect_input(options, paths->pdata[i]);
			if (!same)
				g_ptr_array_add(options->files, lt_file_new(paths->pdata[i]));
		}
	}
}

LtPredictions *lt_predictions_new(const LtConfig *config, struct lt_options *options)
{
	static LtPredictions lasting;
	LtPredictions *predictions = &lasting;
	*predictions = (LtPredictions){ .config = config,
		.options = options,
		.schemes = g_ptr_array_new(),
		.source_of = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.fields = g_ptr_array_new(),
		.groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev) };
	options->naming = config->naming;
	options->encoding = (char *)config->encoding;
	options->labels_encoding = (char *)config->labels_encoding;
	options->annotator_files =
	    lt_input_files(options, (char *const[]){ (char *)config->annotators_file, NULL });
	lt_protect_input(options, config->items_file);
	find_files(predictions);
	for (guint i = 0; i < config->schemas->len; i++) {
		LtScheme *scheme = g_array_index(config->schemas, struct lt_schema, i).scheme,
		         *gained = g_memdup2(scheme, sizeof *scheme);
		gained->name = g_strconcat(scheme->name, LT_SEPARATOR "gained", NULL);
		g_ptr_array_add(predictions->schemes, scheme);
		g_ptr_array_add(predictions->schemes, gained);
	}
	add_field(predictions->fields, config->humans.by);
	for (guint i = 0; i < config->contracts->len; i++) {
		const struct lt_contract *contract = &g_array_index(config->contracts, struct lt_contract, i);
		add_field(predictions->fields, contract->by);
		options->needs_fields = options->needs_fields || contract->kind == LT_DISTRIBUTIONAL;
	}
	g_ptr_array_sort(predictions->fields, lt_compare_strings);
	return predictions;
}

LtIndex *lt_predictions_empty_index(const LtPredictions *predictions)
{
	g_autoptr(GString) by = g_string_new(NULL);
	for (guint i = 0; i < predictions->fields->len; i++)
		g_string_append_printf(by, "%s%s", i ? "," : "", (char *)predictions->fields->pdata[i]);
	LtIndex *index = lt_index_new(predictions->schemes, by->len ? by->str : NULL);
	index->keeps_fields = predictions->options->needs_fields;
	return index;
}

void lt_predictions_adopt(LtPredictions *predictions, LtIndex *index, GArray *columns)
{
	g_clear_pointer(&predictions->index, lt_index_free);
	g_clear_pointer(&predictions->columns, g_array_unref);
	predictions->index = index;
	predictions->indexes++;
	predictions->columns = columns;
	g_ptr_array_set_size(predictions->groups, 0);
}

static void scan_cast(LtPredictions *predictions, LtCasting *casting, const LtKeymap *keep)
{
	lt_predictions_adopt(predictions, NULL, NULL);
	LtIndex *index = lt_predictions_empty_index(predictions);
	struct lt_scan scan = { .options = predictions->options, .keep = keep, .visit = lt_look_for_fields };
	lt_cast_in(&scan, casting);
	lt_scan(&scan, index);
	lt_check_fields(casting);
	lt_predictions_adopt(predictions, index, scan.columns);
}

/* Only a first scan shows which items are new. A second one is still quicker than a search for each row. */
void lt_predictions_scan(LtPredictions *predictions, const LtIndex *const *sampled, const LtKeymap *keep)
{
	g_autoptr(LtCasting) casting = lt_casting_new(predictions);
	scan_cast(predictions, casting, keep);
	if (sampled && lt_take_sides(casting, sampled))
		scan_cast(predictions, casting, keep);
}

LtScheme *lt_side_scheme(const LtPredictions *predictions, size_t schema, enum lt_side side)
{
	return predictions->schemes->pdata[LT_SIDES * schema + side];
}

LtCascade *lt_side_cascade(
    const LtPredictions *predictions, size_t schema, enum lt_side side, GPtrArray *sources)
{
	return lt_cascade_new(predictions->options, predictions->index,
	    lt_side_scheme(predictions, schema, side)->name, sources);
}

void lt_group_by(const LtPredictions *predictions, const char *field)
{
	LtIndex *index = predictions->index;
	guint place = 0;
	bool is_known =
	    field && g_ptr_array_find_with_equal_func(predictions->fields, field, g_str_equal, &place);
	for (guint i = 0; i < index->parts->len; i++) {
		if (i == predictions->groups->len)
			g_ptr_array_add(
			    predictions->groups, g_strsplit(lt_part_at(index, i)->group, LT_SEPARATOR, -1));
		char **values = predictions->groups->pdata[i];
		lt_part_at(index, i)->group = is_known && place < g_strv_length(values) ? values[place] : "";
	}
	index->by = field;
}
