#include "cmd/core/risk.h"

#include <inttypes.h>

#include "cmd/core/sample-check.h"
#include "libio/number.h"
#include "libio/result.h"
#include "libstat/tails.h"

bool lt_lane_accepts(const struct lt_verdict *verdict, const struct lt_lane *lane)
{
	return lt_rule_gate(&verdict->rule, lane->tier, lane->label)->accepts;
}

struct lt_set lt_accepted(const struct lt_verdict *verdict, size_t tier)
{
	struct lt_set sum = { 0 };
	for (const struct lt_lane *lane = verdict->lanes; lane < verdict->lanes + verdict->lane_count;
	     lane++) {
		if ((tier != SIZE_MAX && lane->tier != tier) || !lt_lane_accepts(verdict, lane))
			continue;
		sum.items += lane->chosen->items;
		sum.n += lane->chosen->n;
		sum.errors += lane->chosen->errors;
		sum.dev += lane->chosen->dev;
		sum.extra += lane->chosen->extra;
	}
	return sum;
}

size_t lt_delivered(const struct lt_set *set)
{
	return set->items - set->n - set->dev - set->extra;
}

const char *lt_lane_class(const struct lt_risk *risk, const struct lt_lane *lane)
{
	const struct lt_class *known = lt_cascade_class(risk->judge->cascade, lane->tier, lane->label);
	return risk->contract.per_class && known ? known->spelling.text.at : NULL;
}

double lt_risk_share(const struct lt_risk *risk, size_t items)
{
	return (double)items / (double)MAX(risk->evidence->corpus.items, 1);
}

static json_t *describe_set(const struct lt_risk *risk, const struct lt_lane *lane, const struct lt_set *set)
{
	size_t lost = risk->evidence->sample.lost;
	double level = set->level > 0 ? set->level : risk->verdict.level;
	return json_pack("{s:s, s:s?, s:f, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:b}", "source",
	    risk->judge->cascade->names->pdata[lane->tier], "class", lt_lane_class(risk, lane), "threshold",
	    set->threshold, "n", lt_json_count(set->n + lost), "errors", lt_json_count(set->errors + lost),
	    "items", lt_json_count(set->items), "coverage", lt_json_figure(lt_risk_share(risk, set->items)),
	    "upper",
	    lt_json_figure(set->unequal ? NAN : lt_binom_upper(set->errors + lost, set->n + lost, level)),
	    "level", lt_json_figure(set->level > 0 ? set->level : NAN), "p",
	    lt_json_figure(set->level > 0 ? set->p : NAN), "passed", set->passed);
}

static json_t *describe_sample(const LtEvidence *evidence, const LtPeople *people)
{
	g_autofree char *digest = g_strdup_printf("%016" PRIx64, evidence->digest);
	g_autofree char *drawn = g_strdup_printf("%016" PRIx64, lt_draws_digest(people, people->last_draw));
	return json_pack("{s:o, s:o, s:o, s:o, s:o, s:b, s:o, s:s, s:s}", "cert",
	    lt_json_count(evidence->cert), "dev", lt_json_count(evidence->dev), "gaps",
	    lt_json_count(evidence->gaps + evidence->sample.lost), "untested", lt_json_count(evidence->extra),
	    "outside", lt_json_count(evidence->removed), "numbered", people->numbered, "last_draw",
	    lt_json_count(people->last_draw), "draws_digest", drawn, "digest", digest);
}

static json_t *metrics_of(const struct lt_risk *risk)
{
	const struct lt_verdict *verdict = &risk->verdict;
	const LtCascade *cascade = risk->judge->cascade;
	json_t *shares = json_object(), *delivered = json_object(), *thresholds = json_array(),
	       *failed = json_array(), *curve = json_array();
	for (size_t tier = 0; tier < cascade->tiers; tier++) {
		struct lt_set accepted = lt_accepted(verdict, tier);
		json_object_set_new(
		    shares, cascade->names->pdata[tier], lt_json_figure(lt_risk_share(risk, accepted.items)));
		json_object_set_new(
		    delivered, cascade->names->pdata[tier], lt_json_count(lt_delivered(&accepted)));
	}
	for (const struct lt_lane *lane = verdict->lanes; lane < verdict->lanes + verdict->lane_count;
	     lane++) {
		if (lane->chosen)
			json_array_append_new(lt_lane_accepts(verdict, lane) ? thresholds : failed,
			    describe_set(risk, lane, lane->chosen));
		for (size_t s = 0; s < lane->count; s++)
			json_array_append_new(curve, describe_set(risk, lane, &lane->sets[s]));
	}
	struct lt_set accepted = lt_accepted(verdict, SIZE_MAX);
	g_autoptr(GPtrArray) untested = lt_untested_classes(risk);
	return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "coverage",
	    lt_json_figure(lt_risk_share(risk, accepted.items)), "accepted_by_tier", shares,
	    "delivered_by_source", delivered, "measured_error",
	    lt_json_figure(accepted.n ? (double)accepted.errors / (double)accepted.n : NAN), "lowest_error",
	    lt_json_figure(verdict->outlook.lowest_error), "sample",
	    describe_sample(risk->evidence, risk->people), "thresholds", thresholds, "failed_thresholds",
	    failed, "untested_classes", lt_json_strings(untested), "curve", curve);
}

/* Completes a result of either kind, and releases the verdict. */
static json_t *conclude(struct lt_risk *risk, struct lt_result result, json_t *terms, GPtrArray *notes)
{
	const LtEvidence *evidence = risk->evidence;
	lt_evidence_notes(evidence, risk->people, notes);
	lt_judge_notes(risk->judge, notes);
	result.status = risk->verdict.outlook.status;
	result.labels_used = evidence->cert + evidence->dev;
	result.labels_needed = risk->verdict.outlook.labels_needed;
	result.labels_possible = evidence->corpus.items;
	result.notes = notes;
	json_object_update_new(terms, lt_describe_subject(risk->judge));
	json_t *json = lt_result_new(&result, metrics_of(risk), terms);
	lt_verdict_free(&risk->verdict);
	return json;
}

enum lt_method lt_choose_method(const LtJoin *join, const LtCascade *cascade, size_t wanted)
{
	enum lt_method method = wanted != LT_METHOD_BY_LABELS ? (enum lt_method)wanted
	    : join->people->has_dev                           ? LT_SPLIT
	                                                      : LT_POOLED;
	if (method == LT_POOLED && cascade->tiers > 1)
		lt_die(
		    "a cascade is tested by the split method, which needs dev labels; mark them with: lt-split --seed 1 LABELS");
	if (method == LT_SPLIT && !join->people->has_dev)
		lt_die("the split method needs dev labels; mark them with: lt-split --seed 1 LABELS");

	return method;
}

void lt_require_classes(const LtJudge *judge)
{
	enum lt_family family = judge->scheme->family;
	if ((family != LT_NOMINAL && family != LT_ORDINAL) || !lt_cascade_has_classes(judge->cascade))
		lt_die("--per-class needs nominal or ordinal labels, and at most %s classes",
		    lt_format_count(LT_MAX_CLASSES).text);
}

static json_t *selective_risk(const LtJoin *join, LtJudge *judge, const struct lt_risk_request *request)
{
	const struct lt_options *options = join->options;
	if (request->per_class)
		lt_require_classes(judge);
	enum lt_method method = lt_choose_method(join, judge->cascade, request->method);
	g_autoptr(LtEvidence) evidence =
	    lt_evidence_new(judge, join->people, fmax(request->threshold, 0), method == LT_SPLIT);
	LtSampleCheck *check = lt_begin_sample_check(evidence, join->people, options->threads);
	struct lt_risk risk = { .contract = { request->error, 1 - options->confidence, request->per_class,
		                    method },
		.confidence = options->confidence,
		.judge = judge,
		.people = join->people,
		.evidence = evidence };
	lt_need_memory(
	    lt_selective_risk(&risk.contract, &evidence->corpus, &evidence->sample, &risk.verdict));

	g_autofree char *statement = lt_risk_statement(&risk);
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
	lt_risk_notes(&risk, notes);
	const struct lt_result result = { .contract =
		                              options->contract ? options->contract : "selective_risk",
		.kind = "selective_risk",
		.schema = join->schema,
		.method = lt_method_names[method],
		.statement = statement,
		.confidence = options->confidence,
		.alpha = risk.contract.alpha };
	lt_end_sample_check(check, notes);
	return conclude(&risk, result,
	    json_pack("{s:f, s:b}", "error", request->error, "per_class", request->per_class), notes);
}

static json_t *threshold_legacy(const LtJoin *join, LtJudge *judge, const struct lt_risk_request *request)
{
	const struct lt_options *options = join->options;
	if (request->threshold > 0 && lt_cascade_tally(judge->cascade).with_confidence == 0)
		lt_die(
		    "%s: --threshold needs confidences, and there are none; name their column with --column confidence=NAME",
		    judge->cascade->file);
	g_autoptr(LtEvidence) evidence = lt_evidence_new(judge, join->people, 0, false);
	LtSampleCheck *check = lt_begin_sample_check(evidence, join->people, options->threads);
	struct lt_risk risk = { .contract.alpha = 1 - options->confidence,
		.judge = judge,
		.people = join->people,
		.evidence = evidence };
	lt_need_memory(
	    lt_fixed_threshold(request->threshold, &evidence->corpus, &evidence->sample, &risk.verdict));
	risk.verdict.level = risk.contract.alpha;

	g_autofree char *statement = lt_legacy_statement(&risk, request->threshold);
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
	const struct lt_result result = { .contract = options->contract && isnan(request->error)
		    ? options->contract
		    : "threshold_legacy",
		.kind = "threshold_legacy",
		.schema = join->schema,
		.method = "untested",
		.statement = statement,
		.confidence = options->confidence,
		.alpha = 0 };
	lt_end_sample_check(check, notes);
	return conclude(&risk, result, json_pack("{s:f}", "threshold", request->threshold), notes);
}

json_t *lt_certify(const LtJoin *join, const struct lt_risk_request *request)
{
	g_autoptr(LtCascade) cascade = lt_cascade_chosen(join->options, join->index, join->index_schema);
	lt_check_ids(cascade, join->people);
	g_autoptr(LtJudge) judge = lt_judge_new(join->options->scheme, cascade, join->people);
	json_t *results = json_array();
	if (!isnan(request->error))
		json_array_append_new(results, selective_risk(join, judge, request));
	judge->ties = 0;
	if (!isnan(request->threshold))
		json_array_append_new(results, threshold_legacy(join, judge, request));
	return results;
}
