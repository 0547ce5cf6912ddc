#include "cmd/study/due.h"

#include "cmd/study/audits.h"
#include "cmd/study/review.h"

enum program { CERTIFY, AUDIT, PPI, ALTTEST, DIST, BUDGET, PROGRAMS };

static bool has_new_audits(const LtStudy *study, const struct lt_book *book)
{
	bool any = false;
	for (guint i = 0; i < book->contracts->len; i++) {
		const struct lt_contract *contract = book->contracts->pdata[i];
		json_auto_t *verdict = lt_audit_verdict(study, book, contract->id);
		any = any ||
		    (contract->kind == LT_SELECTIVE_RISK &&
		        lt_get_count(verdict, "audits") < book->sample->audits->len);
	}
	return any;
}

static void find_due(LtStudy *study, struct lt_book *book, bool due[PROGRAMS])
{
	static const enum program program_for[LT_KINDS] = { [LT_SELECTIVE_RISK] = CERTIFY,
		[LT_THRESHOLD_LEGACY] = CERTIFY,
		[LT_PPI] = PPI,
		[LT_NO_WORSE_THAN_HUMAN] = ALTTEST,
		[LT_DISTRIBUTIONAL] = DIST,
		[LT_BUDGET_FIRST] = BUDGET };
	g_autoptr(LtReview) review = lt_review_new(study, book, &(struct lt_agenda){ .kinds = LT_ALL_KINDS });
	bool rule_may_change = false;
	for (guint i = 0; i < review->findings->len; i++) {
		const struct lt_findings *findings = lt_findings_at(review, i);
		enum lt_kind kind = findings->docket->kind;
		rule_may_change = rule_may_change || (kind == LT_SELECTIVE_RISK && findings->decision.test);
		/* The first sight of an edit is logged, and an estimate on a cascade follows the rule. */
		due[program_for[kind]] |= findings->decision.test || findings->decision.edited ||
		    (rule_may_change && book->cascade->len > 1);
	}
	due[AUDIT] |= book->sample->audits->len > 0 && (rule_may_change || has_new_audits(study, book));
}

void lt_list_due(LtStudy *study)
{
	static const char *const names[PROGRAMS] = { "lt-certify", "lt-audit", "lt-ppi", "lt-alttest",
		"lt-dist", "lt-budget" };
	bool due[PROGRAMS] = { false };
	for (guint b = 0; b < study->books->len; b++)
		find_due(study, study->books->pdata[b], due);
	g_autoptr(GString) text = g_string_new(NULL);
	for (enum program program = 0; program < PROGRAMS; program++)
		if (due[program])
			g_string_append_printf(text, "%s\n", names[program]);
	lt_write_text(study->options->output, text);
}
