#include "cmd/core/docket.h"

#include "cmd/core/alttest.h"
#include "cmd/core/annotators.h"
#include "cmd/core/budget.h"
#include "cmd/core/config-words.h"
#include "cmd/core/dist.h"
#include "cmd/core/ppi.h"
#include "cmd/core/risk.h"
#include "libstat/distribution.h"
#include "libstat/student.h"

static void clear_docket(void *docket)
{
	g_ptr_array_unref(((struct lt_docket *)docket)->contracts);
}

GArray *lt_dockets_of(const GPtrArray *contracts)
{
	GArray *dockets = g_array_new(FALSE, FALSE, sizeof(struct lt_docket));
	g_array_set_clear_func(dockets, clear_docket);
	g_autoptr(GHashTable) tried = g_hash_table_new(g_str_hash, g_str_equal);
	double floor = 0;
	for (guint i = 0; i < contracts->len; i++) {
		const struct lt_contract *contract = contracts->pdata[i];
		floor = fmax(floor, contract->threshold);
		if (contract->kind == LT_NO_WORSE_THAN_HUMAN)
			g_hash_table_add(tried, contract->cascade->pdata[0]);
	}
	for (enum lt_kind kind = 0; kind < LT_KINDS; kind++) {
		for (guint i = 0; i < contracts->len; i++) {
			if (((const struct lt_contract *)contracts->pdata[i])->kind != kind)
				continue;
			if (kind != LT_SELECTIVE_RISK || dockets->len == 0)
				g_array_append_val(dockets,
				    ((struct lt_docket){
				        g_ptr_array_new(), kind, floor, g_hash_table_size(tried) }));
			g_ptr_array_add(g_array_index(dockets, struct lt_docket, dockets->len - 1).contracts,
			    contracts->pdata[i]);
		}
	}
	return dockets;
}

GHashTable *lt_groups_for(struct lt_options *options, const struct lt_contract *contract)
{
	/* The table may come through a pipe, so each column is read once. */
	static GHashTable *by_column;
	if (!contract->groups_by)
		return NULL;
	by_column = by_column ? by_column : g_hash_table_new(g_str_hash, g_str_equal);
	if (!g_hash_table_contains(by_column, contract->groups_by))
		g_hash_table_insert(by_column, g_strdup(contract->groups_by),
		    lt_read_annotators(options, options->annotator_files, contract->groups_by));
	return g_hash_table_lookup(by_column, contract->groups_by);
}

static json_t *distance_result(const LtSubject *subject, const struct lt_contract *contract)
{
	GHashTable *groups = lt_groups_for(subject->join->options, contract);
	return lt_dist_result(
	    subject, &(struct lt_dist_request){ contract->max_distance, contract->groups_by, groups });
}

static json_t *hear_alone(const struct lt_docket *docket, const LtJoin *join, struct lt_hearing *hearing)
{
	const struct lt_contract *contract = lt_docket_at(docket, 0);
	if (docket->kind == LT_THRESHOLD_LEGACY)
		return lt_legacy_result(join, contract);
	lt_student_setup();
	g_autoptr(LtSubject) subject = lt_subject_new(join, &hearing->rule);
	json_t *result = NULL;
	switch (docket->kind) {
	case LT_PPI:
		return lt_ppi_result(subject, contract->estimand, contract->max_width);
	case LT_NO_WORSE_THAN_HUMAN:
		result =
		    lt_alttest_result(subject, contract->epsilon, contract->metric, docket->sources_tried);
		hearing->ran =
		    lt_get_count(json_object_get(result, "metrics"), "people") >= LT_ALTTEST_PEOPLE;
		return result;
	case LT_DISTRIBUTIONAL:
		result = distance_result(subject, contract);
		hearing->ran = !isnan(contract->max_distance) &&
		    !isnan(lt_get_number(json_object_get(result, "metrics"), "upper"));
		return result;
	default:
		return lt_budget_result(subject,
		    &(struct lt_budget){ contract->answers, contract->reward_usd, contract->per_class });
	}
}

static void reword(json_t *string)
{
	g_autofree char *text = lt_in_config_words(json_string_value(string));
	json_string_set(string, text);
}

static json_t *worded_for_user(json_t *results)
{
	for (size_t i = 0; lt_has_config && i < json_array_size(results); i++) {
		const json_t *notes = json_object_get(json_array_get(results, i), "notes");
		reword(json_object_get(json_array_get(results, i), "statement"));
		LT_EACH (note, notes)
			reword(note);
	}
	return results;
}

json_t *lt_hear(const struct lt_docket *docket, const LtJoin *join, struct lt_hearing *hearing)
{
	const struct lt_contract *first = lt_docket_at(docket, 0);
	struct lt_options options = *join->options;
	options.contract = first->id;
	options.scheme = first->scheme;
	options.cascade = first->cascade;
	options.confidence = first->confidence;
	LtJoin own = *join;
	own.options = &options;
	own.alpha = hearing->alphas ? hearing->alphas[0] : 0;
	if (docket->kind != LT_SELECTIVE_RISK)
		return worded_for_user(json_pack("[o]", hear_alone(docket, &own, hearing)));
	struct lt_shared_rule rule = { .contracts =
		                           (const struct lt_contract *const *)docket->contracts->pdata,
		.count = docket->contracts->len,
		.alphas = hearing->alphas,
		.floor = docket->floor,
		.staging = hearing->staging };
	json_t *results = lt_certify(&own, &rule);
	hearing->ran = rule.ran;
	hearing->choice = rule.choice;
	hearing->next_draws = rule.next_draws;
	return worded_for_user(results);
}
