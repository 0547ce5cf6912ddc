#include "cmd/core/resolve.h"

#include "libio/number.h"

enum { ANSWERS = LT_ROLES, AGREEMENT, TIED, CELLS };

/* An item's row, written while its answers are in cache, and what puts it in its place afterwards. */
struct line {
	size_t draw, id_length;
	const char *id;
	size_t start, length;
};

/* The draws in their order, and then the rest by id, with 9 before 10. */
static int in_reading_order(const void *left, const void *right)
{
	const struct line *a = left, *b = right;
	if (a->draw != b->draw)
		return a->draw - 1 < b->draw - 1 ? -1 : 1;
	int order =
	    a->id_length != b->id_length ? (a->id_length < b->id_length ? -1 : 1) : strcmp(a->id, b->id);
	return order ? order : (a->start > b->start) - (a->start < b->start);
}

static struct lt_cell truth_cell(bool truth)
{
	return (struct lt_cell){ lt_text_of(truth ? "true" : "false"), LT_LITERAL };
}

struct resolving {
	const struct lt_options *options;
	const LtResponses *responses;
	const LtWriter *writer;
	GString *out;
	const struct lt_response *with_pi, *without_pi; /* of the items so far */
};

/* A blank row, or one that saw the machine, was not sampled but may have a pi all the same. */
static double pi_of(const struct lt_item *item)
{
	return isnan(item->pi) ? item->first->pi : item->pi;
}

/* A contract treats labels from outside the sample apart, and one row could not say that an item has both. */
static void require_one_table_will_do(struct resolving *resolving, const struct lt_item *item)
{
	if (item->outside && (item->draw || item->standing != LT_UNSAMPLED))
		lt_die(
		    "%s:%zu: id %s was sampled, and also labelled outside the sample or after seeing the machine's answer; keep such labels in a file of their own, and resolve it by itself",
		    item->first->file, item->first->line, lt_q(item->first->id));
	*(isnan(pi_of(item)) ? &resolving->without_pi : &resolving->with_pi) = item->first;
	if (resolving->with_pi && resolving->without_pi)
		lt_die(
		    "%s:%zu: column 'pi' is missing here but not at %s:%zu; resolve labels that were not sampled by themselves",
		    resolving->without_pi->file, resolving->without_pi->line, resolving->with_pi->file,
		    resolving->with_pi->line);
}

static void write_item(const struct resolving *resolving, GString *out, LtJudge *judge,
    const struct lt_item *item, const char *schema)
{
	/* A sampled item keeps the answer that a test would use. */
	enum lt_answer_set set = item->requested.count ? LT_REQUESTED_ANSWERS : LT_ALL_ANSWERS;
	struct lt_answers answers = lt_item_answers(item, set);
	size_t ties = judge->ties, agreeing = 0;
	struct lt_judged truth =
	    answers.count ? lt_judge_people(judge, item, set) : (struct lt_judged){ .cell = lt_no_cell };
	for (size_t i = 0; i < answers.count; i++) {
		struct lt_value value = lt_judge_answer(judge, answers.at[i]).value;
		agreeing += lt_judge_agrees(judge, &value, &truth.value);
	}
	struct lt_digits draw = lt_format_number((double)item->draw),
	                 count = lt_format_number((double)answers.count);
	struct lt_digits pi = lt_format_number(isnan(pi_of(item)) ? 0 : pi_of(item));
	struct lt_digits agreement =
	    lt_format_number(lt_round_to((double)agreeing / (double)MAX(answers.count, 1), 4));
	struct lt_request request = lt_request_of(item->key);
	const struct lt_cell cells[CELLS] = {
		[LT_ID] = lt_string_cell(item->first->id),
		[LT_SCHEMA] = lt_string_cell(schema),
		[LT_LABEL] = truth.cell,
		[LT_SPLIT_ROLE] = lt_string_cell(lt_half_name(item->half)),
		[LT_PI] = lt_string_cell(isnan(pi_of(item)) ? NULL : pi.text),
		[LT_DRAW] = lt_string_cell(item->draw ? draw.text : NULL),
		[LT_REQUEST] = lt_string_cell(request.text),
		[LT_SAW_MACHINE] = truth_cell(truth.saw_machine),
		[ANSWERS] = lt_string_cell(count.text),
		[AGREEMENT] = lt_string_cell(answers.count ? agreement.text : NULL),
		[TIED] = truth_cell(judge->ties > ties),
	};
	lt_write_row(resolving->writer, out, cells, NULL);
}

LtJudge *lt_judge_of_people(LtScheme *scheme, const LtPeople *people)
{
	LtJudge *judge = lt_judge_new(scheme, NULL, people);
	for (guint i = 0; scheme->family != judge->metric.family && i < people->answers->len; i++) {
		const struct lt_response *answer = people->answers->pdata[i];
		if (answer->kind != LT_NUMBER)
			lt_die(
			    "%s:%zu: %s is not a number, so its place on the scale is unknown; list the scale with --scheme-labels low,middle,high",
			    answer->file, answer->line, lt_q(answer->label));
	}
	return judge;
}

static void write_schema(struct resolving *resolving, const char *schema)
{
	g_autoptr(LtPeople) people = lt_people_new(resolving->responses, schema, false);
	/* Each schema settles its own family. */
	LtScheme scheme = *resolving->options->scheme;
	g_autoptr(LtJudge) judge = lt_judge_of_people(&scheme, people);
	g_autofree struct line *lines = g_new(struct line, people->items->len + 1);
	g_autoptr(GString) text = g_string_new(NULL);
	for (guint i = 0; i < people->items->len; i++) {
		const struct lt_item *item = lt_people_item(people, i);
		size_t start = text->len;
		require_one_table_will_do(resolving, item);
		write_item(resolving, text, judge, item, schema);
		lines[i] = (struct line){ item->draw, strlen(item->first->id), item->first->id, start,
			text->len - start };
	}
	qsort(lines, people->items->len, sizeof *lines, in_reading_order);
	for (guint i = 0; i < people->items->len; i++)
		lt_append(resolving->out, (struct lt_text){ text->str + lines[i].start, lines[i].length });
}

/* Only the columns that some row has a use for. Gives a new array of the schemas. */
static GPtrArray *survey(const LtResponses *responses, bool *has)
{
	GPtrArray *schemas = g_ptr_array_new();
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	has[LT_ID] = has[LT_LABEL] = true;
	for (guint i = 0; i < responses->rows->len; i++) {
		const struct lt_response *row = &g_array_index(responses->rows, struct lt_response, i);
		if (*row->schema && g_hash_table_add(seen, (char *)row->schema))
			g_ptr_array_add(schemas, (char *)row->schema);
		has[LT_SPLIT_ROLE] |= row->half != LT_NO_HALF;
		has[LT_PI] |= !isnan(row->pi);
		has[LT_DRAW] |= row->draw > 0;
		has[LT_REQUEST] |= !lt_key_equal(row->key, lt_key_of(lt_text_of(row->id)));
		has[LT_SAW_MACHINE] |= row->saw_machine;
	}
	has[LT_SCHEMA] = schemas->len > 0;
	g_ptr_array_sort(schemas, lt_compare_strings);
	return schemas;
}

void lt_resolve(struct lt_options *options)
{
	static const enum lt_role roles[] = { LT_ID, LT_SCHEMA, LT_LABEL, LT_DRAW, LT_PI, LT_SPLIT_ROLE,
		LT_REQUEST, LT_SAW_MACHINE };
	g_autoptr(LtResponses) responses = lt_load_responses(options, options->files);
	lt_check_naming(options);
	bool has[LT_ROLES] = { false };
	g_autoptr(GPtrArray) schemas = survey(responses, has);
	g_autoptr(LtWriter) writer = lt_writer_new(lt_format_for(options->output, responses->format), false);
	for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
		if (has[roles[i]])
			lt_writer_add(writer, lt_role_names[roles[i]], lt_content_of(roles[i]), roles[i]);
	lt_writer_add(writer, "answers", LT_NUMBERS, ANSWERS);
	lt_writer_add(writer, "agreement", LT_NUMBERS, AGREEMENT);
	lt_writer_add(writer, "tied", LT_WORDS, TIED);

	g_autoptr(GString) text = g_string_new(NULL);
	lt_write_header(writer, text);
	struct resolving resolving = { options, responses, writer, text, NULL, NULL };
	if (options->scheme->name || schemas->len == 0)
		write_schema(&resolving, options->scheme->name ? options->scheme->name : LT_DEFAULT_SCHEMA);
	for (guint i = 0; !options->scheme->name && i < schemas->len; i++)
		write_schema(&resolving, schemas->pdata[i]);
	lt_write_text(options->output, text);
}
