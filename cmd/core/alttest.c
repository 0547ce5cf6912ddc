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
	GPtrArray *opinions; /* on the item at hand */
	size_t items;        /* that two or more people answered */
	size_t drawn;
	struct lt_skips skips;
	bool unequal, met;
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
		score = on_a_scale ? LT_NEG_RMSE : family == LT_NOMINAL ? LT_ACCURACY : LT_NEG_LOSS;
	return (struct lt_scoring){ score, judge->metric, judge->tolerance };
}

static void play_item(struct contest *contest, const struct lt_item *item)
{
	const LtSubject *subject = contest->subject;
	struct lt_answers given = lt_opinions_of(item, contest->opinions);
	size_t count = given.count, tier;
	/* The square of anything larger could overflow, and infinite costs would tie. */
	const double largest = 1e100;
	bool squares = contest->scoring.score == LT_NEG_RMSE;
	g_autofree struct lt_value *answers = g_new(struct lt_value, count);
	g_autofree double *costs = g_new(double, count);
	g_autofree int *outcomes = g_new(int, count);
	for (size_t i = 0; i < count; i++) {
		answers[i] = lt_judge_answer(subject->judge, given.at[i]).value;
		if (squares && !(fabs(answers[i].position) < largest))
			lt_die("%s:%zu: %s is beyond the limit of 1e100", given.at[i]->file,
			    given.at[i]->line, lt_q(given.at[i]->label));
	}
	const struct lt_entry *entry = lt_subject_find(subject, item, &tier);
	struct lt_value machine =
	    entry ? lt_judge_machine(subject->judge, tier, item, entry) : (struct lt_value){ 0 };
	bool answered = entry && (!squares || fabs(machine.position) < largest);
	lt_people_costs(&contest->scoring, answers, count, costs);
	lt_duel(&contest->scoring, answers, costs, count, answered ? &machine : NULL, outcomes);
	for (size_t i = 0; i < count; i++) {
		struct lt_rival *rival = &contest->rivals[given.at[i]->person];
		rival->items += given.at[i]->person != LT_NOBODY;
		rival->person_only += outcomes[i] > 0;
		rival->machine_only += outcomes[i] < 0;
	}
	contest->items++;
}

/* The test on a like sample `growth` times as large. The machine loses the skipped draws, of which each
 * person would have shared as large a part as of the others. */
static struct lt_alttest test_at(const struct contest *contest, double growth, double skips_per_item)
{
	g_autofree struct lt_rival *rivals = g_new0(struct lt_rival, contest->names->len);
	for (guint i = 0; i < contest->names->len; i++) {
		const struct lt_rival *rival = &contest->rivals[i];
		if (!rival->counted)
			continue;
		size_t lost = (size_t)ceil(lt_tidy(skips_per_item * (double)rival->items));
		rivals[i] = (struct lt_rival){ .items = (size_t)ceil(growth * (double)(rival->items + lost)),
			.person_only = (size_t)round(growth * (double)(rival->person_only + lost)),
			.machine_only = (size_t)(growth * (double)rival->machine_only) };
	}
	struct lt_alttest test;
	lt_need_memory(lt_alttest(rivals, contest->names->len, contest->epsilon,
	    1 - contest->subject->join->options->confidence, &test));
	return test;
}

static bool is_shown(const struct contest *contest, struct lt_alttest test)
{
	return test.passed && test.p <= lt_test_alpha(contest->subject->join);
}

/* The shared items that it would take, if the rest were like these and none were skipped. 0 if none would do.
 */
static size_t items_needed(const struct contest *contest)
{
	const double hopeless = 1e4;
	if (contest->test.people < LT_ALTTEST_PEOPLE)
		return contest->items < LT_ALTTEST_ITEMS ? LT_ALTTEST_ITEMS : 0;
	if (contest->met || contest->unequal || !is_shown(contest, test_at(contest, hopeless, 0)))
		return 0;
	double growth = 1;
	while (growth < hopeless && !is_shown(contest, test_at(contest, growth, 0)))
		growth *= 1.05;
	return (size_t)ceil(growth * (double)contest->items);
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

static char *statement_of(const struct contest *contest, size_t needed)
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
		    "The test needs %d people who each share %d items with someone, and there %s %zu.%s",
		    LT_ALTTEST_PEOPLE, LT_ALTTEST_ITEMS, test->people == 1 ? "is" : "are", test->people,
		    lt_overlap_advice(join->people));
	GString *out = g_string_new(NULL);
	if (contest->met)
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
	if (contest->unequal)
		g_string_append(out,
		    " The items were drawn with unequal probabilities (column pi), so the test does not speak for the corpus.");
	else if (!contest->met && test->passed)
		g_string_append(out, " That passes the paper's rule, but could be chance.");
	if (needed > contest->items)
		g_string_append_printf(out, " It would take about %s shared items in all%s.", COUNT(needed),
		    needed > contest->subject->cascade->items ? ", and the corpus has too few" : "");
	else if (!contest->met && !contest->unequal && needed == 0)
		g_string_append(out, " More items like these would not show it.");
	lt_state_skips(out, join->people, contest->skips, "counted against the machine");
	return g_string_free(out, FALSE);
}

static json_t *result_of(const struct contest *contest)
{
	const LtJoin *join = contest->subject->join;
	const struct lt_alttest *test = &contest->test;
	const char *source = contest->subject->cascade->names->pdata[0];
	size_t needed = items_needed(contest);
	g_autofree char *statement = statement_of(contest, needed);
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
	if (join->alpha == 0)
		g_ptr_array_add(notes, g_strdup(LT_NOT_LOGGED));
	if (contest->sources > 1)
		g_ptr_array_add(notes,
		    g_strdup_printf(
		        "%zu sources were tried. The confidence is for one that was chosen beforehand, not for the best of them.",
		        contest->sources));
	lt_note_added_opinions(join->people, notes);
	const struct lt_result result = { .kind = "no_worse_than_human",
		.method = "alt_test",
		.status = contest->met ? LT_MET : LT_INSUFFICIENT,
		.statement = statement,
		.labels_used = contest->items,
		.labels_needed = contest->items
		    ? (size_t)ceil((double)needed * (double)contest->drawn / (double)contest->items)
		    : needed };
	json_t *metrics = json_pack("{s:s, s:o, s:o, s:b, s:o, s:o, s:o, s:{s:o, s:b}, s:o}", "source",
	    source, "winning_rate", lt_json_figure(test->winning_rate), "advantage_probability",
	    lt_json_figure(test->advantage_probability), "passed", test->passed, "p", lt_json_figure(test->p),
	    "people", lt_json_count(test->people), "sources_tried", lt_json_count(contest->sources), "sample",
	    "gaps", lt_json_count(contest->skips.gaps + contest->skips.short_of), "unequal", contest->unequal,
	    "annotators", describe_people(contest));
	return lt_subject_result(contest->subject, result, metrics,
	    json_pack(
	        "{s:f, s:s}", "epsilon", contest->epsilon, "metric", lt_score_names[contest->scoring.score]),
	    notes);
}

static void play(struct contest *contest)
{
	const LtJoin *join = contest->subject->join;
	contest->skips = lt_count_skips(join->people, 2);
	for (guint i = 0; i < join->people->items->len; i++) {
		const struct lt_item *item = lt_people_item(join->people, i);
		contest->drawn += item->standing == LT_DRAWN;

		if (item->standing == LT_DRAWN && item->blind.count >= 2)
			play_item(contest, item);
	}
	lt_need_memory(lt_alttest(contest->rivals, contest->names->len, contest->epsilon,
	    1 - join->options->confidence, &contest->test));
	/* The paper's figures leave skipped draws out. Our own p-value does not. */
	contest->test.p = test_at(contest, 1, contest->skips.per_item).p;
	contest->unequal = lt_draws_unequal(join->people);
	contest->met = is_shown(contest, contest->test) && !contest->unequal;
}

json_t *lt_alttest_result(const LtSubject *subject, double epsilon, enum lt_score score, size_t sources)
{
	const GPtrArray *names = subject->join->responses->people;
	g_autoptr(GPtrArray) opinions = g_ptr_array_new();
	g_autofree struct lt_rival *rivals = g_new0(struct lt_rival, names->len);
	struct contest contest = { .subject = subject,
		.names = names,
		.sources = sources,
		.epsilon = epsilon,
		.scoring = scoring_for(subject->judge, score),
		.rivals = rivals,
		.opinions = opinions };
	subject->judge->grades_machine = contest.scoring.score == LT_ACCURACY;
	play(&contest);
	return result_of(&contest);
}
