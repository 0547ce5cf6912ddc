#include "cmd/core/alttest.h"

#include "cmd/core/evidence.h"
#include "libio/report/report.h"

#define COUNT(count) lt_format_count(count).text

const char *const lt_score_names[LT_SCORES + 1] = { "accuracy", "neg_rmse", "neg_loss", NULL };

/* One source against the people. */
struct contest {
	const LtSubject *subject;
	const GPtrArray *names; /* of the people, by their numbers */
	size_t sources;
	double epsilon;
	struct lt_scoring scoring;
	struct lt_rival *rivals;
	size_t items; /* that two or more people answered */
	struct lt_alttest test;
};

static struct lt_scoring scoring_for(const LtJudge *judge, enum lt_score score)
{
	enum lt_family family = judge->metric.family;
	bool on_a_scale = family == LT_ORDINAL || family == LT_CONTINUOUS;
	if (score == LT_NEG_RMSE && !on_a_scale)
		lt_die(
		    "--metric neg_rmse needs labels on a scale: numbers, or words listed in order with --family ordinal --scheme-labels");
	if (score == LT_SCORES)
		score = on_a_scale ? LT_NEG_RMSE : family == LT_MULTILABEL ? LT_NEG_LOSS : LT_ACCURACY;
	return (struct lt_scoring){ score, judge->metric, judge->tolerance };
}

static void play_item(struct contest *contest, const struct lt_item *item)
{
	const LtSubject *subject = contest->subject;
	size_t count = item->blind.count, tier;
	g_autofree struct lt_value *answers = g_new(struct lt_value, count);
	g_autofree double *costs = g_new(double, count);
	g_autofree int *outcomes = g_new(int, count);
	for (size_t i = 0; i < count; i++)
		answers[i] = lt_judge_answer(subject->judge, item->blind.at[i]).value;
	const struct lt_entry *entry = lt_subject_find(subject, item, &tier);
	struct lt_value machine =
	    entry ? lt_judge_machine(subject->judge, tier, item, entry) : (struct lt_value){ 0 };
	lt_people_costs(&contest->scoring, answers, count, costs);
	lt_duel(&contest->scoring, answers, costs, count, entry ? &machine : NULL, outcomes);
	for (size_t i = 0; i < count; i++) {
		struct lt_rival *rival = &contest->rivals[item->blind.at[i]->person];
		rival->items += item->blind.at[i]->person != LT_NOBODY;
		rival->person_only += outcomes[i] > 0;
		rival->machine_only += outcomes[i] < 0;
	}
	contest->items++;
}

static json_t *describe_people(const struct contest *contest)
{
	g_autoptr(GArray) order = lt_order_of_strings(contest->names);
	json_t *rows = json_array();
	for (guint i = 0; i < order->len; i++) {
		guint person = g_array_index(order, guint, i);
		const struct lt_rival *rival = &contest->rivals[person];
		double items = (double)rival->items;
		if (rival->items > 0)
			json_array_append_new(rows,
			    json_pack("{s:s, s:o, s:o, s:o, s:o, s:o, s:o}", "annotator",
			        contest->names->pdata[person], "items", lt_json_count(rival->items),
			        "machine_wins", lt_json_figure(1 - (double)rival->person_only / items),
			        "annotator_wins", lt_json_figure(1 - (double)rival->machine_only / items),
			        "p", lt_json_figure(rival->p), "padded_p", lt_json_figure(rival->padded_p),
			        "beaten", rival->counted ? json_boolean(rival->beaten) : json_null()));
	}
	return rows;
}

static char *statement_of(const struct contest *contest, bool met, bool unequal)
{
	const LtJoin *join = contest->subject->join;
	const struct lt_alttest *test = &contest->test;
	const char *source = lt_q(contest->subject->cascade->names->pdata[0]);
	if (contest->names->len == 1)
		return g_strdup_printf(
		    "The test compares people with each other, and the labels name none. It needs an annotator column, and %d people who each share %d items with someone.",
		    LT_ALTTEST_PEOPLE, LT_ALTTEST_ITEMS);
	if (test->people < LT_ALTTEST_PEOPLE)
		return g_strdup_printf(
		    "The test needs %d people who each share %d items with someone, and there %s %zu. Give more items to several people, as with lt-sample --overlap.",
		    LT_ALTTEST_PEOPLE, LT_ALTTEST_ITEMS, test->people == 1 ? "is" : "are", test->people);
	GString *out = g_string_new(NULL);
	if (met)
		g_string_append_printf(out,
		    "With %s confidence, %s agrees with the others about as well as at least half of the %s people do, within an allowance of %s.",
		    lt_format_term(join->options->confidence).text, source, COUNT(test->people),
		    lt_format_number(contest->epsilon).text);
	else
		g_string_append_printf(out,
		    "It is not shown that %s can stand in for one of the %s people, within an allowance of %s.",
		    source, COUNT(test->people), lt_format_number(contest->epsilon).text);
	g_string_append_printf(out, " Its winning rate is %.2f and its advantage probability %.2f.",
	    test->winning_rate, test->advantage_probability);
	if (unequal)
		g_string_append(out,
		    " The items were drawn with unequal probabilities (column pi), so the test does not speak for the corpus.");
	else if (!met && test->passed)
		g_string_append(out,
		    " That passes the paper's rule, but more shared items are needed to rule out chance.");
	return g_string_free(out, FALSE);
}

static json_t *result_of(const struct contest *contest)
{
	const LtJoin *join = contest->subject->join;
	const struct lt_alttest *test = &contest->test;
	const char *source = contest->subject->cascade->names->pdata[0];
	bool unequal = lt_draws_unequal(join->people),
	     met = test->passed && test->p <= 1 - join->options->confidence && !unequal;
	g_autofree char *statement = statement_of(contest, met, unequal);
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(notes, g_strdup(LT_NOT_LOGGED));
	if (contest->sources > 1)
		g_ptr_array_add(notes,
		    g_strdup_printf(
		        "%zu sources were tried. The confidence is for one that was chosen beforehand, not for the best of them.",
		        contest->sources));
	char *gaps = lt_describe_gaps(join->people, NULL, "could not be scored");
	if (gaps)
		g_ptr_array_add(notes, gaps);
	g_autofree char *name =
	    contest->sources > 1 ? g_strconcat("no_worse_than_human:", source, NULL) : NULL;
	const struct lt_result result = { .contract = name,
		.kind = "no_worse_than_human",
		.method = "alt_test",
		.status = met ? LT_MET : LT_INSUFFICIENT,
		.statement = statement,
		.labels_used = contest->items,
		.labels_needed = contest->items < LT_ALTTEST_ITEMS ? LT_ALTTEST_ITEMS : 0 };
	json_t *metrics = json_pack("{s:s, s:o, s:o, s:b, s:o, s:o, s:o, s:o}", "source", source,
	    "winning_rate", lt_json_figure(test->winning_rate), "advantage_probability",
	    lt_json_figure(test->advantage_probability), "passed", test->passed, "p", lt_json_figure(test->p),
	    "people", lt_json_count(test->people), "sources_tried", lt_json_count(contest->sources),
	    "annotators", describe_people(contest));
	return lt_subject_result(contest->subject, result, metrics,
	    json_pack(
	        "{s:f, s:s}", "epsilon", contest->epsilon, "metric", lt_score_names[contest->scoring.score]),
	    notes);
}

json_t *lt_alttest_results(const LtJoin *join, double epsilon, enum lt_score score)
{
	g_autoptr(LtCascade) all = lt_cascade_or_all(join->options, join->index, join->index_schema);
	const GPtrArray *names = join->responses->people;
	json_t *results = json_array();
	for (size_t tier = 0; tier < all->tiers; tier++) {
		g_autoptr(LtSubject) subject = lt_subject_of_source(join, all->names->pdata[tier]);
		g_autofree struct lt_rival *rivals = g_new0(struct lt_rival, names->len);
		struct contest contest = { .subject = subject,
			.names = names,
			.sources = all->tiers,
			.epsilon = epsilon,
			.scoring = scoring_for(subject->judge, score),
			.rivals = rivals };
		subject->judge->grades_machine = contest.scoring.score == LT_ACCURACY;
		for (guint i = 0; i < join->people->items->len; i++)
			if (lt_people_item(join->people, i)->standing == LT_DRAWN &&
			    lt_people_item(join->people, i)->blind.count >= 2)
				play_item(&contest, lt_people_item(join->people, i));
		lt_need_memory(
		    lt_alttest(rivals, names->len, epsilon, 1 - join->options->confidence, &contest.test));
		json_array_append_new(results, result_of(&contest));
	}
	return results;
}
