#include "cmd/study/advice.h"

#include "cmd/study/progress.h"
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

static void advise_on_book(const LtStudy *study, const struct lt_prospect *prospect, json_t *steps)
{
	const struct lt_book *book = prospect->review->book;
	if (book->sizes.answered > book->sizes.ready)
		json_array_append_new(steps,
		    json_sprintf(
		        "The test waits for draw %s of %s. If nobody can answer what is left, lt-study certify tests now, and counts skipped draws against the machine.",
		        COUNT(book->sizes.ready + 1), lt_q(book->name)));
	for (guint i = 0; i < prospect->review->findings->len; i++) {
		const struct lt_findings *findings = lt_findings_at(prospect->review, i);
		if (findings->decision.stale)
			json_array_append_new(steps,
			    json_sprintf(
			        "For %s: lt-study certify tests the new predictions, at the next look. Or put the old ones back.",
			        lt_docket_at(findings->docket, 0)->id));
	}
	size_t unasked = lt_labels_every_item(book) ? prospect->inventory->unasked : 0;
	if (lt_budget_left(study) == 0 && (unasked > 0 || prospect->review->rule))
		json_array_append_new(steps,
		    json_sprintf(
		        "The budget of %s answers is spent, with %s item%s of %s still to ask about, and no audits. Raise it under budgets in the config to go on.",
		        COUNT(study->config->budget), COUNT(unasked), lt_plural(unasked), lt_q(book->name)));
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
		advise_on_book(study, &prospects[b], steps);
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
		        "No contract needs more labels. The certificate is out/certificate.md. To accept machine labels, add a contract of the kind selective_risk."));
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
