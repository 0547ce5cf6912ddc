#include "cmd/core/judge.h"

#include "cmd/core/structured.h"
#include "cmd/core/units.h"
#include "libio/hash.h"
#include "libio/number.h"

static void *own(LtJudge *judge, void *memory)
{
	g_ptr_array_add(judge->owned, memory);
	return memory;
}

static uint64_t hash_of(const char *text)
{
	return XXH3_64bits(text, strlen(text));
}

/* A bit for each kind of label that people gave. */
static unsigned kinds_of(const LtPeople *people)
{
	unsigned kinds = 0;
	for (guint i = 0; i < people->answers->len; i++)
		kinds |= 1U << ((const struct lt_response *)people->answers->pdata[i])->kind;
	return kinds;
}

static void settle_family(LtScheme *scheme, const LtCascade *cascade, const LtPeople *people)
{
	unsigned kinds = cascade ? lt_cascade_tally(cascade).kinds & ~(1U << LT_NO_LABEL) : kinds_of(people);
	/* People may type a set of one as a bare word. */
	bool of_sets = cascade ? kinds == 1U << LT_SET : (kinds & 1U << LT_SET) != 0;
	if (scheme->family == LT_FAMILIES)
		scheme->family = lt_structured_family(cascade, people);
	if (scheme->family == LT_FAMILIES)
		scheme->family = of_sets ? LT_MULTILABEL : LT_NOMINAL;
	if (isnan(scheme->tolerance))
		scheme->tolerance = lt_default_tolerance(scheme->family);
	if (scheme->family == LT_NOMINAL && scheme->tolerance > 0)
		lt_die(
		    "--tolerance needs labels with a distance; add --family ordinal, continuous or multilabel");
	if (scheme->truth == LT_DAWID_SKENE && scheme->family != LT_NOMINAL && scheme->family != LT_ORDINAL)
		lt_die(
		    "--truth dawid_skene needs nominal or ordinal labels; %s ones resolve to the median or the medoid",
		    lt_family_names[scheme->family]);
	if (!cascade || kinds == 0)
		return;
	bool has_words = kinds & (1U << LT_WORD | 1U << LT_NUMBER);
	if (lt_is_structured(scheme->family) && !(kinds >> LT_SET))
		lt_die("%s: --family %s needs labels that are lists of %s, and there are none", cascade->file,
		    lt_family_names[scheme->family], lt_shapes_expected(scheme->family));
	if (!lt_is_structured(scheme->family) && kinds >> LT_REGION_LIST && !has_words)
		lt_die(
		    "%s: the labels are shapes or steps, which the family %s cannot score; use regions, segments, objects3d or traces",
		    cascade->file, lt_family_names[scheme->family]);
	if (kinds & 1U << LT_STRUCTURE && !has_words)
		lt_die(
		    "%s: the labels are JSON structures that cannot be scored; labeltest-tables(5) gives the keys of regions, segments, cuboids and traces",
		    cascade->file);
	if (scheme->family == LT_CONTINUOUS && !(kinds & 1U << LT_NUMBER))
		lt_die("%s: --family continuous needs labels that are numbers, and there are none",
		    cascade->file);
	if (scheme->family == LT_MULTILABEL && !(kinds & 1U << LT_SET))
		lt_die(
		    "%s: --family multilabel needs labels that are JSON arrays, such as [\"cat\", \"dog\"], and there are none",
		    cascade->file);
}

static struct lt_tally range_of_answers(const LtPeople *people)
{
	struct lt_tally tally = LT_NO_ROWS;
	for (guint i = 0; i < people->answers->len; i++) {
		const struct lt_response *answer = people->answers->pdata[i];
		double number = answer->kind == LT_NUMBER ? lt_label_number(answer->label) : NAN;
		tally.min = fmin(tally.min, number);
		tally.max = fmax(tally.max, number);
	}
	return tally;
}

static void stop_unmatched(void)
{
	lt_die("an item's shapes could not be matched: memory ran out, or GEOS failed");
}

/* An unstated scale is read off the machine's labels alone, so that what counts as wrong is fixed before any
 * test. */
static void settle_scale(LtJudge *judge, const LtPeople *people)
{
	const LtScheme *scheme = judge->scheme;
	struct lt_tally tally = judge->cascade ? lt_cascade_tally(judge->cascade)
	    : scheme->family == LT_ORDINAL || scheme->family == LT_CONTINUOUS ? range_of_answers(people)
	                                                                      : LT_NO_ROWS;
	judge->min = isnan(scheme->min) ? tally.min : scheme->min;
	judge->max = isnan(scheme->max) ? tally.max : scheme->max;
	if (scheme->family == LT_CONTINUOUS && isnan(scheme->min) && tally.min >= 0 && tally.max <= 1 &&
	    tally.max - tally.min >= 0.5) {
		judge->min = 0;
		judge->max = 1;
	}
	judge->metric = (struct lt_metric){ scheme->family,
		scheme->labels ? scheme->spelled->len - 1 : judge->max - judge->min, stop_unmatched };
	if (scheme->family != LT_ORDINAL || scheme->labels || !isnan(scheme->min))
		return;
	for (guint i = 0;
	     tally.kinds & 1U << LT_NUMBER && !(tally.kinds & 1U << LT_WORD) && i < people->answers->len;
	     i++) {
		const struct lt_response *answer = people->answers->pdata[i];
		if (answer->kind != LT_NUMBER)
			lt_die(
			    "%s:%zu: expected a number, as the machine gives, got %s; list any other scale with --scheme-labels",
			    answer->file, answer->line, lt_q(answer->label));
	}
	if (tally.kinds & 1U << LT_WORD || kinds_of(people) & ~(1U << LT_NUMBER)) {
		if (scheme->tolerance > 0)
			lt_die(
			    "some ordinal labels are not numbers, so their order is unknown; list the scale with --scheme-labels low,middle,high");
		judge->metric.family = LT_NOMINAL;
	}
}

static void know(LtJudge *judge, const char *canonical, struct lt_cell spelling)
{
	lt_spellings_add(judge->known, canonical);
	if (lt_spellings_list(judge->known)->len > judge->spellings->len)
		g_array_append_val(judge->spellings, spelling);
}

static void know_label(LtJudge *judge, const char *canonical, struct lt_cell spelling)
{
	g_autoptr(GPtrArray) members = lt_label_classes(canonical);
	for (guint i = 0; members && i < members->len; i++)
		know(judge, members->pdata[i], lt_no_cell);
	if (!members && *canonical && !lt_is_structured(judge->scheme->family))
		know(judge, canonical, spelling);
}

static void learn_spellings(LtJudge *judge)
{
	const LtScheme *scheme = judge->scheme;
	const LtCascade *cascade = judge->cascade;
	for (guint i = 0; i < scheme->spelled->len; i++)
		know(judge, lt_spellings_list(scheme->labels)->pdata[i],
		    lt_string_cell(scheme->spelled->pdata[i]));
	if (scheme->labels || !cascade || scheme->family == LT_CONTINUOUS)
		return;
	for (size_t tier = 0; tier < cascade->tiers; tier++) {
		const struct lt_stream *stream = cascade->streams[tier];
		for (guint i = 0; stream && i < stream->classes->len; i++)
			know_label(judge, ((struct lt_class *)stream->classes->pdata[i])->text,
			    ((struct lt_class *)stream->classes->pdata[i])->spelling);
		for (guint i = 0; stream && stream->overflowed && i < cascade->index->kept->len; i++) {
			const struct lt_kept *kept = &g_array_index(cascade->index->kept, struct lt_kept, i);
			if (kept->stream == stream)
				know_label(judge, kept->label, lt_string_cell(kept->label));
		}
	}
}

LtJudge *lt_judge_new(LtScheme *scheme, const LtCascade *cascade, const LtPeople *people)
{
	settle_family(scheme, cascade, people);
	LtJudge *judge = g_new(LtJudge, 1);
	*judge = (LtJudge){ .scheme = scheme,
		.cascade = cascade,
		.people = people,
		.grades_machine = true,
		.by_spelling = g_new0(struct lt_judged, people->spellings),
		.tolerance = scheme->tolerance,
		.known = lt_spellings_new(),
		.spellings = g_array_new(FALSE, FALSE, sizeof(struct lt_cell)),
		.unknown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.owned = g_ptr_array_new_with_free_func(g_free) };
	settle_scale(judge, people);
	learn_spellings(judge);
	/* Even those that no test will read. */
	for (guint i = 0; lt_is_structured(scheme->family) && i < people->answers->len; i++)
		if (!((const struct lt_response *)people->answers->pdata[i])->is_kept)
			lt_require_shapes(scheme->family, people->answers->pdata[i]);
	if (cascade)
		lt_require_one_unit(judge);
	return judge;
}

void lt_judge_free(LtJudge *judge)
{
	for (size_t set = 0; set < LT_ANSWER_SETS; set++)
		g_clear_pointer(&judge->verdicts[set], lt_verdicts_free);
	g_clear_pointer(&judge->theirs, lt_spellings_free);
	g_free(judge->by_spelling);
	lt_spellings_free(judge->known);
	g_array_unref(judge->spellings);
	g_hash_table_unref(judge->unknown);
	g_ptr_array_unref(judge->owned);
	g_free(judge);
}

static int ascending(const void *left, const void *right)
{
	uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
	return (a > b) - (a < b);
}

/* The value of a canonical label that is already in the known spelling. */
static struct lt_value value_of(LtJudge *judge, const char *canonical)
{
	struct lt_value value = { .label = hash_of(canonical), .position = lt_label_number(canonical) };
	if (judge->scheme->labels)
		value.position = (double)lt_spellings_find(judge->known, canonical);
	else if (judge->metric.family == LT_ORDINAL || judge->metric.family == LT_CONTINUOUS)
		value.label = hash_of(lt_format_number(value.position + 0.0).text);
	g_autoptr(GPtrArray) members =
	    judge->metric.family == LT_MULTILABEL ? lt_set_members(canonical) : NULL;
	if (members) {
		uint64_t *hashes = own(judge, g_new(uint64_t, members->len + 1));
		for (guint i = 0; i < members->len; i++)
			hashes[i] = hash_of(members->pdata[i]);
		qsort(hashes, members->len, sizeof *hashes, ascending);
		value.members = hashes;
		value.count = members->len;
	}
	if (lt_is_structured(judge->metric.family)) {
		g_autoptr(LtShapes) shapes = lt_shapes_new();
		if (!g_str_equal(canonical, "[]") &&
		    !(lt_shapes_read(shapes, lt_text_of(canonical)) &&
		        shapes->kind == lt_kind_of_family(judge->metric.family)))
			lt_die("the machine's label %s is not a list of %s", lt_q(canonical),
			    lt_shapes_expected(judge->metric.family));
		value.shapes = own(judge, lt_shapes_copy(shapes));
		value.count = shapes->count;
	}
	return value;
}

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
	struct lt_value value = value_of(judge, canonical);
	return (struct lt_judged){ .value = value,
		.cell = cell,
		.caseless = g_str_equal(folded, canonical) ? value.label : hash_of(folded) };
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
	const char *text = own(judge, g_string_free(set, FALSE));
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
			lt_shape_set_class(shapes, i, known);
			respelled = true;
		}
	}
	/* As it was typed, a label keeps the keys that no loss reads. */
	if (!respelled)
		return judged_as(judge, answer->label, answer->typed);
	GString *canonical = g_string_new(NULL);
	lt_shapes_write(shapes, canonical);
	const char *text = own(judge, g_string_free(canonical, FALSE));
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
		*label = value_of(judge, spelled).label;
	return spelled != NULL;
}

const struct lt_kept *lt_kept_row(const LtCascade *cascade, size_t tier, const struct lt_item *item)
{
	const struct lt_kept *kept = lt_index_kept(cascade->index, item->key, cascade->streams[tier]);
	if (!kept)
		lt_die(
		    "%s: this needs the whole row of id %s, and the index did not keep it; make it with lt-scan --labels %s",
		    cascade->file, lt_q(item->first->id), item->first->file);
	return kept;
}

const char *lt_judge_machine_label(
    LtJudge *judge, size_t tier, const struct lt_item *item, const struct lt_entry *entry)
{
	const struct lt_class *known = lt_cascade_class(judge->cascade, tier, entry->label);
	if (known)
		return known->text;
	GString *canonical = g_string_new(NULL);
	struct lt_text label = lt_text_of(lt_kept_row(judge->cascade, tier, item)->label);
	lt_scheme_admit(judge->scheme, lt_label_canonical(label, false, canonical), canonical);
	return own(judge, g_string_free(canonical, FALSE));
}

struct lt_value lt_judge_machine(
    LtJudge *judge, size_t tier, const struct lt_item *item, const struct lt_entry *entry)
{
	return value_of(judge, lt_judge_machine_label(judge, tier, item, entry));
}

struct lt_judged lt_judge_number(LtJudge *judge, double number)
{
	const char *text = own(judge, g_strdup(lt_format_number(lt_tidy(number)).text));
	return (struct lt_judged){ .value = value_of(judge, text), .cell = { lt_text_of(text), LT_LITERAL } };
}

bool lt_judge_agrees(const LtJudge *judge, const struct lt_value *machine, const struct lt_value *people)
{
	return lt_within_tolerance(lt_loss(&judge->metric, machine, people), judge->tolerance);
}
