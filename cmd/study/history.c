#include "cmd/study/history.h"

#include "cmd/study/terms.h"

const char *const lt_schedule_names[] = { "series", "ladder", "stages", "estimate" };

GPtrArray *lt_entries_for(const struct lt_ground *ground, enum lt_kind kind)
{
	GPtrArray *entries = g_ptr_array_new();
	for (size_t i = 0; i < lt_log_length(ground->log); i++) {
		json_t *entry = lt_entry(ground->log, i);
		if (lt_holds_results(entry) && lt_member_is(entry, "schema", ground->join.schema) &&
		    lt_member_is(entry, "kind", lt_kind_names[kind]))
			g_ptr_array_add(entries, entry);
	}
	return entries;
}

json_t *lt_test_of(const json_t *entry, const char *lineage)
{
	const json_t *tests = json_object_get(entry, "tests");
	LT_EACH (test, tests)
		if (lt_member_is(test, "lineage", lineage))
			return test;
	return NULL;
}

size_t lt_rung_in(const json_t *entry)
{
	return json_is_integer(json_object_get(entry, "rung")) ? MIN(lt_get_count(entry, "rung"), LT_NO_RUNG)
	                                                       : LT_NO_RUNG;
}

enum lt_schedule lt_schedule_in(const json_t *entry)
{
	enum lt_schedule schedule = LT_ESTIMATE;
	while (schedule > LT_SERIES && !lt_member_is(entry, "schedule", lt_schedule_names[schedule]))
		schedule--;
	return schedule;
}

struct lt_spending lt_spending_of(const GPtrArray *entries, const char *lineage)
{
	struct lt_spending spending = { 0 };
	for (guint i = 0; i < entries->len; i++) {
		const json_t *entry = entries->pdata[i];

		if (lt_member_is(entry, "event", "look") && lt_test_of(entry, lineage))
			lt_spend(&spending, lt_schedule_in(entry), lt_get_count(entry, "sample"),
			    lt_rung_in(entry));
	}
	return spending;
}

json_t *lt_describe_looks(const GPtrArray *entries, const char *lineage)
{
	json_t *looks = json_array();
	for (guint i = 0; i < entries->len; i++) {
		const json_t *entry = entries->pdata[i],
		             *result = json_object_get(lt_test_of(entry, lineage), "result");
		if (lt_member_is(entry, "event", "look") && result)
			json_array_append_new(looks,
			    json_pack("{s:s, s:O?, s:O?, s:O?, s:s}", "time", lt_get_string(entry, "time"),
			        "look", json_object_get(result, "look"), "alpha",
			        json_object_get(result, "alpha"), "labels_used",
			        json_object_get(result, "labels_used"), "status",
			        lt_get_string(result, "status")));
	}
	return looks;
}

/* The last test under an id, or NULL. */
static const json_t *last_test(const GPtrArray *entries, const char *id)
{
	for (guint i = entries->len; i-- > 0;) {
		const json_t *tests = json_object_get(entries->pdata[i], "tests");
		LT_EACH (test, tests)
			if (lt_member_is(json_object_get(test, "result"), "contract", id))
				return test;
	}
	return NULL;
}

char *lt_lineage_of(const struct lt_ground *ground, const GPtrArray *entries,
    const struct lt_contract *contract, size_t place)
{
	const json_t *heir = last_test(entries, contract->id);
	if (heir)
		return g_strdup(lt_get_string(heir, "lineage"));
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < ground->contracts->len; i++) {
		const struct lt_contract *other = ground->contracts->pdata[i];
		const json_t *test = other->kind == contract->kind ? last_test(entries, other->id) : NULL;
		g_hash_table_add(seen, (char *)lt_get_string(test, "lineage"));
	}
	/* Of several that have vanished, the one with the same terms; or else the one that has spent most. */
	json_auto_t *terms = lt_terms_of(contract), *cascade = lt_json_strings(contract->cascade);
	size_t best = 0;
	for (guint i = entries->len; i-- > 0;) {
		const json_t *tests = json_object_get(entries->pdata[i], "tests");
		LT_EACH (test, tests) {
			const char *lineage = lt_get_string(test, "lineage");
			if (!g_hash_table_add(seen, (char *)lineage))
				continue;
			bool is_alike = json_equal(terms, json_object_get(test, "terms")) &&
			    json_equal(cascade, json_object_get(entries->pdata[i], "cascade"));
			size_t claim = (is_alike ? SIZE_MAX / 2 : 1) + lt_spending_of(entries, lineage).looks;
			heir = claim > best ? test : heir;
			best = MAX(best, claim);
		}
	}
	return heir ? g_strdup(lt_get_string(heir, "lineage"))
	            : g_strdup_printf("%zu.%zu", lt_log_length(ground->log) + 1, place + 1);
}
