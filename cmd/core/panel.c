#include "cmd/core/panel.h"

static int by_label(const void *left, const void *right)
{
	uint64_t a = ((const struct lt_value *)left)->label, b = ((const struct lt_value *)right)->label;
	return (a > b) - (a < b);
}

static int ascending(const void *left, const void *right)
{
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
	return (a > b) - (a < b);
}

/* Gives a new array with each spelling's place among the labels. Every answer is read, so that a bad one is
 * refused even if nobody else labelled its item. */
static uint32_t *number_labels(LtPanel *panel, LtJudge *judge)
{
	const LtPeople *people = judge->people;
	g_autofree const struct lt_response **examples =
	    g_new0(const struct lt_response *, people->spellings + 1);
	for (guint i = 0; i < people->answers->len; i++) {
		const struct lt_response *answer = people->answers->pdata[i];
		if (examples[answer->spelling])
			continue;
		examples[answer->spelling] = answer;
		struct lt_value value = lt_judge_answer(judge, answer).value;
		g_array_append_val(panel->labels, value);
	}
	g_array_sort(panel->labels, by_label);
	struct lt_value *labels = (struct lt_value *)panel->labels->data;
	guint distinct = 0;
	for (guint i = 0; i < panel->labels->len; i++)
		if (distinct == 0 || labels[i].label != labels[distinct - 1].label)
			labels[distinct++] = labels[i];
	g_array_set_size(panel->labels, distinct);
	uint32_t *places = g_new0(uint32_t, people->spellings + 1);
	for (size_t i = 0; i < people->spellings; i++) {
		if (!examples[i])
			continue;
		struct lt_value value = lt_judge_answer(judge, examples[i]).value;
		g_array_binary_search(panel->labels, &value, by_label, &places[i]);
	}
	return places;
}

/* An item's answers are in the order of their people's names, so those with no name come first. */
static void add_item(LtPanel *panel, struct lt_answers answers, const uint32_t *places, GPtrArray *names)
{
	size_t start = panel->label_of->len, end = start + answers.count, unnamed = 0;
	g_array_append_val(panel->starts, end);
	uint32_t *labels = &g_array_index(g_array_set_size(panel->label_of, (guint)end), uint32_t, start),
	         *people = &g_array_index(g_array_set_size(panel->person_of, (guint)end), uint32_t, start);
	for (size_t i = 0; i < answers.count; i++) {
		const struct lt_response *answer = answers.at[i];
		labels[i] = places[answer->spelling];
		people[i] = answer->person;
		unnamed += answer->person == LT_NOBODY;
		if (answer->person >= names->len)
			g_ptr_array_set_size(names, (gint)answer->person + 1);
		names->pdata[answer->person] = (char *)answer->annotator;
	}
	if (unnamed > 1)
		qsort(labels, unnamed, sizeof *labels, ascending);
	panel->unnamed += unnamed;
}

/* From the numbers of the responses to places among the names. `names` is by the former, with holes. */
static void number_people(LtPanel *panel, GPtrArray *names)
{
	for (guint i = 0; i < names->len; i++)
		names->pdata[i] = names->pdata[i] ? names->pdata[i] : (char *)"";
	g_autoptr(GArray) order = lt_order_of_strings(names);
	g_autofree uint32_t *places = g_new(uint32_t, names->len + 1);
	for (guint i = 0; i < order->len; i++) {
		guint person = g_array_index(order, guint, i);
		char *name = names->pdata[person];
		places[person] = *name ? panel->names->len : LT_UNNAMED;
		if (*name)
			g_ptr_array_add(panel->names, name);
	}
	for (guint i = 0; i < panel->person_of->len; i++)
		g_array_index(panel->person_of, uint32_t, i) =
		    places[g_array_index(panel->person_of, uint32_t, i)];
}

LtPanel *lt_panel_new(LtJudge *judge)
{
	LtPanel *panel = g_new(LtPanel, 1);
	*panel = (LtPanel){ .labels = g_array_new(FALSE, FALSE, sizeof(struct lt_value)),
		.names = g_ptr_array_new(),
		.person_of = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
		.label_of = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
		.starts = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(size_t)), 1) };
	g_autofree uint32_t *places = number_labels(panel, judge);
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	for (guint i = 0; i < judge->people->items->len; i++) {
		const struct lt_item *item = lt_people_item(judge->people, i);
		for (size_t a = 0; a < item->all.count; a++)
			panel->sighted += item->all.at[a]->saw_machine;
		panel->lone += item->blind.count == 1;
		if (item->blind.count > 1)
			add_item(panel, item->blind, places, names);
	}
	number_people(panel, names);
	panel->ratings = (struct lt_ratings){ (uint32_t *)panel->label_of->data,
		(size_t *)panel->starts->data, panel->starts->len - 1, NULL };
	return panel;
}

void lt_panel_free(LtPanel *panel)
{
	g_array_unref(panel->labels);
	g_ptr_array_unref(panel->names);
	g_array_unref(panel->person_of);
	g_array_unref(panel->label_of);
	g_array_unref(panel->starts);
	g_free(panel);
}
