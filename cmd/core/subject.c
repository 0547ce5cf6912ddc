#include "cmd/core/subject.h"

#include "cmd/core/evidence.h"

static LtSubject *complete(LtSubject *subject)
{
	const LtJoin *join = subject->join;
	lt_check_ids(subject->cascade, join->people);
	subject->judge = lt_judge_new(join->options->scheme, subject->cascade, join->people);
	subject->entries = g_new0(const struct lt_entry *, subject->cascade->tiers + 1);
	subject->answers = g_new0(struct lt_answer, subject->cascade->tiers);
	subject->draws = lt_evidence_of_draws(subject->judge, join->people);
	subject->check = lt_begin_sample_check(subject->draws, join->people, join->options->threads);
	return subject;
}

static void follow_rule(LtSubject *subject, const struct lt_given_rule *rule)
{
	const LtJoin *join = subject->join;
	subject->permits = lt_permits_from(rule->results, join->schema, rule->file);
	subject->permit = subject->permits->pdata[0];
	const GPtrArray *named = join->options->cascade;
	GPtrArray *sources = subject->permit->sources;
	for (guint i = 0; i < named->len; i++)
		if (named->len != sources->len || !g_str_equal(named->pdata[i], sources->pdata[i]))
			lt_die("%s: the rule is for the sources %s, and not for %s", rule->file,
			    lt_q_list(sources), lt_q_list(named));
	subject->cascade = lt_cascade_new(join->options, join->index, join->index_schema, sources);
	g_autofree char *digest = lt_cascade_digest(subject->cascade);
	if (!g_str_equal(digest, subject->permit->digest))
		lt_die("%s: the rule was made for other predictions; run lt-certify on these", rule->file);
}

LtSubject *lt_subject_new(const LtJoin *join, const struct lt_given_rule *rule)
{
	LtSubject *subject = g_new0(LtSubject, 1);
	subject->join = join;
	if (rule->results)
		follow_rule(subject, rule);
	else
		subject->cascade = lt_cascade_chosen(join->options, join->index, join->index_schema);
	return complete(subject);
}

void lt_subject_free(LtSubject *subject)
{
	lt_evidence_free(subject->draws);
	lt_judge_free(subject->judge);
	lt_cascade_free(subject->cascade);
	g_clear_pointer(&subject->permits, g_ptr_array_unref);
	g_free(subject->entries);
	g_free(subject->answers);
	g_free(subject);
}

const struct lt_entry *lt_subject_find(const LtSubject *subject, const struct lt_item *item, size_t *tier)
{
	lt_cascade_at(subject->cascade, item->key, item->place, subject->entries);
	return lt_subject_answer(subject, tier);
}

struct lt_skips lt_count_skips(const LtPeople *people, size_t needed)
{
	struct lt_skips skips = { .gaps = people->lost };
	size_t drawn = 0, counted = 0;
	for (guint i = 0; i < people->items->len; i++) {
		const struct lt_item *item = lt_people_item(people, i);
		skips.gaps += item->standing == LT_GAP;
		skips.short_of += lt_falls_short(item, needed);
		drawn += item->standing == LT_DRAWN;
		counted += item->standing == LT_DRAWN && item->blind.count >= needed;
	}
	/* A gap would have been put to enough people about as often as the other draws were. */
	if (counted > 0)
		skips.per_item = ((double)skips.gaps * (double)(counted + skips.short_of) / (double)drawn +
		                     (double)skips.short_of) /
		    (double)counted;
	return skips;
}

void lt_state_skips(GString *out, const LtPeople *people, struct lt_skips skips, const char *consequence)
{
	g_autofree char *gaps = lt_describe_gaps(people, NULL, consequence);
	if (gaps)
		g_string_append_printf(out, " %s", gaps);
	if (skips.short_of > 0)
		g_string_append_printf(out, " %s draw%s that too many people skipped %s.",
		    lt_format_count(skips.short_of).text, lt_plural(skips.short_of), consequence);
}

bool lt_draws_unequal(const LtPeople *people)
{
	double pi = NAN;
	for (guint i = 0; !people->numbered && i < people->items->len; i++) {
		const struct lt_item *item = lt_people_item(people, i);
		if (lt_is_draw(item) && lt_pi_differs(pi, item->pi))
			return true;
		pi = isnan(pi) && lt_is_draw(item) ? item->pi : pi;
	}
	return false;
}

struct lt_answers lt_opinions_of(const struct lt_item *item, GPtrArray *room)
{
	g_ptr_array_set_size(room, 0);
	/* Both lists are in the order of the people. */
	for (size_t i = 0, next = 0; i < item->blind.count; i++) {
		const struct lt_response *answer = item->blind.at[i];
		while (next < item->requested.count && item->requested.at[next]->person == LT_NOBODY)
			next++;
		if (next < item->requested.count && item->requested.at[next]->person == answer->person)
			answer = item->requested.at[next++];
		g_ptr_array_add(room, (void *)answer);
	}
	return (struct lt_answers){ (const struct lt_response **)room->pdata, room->len };
}

void lt_note_added_opinions(const LtPeople *people, GPtrArray *notes)
{
	size_t items = 0;
	for (guint i = 0; i < people->items->len; i++) {
		const struct lt_item *item = lt_people_item(people, i);
		items += item->standing == LT_DRAWN && item->blind.count > item->requested.count;
	}
	if (items > 0)
		g_ptr_array_add(notes,
		    g_strdup_printf(
		        "On %s item%s, answers from outside the sample's own rows counted too. This assumes that they were asked for with no regard to the machine's answer or to anyone else's.",
		        lt_format_count(items).text, lt_plural(items)));
}

json_t *lt_subject_result(
    const LtSubject *subject, struct lt_result result, json_t *metrics, json_t *terms, GPtrArray *notes)
{
	const LtJoin *join = subject->join;
	if (subject->cascade->tiers > 1 && !subject->permit && !join->people->planned &&
	    !g_str_equal(result.kind, "budget_first"))
		g_ptr_array_add(notes,
		    g_strdup(
		        "With no rule, the cascade's label for an item is that of its last source that answered. Give the rule with --result."));
	if (!join->people->numbered && result.labels_used > 0)
		g_ptr_array_add(notes, g_strdup(LT_SKIPS_UNCHECKED));
	lt_end_sample_check(subject->check, notes);
	lt_judge_notes(subject->judge, notes);
	result.contract = join->options->contract;
	result.schema = join->schema;
	result.confidence = join->options->confidence;
	result.alpha = lt_test_alpha(join);
	result.labels_possible = subject->cascade->items;
	result.notes = notes;
	json_object_update_new(terms, lt_describe_subject(subject->judge));
	return lt_result_new(&result, metrics, terms);
}
