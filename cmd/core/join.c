#include "cmd/core/join.h"

#include "cmd/core/scan.h"
#include "libio/document.h"
#include "libio/number.h"

enum { EXAMPLES = 3, MOST_LOST_ZEROS = 20 };

void lt_require_labels(const struct lt_options *options)
{
	if (options->label_files->len == 0 && !options->naming.name[LT_HUMAN])
		lt_die(
		    "give people's answers with --labels FILE, or name their column with --column human=NAME; lt-sample draws the items to ask about");
}

static bool has_id(const LtCascade *cascade, const char *id)
{
	g_autofree const struct lt_entry **entries = g_new(const struct lt_entry *, cascade->tiers + 1);
	return lt_cascade_find(cascade, lt_key_of(lt_text_of(id)), entries);
}

/* The id of the predictions that this one becomes when a program takes it for a number; or NULL. */
static char *id_before_numbers(const LtCascade *cascade, const char *id)
{
	g_autoptr(GString) guess = g_string_new(NULL);
	if (lt_label_canonical(lt_text_of(id), false, guess) != LT_NUMBER)
		return NULL;
	g_autofree char *with_point = g_strconcat(guess->str, ".0", NULL);
	if (has_id(cascade, with_point))
		return g_steal_pointer(&with_point);
	for (size_t zeros = 0; zeros <= MOST_LOST_ZEROS; zeros++, g_string_prepend_c(guess, '0'))
		if (has_id(cascade, guess->str))
			return g_strdup(guess->str);
	return NULL;
}

static char *explain_id(const LtCascade *cascade, const char *id)
{
	g_autofree char *original = id_before_numbers(cascade, id);
	if (original)
		return g_strdup_printf(
		    "%s looks like their %s, read as a number; ids are text", lt_q(id), lt_q(original));
	bool is_number = !isnan(lt_label_number(id)) || (strchr(id, ',') && strstr(id, "E+"));
	if (is_number && (strpbrk(id, "Ee") || (strlen(id) > 15 && g_str_has_suffix(id, "0"))))
		return g_strdup_printf(
		    "%s looks like a long id that a spreadsheet rounded; lt-sample --sheet writes a sample that survives that",
		    lt_q(id));
	return NULL;
}

static int by_position(const void *left, const void *right)
{
	const struct lt_response *a = *(const struct lt_response *const *)left,
	                         *b = *(const struct lt_response *const *)right;
	if (a->file_number != b->file_number)
		return a->file_number < b->file_number ? -1 : 1;
	return (a->line > b->line) - (a->line < b->line);
}

void lt_check_ids(const LtCascade *cascade, const LtPeople *people)
{
	g_autofree const struct lt_entry **entries = g_new(const struct lt_entry *, cascade->tiers + 1);
	g_autoptr(GPtrArray) missing = g_ptr_array_new(), examples = g_ptr_array_new();
	for (guint i = 0; i < people->items->len; i++) {
		struct lt_item *item = lt_people_item(people, i);
		item->place = lt_index_find(cascade->index, item->key);
		if (!lt_cascade_at(cascade, item->key, item->place, entries))
			g_ptr_array_add(missing, (void *)item->first);
	}
	if (missing->len == 0)
		return;
	g_ptr_array_sort(missing, by_position);
	char *advice = NULL;
	for (guint i = 0; i < missing->len && i < 100; i++) {
		const struct lt_response *row = missing->pdata[i];
		if (i < EXAMPLES)
			g_ptr_array_add(examples, (char *)row->id);
		advice = advice ? advice : explain_id(cascade, row->id);
	}
	const struct lt_response *first = missing->pdata[0];
	lt_die("%s:%zu: %s labelled id%s not in the predictions, such as %s; %s", first->file, first->line,
	    lt_format_count(missing->len).text, missing->len == 1 ? " is" : "s are", lt_q_list(examples),
	    advice ? advice : "are these the labels of another corpus?");
}

LtJoin *lt_join_scanned(struct lt_scan *scan, const char *by)
{
	struct lt_options *options = scan->options;
	LtJoin *join = g_new0(LtJoin, 1);
	join->options = options;
	join->responses = lt_load_responses(options, options->label_files);
	g_autoptr(LtKeymap) labelled = lt_responses_keys(join->responses);
	join->index = lt_index_new(options->schemes, by);
	join->index->keeps_fields = options->needs_fields;
	scan->keep = labelled;
	lt_scan(scan, join->index);
	scan->keep = NULL;
	join->index_schema = lt_only_schema(options, join->index, options->scheme);
	join->schema = options->scheme->name ? options->scheme->name : join->index_schema;
	join->people = lt_people_new(join->responses, join->schema, false);
	return join;
}

LtJoin *lt_join_new(struct lt_options *options, const char *by)
{
	struct lt_scan scan = { .options = options };
	LtJoin *join = lt_join_scanned(&scan, by);
	lt_scan_clear(&scan);
	return join;
}

void lt_join_free(LtJoin *join)
{
	lt_people_free(join->people);
	lt_index_free(join->index);
	lt_responses_free(join->responses);
	g_free(join);
}

json_t *lt_describe_subject(LtJudge *judge)
{
	const LtCascade *cascade = judge->cascade;
	g_autofree char *digest = lt_cascade_digest(cascade),
	                *meaning = judge->grades_machine ? lt_judge_meaning(judge) : NULL;
	return json_pack("{s:o, s:o, s:s*, s:o*, s:{s:s, s:o}}", "cascade", lt_json_strings(cascade->names),
	    "scheme", lt_scheme_to_json(judge->scheme), "wrong_if", meaning, "steps", lt_judge_steps(judge),
	    "predictions", "digest", digest, "items", lt_json_count(cascade->items));
}
