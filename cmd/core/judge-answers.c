/* How a judge reads what people typed. */
#include "cmd/core/judge-parts.h"

#include "cmd/core/structured.h"
#include "libio/number.h"

static int most_used_first(const void *left, const void *right, void *uses)
{
	guint a = GPOINTER_TO_UINT(g_hash_table_lookup(uses, left)),
	      b = GPOINTER_TO_UINT(g_hash_table_lookup(uses, right));
	return a != b ? (a > b ? -1 : 1) : strcmp(left, right);
}

static void count_use(GHashTable *uses, const char *label, guint count)
{
	g_hash_table_insert(uses, g_strdup(label),
	    GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(uses, label)) + count));
}

/* Where neither a scheme nor the machine says how a label is spelled, most people do. */
static LtSpellings *spellings_of(const LtPeople *people)
{
	g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autofree guint *counts = g_new0(guint, people->spellings);
	for (guint i = 0; i < people->answers->len; i++)
		counts[((const struct lt_response *)people->answers->pdata[i])->spelling]++;
	for (guint i = 0; i < people->answers->len; i++) {
		const struct lt_response *answer = people->answers->pdata[i];
		guint count = counts[answer->spelling];
		g_autoptr(GPtrArray) members = count ? lt_label_classes(answer->label) : NULL;
		for (guint m = 0; count && m < (members ? members->len : 1); m++)
			count_use(uses, members ? members->pdata[m] : answer->label, count);
		counts[answer->spelling] = 0;
	}
	LtSpellings *spellings = lt_spellings_new();
	g_autoptr(GList) labels = g_list_sort_with_data(g_hash_table_get_keys(uses), most_used_first, uses);
	for (const GList *label = labels; label; label = label->next)
		if (lt_spellings_find(spellings, label->data) < 0)
			lt_spellings_add(spellings, label->data);
	return spellings;
}

static const LtSpellings *their_spellings(LtJudge *judge)
{
	return judge->theirs = judge->theirs ? judge->theirs : spellings_of(judge->people);
}

static const char *as_people_spell(LtJudge *judge, const char *canonical)
{
	gssize place = lt_spellings_find(their_spellings(judge), canonical);
	return place < 0 ? canonical : lt_spellings_list(judge->theirs)->pdata[place];
}

/* The spelling that stands for what someone typed. Its cell is set if it may differ. */
static const char *respell(
    LtJudge *judge, const struct lt_response *answer, const char *typed, struct lt_cell *cell)
{
	const GPtrArray *known = lt_spellings_list(judge->known);
	/* Even if the machine has it too: two blanks are no agreement. */
	if (!judge->scheme->labels && lt_may_be_blank(typed))
		lt_die(
		    "%s:%zu: %s may be a label or a blank; write blanks as empty cells (in R, na = \"\"), or list the labels with --scheme-labels",
		    answer->file, answer->line, lt_q(typed));
	gssize place = lt_spellings_find(judge->known, typed);
	if (place >= 0) {
		*cell = g_array_index(judge->spellings, struct lt_cell, place);
		return known->pdata[place];
	}
	if (judge->scheme->labels)
		lt_die("%s:%zu: %s is not one of the scheme's labels; the nearest is %s", answer->file,
		    answer->line, lt_q(typed), lt_q(lt_nearest(typed, known)));
	const char *label = as_people_spell(judge, typed);
	if (!g_str_equal(label, typed))
		*cell = lt_string_cell(label);
	if (judge->metric.family != LT_ORDINAL)
		g_hash_table_add(judge->unknown, g_strdup(label));
	return label;
}

static struct lt_judged judged_as(LtJudge *judge, const char *canonical, struct lt_cell cell)
{
	g_autofree char *folded = lt_label_fold(canonical);
	struct lt_value value = lt_judge_value(judge, canonical);
	return (struct lt_judged){ .value = value,
		.cell = cell,
		.caseless = g_str_equal(folded, canonical) ? value.label : lt_hash_of_label(folded) };
}

static struct lt_judged judge_set(LtJudge *judge, const struct lt_response *answer)
{
	if (answer->kind != LT_SET && (answer->kind >= LT_STRUCTURE || strpbrk(answer->label, "[],;|")))
		lt_die("%s:%zu: expected a set of labels such as [\"cat\", \"dog\"], or [] for none, got %s",
		    answer->file, answer->line, lt_q(answer->label));
	g_autoptr(GPtrArray) typed = lt_set_members(answer->label), members = g_ptr_array_new();
	struct lt_cell unused;
	for (guint i = 0; i < (typed ? typed->len : 1); i++)
		g_ptr_array_add(members,
		    (char *)respell(judge, answer, typed ? typed->pdata[i] : answer->label, &unused));
	GString *set = g_string_new(NULL);
	lt_set_join(members, set);
	const char *text = lt_judge_own(judge, g_string_free(set, FALSE));
	bool as_typed = g_str_equal(text, answer->label) && !strchr(answer->typed.text.at, '\n');
	return judged_as(
	    judge, text, (struct lt_cell){ as_typed ? answer->typed.text : lt_text_of(text), LT_LITERAL });
}

static struct lt_judged judge_shapes(LtJudge *judge, const struct lt_response *answer)
{
	lt_require_shapes(judge->scheme->family, answer);
	g_autoptr(LtShapes) shapes = lt_shapes_new();
	lt_shapes_read(shapes, lt_text_of(answer->label));
	bool respelled = false;
	for (size_t i = 0; i < shapes->count; i++) {
		struct lt_cell unused;
		const char *typed = lt_shape_class(shapes, i),
		           *known = *typed ? respell(judge, answer, typed, &unused) : typed;
		if (!g_str_equal(known, typed)) {
			lt_shape_set_class(shapes, i, lt_text_of(known));
			respelled = true;
		}
	}
	/* As it was typed, a label keeps the keys that no loss reads. */
	if (!respelled)
		return judged_as(judge, answer->label, answer->typed);
	GString *canonical = g_string_new(NULL);
	lt_shapes_write(shapes, canonical);
	const char *text = lt_judge_own(judge, g_string_free(canonical, FALSE));
	return judged_as(judge, text, (struct lt_cell){ lt_text_of(text), LT_LITERAL });
}

static struct lt_judged read_answer(LtJudge *judge, const struct lt_response *answer)
{
	const LtScheme *scheme = judge->scheme;
	if (lt_is_structured(scheme->family))
		return judge_shapes(judge, answer);
	if (scheme->family == LT_MULTILABEL ||
	    (answer->kind == LT_SET && !scheme->labels && scheme->family == LT_NOMINAL))
		return judge_set(judge, answer);
	if (scheme->family == LT_CONTINUOUS || !isnan(scheme->min)) {
		if (answer->kind != LT_NUMBER)
			lt_die("%s:%zu: expected a number, got %s", answer->file, answer->line,
			    lt_q(answer->label));
		if (!lt_scheme_fits(scheme, LT_NUMBER, lt_label_number(answer->label)))
			lt_die("%s:%zu: %s is off the scale from %s to %s", answer->file, answer->line,
			    lt_q(answer->label), lt_format_number(scheme->min).text,
			    lt_format_number(scheme->max).text);
		struct lt_text text = lt_text_of(answer->label);
		return judged_as(judge, answer->label,
		    (struct lt_cell){ text, lt_is_json_number(text) ? LT_LITERAL : LT_STRING });
	}
	struct lt_cell cell = answer->typed;
	const char *text = respell(judge, answer, answer->label, &cell);
	return judged_as(judge, text, cell.type == LT_ABSENT ? answer->typed : cell);
}

struct lt_judged lt_judge_answer(LtJudge *judge, const struct lt_response *answer)
{
	struct lt_judged *judged = &judge->by_spelling[answer->spelling];
	if (!judged->cell.text.at)
		*judged = read_answer(judge, answer);
	return *judged;
}

/* A header may have underscores for a label's spaces. NULL unless exactly one of the labels fits. */
static const char *label_named(const LtSpellings *labels, const char *name)
{
	const GPtrArray *list = lt_spellings_list(labels);
	gssize place = lt_spellings_find(labels, name);
	if (place >= 0)
		return list->pdata[place];
	const char *found = NULL;
	for (guint i = 0; i < list->len; i++) {
		if (!lt_same_name(lt_text_of(name), lt_text_of(list->pdata[i])))
			continue;
		if (found)
			return NULL;
		found = list->pdata[i];
	}
	return found;
}

bool lt_judge_class(LtJudge *judge, const char *name, uint64_t *label)
{
	g_autoptr(GString) canonical = g_string_new(NULL);
	lt_label_canonical(lt_text_of(name), false, canonical);
	const char *spelled = label_named(judge->known, canonical->str);
	if (!spelled && !judge->scheme->labels)
		spelled = label_named(their_spellings(judge), canonical->str);
	if (spelled)
		*label = lt_judge_value(judge, spelled).label;
	return spelled != NULL;
}
