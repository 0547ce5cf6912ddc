#include "cmd/core/discord.h"

#include "libio/report/report.h"
#include "libio/result.h"

/* The share of an item's pairs of answers that are further apart than the tolerance. */
static double discord_of(LtJudge *judge, struct lt_answers answers)
{
	g_autofree struct lt_value *values = g_new(struct lt_value, answers.count);
	size_t differing = 0;
	for (size_t i = 0; i < answers.count; i++) {
		values[i] = lt_judge_answer(judge, answers.at[i]).value;
		for (size_t j = 0; j < i; j++)
			differing += values[i].label != values[j].label &&
			    !lt_judge_agrees(judge, &values[i], &values[j]);
	}
	return 2 * (double)differing / (double)(answers.count * (answers.count - 1));
}

/* People recheck only disagreements. Second opinions are among the blind answers alone, and a study's
 * tie-breaks among the requested ones alone. */
static struct lt_answers unprompted(const struct lt_item *item)
{
	return item->requested.count < item->blind.count ? item->requested : item->blind;
}

void lt_add_discord(json_t *result, LtJudge *judge, double error)
{
	size_t items = 0;
	double total = 0;
	for (guint i = 0; i < judge->people->items->len; i++) {
		const struct lt_item *item = lt_people_item(judge->people, i);
		struct lt_answers answers = unprompted(item);
		if (item->standing == LT_DRAWN && !item->left && answers.count > 1) {
			items++;
			total += discord_of(judge, answers);
		}
	}
	if (items == 0)
		return;
	double share = lt_tidy(total / (double)items);
	json_object_set_new(json_object_get(result, "metrics"), "people_disagreement",
	    json_pack("{s:f, s:o, s:b}", "share", share, "items", lt_json_count(items), "above_error",
	        share > error));
	if (share > error)
		lt_result_note(result,
		    "People disagree with each other %s of the time, which is above the target of %s. lt-agree shows who differs, and no_worse_than_human tests whether the machine does as well as a person.",
		    lt_format_percent(share).text, lt_format_term(error).text);
}
