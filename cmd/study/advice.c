#include "cmd/study/advice.h"

#include "cmd/study/progress.h"
#include "cmd/study/view.h"
#include "libio/report/report.h"

#define COUNT(count) lt_format_count(count).text

enum { PATIENCE_DAYS = 14, ITEMS_TO_JUDGE = 20, ROUNDS_NAMED = 5 };

static size_t awaited_in(const LtStudy *study, const json_t *round)
{
	size_t awaited = 0;
	for (guint b = 0; b < study->books->len; b++) {
		const GPtrArray *asks = ((const struct lt_book *)study->books->pdata[b])->asks;
		for (guint i = 0; i < asks->len; i++)
			awaited += ((const struct lt_ask *)asks->pdata[i])->round == round
			    ? ((const struct lt_ask *)asks->pdata[i])->awaited
			    : 0;
	}
	return awaited;
}

static void advise_on_rounds(const LtStudy *study, json_t *steps)
{
	size_t open = 0;
	for (guint r = 0; r < study->rounds->len; r++) {
		size_t awaited = awaited_in(study, study->rounds->pdata[r]);
		if (awaited > 0 && open++ < ROUNDS_NAMED)
			json_array_append_new(steps,
			    json_sprintf(
			        "Have people answer %s row%s of %s: in its label column, or in a file in labels/. Then: lt-study run.",
			        COUNT(awaited), lt_plural(awaited),
			        lt_get_string(study->rounds->pdata[r], "file")));
	}
	if (open > ROUNDS_NAMED)
		json_array_append_new(
		    steps, json_sprintf("Later rounds that are open too: %s.", COUNT(open - ROUNDS_NAMED)));
}

static bool saw_machine(const struct lt_case *item)
{
	for (guint i = 0; i < lt_count_of(item->final); i++)
		if (((const struct lt_response *)item->final->pdata[i])->saw_machine)
			return true;
	return false;
}

static void advise_on_gap(const struct lt_prospect *prospect, json_t *steps)
{
	const struct lt_book *book = prospect->review->book;
	if (book->sizes.answered <= book->sizes.ready)
		return;
	const struct lt_case *item = book->sample->cases->pdata[book->sizes.ready];
	/* A draw that waits for a second opinion is no gap. */
	if (!item->tested)
		json_array_append_new(steps,
		    json_sprintf(
		        "The test waits for draw %s of %s%s. If nobody can answer what is left, lt-study certify tests now, and counts skipped draws against the machine.",
		        COUNT(item->draw), lt_q(book->name),
		        saw_machine(item)
		            ? ": whoever answered it saw the machine's label, so someone else must"
		            : ""));
}

static void advise_on_looks(const struct lt_findings *findings, json_t *steps)
{
	const char *step = findings->decision.stale
	    ? "lt-study certify tests it as things are now, at the next look. Or undo the change, which costs no look."
	    : findings->decision.edited
	    ? "edited answers have added errors to its look. It stands until more labels are in; lt-study certify tests it now."
	    : findings->other_dev_rule
	    ? "dev now picks another rule. The result stands; lt-study certify --retest tests that rule, at the next look."
	    : NULL;
	if (step)
		json_array_append_new(
		    steps, json_sprintf("For %s: %s", lt_docket_at(findings->docket, 0)->id, step));
}

/* People who spell labels their own way look like a bad machine, and only a note tells the two apart. */
static void advise_on_notes(const struct lt_findings *findings, json_t *steps)
{
	const json_t *result = json_array_get(findings->results, 0);
	enum lt_status status = lt_result_status(result);
	if (lt_result_is(result, "selective_risk") &&
	    (status == LT_INSUFFICIENT || status == LT_INFEASIBLE) &&
	    json_array_size(json_object_get(result, "notes")) > 0)
		json_array_append_new(steps,
		    json_sprintf("For %s: the notes in out/certificate.md may say why it is not met.",
		        lt_docket_at(findings->docket, 0)->id));
}

/* Draws come only from the corpus that was sampled, which may have been a pilot. */
static void advise_on_new_items(const struct lt_prospect *prospect, json_t *steps)
{
	const struct lt_book *book = prospect->review->book;
	size_t waiting = prospect->inventory->items[LT_GAINED][LT_PENDING];
	if (lt_book_has(book, LT_SELECTIVE_RISK) && !prospect->review->rule && waiting > book->sizes.items)
		json_array_append_new(steps,
		    json_sprintf(
		        "The sample of %s is from %s items, and has no rule. The %s pending items that came later are never drawn, and go to people if none passes. A new study, with another seed, would sample them too.",
		        lt_q(book->name), COUNT(book->sizes.items), COUNT(waiting)));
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

static void advise_on_budget(const LtStudy *study, const struct lt_prospect *prospect, json_t *steps)
{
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
		json_array_append_new(steps,
		    json_sprintf(
		        "The budget of %s answers has all been requested, which leaves none for %s of %s. To go on, raise it under budgets in the config.",
		        COUNT(study->config->budget), unpaid, lt_q(book->name)));
}

static json_t *next_steps(const LtStudy *study, const struct lt_prospect *prospects, bool is_behind)
{
	json_t *steps = json_array();
	if (is_behind)
		json_array_append_new(
		    steps, json_string("There is something new since the last run: lt-study run."));
	advise_on_rounds(study, steps);
	size_t pending = 0;
	for (guint b = 0; b < study->books->len; b++) {
		advise_on_gap(&prospects[b], steps);
		for (guint i = 0; i < prospects[b].review->findings->len; i++) {
			advise_on_looks(lt_findings_at(prospects[b].review, i), steps);
			advise_on_notes(lt_findings_at(prospects[b].review, i), steps);
		}
		advise_on_new_items(&prospects[b], steps);
		advise_on_budget(study, &prospects[b], steps);
		pending += lt_items_with(prospects[b].inventory, LT_PENDING) +
		    lt_items_with(prospects[b].inventory, LT_PENDING_RECERT);
	}
	if (pending == 0 && !is_behind)
		json_array_append_new(steps,
		    json_string(
		        "Every item has its final label, in out/labels.csv.gz. The certificate is out/certificate.md."));
	else if (json_array_size(steps) == 0)
		json_array_append_new(steps,
		    json_string(
		        "The sample is complete, and the certificate is out/certificate.md. Items stay pending where no contract accepts machine labels: for that, add one of the kind selective_risk."));
	return steps;
}

static uint64_t answers_digest(const struct lt_book *book)
{
	uint64_t digest = 0;
	for (guint i = 0; i < book->cases->len; i++) {
		const struct lt_case *item = book->cases->pdata[i];
		for (guint a = 0; a < lt_count_of(item->final); a++) {
			const struct lt_response *answer = item->final->pdata[a];
			digest += lt_rank(item->key,
			    lt_order(lt_order(answer->saw_machine, answer->annotator), answer->label));
		}
	}
	return digest;
}

static json_t *describe_book(const LtStudy *study, const struct lt_prospect *prospect, json_t *steps)
{
	const struct lt_book *book = prospect->review->book;
	const LtInventory *inventory = prospect->inventory;
	json_t *items = json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "accepted",
	    lt_json_count(inventory->items[LT_SAMPLED][LT_ACCEPTED]), "monitored",
	    lt_json_count(inventory->items[LT_GAINED][LT_ACCEPTED]), "accepted_uncertified",
	    lt_json_count(lt_items_with(inventory, LT_ACCEPTED_UNCERTIFIED)), "human",
	    lt_json_count(lt_items_with(inventory, LT_HUMAN_LABEL)), "pending",
	    lt_json_count(lt_items_with(inventory, LT_PENDING)), "pending_recert",
	    lt_json_count(lt_items_with(inventory, LT_PENDING_RECERT)));
	return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:O}", "planned_size",
	    lt_json_count(book->sizes.planned), "sample", lt_json_count(book->sample->number), "draws",
	    lt_json_count(book->sizes.requested), "answers_requested", lt_json_count(study->requested),
	    "budget", study->config->budget == SIZE_MAX ? json_null() : lt_json_count(study->config->budget),
	    "items", items, "answers_digest", lt_json_digest(answers_digest(book)), "unsupported",
	    lt_json_strings(study->config->unsupported), "next", steps);
}

json_t *lt_study_results(const LtStudy *study, const struct lt_prospect *prospects, bool is_behind)
{
	json_auto_t *steps = next_steps(study, prospects, is_behind);
	json_t *results = json_array();
	size_t chosen = study->config->humans.sample_size;
	for (guint b = 0; b < study->books->len; b++) {
		json_auto_t *own = json_array(), *description = describe_book(study, &prospects[b], steps);
		lt_review_results(prospects[b].review, &(struct lt_agenda){ .kinds = LT_ALL_KINDS }, own);
		LT_EACH (result, own) {
			json_object_set(result, "study", description);
			json_object_set_new(json_object_get(result, "log"), "last_hash",
			    json_string(lt_log_last_hash(study->log)));
			if (chosen && chosen != study->planned)
				lt_result_note(result,
				    "The planned size was fixed at %s when the study began, so a sample_size of %s does not apply.",
				    COUNT(study->planned), COUNT(chosen));
		}
		json_array_extend(results, own);
	}
	return results;
}

static void check_audits(const struct lt_book *book, GPtrArray *alarms)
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
			        lt_get_string(ask->round, "file"), (int)days));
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
		check_audits(study->books->pdata[b], alarms);
		check_new_items(&prospects[b], alarms);
	}
	return alarms;
}
