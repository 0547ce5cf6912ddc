#include "cmd/study/amend.h"

#include "cmd/core/permit.h"
#include "cmd/core/risk.h"
#include "cmd/study/audits.h"
#include "cmd/study/history.h"
#include "cmd/study/view.h"
#include "libio/report/report.h"

#define COUNT(count) lt_format_count(count).text

/* Takes the accepted items that people have labelled since off the result's counts. Gives how many of them
 * were not picked at random. */
static size_t withdraw_labelled(
    const LtStudy *study, const struct lt_book *book, const json_t *entry, json_t *result)
{
	json_auto_t *results = json_pack("[O]", result);
	g_autoptr(GPtrArray) permits = lt_permits_from(results, NULL, lt_log_path(study->log));
	const LtPermit *permit = permits->pdata[0];
	g_autoptr(LtCascade) cascade =
	    lt_side_cascade(study->predictions, book->place, LT_SAMPLED, permit->sources);
	g_autoptr(LtKeymap) untested = lt_untested_in(study, entry);
	g_autofree const struct lt_entry **entries = g_new0(const struct lt_entry *, cascade->tiers + 1);
	g_autofree struct lt_answer *room = g_new(struct lt_answer, cascade->tiers);
	json_t *delivered = json_object_get(json_object_get(result, "metrics"), "delivered_by_source");
	size_t chosen = 0, draws = lt_get_count(entry, "draws");
	for (guint i = 0; i < book->cases->len; i++) {
		const struct lt_case *item = book->cases->pdata[i];
		bool was_drawn =
		    item->draw > 0 && item->draw <= draws && (item->tested || lt_needs_answer(book, item));
		if (!item->final || item->left || was_drawn || lt_keymap_get(untested, item->key) ||
		    !lt_cascade_find(cascade, item->key, entries))
			continue;
		bool accepted;
		size_t tier = lt_route_item(permit, cascade, entries, room, &accepted);
		if (!accepted)
			continue;
		const char *source = permit->sources->pdata[tier];
		json_object_set_new(
		    delivered, source, lt_json_count(MAX(lt_get_count(delivered, source), 1) - 1));
		chosen += !(item->tested && (item->draw || item->is_audit));
	}
	return chosen;
}

static void update_claim(
    const LtStudy *study, const struct lt_book *book, const json_t *entry, json_t *result)
{
	double confidence = lt_get_number(result, "confidence"), error = lt_get_number(result, "error");
	g_autofree char *before = lt_risk_claim(confidence, error, lt_result_delivered(result));
	size_t chosen = withdraw_labelled(study, book, entry, result),
	       remaining = lt_result_delivered(result);
	double bound =
	    chosen && remaining ? lt_bound_on_the_rest(error, remaining + chosen, remaining) : error;
	json_object_set_new(json_object_get(result, "metrics"), "error_bound", json_real(bound));
	g_autofree char *claim = lt_risk_claim(confidence, bound, remaining);
	const char *statement = lt_get_string(result, "statement");
	lt_result_restate(result, LT_MET, "%s%s", claim,
	    g_str_has_prefix(statement, before) ? statement + strlen(before) : "");
	if (chosen && remaining)
		lt_result_note(result,
		    "After the test, people labelled %s accepted item%s that %s not drawn at random. At worst those were the right ones, so the bound on the %s that remain is %s, not %s.",
		    COUNT(chosen), lt_plural(chosen), chosen == 1 ? "was" : "were", COUNT(remaining),
		    lt_format_term(bound).text, lt_format_term(error).text);
}

static void call_violated(const struct lt_book *book, const struct lt_findings *findings)
{
	const json_t *audit = book->violation;
	json_t *culprit = json_array_get(findings->results, 0);
	LT_EACH (result, findings->results)
		culprit = lt_same_member(result, audit, "contract") ? result : culprit;
	bool was_retested = lt_member_is(findings->entry, "event", "look") &&
	    lt_get_count(findings->entry, "sample") == book->sample->number;
	lt_result_restate(culprit, LT_VIOLATED,
	    "Audits show that accepted labels are wrong too often: %s of %s were. Nothing is accepted until a test on fresh draws from the whole corpus passes.%s%s",
	    COUNT(lt_get_count(audit, "errors")), COUNT(lt_get_count(audit, "audits")),
	    was_retested ? " The last did not. " : "",
	    was_retested ? lt_get_string(culprit, "statement") : "");
	json_object_del(culprit, "blocked_by");
	LT_EACH (result, findings->results) {
		json_t *metrics = json_object_get(result, "metrics");
		json_array_clear(json_object_get(metrics, "thresholds"));
		if (result != culprit && lt_result_status(result) == LT_STALE)
			lt_result_restate(result, LT_INSUFFICIENT,
			    "It waits for the same fresh draws as contract %s.",
			    lt_get_string(culprit, "contract"));
		if (result != culprit)
			json_object_set(result, "blocked_by", json_object_get(culprit, "contract"));
	}
}

/* Nothing is then drawn or tested, whatever the last result projected. */
static bool call_needless(const struct lt_book *book, json_t *result)
{
	if (!book->is_all_labelled || lt_result_is_met(result) || lt_result_status(result) > LT_INFEASIBLE)
		return false;
	bool has_labels = lt_get_count(result, "labels_used") > 0;
	lt_result_restate(result, lt_result_status(result),
	    "%s%sPeople have labelled every item, so no machine label is needed.",
	    has_labels ? lt_get_string(result, "statement") : "", has_labels ? " " : "");
	return true;
}

/* A ladder's result may be from well before the last label, so its own projection is not the plan. */
static void state_plan(const struct lt_book *book, const struct lt_findings *findings, json_t *result)
{
	size_t wanted = findings->decision.wanted, draws = lt_get_count(findings->entry, "draws");
	if (lt_result_status(result) != LT_INSUFFICIENT || wanted <= draws)
		return;
	const json_t *reachable = json_object_get(json_object_get(result, "projection"), "reachable");
	bool is_pilot = lt_get_count(json_object_get(findings->entry, "staging"), "next") > 0;
	if (draws == 0 && wanted < book->sizes.requested)
		lt_result_restate(result, LT_INSUFFICIENT,
		    "It waits for people to answer the first %s of the %s draws that were requested.",
		    COUNT(wanted), COUNT(book->sizes.requested));
	else if (draws == 0)
		lt_result_restate(result, LT_INSUFFICIENT,
		    "It waits for people to answer the first %s draws.", COUNT(wanted));
	else if (lt_has_rungs(lt_schedule_in(findings->entry)))
		lt_result_restate(result, LT_INSUFFICIENT, "%s %s next look is at %s draws.",
		    lt_get_string(result, "statement"),
		    is_pilot || json_is_true(reachable) ? "The" : "A larger sample may yet differ, and the",
		    COUNT(wanted));
	if (is_pilot || (draws == 0 && !json_is_false(reachable)))
		json_object_set_new(result, "projection",
		    json_pack("{s:o, s:b}", "labels_needed", lt_json_count(wanted), "reachable",
		        wanted <= book->sizes.items));
}

static void mark_provisional(const struct lt_book *book, const struct lt_findings *findings, json_t *result)
{
	bool is_narrow = json_is_number(json_object_get(result, "max_width")) && lt_result_is_met(result);
	/* A verdict may stand from an early rung. */
	size_t draws = MAX(lt_get_count(findings->entry, "draws"), book->sizes.ready);
	bool provisional = draws < book->sizes.planned && !is_narrow;
	json_object_set_new(result, "provisional", json_boolean(provisional));
	if (!provisional || lt_get_count(result, "labels_used") == 0 || lt_result_status(result) == LT_STALE)
		return;
	lt_result_restate(result, lt_result_status(result),
	    "%s This is provisional until the planned %s draws are answered.",
	    lt_get_string(result, "statement"), COUNT(book->sizes.planned));
	lt_result_note(result, "Stopping when provisional intervals look right would bias them.");
}

void lt_amend_results(const LtStudy *study, const struct lt_book *book, const struct lt_findings *findings)
{
	enum lt_kind kind = findings->docket->kind;
	LT_EACH (result, findings->results) {
		if (!(kind == LT_SELECTIVE_RISK && call_needless(book, result)))
			state_plan(book, findings, result);
		if (kind == LT_PPI || kind == LT_DISTRIBUTIONAL)
			mark_provisional(book, findings, result);
		if (kind != LT_SELECTIVE_RISK)
			continue;
		if (lt_result_is_met(result) && !json_object_get(result, "blocked_by"))
			update_claim(study, book, findings->entry, result);
		json_object_set_new(
		    result, "audits", lt_audit_verdict(study, book, lt_get_string(result, "contract")));
		json_object_set_new(result, "audit_history",
		    lt_audit_history(study, book, lt_get_string(result, "contract")));
	}
	if (kind == LT_SELECTIVE_RISK && book->violation)
		call_violated(book, findings);
}
