#include "cmd/study/examination.h"
#include "cmd/study/history.h"
#include "cmd/study/terms.h"
#include "libio/number.h"

/* The labelled items that a test did not use, which an exact rerun needs to know. */
static json_t *untested_items(const LtPeople *people)
{
	json_t *keys = json_array();
	for (guint i = 0; people->planned && i < people->items->len; i++) {
		const struct lt_item *item = lt_people_item(people, i);
		if (item->all.count > 0 && !lt_is_draw(item) && !item->left)
			json_array_append_new(keys, lt_json_key(item->key));
	}
	return keys;
}

/* What a pilot, or the test after it, needs in its entry; or NULL. */
static json_t *describe_staging(const LtExamination *examination, const struct lt_hearing *hearing)
{
	if (hearing->staging.planned == 0)
		return NULL;
	size_t pilot = hearing->staging.pilot;
	return json_pack("{s:o, s:o}", "planned", lt_json_count(hearing->staging.planned),
	    pilot ? "pilot" : "next",
	    lt_json_count(pilot ? pilot : lt_next_after_pilot(&examination->situation, hearing->next_draws)));
}

/* The body of an entry for a new test. Sets `event`. */
static json_t *run_test(
    const LtExamination *examination, const struct lt_decision *decision, const char **event)
{
	size_t draws = decision->draws, rung = decision->rung;
	const struct lt_docket *docket = &examination->sorted;
	enum lt_schedule schedule = examination->situation.schedule;
	size_t count = docket->contracts->len;
	g_autofree double *alphas = g_new(double, count);
	g_autofree size_t *looks = g_new(size_t, count);
	for (size_t i = 0; i < count; i++) {
		struct lt_spending spending =
		    lt_spending_of(examination->of_kind, examination->lineages->pdata[i]);
		struct lt_level level = lt_spend(&spending, schedule, examination->ground->sample, rung);
		alphas[i] = decision->portion * level.share * (1 - lt_docket_at(docket, i)->confidence);
		looks[i] = level.look;
	}
	struct lt_hearing hearing = { .alphas = alphas, .staging = decision->staging };
	LtPeople *people = lt_view(examination, draws, NULL);
	json_auto_t *results = lt_hear_people(examination, people, &hearing);
	bool is_risk = docket->kind == LT_SELECTIVE_RISK;
	*event = schedule == LT_ESTIMATE ? "estimate" : hearing.ran ? "look" : "untested";

	json_t *tests = json_array(), *body = json_deep_copy(examination->marks);
	for (size_t i = 0; i < count; i++) {
		json_t *result = json_array_get(results, i);
		if (schedule != LT_ESTIMATE) {
			json_object_set_new(
			    result, "look", hearing.ran ? lt_json_count(looks[i]) : json_null());
			json_object_set_new(result, "alpha", lt_json_figure(hearing.ran ? alphas[i] : 0));
		}
		json_array_append_new(tests,
		    json_pack("{s:s, s:o, s:f, s:o*, s:O}", "lineage", examination->lineages->pdata[i],
		        "terms", lt_terms_of(lt_docket_at(docket, i)), "level", alphas[i], "wrong",
		        is_risk && hearing.ran
		            ? lt_wrong_items(people, docket, i, examination->cascade, draws)
		            : NULL,
		        "result", result));
	}
	json_object_update_new(body,
	    json_pack("{s:s, s:o*, s:o*, s:o, s:o, s:o*, s:o*, s:o}", "schedule", lt_schedule_names[schedule],
	        "staging", describe_staging(examination, &hearing), "rung",
	        rung == LT_NO_RUNG ? NULL : lt_json_count(rung), "draws", lt_json_count(draws), "labels",
	        lt_label_marks(&examination->ground->join, docket, draws), "choice",
	        is_risk ? lt_json_digest(hearing.choice) : NULL, "untested",
	        lt_has_rule(lt_docket_at(docket, 0)) ? untested_items(people) : NULL, "tests", tests));
	lt_release_view(examination, people);
	return body;
}

/* The draws that were ready when an edit first added errors to a look. Logs them if that is now. */
static size_t first_edit(const LtExamination *examination, const json_t *look)
{
	const struct lt_ground *ground = examination->ground;
	for (size_t i = lt_log_length(ground->log); i-- > lt_get_count(look, "entry");) {
		const json_t *entry = lt_entry(ground->log, i);
		if (lt_member_is(entry, "event", "edit") &&
		    lt_get_count(entry, "of") == lt_get_count(look, "entry"))
			return lt_get_count(entry, "draws");
	}
	if (ground->may_test)
		lt_append_entry(ground->log, "edit",
		    json_pack("{s:s, s:O, s:o}", "schema", ground->join.schema, "of",
		        json_object_get(look, "entry"), "draws", lt_json_count(ground->sizes.ready)),
		    "An edit added errors to the look of entry %zu.", lt_get_count(look, "entry"));
	return ground->sizes.ready;
}

static struct lt_decision decide(LtExamination *examination)
{
	lt_review_looks(examination);
	struct lt_decision decision = lt_decide(&examination->situation);
	if (!decision.edited || decision.test)
		return decision;
	examination->situation.edited_at =
	    first_edit(examination, examination->entries->pdata[examination->entries->len - 1]);
	return lt_decide(&examination->situation);
}

static void call_stale(json_t *result, enum lt_change change)
{
	bool had_accepted = lt_result_is(result, "selective_risk") && lt_result_is_met(result) &&
	    !json_object_get(result, "blocked_by");
	const char *since = had_accepted ? "the test, so its labels are pending_recert" : "this result";
	if (change == LT_OTHER_SAMPLE)
		lt_result_restate(result, LT_STALE,
		    "The predictions have changed since %s. The new ones need fresh draws.", since);
	else
		lt_result_restate(result, LT_STALE, "%s changed since %s. Testing again takes another look.",
		    change == LT_OTHER_CASCADE ? "The cascade has"
		                               : "The predictions, their version or the scheme have",
		    since);
	json_object_del(result, "blocked_by");
	json_object_set_new(result, "projection", json_pack("{s:n, s:n}", "labels_needed", "reachable"));
}

static void add_notes(const LtExamination *examination, json_t *result, const struct lt_look *look)
{
	if (look->spent && look->edits == LT_MORE_ERRORS)
		lt_result_note(result,
		    "Since this look, edited answers have added errors to it. It stands until the next one, which comes once the labels have grown by a quarter, or no more are coming.");
	else if (look->edits == LT_NO_MORE_ERRORS)
		lt_result_note(result,
		    "Answers were edited since this look. None of its tests sees more errors, so it stands.");
	if (look->other_dev_rule)
		lt_result_note(result,
		    "Dev now picks another rule. This result stands; --retest tests that rule at the next look.");
	if (examination->ground->cert_only)
		lt_result_note(result,
		    "The predictions changed after answers were read, and may have been tuned on dev, so this rests on the cert draws alone. If they were not, declare the source untuned: true.");
	for (size_t tier = 0; tier < examination->cascade->tiers; tier++)
		if (lt_is_untuned(examination->ground, examination->cascade->names->pdata[tier]))
			lt_result_note(result,
			    "The source %s is declared untuned: true. Its user vouches that it was not chosen or tuned on these answers.",
			    lt_q(examination->cascade->names->pdata[tier]));
}

/* The results in the docket's order, under today's ids. `look` is NULL for a body that was not logged. */
static json_t *results_from(const LtExamination *examination, const json_t *entry, const struct lt_look *look)
{
	const struct lt_docket *docket = examination->docket;
	bool is_stale = look && look->change != LT_UNCHANGED;
	json_t *results = json_array();
	for (guint i = 0; i < docket->contracts->len; i++) {
		guint place = 0;
		g_ptr_array_find(examination->sorted.contracts, docket->contracts->pdata[i], &place);
		const json_t *test = is_stale ? lt_test_of(entry, examination->lineages->pdata[place])
		                              : lt_logged_test(entry, place);
		json_t *result =
		    json_deep_copy(json_object_get(test ? test : lt_logged_test(entry, 0), "result"));
		json_object_set_new(result, "contract", json_string(lt_docket_at(docket, i)->id));
		if (is_stale)
			call_stale(result, look->change);
		else if (look)
			add_notes(examination, result, look);
		json_object_set_new(result, "log",
		    json_pack("{s:O?, s:s, s:o}", "entry", json_object_get(entry, "entry"), "last_hash",
		        lt_log_last_hash(examination->ground->log), "looks",
		        lt_describe_looks(examination->of_kind, examination->lineages->pdata[place])));
		json_array_append_new(results, result);
	}
	return results;
}

/* An earlier sample's result shows as stale until the fresh draws have had a look, or are all in and too few
 * for one. */
static bool awaits_fresh_draws(const struct lt_ground *ground, const struct lt_findings *findings)
{
	const struct lt_decision *decision = &findings->decision;
	bool are_all_in = ground->sizes.ready >= MAX(decision->wanted, 1) && !decision->test;
	return ground->has_other_predictions && findings->docket->kind != LT_THRESHOLD_LEGACY &&
	    decision->outdated != LT_NO_LOOK && !are_all_in;
}

struct lt_findings lt_examine(const struct lt_ground *ground, const struct lt_docket *docket, json_t *rule)
{
	g_autoptr(LtExamination) examination = lt_examination_new(ground, docket, rule);
	struct lt_findings findings = { .docket = docket };
	const char *event;
	for (size_t tests = 0; (findings.decision = decide(examination)).test && ground->may_test; tests++) {
		if (tests > 2 * (size_t)LT_RUNGS)
			lt_die("%s: contract %s is due again after each test; this is a bug",
			    lt_log_path(ground->log), lt_q(lt_docket_at(docket, 0)->id));
		json_t *body = run_test(examination, &findings.decision, &event);
		const json_t *result = lt_logged_result(body, 0);
		lt_append_entry(ground->log, event, body, "%s", lt_get_string(result, "statement"));
	}
	size_t shown = findings.decision.standing;
	if (awaits_fresh_draws(ground, &findings))
		shown = findings.decision.outdated;
	/* An estimate is stale too, until a run redoes it. */
	size_t last = examination->looks->len - 1;
	if (shown == LT_NO_LOOK && examination->looks->len > 0 &&
	    examination->situation.schedule == LT_ESTIMATE && docket->kind != LT_THRESHOLD_LEGACY &&
	    g_array_index(examination->looks, struct lt_look, last).change == LT_OTHER_PREDICTIONS)
		shown = last;
	if (shown == LT_NO_LOOK) {
		json_auto_t *body =
		    run_test(examination, &(struct lt_decision){ .rung = LT_NO_RUNG, .portion = 1 }, &event);
		findings.results = results_from(examination, body, NULL);
		return findings;
	}
	findings.entry = examination->entries->pdata[shown];
	const struct lt_look *look = &g_array_index(examination->looks, struct lt_look, shown);
	findings.results = results_from(examination, findings.entry, look);
	findings.other_dev_rule = look->other_dev_rule;
	return findings;
}

char *lt_recompute(const struct lt_ground *ground, const struct lt_findings *findings, json_t *rule)
{
	const json_t *entry = findings->entry;
	g_autoptr(LtExamination) examination = lt_examination_new(ground, findings->docket, rule);
	lt_review_looks(examination);
	guint place;
	if (!entry || !g_ptr_array_find(examination->entries, entry, &place))
		return g_strdup("it has no logged result yet");
	const struct lt_look *look = &g_array_index(examination->looks, struct lt_look, place);
	if (look->change != LT_UNCHANGED || (look->spent && look->edits == LT_MORE_ERRORS))
		return g_strdup(look->change != LT_UNCHANGED
		        ? "its result is stale"
		        : "edited answers have added errors to its look");
	/* Edits that added no error leave a look standing, which lt_review_looks has just confirmed. A test
	 * that could not run claims nothing. */
	json_auto_t *labels = lt_label_marks(&ground->join, findings->docket, look->draws);
	if (!json_equal(labels, json_object_get(entry, "labels")))
		return NULL;
	json_auto_t *results = lt_hear_again(examination, entry, look->draws, true, NULL);
	for (size_t i = 0; i < json_array_size(results); i++) {
		const json_t *now = json_array_get(results, i), *then = lt_logged_result(entry, i);
		if (!lt_same_member(now, then, "status") || !lt_same_member(now, then, "metrics"))
			return g_strdup_printf(
			    "the inputs do not give the result of entry %zu", lt_get_count(entry, "entry"));
	}
	return NULL;
}
