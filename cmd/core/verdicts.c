/* How a judge makes one label of several answers: item by item, or by Dawid-Skene from all items at once. */
#include "cmd/core/judge.h"

#include "libstat/consensus.h"
#include "libstat/dawid-skene.h"

typedef struct lt_verdicts {
	LtJudge *judge;
	struct lt_ballot *ballots; /* of the items that have answers */
	struct lt_ballot **of_item;
	struct lt_key *keys; /* by ballot */
	GArray *classes;     /* struct lt_judged */
} LtVerdicts;

/* Among an item's tied labels, the lowest lot stands. Neither the rows' order nor the machine has a say, not
 * even through its spelling: the last bits only part labels that differ in case alone. */
static uint64_t lot(const LtJudge *judge, struct lt_key key, struct lt_judged answer)
{
	return (lt_rank(key, lt_order(answer.caseless + judge->scheme->seed, "tie")) &
	           ~(uint64_t)UINT16_MAX) |
	    (answer.value.label & UINT16_MAX);
}

/* Of two ways to write one label, such as 1 and 1.0, the one that stands whatever the order of the rows. */
static struct lt_judged plainer(struct lt_judged a, struct lt_judged b)
{
	int order = a.cell.text.length != b.cell.text.length
	    ? (a.cell.text.length < b.cell.text.length ? -1 : 1)
	    : memcmp(b.cell.text.at, a.cell.text.at, a.cell.text.length);
	return order < 0 || (order == 0 && a.cell.type >= b.cell.type) ? a : b;
}

static uint64_t lot_of(const void *data, size_t ballot, uint32_t label)
{
	const LtVerdicts *verdicts = data;
	return lot(verdicts->judge, verdicts->keys[ballot],
	    g_array_index(verdicts->classes, struct lt_judged, label));
}

static uint32_t class_of(LtVerdicts *verdicts, GHashTable *numbers, const struct lt_response *answer)
{
	struct lt_judged judged = lt_judge_answer(verdicts->judge, answer);
	guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, &judged.value.label));
	if (number == 0) {
		number = g_array_append_val(verdicts->classes, judged)->len;
		g_hash_table_insert(numbers, g_memdup2(&judged.value.label, sizeof judged.value.label),
		    GUINT_TO_POINTER(number));
	}
	struct lt_judged *known = &g_array_index(verdicts->classes, struct lt_judged, number - 1);
	*known = plainer(*known, judged);
	return number - 1;
}

static LtVerdicts *fit_verdicts(LtJudge *judge, enum lt_answer_set set)
{
	const LtPeople *people = judge->people;
	size_t items = people->items->len;
	LtVerdicts *verdicts = g_new(LtVerdicts, 1);
	*verdicts = (LtVerdicts){ judge, g_new(struct lt_ballot, items), g_new0(struct lt_ballot *, items),
		g_new(struct lt_key, items), g_array_new(FALSE, FALSE, sizeof(struct lt_judged)) };
	g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	g_autofree struct lt_vote *votes = g_new(struct lt_vote, people->answers->len);
	struct lt_election election = { .ballots = verdicts->ballots, .lot = lot_of, .data = verdicts };
	for (size_t i = 0, cast = 0; i < items; i++) {
		struct lt_answers answers = lt_item_answers(lt_people_item(people, i), set);
		if (answers.count == 0)
			continue;
		verdicts->keys[election.items] = lt_people_item(people, i)->key;
		verdicts->of_item[i] = &verdicts->ballots[election.items++];
		*verdicts->of_item[i] = (struct lt_ballot){ .votes = votes + cast, .count = answers.count };
		for (size_t a = 0; a < answers.count; a++) {
			votes[cast++] = (struct lt_vote){ answers.at[a]->person,
				class_of(verdicts, numbers, answers.at[a]) };
			election.people = MAX(election.people, answers.at[a]->person + 1);
		}
	}
	election.classes = verdicts->classes->len;
	lt_need_memory(lt_dawid_skene(&election));
	return verdicts;
}

static struct lt_judged by_dawid_skene(LtJudge *judge, const struct lt_item *item, enum lt_answer_set set)
{
	if (!judge->verdicts[set])
		judge->verdicts[set] = fit_verdicts(judge, set);
	const struct lt_ballot *ballot =
	    judge->verdicts[set]->of_item[item - lt_people_item(judge->people, 0)];
	judge->ties += ballot->tied;
	return g_array_index(judge->verdicts[set]->classes, struct lt_judged, ballot->label);
}

static struct lt_judged by_consensus(LtJudge *judge, struct lt_key key, struct lt_answers answers)
{
	if (answers.count == 1)
		return lt_judge_answer(judge, answers.at[0]);
	g_autofree struct lt_value *values = g_new(struct lt_value, answers.count);
	g_autofree uint64_t *lots = g_new(uint64_t, answers.count);
	for (size_t i = 0; i < answers.count; i++) {
		struct lt_judged answer = lt_judge_answer(judge, answers.at[i]);
		values[i] = answer.value;
		lots[i] = lot(judge, key, answer);
	}
	struct lt_consensus consensus = lt_consensus(&judge->metric, values, lots, answers.count);
	struct lt_judged chosen = lt_judge_answer(judge, answers.at[consensus.chosen]);
	for (size_t i = 0; i < answers.count; i++)
		if (values[i].label == chosen.value.label)
			chosen = plainer(chosen, lt_judge_answer(judge, answers.at[i]));
	judge->ties += consensus.tied;
	bool between = judge->metric.family == LT_CONTINUOUS && consensus.position != chosen.value.position;
	return between ? lt_judge_number(judge, consensus.position) : chosen;
}

struct lt_judged lt_judge_people(LtJudge *judge, const struct lt_item *item, enum lt_answer_set set)
{
	struct lt_answers answers = lt_item_answers(item, set);
	struct lt_judged judged = judge->scheme->truth == LT_DAWID_SKENE
	    ? by_dawid_skene(judge, item, set)
	    : by_consensus(judge, item->key, answers);
	for (size_t i = 0; i < answers.count; i++)
		judged.saw_machine = judged.saw_machine || answers.at[i]->saw_machine;
	return judged;
}

void lt_verdicts_free(LtVerdicts *verdicts)
{
	g_array_unref(verdicts->classes);
	g_free(verdicts->keys);
	g_free(verdicts->of_item);
	g_free(verdicts->ballots);
	g_free(verdicts);
}

bool lt_judge_is_wrong(LtJudge *judge, size_t tier, const struct lt_item *item, const struct lt_entry *entry,
    enum lt_answer_set set)
{
	if (lt_item_answers(item, set).count == 0)
		return true;
	struct lt_value machine = lt_judge_machine(judge, tier, item, entry),
	                truth = lt_judge_people(judge, item, set).value;
	return !lt_judge_agrees(judge, &machine, &truth);
}
