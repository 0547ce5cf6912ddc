#include "cmd/core/dist.h"

#include "cmd/core/annotators.h"
#include "cmd/core/chances.h"
#include "cmd/core/evidence.h"
#include "libio/report/report.h"
#include "libstat/distribution.h"

#define COUNT(count) lt_format_count(count).text

/* Everyone, or one group of people. */
struct panel {
	const char *name;
	size_t people;          /* for everyone, those who are in no group, and LT_NOBODY */
	GArray *distances;      /* double, by item */
	double halves, perfect; /* summed over those items */
	struct lt_mean_distance mean;
};

/* A vote, or the machine's chance, for one class. */
struct ballot {
	uint64_t label;
	double probability;
	guint panel; /* the voter's group, or 0 if they have none */
};

struct comparison {
	const LtSubject *subject;
	GArray *panels;  /* the first is everyone */
	guint *panel_of; /* by person */
	uint64_t order;
	struct lt_skips skips;
	struct lt_mean_distance tested;    /* everyone's, at the level of the look */
	GArray *ballots, *machine, *votes; /* of the item at hand */
	GPtrArray *opinions;
	size_t drawn, tie_breaks;
	size_t from[LT_CHANCE_ORIGINS]; /* items, by where the machine's distribution came from */
};

static struct panel *panel_at(const struct comparison *comparison, guint place)
{
	return &g_array_index(comparison->panels, struct panel, place);
}

static void add_panel(struct comparison *comparison, const char *name)
{
	struct panel panel = { .name = name, .distances = g_array_new(FALSE, FALSE, sizeof(double)) };
	g_array_append_val(comparison->panels, panel);
}

static void clear_panel(void *panel)
{
	g_array_unref(((struct panel *)panel)->distances);
}

static void form_panels(struct comparison *comparison, GHashTable *group_of)
{
	const GPtrArray *people = comparison->subject->join->responses->people;
	const GPtrArray *answers = comparison->subject->join->people->answers;
	g_autofree bool *answered = g_new0(bool, people->len);
	for (guint i = 0; i < answers->len; i++)
		answered[((const struct lt_response *)answers->pdata[i])->person] = true;
	g_autoptr(GPtrArray) groups = g_ptr_array_new();
	for (guint person = 0; person < people->len; person++) {
		const char *group = group_of && answered[person]
		    ? lt_group_of_annotator(group_of, people->pdata[person])
		    : NULL;
		g_ptr_array_add(groups, (char *)(group ? group : ""));
	}
	add_panel(comparison, "");
	g_autoptr(GArray) order = lt_order_of_strings(groups);
	for (guint i = 0; i < order->len; i++) {
		guint person = g_array_index(order, guint, i);
		if (!g_str_equal(
		        groups->pdata[person], panel_at(comparison, comparison->panels->len - 1)->name))
			add_panel(comparison, groups->pdata[person]);
		comparison->panel_of[person] = comparison->panels->len - 1;
		panel_at(comparison, comparison->panels->len - 1)->people +=
		    answered[person] || person == LT_NOBODY;
	}
}

static bool is_unanimous(LtJudge *judge, struct lt_answers answers)
{
	for (size_t i = 1; i < answers.count; i++)
		if (lt_judge_answer(judge, answers.at[i]).value.label !=
		    lt_judge_answer(judge, answers.at[0]).value.label)
			return false;
	return true;
}

/* A third answer that was asked for only when two people differed would make opinion look more divided than
 * it is. That design shows: no item with three answers is unanimous, though pairs so often agree that some
 * should be. If a share q of pairs agree, at least q * q of triples do. */
static bool thirds_break_ties(const struct comparison *comparison)
{
	const double enough_to_tell = 5, unlikely = 0.01;
	const LtSubject *subject = comparison->subject;
	const LtPeople *people = subject->join->people;
	double pairs = 0, agreeing = 0, triples = 0;
	for (guint i = 0; i < people->items->len; i++) {
		const struct lt_item *item = lt_people_item(people, i);
		if (item->standing != LT_DRAWN || item->blind.count < 2 || item->blind.count > 3)
			continue;
		bool unanimous = is_unanimous(subject->judge, lt_opinions_of(item, comparison->opinions));
		if (unanimous && item->blind.count == 3)
			return false;
		*(item->blind.count == 2 ? &pairs : &triples) += 1;
		agreeing += unanimous;
	}
	return pairs >= enough_to_tell && pow(1 - pow(agreeing / pairs, 2), triples) < unlikely;
}

static int by_label(const void *left, const void *right)
{
	const struct ballot *a = left, *b = right;
	return (a->label > b->label) - (a->label < b->label);
}

static void compare_with_panel(
    const struct comparison *comparison, const struct lt_item *item, guint place, bool has_probabilities)
{
	const GArray *ballots = comparison->ballots;
	double *machine = (double *)g_array_set_size(comparison->machine, ballots->len)->data;
	size_t *votes = (size_t *)g_array_set_size(comparison->votes, ballots->len)->data, classes = 0,
	       people = 0;
	for (guint i = 0; i < ballots->len; i++) {
		const struct ballot *ballot = &g_array_index(ballots, struct ballot, i);
		if (i == 0 || ballot->label != ballot[-1].label) {
			machine[classes] = 0;
			votes[classes++] = 0;
		}
		bool counts = ballot->probability == 0 && (place == 0 || ballot->panel == place);
		machine[classes - 1] += ballot->probability;
		votes[classes - 1] += counts;
		people += counts;
	}
	if (people < LT_DISTRIBUTION_ANSWERS)
		return;
	struct lt_random random = { lt_rank(item->key, comparison->order) };
	struct lt_item_distances distances;
	lt_need_memory(lt_item_distances(
	    &(struct lt_opinions){ classes, machine, votes, has_probabilities }, &random, &distances));
	struct panel *panel = panel_at(comparison, place);
	g_array_append_val(panel->distances, distances.machine);
	panel->halves += distances.halves;
	panel->perfect += distances.perfect;
}

static void compare_item(struct comparison *comparison, const struct lt_item *item, const GArray *chances,
    enum lt_chances_from from)
{
	struct lt_answers answers = lt_opinions_of(item, comparison->opinions);
	g_array_set_size(comparison->ballots, chances->len + (guint)answers.count);
	struct ballot *ballots = (struct ballot *)comparison->ballots->data;
	for (guint i = 0; i < chances->len; i++)
		ballots[i] = (struct ballot){ g_array_index(chances, struct lt_chance, i).label,
			g_array_index(chances, struct lt_chance, i).probability, 0 };
	g_autofree guint *voters = g_new0(guint, comparison->panels->len);
	for (size_t i = 0; i < answers.count; i++) {
		guint panel = comparison->panel_of[answers.at[i]->person];
		ballots[chances->len + i] =
		    (struct ballot){ lt_judge_answer(comparison->subject->judge, answers.at[i]).value.label,
			    0, panel };
		voters[panel]++;
	}
	qsort(ballots, comparison->ballots->len, sizeof *ballots, by_label);
	for (guint place = 0; place < comparison->panels->len; place++)
		if (place == 0 || voters[place] >= LT_DISTRIBUTION_ANSWERS)
			compare_with_panel(
			    comparison, item, place, from == LT_FROM_COLUMNS || from == LT_FROM_SOME_COLUMNS);
	comparison->from[from]++;
}

static void compare_items(struct comparison *comparison)
{
	const LtPeople *people = comparison->subject->join->people;
	g_autoptr(LtChanceReader) reader = lt_chance_reader_new(comparison->subject);
	g_autoptr(GArray) chances = g_array_new(FALSE, FALSE, sizeof(struct lt_chance));
	size_t fewest = LT_DISTRIBUTION_ANSWERS + (size_t)(!people->planned && thirds_break_ties(comparison));
	comparison->skips = lt_count_skips(people, LT_DISTRIBUTION_ANSWERS);
	for (guint i = 0; i < people->items->len; i++) {
		const struct lt_item *item = lt_people_item(people, i);

		comparison->drawn += item->standing == LT_DRAWN;
		if (item->standing == LT_DRAWN && item->blind.count >= fewest)
			compare_item(comparison, item, chances, lt_read_chances(reader, item, chances));
		else if (item->standing == LT_DRAWN && item->blind.count >= LT_DISTRIBUTION_ANSWERS)
			comparison->tie_breaks++;
	}
}

static struct lt_mean_distance mean_of(
    const struct comparison *comparison, const struct panel *panel, double alpha)
{
	size_t items = panel->distances->len;
	size_t gaps = (size_t)ceil(lt_tidy(comparison->skips.per_item * (double)items));
	struct lt_random random = { comparison->order };
	struct lt_mean_distance mean;
	lt_need_memory(
	    lt_mean_distance((double *)panel->distances->data, items, gaps, alpha, &random, &mean));
	if (lt_draws_unequal(comparison->subject->join->people))
		mean.lower = mean.upper = NAN;
	return mean;
}

static json_t *describe_panel(const struct comparison *comparison, struct panel *panel)
{
	size_t items = panel->distances->len;
	panel->mean = mean_of(comparison, panel, 1 - comparison->subject->join->options->confidence);
	return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "distance", lt_json_figure(panel->mean.distance),
	    "lower", lt_json_figure(panel->mean.lower), "upper", lt_json_figure(panel->mean.upper),
	    "noise_ceiling", lt_json_figure(panel->halves / (double)items), "perfect_machine",
	    lt_json_figure(panel->perfect / (double)items), "items", lt_json_count(items));
}

static json_t *metrics_of(const struct comparison *comparison)
{
	json_t *metrics = describe_panel(comparison, panel_at(comparison, 0)), *groups = json_array();
	for (guint place = 1; place < comparison->panels->len; place++) {
		struct panel *panel = panel_at(comparison, place);
		json_t *group =
		    json_pack("{s:s, s:o}", "group", panel->name, "annotators", lt_json_count(panel->people));
		json_object_update_new(group, describe_panel(comparison, panel));
		json_array_append_new(groups, group);
	}
	json_object_set_new(metrics, "groups", groups);
	json_object_set_new(metrics, "sample",
	    json_pack("{s:o, s:b}", "gaps",
	        lt_json_count(comparison->skips.gaps + comparison->skips.short_of), "unequal",
	        lt_draws_unequal(comparison->subject->join->people)));
	return metrics;
}

/* The draws that it takes for enough items to have several answers, or for the interval to clear the limit.
 */
static size_t labels_needed(const struct comparison *comparison, double max_distance)
{
	const struct panel *all = panel_at(comparison, 0);
	double items = all->distances->len, skipped = comparison->skips.per_item;
	/* More draws do not shrink what the skipped ones add. */
	double centre = (all->mean.distance + skipped) / (1 + skipped),
	       growth = pow((comparison->tested.upper - centre) / (max_distance - centre), 2);
	if (items < LT_DISTRIBUTION_ITEMS)
		return (size_t)ceil(
		    LT_DISTRIBUTION_ITEMS * (items > 0 ? (double)comparison->drawn / items : 1));
	return centre < max_distance && comparison->tested.upper > max_distance
	    ? (size_t)fmin(1e15, ceil(growth * (double)comparison->drawn))
	    : 0;
}

static char *statement_of(
    const struct comparison *comparison, double max_distance, const struct lt_result *result)
{
	const LtJoin *join = comparison->subject->join;
	const struct panel *all = panel_at(comparison, 0);
	if (lt_draws_unequal(join->people))
		return g_strdup(
		    "The items were drawn with unequal probabilities (column pi), so their mean distance does not speak for the corpus.");
	if (isnan(all->mean.upper))
		return g_strdup_printf("It takes %d items with %d or more answers each, and there are %u.%s",
		    LT_DISTRIBUTION_ITEMS, LT_DISTRIBUTION_ANSWERS, all->distances->len,
		    lt_overlap_advice(join->people));
	GString *out = g_string_new(NULL);
	g_string_printf(out,
	    "With %s confidence, the mean Jensen-Shannon distance between the machine's distribution and people's lies between %.3f and %.3f.",
	    lt_format_term(join->options->confidence).text, floor(all->mean.lower * 1000) / 1000,
	    ceil(all->mean.upper * 1000) / 1000);
	if (!isnan(max_distance) && join->alpha > 0)
		g_string_append_printf(out, " At the level of this look, it lies between %.3f and %.3f.",
		    floor(comparison->tested.lower * 1000) / 1000,
		    ceil(comparison->tested.upper * 1000) / 1000);
	if (!isnan(max_distance))
		g_string_append_printf(out, " That is %s the limit of %s.",
		    (const char *[]){ "within", "on both sides of", "above" }[result->status],
		    lt_format_number(max_distance).text);
	if (result->labels_needed)
		g_string_append_printf(out, " It would take about %s items in all to settle it%s.",
		    COUNT(result->labels_needed),
		    result->labels_needed > comparison->subject->cascade->items
		        ? ", and the corpus has too few"
		        : "");
	g_string_append_printf(out,
	    " Two halves of the people are %.3f apart, and a perfect machine would expect %.3f.",
	    all->halves / all->distances->len, all->perfect / all->distances->len);
	lt_state_skips(out, join->people, comparison->skips, "counted at their worst");
	return g_string_free(out, FALSE);
}

static void add_notes(
    const struct comparison *comparison, const struct lt_dist_request *request, GPtrArray *notes)
{
	static const char *const origins[LT_CHANCE_ORIGINS] = {
		[LT_FROM_SOME_COLUMNS] =
		    "the p_ columns add up to less than 1, and the rest went to a label that nobody gives. Give every label a column",
		[LT_FROM_LABEL] =
		    "the machine has no p_ columns for the labels, so its label alone is its distribution",
		[LT_FROM_NO_ANSWER] = "the machine has no answer, which is at a distance of 1",
	};
	if (!isnan(request->max_distance) && comparison->subject->join->alpha == 0)
		g_ptr_array_add(notes, g_strdup(LT_NOT_LOGGED));
	for (size_t i = 0; i < LT_CHANCE_ORIGINS; i++)
		if (origins[i] && comparison->from[i] > 0)
			g_ptr_array_add(notes,
			    g_strdup_printf("On %s item%s %s.", COUNT(comparison->from[i]),
			        lt_plural(comparison->from[i]), origins[i]));
	lt_note_added_opinions(comparison->subject->join->people, notes);
	if (comparison->tie_breaks > 0)
		g_ptr_array_add(notes,
		    g_strdup_printf("Items that got a third answer only to break a tie were left out: %s.",
		        COUNT(comparison->tie_breaks)));
	if (request->groups_by && comparison->panels->len == 1)
		g_ptr_array_add(notes,
		    g_strdup_printf(
		        "Nobody who answered has a value in the annotators' column %s, so there are no groups.",
		        lt_q(request->groups_by)));
	else if (request->groups_by && panel_at(comparison, 0)->people > 1)
		g_ptr_array_add(notes,
		    g_strdup_printf(
		        "People who have no value in the annotators' column %s, and so are in no group: %s.",
		        lt_q(request->groups_by), COUNT(panel_at(comparison, 0)->people - 1)));
}

json_t *lt_dist_result(const LtSubject *subject, const struct lt_dist_request *request)
{
	const LtScheme *scheme = subject->judge->scheme;
	if (scheme->family != LT_NOMINAL && scheme->family != LT_ORDINAL)
		lt_die("a distribution is over classes, so it needs nominal or ordinal labels, not %s ones",
		    lt_family_names[scheme->family]);
	g_autoptr(GArray) panels = g_array_new(FALSE, FALSE, sizeof(struct panel)),
	                  ballots = g_array_new(FALSE, FALSE, sizeof(struct ballot));
	g_autoptr(GArray) machine = g_array_new(FALSE, FALSE, sizeof(double)),
	                  votes = g_array_new(FALSE, FALSE, sizeof(size_t));
	g_autoptr(GPtrArray) opinions = g_ptr_array_new();
	g_array_set_clear_func(panels, clear_panel);
	g_autofree guint *panel_of = g_new(guint, subject->join->responses->people->len);
	struct comparison comparison = { .subject = subject,
		.panels = panels,
		.panel_of = panel_of,
		.order = lt_order(scheme->seed, "resample"),
		.ballots = ballots,
		.machine = machine,
		.votes = votes,
		.opinions = opinions };
	subject->judge->grades_machine = false;
	form_panels(&comparison, request->group_of);
	compare_items(&comparison);

	json_t *metrics = metrics_of(&comparison);
	comparison.tested = subject->join->alpha > 0 && !isnan(request->max_distance)
	    ? mean_of(&comparison, panel_at(&comparison, 0), subject->join->alpha)
	    : panel_at(&comparison, 0)->mean;
	bool unequal = lt_draws_unequal(subject->join->people);
	struct lt_result result = { .kind = "distributional",
		.method = "jensen_shannon",
		.status = lt_distance_status(&comparison.tested, request->max_distance),
		.labels_used = panel_at(&comparison, 0)->distances->len,
		.labels_needed = unequal ? 0 : labels_needed(&comparison, request->max_distance) };
	g_autofree char *statement = statement_of(&comparison, request->max_distance, &result);
	result.statement = statement;
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
	add_notes(&comparison, request, notes);
	return lt_subject_result(subject, result, metrics,
	    json_pack("{s:o?, s:s?}", "max_distance", json_real(request->max_distance), "groups_by",
	        request->groups_by),
	    notes);
}
