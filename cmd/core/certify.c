/* Running the test of a rule. */
#include "cmd/core/risk.h"
#include "cmd/core/sample-check.h"
#include "libio/pipeline.h"
#include "libio/report/report.h"

enum lt_method lt_choose_method(const LtJoin *join, const LtCascade *cascade, size_t wanted, bool per_class)
{
	enum lt_method method = wanted != LT_METHOD_BY_LABELS ? (enum lt_method)wanted
	    : join->people->has_dev                           ? LT_SPLIT
	                                                      : LT_POOLED;
	if (method == LT_POOLED && per_class && cascade->tiers > 1)
		lt_die(
		    "a cascade with a rule per class is tested by the split method, which needs dev labels; mark them with: lt-split --seed 1 LABELS");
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

struct member {
	const struct lt_contract *contract;
	LtJudge *judge;
	LtEvidence *evidence;
	struct lt_risk risk;
	bool ran;
	double coverage_alone; /* NaN unless it would pass but for the others */
};

static void gather(struct member *member, const LtJoin *join, const LtCascade *cascade,
    const struct lt_shared_rule *rule, size_t place)
{
	const struct lt_contract *contract = member->contract = rule->contracts[place];
	size_t wanted = LT_METHOD_BY_LABELS;
	bool per_class = false;
	for (size_t i = 0; i < rule->count; i++) {
		wanted = MIN(wanted, rule->contracts[i]->method);
		per_class = per_class || rule->contracts[i]->per_class;
	}
	member->judge = lt_judge_new(contract->scheme, cascade, join->people);
	if (per_class)
		lt_require_classes(member->judge);
	enum lt_method method = lt_choose_method(join, cascade, wanted, per_class);
	member->evidence = lt_evidence_new(member->judge, join->people, rule->floor, method == LT_SPLIT);
	member->risk =
	    (struct lt_risk){ .contract = { .error = contract->error,
		                  .alpha = rule->alphas ? rule->alphas[place] : 1 - contract->confidence,
		                  .per_class = per_class,
		                  .method = method,
		                  .staging = rule->staging },
		    .confidence = contract->confidence,
		    .logged = rule->alphas != NULL,
		    .judge = member->judge,
		    .people = join->people,
		    .evidence = member->evidence };
	member->coverage_alone = NAN;
}

struct testing {
	struct member *members;
	const struct lt_shared_rule *rule;
	size_t threads;
};

static void test(struct member *members, size_t place, const struct lt_shared_rule *rule)
{
	struct member *member = &members[place];
	struct lt_risk *risk = &member->risk;
	const LtEvidence *evidence = member->evidence;
	g_autofree struct lt_partner *partners = g_new(struct lt_partner, rule->count);
	struct lt_risk_contract shared = risk->contract;
	shared.partners = partners;
	for (size_t i = 0; i < rule->count; i++)
		if (i != place)
			partners[shared.partner_count++] =
			    (struct lt_partner){ members[i].risk.contract.error,
				    members[i].risk.contract.alpha, &members[i].evidence->sample };
	lt_need_memory(lt_selective_risk(&shared, &evidence->corpus, &evidence->sample, &risk->verdict));
	member->ran = lt_verdict_ran(&shared, &risk->verdict);
	if (rule->count == 1 || risk->verdict.outlook.status == LT_MET)
		return;

	/* Which of the contracts are in the way shows when each is tried alone. No label is accepted on that.
	 */
	struct lt_verdict alone;
	lt_need_memory(lt_selective_risk(&risk->contract, &evidence->corpus, &evidence->sample, &alone));
	if (alone.outlook.status != LT_MET)
		risk->verdict.outlook = alone.outlook;
	else
		member->coverage_alone = lt_risk_share(risk, lt_accepted(&alone, SIZE_MAX).items);
	lt_verdict_free(&alone);
}

static void test_some(void *data, size_t thread)
{
	const struct testing *testing = data;
	for (size_t i = thread; i < testing->rule->count; i += testing->threads)
		test(testing->members, i, testing->rule);
}

/* The first that fails alone; or if they fail only together, the strictest. */
static const struct member *blocker_of(const struct member *members, size_t count)
{
	const struct member *blocker = members;
	for (const struct member *member = members; member < members + count; member++) {
		bool fails = isnan(member->coverage_alone), best_fails = isnan(blocker->coverage_alone);
		if (fails != best_fails ? fails : member->contract->error < blocker->contract->error)
			blocker = member;
	}
	return blocker;
}

static json_t *result_of(
    struct member *member, const struct member *blocker, const LtJoin *join, GPtrArray *notes)
{
	const struct lt_contract *contract = member->contract;
	struct lt_risk *risk = &member->risk;
	bool is_blocked = member != blocker && !isnan(member->coverage_alone);
	g_autofree char *statement = !is_blocked
	    ? lt_risk_statement(risk)
	    : g_strdup_printf(
	          "Alone, it would accept %s of the corpus at an error of %s. But it shares its rule with contract %s, which blocks it, so no machine label is accepted.",
	          lt_format_percent(member->coverage_alone).text, lt_format_term(contract->error).text,
	          blocker->contract->id);
	/* A test that could not run spends no look, so nothing is met by it. */
	if (is_blocked)
		risk->verdict.outlook = (struct lt_outlook){ member->ran ? LT_MET : LT_INSUFFICIENT,
			LT_NO_OBSTACLE, NAN, 0, NAN };
	const struct lt_result result = { .contract = contract->id,
		.kind = lt_kind_names[contract->kind],
		.schema = join->schema,
		.method = lt_method_names[risk->contract.method],
		.statement = statement,
		.confidence = contract->confidence,
		.alpha = risk->contract.alpha };
	return lt_risk_result(risk, result,
	    json_pack("{s:f, s:b, s:s*}", "error", contract->error, "per_class", risk->contract.per_class,
	        "blocked_by", is_blocked ? blocker->contract->id : NULL),
	    notes);
}

json_t *lt_certify(const LtJoin *join, struct lt_shared_rule *rule)
{
	g_autoptr(LtCascade) cascade = lt_cascade_chosen(join->options, join->index, join->index_schema);
	lt_check_ids(cascade, join->people);
	g_autofree struct member *members = g_new(struct member, rule->count);
	for (size_t i = 0; i < rule->count; i++)
		gather(&members[i], join, cascade, rule, i);
	LtSampleCheck *check =
	    lt_begin_sample_check(members[0].evidence, join->people, join->options->threads);
	struct testing testing = { members, rule, MIN(rule->count, join->options->threads) };
	lt_in_parallel(testing.threads, test_some, &testing);
	rule->ran = members->ran;
	rule->choice = members->risk.verdict.choice;
	rule->next_draws = members->risk.verdict.next_draws;
	g_autoptr(GPtrArray) doubts = g_ptr_array_new_with_free_func(g_free);
	lt_end_sample_check(check, doubts);

	const struct member *blocker = blocker_of(members, rule->count);
	json_t *results = json_array();
	for (struct member *member = members; member < members + rule->count; member++) {
		g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
		lt_risk_notes(&member->risk, notes);
		for (guint i = 0; i < doubts->len; i++)
			g_ptr_array_add(notes, g_strdup(doubts->pdata[i]));
		if (rule->count > 1)
			g_ptr_array_add(notes,
			    g_strdup_printf(
			        "%zu contracts share this rule: a threshold passes only if each one's test does.",
			        rule->count));
		json_array_append_new(results, result_of(member, blocker, join, notes));
		lt_evidence_free(member->evidence);
		lt_judge_free(member->judge);
	}
	return results;
}

json_t *lt_legacy_result(const LtJoin *join, const struct lt_contract *contract)
{
	g_autoptr(LtCascade) cascade = lt_cascade_chosen(join->options, join->index, join->index_schema);
	lt_check_ids(cascade, join->people);
	g_autoptr(LtJudge) judge = lt_judge_new(contract->scheme, cascade, join->people);
	if (contract->threshold > 0 && lt_cascade_tally(cascade).with_confidence == 0)
		lt_die(
		    "%s: --threshold needs confidences, and there are none; name their column with --column confidence=NAME",
		    cascade->file);
	g_autoptr(LtEvidence) evidence = lt_evidence_new(judge, join->people, 0, false);
	LtSampleCheck *check = lt_begin_sample_check(evidence, join->people, join->options->threads);
	struct lt_risk risk = { .contract.alpha = 1 - contract->confidence,
		.judge = judge,
		.people = join->people,
		.evidence = evidence };
	lt_need_memory(
	    lt_fixed_threshold(contract->threshold, &evidence->corpus, &evidence->sample, &risk.verdict));
	risk.verdict.level = risk.contract.alpha;

	g_autofree char *statement = lt_legacy_statement(&risk, contract->threshold);
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
	const struct lt_result result = { .contract = contract->id,
		.kind = lt_kind_names[contract->kind],
		.schema = join->schema,
		.method = "untested",
		.statement = statement,
		.confidence = contract->confidence,
		.alpha = 0 };
	lt_end_sample_check(check, notes);
	return lt_risk_result(&risk, result, json_pack("{s:f}", "threshold", contract->threshold), notes);
}
