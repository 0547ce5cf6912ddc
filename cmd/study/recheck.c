#include "cmd/study/recheck.h"

bool lt_scheme_takes(const LtScheme *scheme, const struct lt_response *answer)
{
	/* People may type a set of one as a bare word. */
	if (scheme->family == LT_MULTILABEL && answer->kind != LT_SET)
		return !scheme->labels || lt_spellings_find(scheme->labels, answer->label) >= 0;
	g_autoptr(GString) canonical = g_string_new(answer->label);
	return lt_scheme_admit(scheme, answer->kind, canonical);
}

static bool are_the_same(struct lt_answers a, struct lt_answers b)
{
	bool same = a.count == b.count;
	for (size_t i = 0; same && i < a.count; i++)
		same = a.at[i]->person == b.at[i]->person && g_str_equal(a.at[i]->label, b.at[i]->label);
	return same;
}

/* The share of the answers that some tolerance would let agree is the share with a loss up to it. So the
 * answers have moved toward the machine, under some tolerance, if for some loss that share has grown. */
static double share_within(
    LtJudge *judge, const struct lt_value *machine, struct lt_answers answers, double loss)
{
	double within = 0;
	for (size_t i = 0; i < answers.count; i++) {
		struct lt_value value = lt_judge_answer(judge, answers.at[i]).value;
		within += lt_loss(&judge->metric, machine, &value) <= loss;
	}
	return within / (double)answers.count;
}

static bool moved_toward(
    LtJudge *judge, const struct lt_value *machine, struct lt_answers blind, struct lt_answers now)
{
	for (size_t i = 0; i < now.count; i++) {
		struct lt_value value = lt_judge_answer(judge, now.at[i]).value;
		double loss = lt_loss(&judge->metric, machine, &value);
		if (share_within(judge, machine, now, loss) > share_within(judge, machine, blind, loss))
			return true;
	}
	return false;
}

struct lt_answers lt_answers_to_test(
    LtJudge *judge, struct lt_key key, struct lt_answers blind, struct lt_answers now)
{
	if (blind.count == 0 || are_the_same(blind, now))
		return now;
	for (size_t i = 0; i < blind.count; i++)
		if (!lt_scheme_takes(judge->scheme, blind.at[i]))
			return now;
	if (now.count == 0)
		return blind;
	const LtCascade *cascade = judge->cascade;
	const struct lt_item item = { .key = key, .first = now.at[0] };
	g_autofree const struct lt_entry **entries = g_new0(const struct lt_entry *, cascade->tiers + 1);
	lt_cascade_find(cascade, key, entries);
	for (size_t tier = 0; tier < cascade->tiers; tier++) {
		if (!entries[tier] || !entries[tier]->label)
			continue;
		struct lt_value machine = lt_judge_machine(judge, tier, &item, entries[tier]);
		if (moved_toward(judge, &machine, blind, now))
			return blind;
	}
	return now;
}
