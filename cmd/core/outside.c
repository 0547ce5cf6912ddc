/* libstat/policy/outside.c counts the sampled items among those labelled outside. A review of the sample's
 * disagreements can hide in that count, behind many other items, and would take the sample's errors away with
 * it. So the errors are counted too, from each confidence up, since that is how a rule sees them. */
#include "cmd/core/outside.h"

#include "libstat/policy/outside.h"
#include "libstat/tails.h"

struct mistake {
	double confidence;
	bool drawn;
};

static int most_confident_first(const void *left, const void *right)
{
	const struct mistake *a = left, *b = right;
	return (a->confidence < b->confidence) - (a->confidence > b->confidence);
}

static bool too_many_are_drawn(const GArray *mistakes, size_t draws, size_t items)
{
	const double unlikely = 0.025;
	const struct mistake *mistake = (struct mistake *)mistakes->data;
	for (size_t seen = 1, drawn = 0, tested = 0; seen <= mistakes->len; seen++, mistake++) {
		drawn += mistake->drawn;
		if (drawn == tested || (seen < mistakes->len && mistake[1].confidence == mistake->confidence))
			continue;
		if (!(lt_hyper_at_least(drawn, seen, draws, items) > unlikely))
			return true;
		tested = drawn;
	}
	return false;
}

/* Behind enough other errors no count can show a review, but one that is complete leaves the sample spotless.
 */
static bool looks_like_review(LtJudge *judge, const LtPeople *people, size_t tier, size_t draws)
{
	const LtCascade *cascade = judge->cascade;
	g_autoptr(GArray) outside = g_array_new(FALSE, FALSE, sizeof(struct mistake));
	g_autofree const struct lt_entry **entries = g_new0(const struct lt_entry *, cascade->tiers + 1);
	size_t leaving = 0, staying = 0;
	for (guint i = 0; i < people->items->len; i++) {
		const struct lt_item *item = lt_people_item(people, i);
		/* A draw is judged as the test would judge it, whatever a review said later. */
		enum lt_answer_set set = lt_is_draw(item) ? LT_REQUESTED_ANSWERS : LT_ALL_ANSWERS;
		if (!(item->outside || item->standing == LT_DRAWN) ||
		    !lt_cascade_at(cascade, item->key, item->place, entries) || !entries[tier] ||
		    !entries[tier]->label || !lt_judge_is_wrong(judge, tier, item, entries[tier], set))
			continue;
		struct mistake mistake = { entries[tier]->confidence, lt_is_draw(item) };
		if (item->outside)
			g_array_append_val(outside, mistake);
		*(item->outside ? &leaving : &staying) += mistake.drawn;
	}
	g_array_sort(outside, most_confident_first);
	return (leaving > 0 && staying == 0) || too_many_are_drawn(outside, draws, cascade->items);
}

bool lt_outside_labels_leave(LtJudge *judge, const LtPeople *people)
{
	size_t outside = 0, draws = 0, both = 0, items = judge->cascade->items, ties = judge->ties;
	for (guint i = 0; i < people->items->len; i++) {
		const struct lt_item *item = lt_people_item(people, i);
		outside += item->outside;
		draws += lt_is_draw(item);
		both += item->outside && lt_is_draw(item);
	}
	bool leave = lt_outside_may_leave(outside, draws, both, items);
	for (size_t tier = 0; leave && both > 0 && tier < judge->cascade->tiers; tier++)
		leave = !looks_like_review(judge, people, tier, draws);
	judge->ties = ties;
	return leave;
}
