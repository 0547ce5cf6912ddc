#include "cmd/study/review.h"

#include "cmd/core/results.h"
#include "cmd/study/amend.h"
#include "cmd/study/ledger.h"
#include "cmd/study/samples.h"
#include "cmd/study/view.h"

bool lt_is_on(const struct lt_agenda *agenda, const struct lt_contract *contract)
{
	size_t length = agenda->contract ? strlen(agenda->contract) : 0;
	/* ID also stands for ID:SOURCE. */
	bool is_named = !agenda->contract ||
	    (g_str_has_prefix(contract->id, agenda->contract) &&
	        (!contract->id[length] ||
	            (contract->id[length] == ':' && contract->kind == LT_NO_WORSE_THAN_HUMAN)));
	return agenda->kinds & 1U << contract->kind && is_named;
}

/* Users may tune on dev, and the machine then does better there than on the corpus. A rule is never tested on
 * dev, and a budget claims nothing. */
static bool sets_dev_aside(const LtReview *review, const struct lt_contract *contract)
{
	const struct lt_book *book = review->book;
	return !lt_has_rule(contract) && contract->kind != LT_BUDGET_FIRST &&
	    lt_may_be_tuned(review->study, book, book->sample, contract->cascade);
}

static LtPeople *view(const void *data, const struct lt_contract *contract, size_t draws, const json_t *entry)
{
	const LtReview *review = data;
	LtPeople *people = lt_view_of(review->study, review->book, LT_SAMPLED, draws, entry);
	if (sets_dev_aside(review, contract))
		lt_keep_only_cert(people);
	else if (contract->kind == LT_PPI)
		lt_add_top_ups(review->study, review->book, people, draws);
	if (contract->kind == LT_SELECTIVE_RISK)
		lt_take_dev_edits(review->book, people);
	if (!lt_has_rule(contract))
		lt_keep_only_sample(people);
	return people;
}

/* Also groups the index for the docket. The caller frees the people. */
static struct lt_ground ground_of(const LtReview *review, const struct lt_docket *docket)
{
	const LtStudy *study = review->study;
	const struct lt_book *book = review->book;
	LtPeople *people = lt_view_of_requests(study, book);
	if (docket->kind == LT_SELECTIVE_RISK)
		lt_take_dev_edits(book, people);
	bool cert_only = sets_dev_aside(review, lt_docket_at(docket, 0));
	if (cert_only)
		lt_keep_only_cert(people);
	lt_group_by(study->predictions, lt_docket_at(docket, 0)->by);
	/* An old rule is not called stale if audits have ended it, or if no fresh draw will be asked for. */
	bool is_past = docket->kind == LT_SELECTIVE_RISK && (book->violation || book->is_all_labelled);
	struct lt_situation sizes = book->sizes;
	if (lt_compares_people(docket->kind)) {
		sizes.ready = MIN(sizes.ready, book->with_panels);
		sizes.answered = MIN(sizes.answered, book->with_panels);
	}
	return (struct lt_ground){ .join = { .options = study->options,
		                       .responses = study->responses,
		                       .index = study->predictions->index,
		                       .schema = book->name,
		                       .index_schema = book->name,
		                       .people = people },
		.log = study->log,
		.config = study->config,
		.contracts = book->contracts,
		.sample = book->sample->number,
		.sizes = sizes,
		.sizes_itself = study->sizes_itself,
		.has_other_predictions = lt_member_is(book->sample->entry, "cause", "changed") && !is_past,
		.cert_only = cert_only,
		.view = view,
		.data = review };
}

static void clear_findings(void *findings)
{
	json_decref(((struct lt_findings *)findings)->results);
}

LtReview *lt_review_new(LtStudy *study, struct lt_book *book, const struct lt_agenda *agenda)
{
	LtReview *review = g_new(LtReview, 1);
	*review = (LtReview){ .study = study,
		.book = book,
		.dockets = lt_dockets_of(book->contracts),
		.findings = g_array_new(FALSE, FALSE, sizeof(struct lt_findings)) };
	g_array_set_clear_func(review->findings, clear_findings);
	for (guint d = 0; d < review->dockets->len; d++) {
		const struct lt_docket *docket = &g_array_index(review->dockets, struct lt_docket, d);
		bool is_on = false;
		for (guint i = 0; i < docket->contracts->len; i++)
			is_on = is_on || lt_is_on(agenda, lt_docket_at(docket, i));
		if (!is_on && docket->kind != LT_SELECTIVE_RISK)
			continue;
		struct lt_ground ground = ground_of(review, docket);
		ground.may_test = is_on && agenda->may_test;
		ground.sizes.occasion = ground.may_test ? agenda->occasion : LT_WHEN_DUE;
		struct lt_findings findings = lt_examine(&ground, docket, review->rule);
		lt_people_free(ground.join.people);
		g_array_append_val(review->findings, findings);
		if (docket->kind == LT_SELECTIVE_RISK) {
			review->rule_entry = findings.entry;
			review->rule = lt_any_result(findings.results, ~(1U << LT_MET))
			    ? NULL
			    : json_array_get(findings.results, 0);
		}
	}
	lt_catch_up(study);
	for (guint i = 0; i < review->findings->len; i++)
		lt_amend_results(study, book, lt_findings_at(review, i));
	return review;
}

void lt_review_free(LtReview *review)
{
	g_array_unref(review->findings);
	g_array_unref(review->dockets);
	g_free(review);
}

void lt_review_results(const LtReview *review, const struct lt_agenda *agenda, json_t *results)
{
	for (guint f = 0; f < review->findings->len; f++) {
		const struct lt_findings *findings = lt_findings_at(review, f);
		for (guint i = 0; i < findings->docket->contracts->len; i++)
			if (lt_is_on(agenda, lt_docket_at(findings->docket, i)))
				json_array_append(results, json_array_get(findings->results, i));
	}
}

LtPermit *lt_review_permit(const LtReview *review)
{
	const struct lt_book *book = review->book;
	json_auto_t *results = json_array(), *scheme = lt_scheme_to_json(book->scheme);
	lt_review_results(review, &(struct lt_agenda){ .kinds = LT_RULE_KINDS }, results);
	if (json_array_size(results) == 0)
		return lt_permit_for_none(lt_scheme_from_json(book->name, scheme), book->cascade);
	g_autoptr(GPtrArray) permits = lt_permits_from(results, NULL, lt_log_path(review->study->log));
	LtPermit *permit = g_ptr_array_steal_index(permits, 0);
	/* A stale result has the scheme of its day, which today's answers need not fit. */
	lt_scheme_free(permit->scheme);
	permit->scheme = lt_scheme_from_json(book->name, scheme);
	return permit;
}

LtPeople *lt_review_people(const LtReview *review, enum lt_side side)
{
	const json_t *entry = review->rule ? review->rule_entry : NULL;
	LtPeople *people = lt_view_of(review->study, review->book, side, lt_get_count(entry, "draws"), NULL);
	g_autoptr(LtKeymap) untested = lt_untested_in(review->study, entry);
	for (guint i = 0; i < people->items->len; i++) {
		struct lt_item *item = lt_people_item(people, i);
		item->left = entry && (item->left || lt_keymap_get(untested, item->key));
	}
	return people;
}

void lt_review_verify(const LtReview *review)
{
	for (guint i = 0; i < review->findings->len; i++) {
		const struct lt_findings *findings = lt_findings_at(review, i);
		const struct lt_contract *first = lt_docket_at(findings->docket, 0);
		struct lt_ground ground = ground_of(review, findings->docket);
		g_autofree char *fault = lt_recompute(&ground, findings, review->rule);
		lt_people_free(ground.join.people);
		if (fault)
			lt_die("%s: contract %s cannot be verified: %s", lt_log_path(ground.log),
			    lt_q(first->id), fault);
	}
}
