/* From a verdict to its result. */
#include "cmd/core/risk.h"

#include "cmd/core/discord.h"
#include "cmd/core/reliability.h"
#include "libio/number.h"
#include "libio/result.h"

bool lt_lane_accepts(const struct lt_verdict *verdict, const struct lt_lane *lane)
{
	return lt_rule_gate(&verdict->rule, lane->tier, lane->label)->accepts;
}

struct lt_set lt_accepted(const struct lt_verdict *verdict, size_t tier)
{
	struct lt_set sum = { 0 };
	for (const struct lt_lane *lane = verdict->lanes; lane < verdict->lanes + verdict->lane_count;
	     lane++) {
		const struct lt_set *set =
		    tier == SIZE_MAX ? lane->chosen : lt_chosen_part(verdict, lane, tier);
		if (!set || !lt_lane_accepts(verdict, lane))
			continue;
		sum.items += set->items;
		sum.n += set->n;
		sum.errors += set->errors;
		sum.dev += set->dev;
		sum.extra += set->extra;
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

/* `part` is what a tier has of a set, which is all of it but in a pooled cascade. */
static json_t *describe_set(const struct lt_risk *risk, const struct lt_lane *lane, const struct lt_set *set,
    size_t tier, const struct lt_set *part)
{
	size_t lost = risk->evidence->sample.lost;
	double level = set->level > 0 ? set->level : risk->verdict.level;
	return json_pack("{s:s, s:s?, s:f, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:b}", "source",
	    risk->judge->cascade->names->pdata[tier], "class", lt_lane_class(risk, lane), "threshold",
	    part->threshold, "n", lt_json_count(part->n + lost), "errors", lt_json_count(part->errors + lost),
	    "items", lt_json_count(part->items), "coverage", lt_json_figure(lt_risk_share(risk, part->items)),
	    "upper", lt_json_figure(lt_set_upper(set, lost, level)), "level",
	    lt_json_figure(set->level > 0 ? set->level : NAN), "p",
	    lt_json_figure(set->level > 0 ? set->p : NAN), "passed", set->passed);
}

/* A test after a pilot has more candidates than a curve needs. */
static void add_to_curve(const struct lt_risk *risk, const struct lt_lane *lane, json_t *curve)
{
	size_t stride = risk->contract.staging.pilot ? (lane->count + 99) / 100 : 1;
	for (size_t s = 0; s < lane->count; s++) {
		const struct lt_set *set = &lane->sets[s];
		if ((lane->count - 1 - s) % stride == 0 || set == lane->chosen ||
		    (set->level > 0 && !set->passed))
			json_array_append_new(curve, describe_set(risk, lane, set, lane->tier, set));
	}
}

static json_t *describe_sample(const LtEvidence *evidence, const LtPeople *people)
{
	return json_pack("{s:o, s:o, s:o, s:o, s:o, s:b, s:o, s:o, s:o}", "cert",
	    lt_json_count(evidence->cert), "dev", lt_json_count(evidence->dev), "gaps",
	    lt_json_count(evidence->gaps + evidence->sample.lost), "untested", lt_json_count(evidence->extra),
	    "outside", lt_json_count(evidence->outside), "numbered", people->numbered, "last_draw",
	    lt_json_count(people->last_draw), "draws_digest",
	    lt_json_digest(lt_draws_digest(people, people->last_draw)), "digest",
	    lt_json_digest(evidence->digest));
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
		for (size_t tier = 0; tier < cascade->tiers; tier++) {
			const struct lt_set *part = lt_chosen_part(verdict, lane, tier);
			if (part)
				json_array_append_new(lt_lane_accepts(verdict, lane) ? thresholds : failed,
				    describe_set(risk, lane, lane->chosen, tier, part));
		}
		add_to_curve(risk, lane, curve);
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

json_t *lt_risk_result(struct lt_risk *risk, struct lt_result result, json_t *terms, GPtrArray *notes)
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
	json_object_set_new(json, "reliability", lt_describe_reliability(evidence));
	if (lt_result_is(json, lt_kind_names[LT_SELECTIVE_RISK]))
		lt_add_discord(json, risk->judge, risk->contract.error);
	lt_verdict_free(&risk->verdict);
	return json;
}
