#include "cmd/core/judge-parts.h"

#include "cmd/core/structured.h"
#include "cmd/core/units.h"
#include "libio/number.h"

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
	lt_settle_family(scheme, cascade, people);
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
	lt_settle_scale(judge, people);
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

struct lt_value lt_judge_value(LtJudge *judge, const char *canonical)
{
	struct lt_value value = { .label = lt_hash_of_label(canonical),
		.position = lt_label_number(canonical) };
	if (judge->scheme->labels)
		value.position = (double)lt_spellings_find(judge->known, canonical);
	else if (judge->metric.family == LT_ORDINAL || judge->metric.family == LT_CONTINUOUS)
		value.label = lt_hash_of_label(lt_format_number(value.position + 0.0).text);
	g_autoptr(GPtrArray) members =
	    judge->metric.family == LT_MULTILABEL ? lt_set_members(canonical) : NULL;
	if (members) {
		uint64_t *hashes = lt_judge_own(judge, g_new(uint64_t, members->len + 1));
		for (guint i = 0; i < members->len; i++)
			hashes[i] = lt_hash_of_label(members->pdata[i]);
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
		value.shapes = lt_judge_own(judge, lt_shapes_copy(shapes));
		value.count = shapes->count;
	}
	return value;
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
	return lt_judge_own(judge, g_string_free(canonical, FALSE));
}

struct lt_value lt_judge_machine(
    LtJudge *judge, size_t tier, const struct lt_item *item, const struct lt_entry *entry)
{
	return lt_judge_value(judge, lt_judge_machine_label(judge, tier, item, entry));
}

struct lt_judged lt_judge_number(LtJudge *judge, double number)
{
	const char *text = lt_judge_own(judge, g_strdup(lt_format_number(lt_tidy(number)).text));
	return (struct lt_judged){ .value = lt_judge_value(judge, text),
		.cell = { lt_text_of(text), LT_LITERAL } };
}

bool lt_judge_agrees(const LtJudge *judge, const struct lt_value *machine, const struct lt_value *people)
{
	return lt_within_tolerance(lt_loss(&judge->metric, machine, people), judge->tolerance);
}
