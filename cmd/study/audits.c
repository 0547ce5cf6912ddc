#include "cmd/study/audits.h"

#include "cmd/study/ledger.h"
#include "cmd/study/review.h"
#include "cmd/study/view.h"
#include "libio/report/report.h"
#include "libstat/policy/audit.h"

static bool is_audit_of(const json_t *entry, const struct lt_book *book, const char *contract)
{
	return lt_member_is(entry, "event", "audit") && lt_member_is(entry, "schema", book->name) &&
	    lt_member_is(entry, "contract", contract);
}

static bool is_verdict_on(const json_t *entry, const struct lt_book *book, const char *contract)
{
	return is_audit_of(entry, book, contract) && lt_get_count(entry, "sample") == book->sample->number;
}

json_t *lt_audit_verdict(const LtStudy *study, const struct lt_book *book, const char *contract)
{
	const json_t *last = lt_member_is(book->violation, "contract", contract) ? book->violation : NULL;
	for (size_t e = lt_log_length(study->log); !last && e-- > 0;)
		last =
		    is_verdict_on(lt_entry(study->log, e), book, contract) ? lt_entry(study->log, e) : NULL;
	return json_pack("{s:s, s:o, s:o, s:o}", "status", last ? lt_get_string(last, "status") : "holds",
	    "audits", lt_json_count(lt_get_count(last, "audits")), "errors",
	    lt_json_count(lt_get_count(last, "errors")), "evidence",
	    lt_json_figure(last ? lt_get_number(last, "evidence") : 1));
}

json_t *lt_audit_history(const LtStudy *study, const struct lt_book *book, const char *contract)
{
	json_t *history = json_array();
	for (size_t e = 0; e < lt_log_length(study->log); e++) {
		const json_t *entry = lt_entry(study->log, e);
		if (!is_audit_of(entry, book, contract))
			continue;
		json_t *verdict = json_object();
		for (const char *const *key = (const char *const[]){ "time", "sample", "status", "audits",
		         "errors", "evidence", NULL };
		     *key; key++)
			json_object_set(verdict, *key, json_object_get(entry, *key));
		json_array_append_new(history, verdict);
	}
	return history;
}

/* An audit is judged once, against the label that was accepted then. */
static LtKeymap *judged_before(
    const LtStudy *study, const struct lt_book *book, const char *contract, GArray *wrong)
{
	LtKeymap *judged = lt_keymap_new(0);
	for (size_t e = 0; e < lt_log_length(study->log); e++) {
		const json_t *entry = lt_entry(study->log, e),
		             *outcomes = is_verdict_on(entry, book, contract)
		    ? json_object_get(entry, "outcomes")
		    : NULL;
		LT_EACH (outcome, outcomes) {
			bool is_wrong = json_is_true(json_array_get(outcome, 1));
			g_array_append_val(wrong, is_wrong);
			lt_keymap_put(
			    judged, lt_key_in(study->log, entry, json_array_get(outcome, 0)), outcome);
		}
	}
	return judged;
}

struct side {
	LtCascade *cascade;
	LtPeople *people;
	LtJudge *judge;
};

/* A new array of [key, wrong] for the audits that are not yet judged, of items that the rule accepts. */
static json_t *judge_new_audits(const LtReview *review, const LtPermit *permit,
    const struct lt_contract *contract, const LtKeymap *judged)
{
	const struct lt_book *book = review->book;
	struct side sides[LT_SIDES];
	for (enum lt_side s = 0; s < LT_SIDES; s++) {
		sides[s].cascade =
		    lt_side_cascade(review->study->predictions, book->place, s, permit->sources);
		sides[s].people = lt_view_of(review->study, book, s, 0, NULL);
		for (guint i = 0; i < sides[s].people->items->len; i++) {
			struct lt_item *item = lt_people_item(sides[s].people, i);
			item->requested = lt_answers_in(
			    ((struct lt_case *)lt_keymap_get(book->case_at, item->key))->tested);
		}
		sides[s].judge = lt_judge_new(contract->scheme, sides[s].cascade, sides[s].people);
	}
	g_autofree const struct lt_entry **entries =
	    g_new0(const struct lt_entry *, permit->sources->len + 1);
	g_autofree struct lt_answer *room = g_new(struct lt_answer, permit->sources->len);
	json_t *outcomes = json_array();
	for (guint i = 0; i < book->sample->audits->len; i++) {
		const struct lt_case *item = book->sample->audits->pdata[i];
		if (!item->tested || item->side == LT_SIDES || lt_keymap_get(judged, item->key))
			continue;
		const struct side *side = &sides[item->side];
		bool accepted;
		lt_cascade_find(side->cascade, item->key, entries);
		size_t tier = lt_route_item(permit, side->cascade, entries, room, &accepted);
		if (accepted)
			json_array_append_new(outcomes,
			    json_pack("[o, b]", lt_json_key(item->key),
			        lt_judge_is_wrong(side->judge, tier,
			            lt_keymap_get(side->people->item_at, item->key), entries[tier],
			            LT_REQUESTED_ANSWERS)));
	}
	for (enum lt_side s = 0; s < LT_SIDES; s++) {
		lt_judge_free(sides[s].judge);
		lt_people_free(sides[s].people);
		lt_cascade_free(sides[s].cascade);
	}
	return outcomes;
}

static void judge_for(const LtReview *review, const LtPermit *permit, const struct lt_contract *contract)
{
	const struct lt_book *book = review->book;
	g_autoptr(GArray) wrong = g_array_new(FALSE, FALSE, sizeof(bool));
	g_autoptr(LtKeymap) judged = judged_before(review->study, book, contract->id, wrong);
	json_auto_t *outcomes = judge_new_audits(review, permit, contract, judged);
	LT_EACH (outcome, outcomes)
		g_array_append_val(wrong, (bool){ json_is_true(json_array_get(outcome, 1)) });
	struct lt_audit audit =
	    lt_audit((bool *)wrong->data, wrong->len, contract->error, 1 - contract->confidence);
	if (json_array_size(outcomes) > 0 || audit.violated)
		lt_record(review->study, "audit",
		    json_pack("{s:s, s:o, s:s, s:s, s:o, s:o, s:o, s:O}", "schema", book->name, "sample",
		        lt_json_count(book->sample->number), "contract", contract->id, "status",
		        audit.violated ? "violated" : "holds", "audits", lt_json_count(audit.audits),
		        "errors", lt_json_count(audit.errors), "evidence", lt_json_figure(audit.evidence),
		        "outcomes", outcomes),
		    "%s of %s audited labels are wrong, against a target of %s.",
		    lt_format_count(audit.errors).text, lt_format_count(audit.audits).text,
		    lt_format_term(contract->error).text);
}

static void judge_audits(LtStudy *study, struct lt_book *book)
{
	if (book->sample->audits->len == 0 || !lt_book_has(book, LT_SELECTIVE_RISK))
		return;
	g_autoptr(LtReview) review =
	    lt_review_new(study, book, &(struct lt_agenda){ .kinds = LT_RULE_KINDS });
	if (!review->rule)
		return;
	LtPermit *permit = lt_review_permit(review);
	const struct lt_docket *docket = lt_findings_at(review, 0)->docket;
	for (guint i = 0; !book->violation && i < docket->contracts->len; i++)
		judge_for(review, permit, lt_docket_at(docket, i));
	lt_permit_free(permit);
	if (book->violation)
		lt_study_update(study);
}

json_t *lt_audit_study(LtStudy *study)
{
	json_t *verdicts = json_array();
	for (guint b = 0; b < study->books->len; b++) {
		struct lt_book *book = study->books->pdata[b];
		judge_audits(study, book);
		for (guint i = 0; i < book->contracts->len; i++) {
			const struct lt_contract *contract = book->contracts->pdata[i];
			if (contract->kind != LT_SELECTIVE_RISK)
				continue;
			json_t *verdict =
			    json_pack("{s:s, s:s}", "contract", contract->id, "schema", book->name);
			json_object_update_new(verdict, lt_audit_verdict(study, book, contract->id));
			json_array_append_new(verdicts, verdict);
		}
	}
	return verdicts;
}
