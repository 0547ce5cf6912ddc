/* From the log's entries to the looks that libstat/policy decides on. */
#include "cmd/study/examination.h"

#include "cmd/study/history.h"
#include "cmd/study/terms.h"
#include "libstat/policy/requests.h"
#include "libstat/settest.h"

static int by_terms(const void *left, const void *right)
{
	json_auto_t *a = lt_terms_of(*(const struct lt_contract *const *)left),
	            *b = lt_terms_of(*(const struct lt_contract *const *)right);
	g_autofree char *first = json_dumps(a, 0), *second = json_dumps(b, 0);
	return strcmp(first, second);
}

/* How top-ups are drawn, which settles an estimate's probabilities; or NULL. */
static json_t *top_up_design(const struct lt_ground *ground, const struct lt_docket *docket)
{
	const struct lt_humans *humans = ground->sample > 0 ? &ground->config->humans : NULL;
	if (docket->kind != LT_PPI || !humans || !(humans->min_per_group || humans->uncertain))
		return NULL;
	return json_pack("[s?, o, b]", humans->by, lt_json_count(humans->min_per_group), humans->uncertain);
}

LtExamination *lt_examination_new(
    const struct lt_ground *ground, const struct lt_docket *docket, json_t *rule)
{
	const struct lt_contract *first = lt_docket_at(docket, 0);
	LtExamination *examination = g_new0(LtExamination, 1);
	examination->ground = ground;
	examination->docket = docket;
	LtCascade *cascade = examination->cascade = lt_cascade_new(
	    ground->join.options, ground->join.index, ground->join.index_schema, first->cascade);
	examination->sorted = *docket;
	examination->sorted.contracts = g_ptr_array_new();
	for (guint i = 0; i < docket->contracts->len; i++) {
		/* A judge settles the family and the tolerance, which are among the terms. */
		lt_judge_free(lt_judge_new(lt_docket_at(docket, i)->scheme, cascade, ground->join.people));
		g_ptr_array_add(examination->sorted.contracts, docket->contracts->pdata[i]);
	}
	g_ptr_array_sort(examination->sorted.contracts, by_terms);
	bool follows_rule = rule && cascade->tiers > 1 &&
	    (docket->kind == LT_PPI || (docket->kind == LT_DISTRIBUTIONAL && isnan(first->max_distance)));
	examination->rule = follows_rule ? json_pack("[O]", rule) : NULL;
	examination->marks = json_pack("{s:s, s:s, s:o, s:o, s:o, s:{s:f, s:O*, s:o*, s:o*}}", "schema",
	    ground->join.schema, "kind", lt_kind_names[docket->kind], "sample", lt_json_count(ground->sample),
	    "cascade", lt_json_strings(cascade->names), "subject", lt_subject_marks(ground, first, cascade),
	    "setting", "floor", docket->kind == LT_SELECTIVE_RISK ? docket->floor : 0.0, "rule",
	    json_object_get(json_object_get(follows_rule ? rule : NULL, "metrics"), "thresholds"), "top_ups",
	    top_up_design(ground, docket), "cert_only", ground->cert_only ? json_true() : NULL);
	examination->lineages = g_ptr_array_new_with_free_func(g_free);
	examination->entries = g_ptr_array_new();
	examination->looks = g_array_new(FALSE, FALSE, sizeof(struct lt_look));
	return examination;
}

void lt_examination_free(LtExamination *examination)
{
	g_array_unref(examination->looks);
	g_ptr_array_unref(examination->entries);
	g_ptr_array_unref(examination->lineages);
	g_clear_pointer(&examination->of_kind, g_ptr_array_unref);
	json_decref(examination->marks);
	json_decref(examination->rule);
	g_ptr_array_unref(examination->sorted.contracts);
	lt_cascade_free(examination->cascade);
	g_free(examination);
}

LtPeople *lt_view(const LtExamination *examination, size_t draws, const json_t *entry)
{
	const struct lt_ground *ground = examination->ground;
	return ground->view ? ground->view(ground->data, lt_docket_at(examination->docket, 0), draws, entry)
	                    : ground->join.people;
}

void lt_release_view(const LtExamination *examination, LtPeople *people)
{
	if (examination->ground->view)
		lt_people_free(people);
}

json_t *lt_hear_people(const LtExamination *examination, LtPeople *people, struct lt_hearing *hearing)
{
	LtJoin join = examination->ground->join;
	join.people = people;
	hearing->rule = (struct lt_given_rule){ examination->rule, lt_log_path(examination->ground->log) };
	return lt_hear(&examination->sorted, &join, hearing);
}

json_t *lt_hear_again(
    const LtExamination *examination, const json_t *entry, size_t draws, bool as_then, uint64_t *choice)
{
	size_t count = examination->sorted.contracts->len;
	g_autofree double *alphas = g_new(double, count);
	for (size_t i = 0; i < count; i++)
		if (!((alphas[i] = lt_get_number(lt_logged_test(entry, i), "level")) > 0 && alphas[i] < 1))
			lt_die_of_entry(examination->ground->log, entry);
	const json_t *staging = json_object_get(entry, "staging");
	struct lt_hearing hearing = { .alphas = alphas,
		.staging = { lt_get_count(staging, "planned"), lt_get_count(staging, "pilot") } };
	LtPeople *people = lt_view(examination, draws, as_then ? entry : NULL);
	json_t *results = lt_hear_people(examination, people, &hearing);
	lt_release_view(examination, people);
	if (choice)
		*choice = hearing.choice;
	return results;
}

static enum lt_change change_since(const LtExamination *examination, const json_t *entry)
{
	static const char *const marks[] = { [LT_OTHER_TERMS] = "setting",
		[LT_OTHER_PREDICTIONS] = "subject",
		[LT_OTHER_CASCADE] = "cascade",
		[LT_OTHER_SAMPLE] = "sample" };
	for (enum lt_change change = LT_OTHER_SAMPLE; change > LT_UNCHANGED; change--)
		if (!lt_same_member(entry, examination->marks, marks[change]))
			return change;
	const struct lt_docket *docket = &examination->sorted;
	bool same = json_array_size(json_object_get(entry, "tests")) == docket->contracts->len;
	for (guint i = 0; same && i < docket->contracts->len; i++) {
		json_auto_t *terms = lt_terms_of(lt_docket_at(docket, i));
		same = json_equal(terms, json_object_get(lt_logged_test(entry, i), "terms"));
	}
	return same ? LT_UNCHANGED : LT_OTHER_TERMS;
}

static bool edits_add_errors(
    const LtExamination *examination, const json_t *entry, const struct lt_look *look)
{
	const struct lt_docket *docket = &examination->sorted;
	if (!look->spent)
		return true;
	if (docket->kind != LT_SELECTIVE_RISK) {
		json_auto_t *results = lt_hear_again(examination, entry, look->draws, false, NULL);
		return look->status == LT_MET && !lt_result_is_met(json_array_get(results, 0));
	}
	const struct lt_ground *ground = examination->ground;
	LtPeople *people = lt_view(examination, look->draws, NULL);
	bool more = false;
	for (guint i = 0; !more && i < docket->contracts->len; i++) {
		json_auto_t *wrong = lt_wrong_items(people, docket, i, examination->cascade, look->draws);
		more = lt_has_more_errors(
		    ground->log, entry, lt_logged_test(entry, i), wrong, examination->cascade);
	}
	lt_release_view(examination, people);
	return more;
}

static void compare_labels(const LtExamination *examination, const json_t *entry, struct lt_look *look)
{
	const struct lt_ground *ground = examination->ground;
	size_t horizon = MAX(look->draws,
	    ground->sizes.occasion == LT_WHEN_DUE ? ground->sizes.ready : ground->sizes.answered);
	const json_t *then = json_object_get(entry, "labels");
	json_auto_t *tested = lt_label_marks(&ground->join, examination->docket, look->draws),
	            *all = lt_label_marks(&ground->join, examination->docket, horizon);
	look->edits = lt_same_member(then, tested, "cert") ? LT_UNEDITED
	    : edits_add_errors(examination, entry, look)   ? LT_MORE_ERRORS
	                                                   : LT_NO_MORE_ERRORS;
	look->has_every_label = lt_same_member(then, all, "items");
	if (!look->has_every_label || lt_same_member(then, all, "dev"))
		return;
	uint64_t choice;
	json_decref(lt_hear_again(examination, entry, horizon, false, &choice));
	json_auto_t *chosen = lt_json_digest(choice);
	look->other_dev_rule = !json_equal(chosen, json_object_get(entry, "choice"));
}

static struct lt_look look_of(const LtExamination *examination, const json_t *entry)
{
	struct lt_look look = { .spent = lt_member_is(entry, "event", "look"),
		.draws = lt_get_count(entry, "draws"),
		.rung = lt_rung_in(entry),
		.next = lt_get_count(json_object_get(entry, "staging"), "next"),
		.status = LT_MET,
		.change = change_since(examination, entry) };
	const json_t *tests = json_object_get(entry, "tests");
	LT_EACH (test, tests) {
		const json_t *result = json_object_get(test, "result");
		if (!json_is_array(json_object_get(result, "notes")))
			lt_die_of_entry(examination->ground->log, entry);
		look.status = MAX(look.status, lt_result_status(result));
		look.needed =
		    MAX(look.needed, lt_get_count(json_object_get(result, "projection"), "labels_needed"));
	}
	const json_t *result = lt_logged_result(entry, 0),
	             *passed = json_object_get(json_object_get(result, "metrics"), "thresholds");
	LT_EACH (set, passed)
		look.covered += lt_get_count(set, "items");
	/* The coverage is of the corpus that was tested, which lacks the items that had labels before. */
	double coverage = lt_get_number(json_object_get(result, "metrics"), "coverage");
	if (coverage > 0 && coverage < 1)
		look.uncovered = (size_t)round((double)look.covered * (1 / coverage - 1));
	return look;
}

static enum lt_schedule schedule_for(const LtExamination *examination)
{
	const struct lt_docket *docket = examination->docket;
	const struct lt_ground *ground = examination->ground;
	bool is_test = docket->kind == LT_SELECTIVE_RISK || docket->kind == LT_NO_WORSE_THAN_HUMAN ||
	    !isnan(lt_docket_at(docket, 0)->max_distance);
	if (!is_test)
		return LT_ESTIMATE;
	/* Only a study fixes the rungs before any label is seen. */
	if (ground->sample == 0 || lt_uses_dev(docket, ground->join.people))
		return LT_SERIES;
	return docket->kind == LT_SELECTIVE_RISK && ground->sizes_itself ? LT_STAGES : LT_LADDER;
}

static bool wants_planned_size(const struct lt_contract *contract)
{
	return contract->kind == LT_DISTRIBUTIONAL ||
	    (contract->kind == LT_PPI && isnan(contract->max_width));
}

static void set_goals(const LtExamination *examination, struct lt_situation *situation)
{
	const struct lt_docket *docket = examination->docket;
	const struct lt_contract *first = lt_docket_at(docket, 0);
	for (guint i = 0; docket->kind == LT_SELECTIVE_RISK && i < docket->contracts->len; i++) {
		const struct lt_contract *contract = lt_docket_at(docket, i);
		if (i == 0 ||
		    lt_fewest_labels(contract->error, 1 - contract->confidence) >
		        lt_fewest_labels(situation->error, situation->delta)) {
			situation->error = contract->error;
			situation->delta = 1 - contract->confidence;
		}
	}
	for (guint i = 0; examination->ground->sample > 0 && i < examination->ground->contracts->len; i++)
		if (wants_planned_size(examination->ground->contracts->pdata[i]))
			situation->free = situation->planned;
	if (wants_planned_size(first))
		situation->least = situation->planned;
	if (docket->kind == LT_THRESHOLD_LEGACY)
		situation->least = lt_rung_size(0, situation->planned, situation->items);
}

void lt_review_looks(LtExamination *examination)
{
	const struct lt_ground *ground = examination->ground;
	const struct lt_docket *docket = &examination->sorted;
	g_clear_pointer(&examination->of_kind, g_ptr_array_unref);
	const GPtrArray *of_kind = examination->of_kind = lt_entries_for(ground, docket->kind);
	g_ptr_array_set_size(examination->lineages, 0);
	g_ptr_array_set_size(examination->entries, 0);
	g_array_set_size(examination->looks, 0);
	for (guint i = 0; i < docket->contracts->len; i++)
		g_ptr_array_add(
		    examination->lineages, lt_lineage_of(ground, of_kind, lt_docket_at(docket, i), i));
	for (guint e = 0; e < of_kind->len; e++) {
		bool is_ours = false;
		for (guint i = 0; i < examination->lineages->len; i++)
			is_ours = is_ours || lt_test_of(of_kind->pdata[e], examination->lineages->pdata[i]);
		if (!is_ours)
			continue;
		struct lt_look look = look_of(examination, of_kind->pdata[e]);
		if (look.change == LT_UNCHANGED)
			compare_labels(examination, of_kind->pdata[e], &look);
		g_ptr_array_add(examination->entries, of_kind->pdata[e]);
		g_array_append_val(examination->looks, look);
	}
	examination->situation = ground->sizes;
	examination->situation.schedule = schedule_for(examination);
	examination->situation.looks = (struct lt_look *)examination->looks->data;
	examination->situation.count = examination->looks->len;
	set_goals(examination, &examination->situation);
}
