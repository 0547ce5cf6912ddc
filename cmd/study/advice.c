#include "cmd/study/advice.h"

#include "cmd/study/progress.h"
#include "cmd/study/view.h"
#include "libio/report/report.h"

#define COUNT(count) lt_format_count(count).text
#define CERTIFICATE "out/certificate.html"

enum { PATIENCE_DAYS = 14, ITEMS_TO_JUDGE = 20, ROUNDS_NAMED = 5 };

/* Stored steps name files as the study's folder has them, since it may be moved or run from anywhere. Those
 * that are shown name them as the user would type them now. */
struct advice {
	const LtStudy *study;
	bool is_shown;
	json_t *steps;
};

#define add_step(advice, ...) json_array_append_new((advice)->steps, json_sprintf(__VA_ARGS__))

/* The text lasts until the program ends, as lt_q's does. */
static const char *for_shell(const char *path)
{
	g_autofree char *text = g_utf8_make_valid(path, -1), *quoted = g_shell_quote(text);
	return g_intern_string(strpbrk(text, " \t\n!\"#$&'()*;<>?[\\]^`{|}~") ? quoted : text);
}

static const char *path_of(const struct advice *advice, const char *name)
{
	g_autofree char *path = lt_config_path(advice->study->config, name);
	return advice->is_shown ? for_shell(path) : name;
}

static const char *command_of(const struct advice *advice, const char *verb)
{
	g_autofree char *command = g_strjoin(
	    " ", "lt-study", verb, advice->is_shown ? for_shell(advice->study->config->folder) : NULL, NULL);
	return g_intern_string(command);
}

/* Returns whether any is open. */
static bool advise_on_rounds(const struct advice *advice)
{
	const LtStudy *study = advice->study;
	size_t open = 0;
	for (guint r = 0; r < study->rounds->len; r++) {
		size_t awaited = lt_rows_of_round(study, study->rounds->pdata[r]).awaited;
		if (awaited > 0 && open++ < ROUNDS_NAMED)
			add_step(advice,
			    "Have people answer %s row%s of %s: in its label column, or in a file in %s. Then run the study again.",
			    COUNT(awaited), lt_plural(awaited),
			    path_of(advice, lt_get_string(study->rounds->pdata[r], "file")),
			    path_of(advice, "labels/"));
	}
	if (open > ROUNDS_NAMED)
		add_step(advice, "Later rounds that are open too: %s.", COUNT(open - ROUNDS_NAMED));
	return open > 0;
}

static bool saw_machine(const struct lt_case *item)
{
	for (guint i = 0; i < lt_count_of(item->final); i++)
		if (((const struct lt_response *)item->final->pdata[i])->saw_machine)
			return true;
	return false;
}

static void advise_on_gap(const struct advice *advice, const struct lt_prospect *prospect)
{
	const struct lt_book *book = prospect->review->book;
	if (book->sizes.answered <= book->sizes.ready)
		return;
	const struct lt_case *item = book->sample->cases->pdata[book->sizes.ready];
	/* A draw that waits for a second opinion is no gap. */
	if (!item->tested)
		add_step(advice,
		    "The test waits for draw %s of %s%s. If nobody can answer what is left, %s tests now, and counts skipped draws against the machine.",
		    COUNT(item->draw), lt_q(book->name),
		    saw_machine(item) ? ": whoever answered it saw the machine's label, so someone else must"
		                      : "",
		    command_of(advice, "certify"));
}

static void advise_on_looks(const struct advice *advice, const struct lt_findings *findings)
{
	const char *contract = lt_docket_at(findings->docket, 0)->id;
	if (findings->decision.stale)
		add_step(advice,
		    "For %s: %s tests it as things are now, at the next look. Or undo the change, which costs no look.",
		    contract, command_of(advice, "certify"));
	else if (findings->decision.edited)
		add_step(advice,
		    "For %s: edited answers have added errors to its look. It stands until more labels are in; %s tests it now.",
		    contract, command_of(advice, "certify"));
	else if (findings->other_dev_rule)
		add_step(advice,
		    "For %s: dev now picks another rule. The result stands; %s tests that rule, at the next look.",
		    contract, command_of(advice, "certify --retest"));
}

static void advise_on_failure(
    const struct advice *advice, const struct lt_book *book, const struct lt_findings *findings)
{
	if (findings->docket->kind != LT_SELECTIVE_RISK)
		return;
	LT_EACH (result, findings->results)
		if (lt_result_status(result) == LT_INFEASIBLE && !book->is_all_labelled)
			add_step(advice,
			    "For %s: more labels are unlikely to meet the target, so expect people to label every item. To keep machine labels, try a better model or a higher error.",
			    lt_get_string(result, "contract"));
	/* People who spell labels their own way look like a bad machine, and only a note tells the two apart.
	 */
	const json_t *first = json_array_get(findings->results, 0);
	enum lt_status status = lt_result_status(first);
	if ((status == LT_INSUFFICIENT || status == LT_INFEASIBLE) &&
	    lt_get_count(first, "labels_used") > 0 && json_array_size(json_object_get(first, "notes")) > 0)
		add_step(advice, "For %s: the notes in %s may say why it is not met.",
		    lt_get_string(first, "contract"), path_of(advice, CERTIFICATE));
}

/* Draws come only from the corpus that was sampled, which may have been a pilot. */
static void advise_on_new_items(const struct advice *advice, const struct lt_prospect *prospect)
{
	const struct lt_book *book = prospect->review->book;
	size_t waiting = prospect->inventory->items[LT_GAINED][LT_PENDING];
	if (lt_book_has(book, LT_SELECTIVE_RISK) && !prospect->review->rule && waiting > book->sizes.items)
		add_step(advice,
		    "The sample of %s is from %s items, and has no rule. The %s pending items that came later are never drawn, and go to people if none passes. A new study, with another seed, would sample them too.",
		    lt_q(book->name), COUNT(book->sizes.items), COUNT(waiting));
}

/* Whether more draws could change a result. */
static bool wants_more(const LtReview *review)
{
	for (guint i = 0; i < review->findings->len; i++) {
		const json_t *results = lt_findings_at(review, i)->results;
		LT_EACH (result, results)
			if (lt_result_status(result) == LT_INSUFFICIENT ||
			    lt_result_status(result) > LT_INFEASIBLE ||
			    json_is_true(json_object_get(result, "provisional")))
				return review->book->sizes.requested < review->book->sizes.items;
	}
	return false;
}

static void advise_on_budget(const struct advice *advice, const struct lt_prospect *prospect)
{
	const LtStudy *study = advice->study;
	const struct lt_book *book = prospect->review->book;
	if (lt_budget_left(study) > 0 || (book->is_all_labelled && !lt_has_figures(book)))
		return;
	size_t unasked = lt_labels_every_item(book) ? prospect->inventory->unasked : 0;
	g_autofree char *items = g_strdup_printf("%s pending item%s", COUNT(unasked), lt_plural(unasked));
	const char *unpaid = unasked > 0                                                 ? items
	    : book->sizes.ready >= book->sizes.requested && wants_more(prospect->review) ? "more draws"
	    : prospect->review->rule && study->config->humans.audit_rate > 0             ? "further audits"
	                                                                                 : NULL;
	if (unpaid)
		add_step(advice,
		    "The budget of %s answers has all been requested, which leaves none for %s of %s. To go on, raise it under budgets in the config.",
		    COUNT(study->config->budget), unpaid, lt_q(book->name));
}

/* Returns whether the study should be run again. */
static bool advise(const struct advice *advice, const struct lt_prospect *prospects, bool is_behind)
{
	if (is_behind)
		add_step(advice, "There is something new since the last run, so run the study again.");
	bool awaits_answers = advise_on_rounds(advice);
	size_t pending = 0;
	for (guint b = 0; b < advice->study->books->len; b++) {
		const LtReview *review = prospects[b].review;
		advise_on_gap(advice, &prospects[b]);
		for (guint i = 0; i < review->findings->len; i++) {
			advise_on_looks(advice, lt_findings_at(review, i));
			advise_on_failure(advice, review->book, lt_findings_at(review, i));
		}
		advise_on_new_items(advice, &prospects[b]);
		advise_on_budget(advice, &prospects[b]);
		pending += lt_items_with(prospects[b].inventory, LT_PENDING) +
		    lt_items_with(prospects[b].inventory, LT_PENDING_RECERT);
	}
	if (pending == 0 && !is_behind)
		add_step(advice, "Every item has its final label, in %s. The certificate is %s.",
		    path_of(advice, "out/labels.csv.gz"), path_of(advice, CERTIFICATE));
	else if (json_array_size(advice->steps) == 0)
		add_step(advice,
		    "The sample is complete, and the certificate is %s. Items stay pending where no contract accepts machine labels: for that, add one of the kind selective_risk.",
		    path_of(advice, CERTIFICATE));
	return is_behind || awaits_answers;
}

json_t *lt_stored_steps(const LtStudy *study, const struct lt_prospect *prospects)
{
	const struct advice advice = { study, false, json_array() };
	advise(&advice, prospects, lt_any_is_due(study, prospects));
	return advice.steps;
}

json_t *lt_shown_steps(
    const LtStudy *study, const struct lt_prospect *prospects, bool is_behind, const char **command)
{
	const struct advice advice = { study, true, json_array() };
	*command = advise(&advice, prospects, is_behind) ? command_of(&advice, "run") : NULL;
	return advice.steps;
}

static void check_audits(const LtStudy *study, const struct lt_book *book, GPtrArray *alarms)
{
	const gint64 day = 24 * 3600;
	for (guint i = 0; i < book->asks->len; i++) {
		const struct lt_ask *ask = book->asks->pdata[i];
		gint64 days = (lt_now() - lt_entry_time(ask->round)) / day;
		if (ask->purpose == LT_FOR_AUDIT && ask->sample == book->sample->number &&
		    !lt_round_is_back(ask->rows, ask->blank) && days >= PATIENCE_DAYS) {
			g_ptr_array_add(alarms,
			    g_strdup_printf(
			        "Audits in %s have gone unanswered for %d days, so nothing is watching the accepted labels.",
			        path_of(&(struct advice){ .study = study, .is_shown = true },
			            lt_get_string(ask->round, "file")),
			        (int)days));
			return;
		}
	}
}

static void check_new_items(const struct lt_prospect *prospect, GPtrArray *alarms)
{
	const LtInventory *inventory = prospect->inventory;
	double rates[LT_SIDES];
	size_t items = 0;
	for (enum lt_side side = 0; side < LT_SIDES; side++) {
		items = 0;
		for (enum lt_item_status status = 0; status < LT_ITEM_STATUSES; status++)
			items += inventory->items[side][status];
		rates[side] = (double)inventory->under_rule[side] / (double)MAX(items, 1);
	}
	if (prospect->review->rule && items >= ITEMS_TO_JUDGE && rates[LT_GAINED] < rates[LT_SAMPLED] / 2)
		g_ptr_array_add(alarms,
		    g_strdup_printf(
		        "The rule for %s accepts %s of the %s new items, against %s of those that were tested, so they may be of another sort.",
		        lt_q(prospect->review->book->name), lt_format_percent(rates[LT_GAINED]).text,
		        COUNT(items), lt_format_percent(rates[LT_SAMPLED]).text));
}

GPtrArray *lt_study_alarms(const LtStudy *study, const struct lt_prospect *prospects)
{
	GPtrArray *alarms = g_ptr_array_new_with_free_func(g_free);
	for (guint b = 0; b < study->books->len; b++) {
		check_audits(study, study->books->pdata[b], alarms);
		check_new_items(&prospects[b], alarms);
	}
	return alarms;
}
