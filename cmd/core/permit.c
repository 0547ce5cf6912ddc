#include "cmd/core/permit.h"

void lt_permit_free(LtPermit *permit)
{
	lt_scheme_free(permit->scheme);
	g_ptr_array_unref(permit->sources);
	g_hash_table_unref(permit->class_numbers);
	lt_rule_free(&permit->rule);
	g_free(permit);
}

/* 0 for a gate that serves every class. */
static uint32_t class_number(const LtPermit *permit, const json_t *gate)
{
	g_autoptr(GString) canonical = g_string_new(NULL);
	if (lt_label_canonical(lt_text_of(lt_get_string(gate, "class")), false, canonical) == LT_NO_LABEL)
		return 0;
	if (!g_hash_table_contains(permit->class_numbers, canonical->str))
		g_hash_table_insert(permit->class_numbers, g_strdup(canonical->str),
		    GUINT_TO_POINTER(g_hash_table_size(permit->class_numbers) + 1));
	return GPOINTER_TO_UINT(g_hash_table_lookup(permit->class_numbers, canonical->str));
}

static bool read_gates(LtPermit *permit, const json_t *passed, const json_t *failed)
{
	size_t passes = json_array_size(passed), count = passes + json_array_size(failed);
	g_autofree uint32_t *classes = g_new(uint32_t, count + 1);
	for (size_t i = 0; i < count; i++)
		classes[i] = class_number(
		    permit, i < passes ? json_array_get(passed, i) : json_array_get(failed, i - passes));
	lt_need_memory(
	    lt_rule_init(&permit->rule, permit->sources->len, g_hash_table_size(permit->class_numbers) + 1));
	for (size_t i = 0; i < count; i++) {
		const json_t *gate =
		    i < passes ? json_array_get(passed, i) : json_array_get(failed, i - passes);
		double threshold = lt_get_number(gate, "threshold");
		guint tier;
		if (!(threshold >= 0) ||
		    !g_ptr_array_find_with_equal_func(
		        permit->sources, lt_get_string(gate, "source"), g_str_equal, &tier))
			return false;
		*lt_rule_gate(&permit->rule, tier, classes[i]) =
		    (struct lt_gate){ threshold, i < passes && !permit->blocker };
	}
	return true;
}

static LtPermit *permit_for(const json_t *results, const char *schema, const char *file)
{
	struct lt_ruling ruling = lt_ruling_for(results, schema);
	if (ruling.rival)
		lt_die(
		    "%s: the contracts %s and %s have different rules for the schema %s, and what both accept was not tested; keep one of the two results, or give lt-certify --error and --threshold together",
		    file, lt_q(lt_get_string(ruling.rule, "contract")),
		    lt_q(lt_get_string(ruling.rival, "contract")), lt_q(schema));
	LtPermit *permit = g_new(LtPermit, 1);
	bool stale = lt_result_status(ruling.rule) == LT_STALE;
	*permit = (LtPermit){ .result = ruling.rule,
		.stale = stale,
		.blocker = ruling.blocker && !stale ? lt_get_string(ruling.blocker, "contract") : NULL,
		.certified = lt_result_is(ruling.rule, "selective_risk"),
		.scheme = lt_scheme_from_json(schema, json_object_get(ruling.rule, "scheme")),
		.sources = g_ptr_array_new(),
		.class_numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };
	json_t *cascade = NULL, *passed = NULL, *failed = NULL;
	bool ok = permit->scheme &&
	    json_unpack(ruling.rule, "{s:o, s:{s:s}, s:{s:o, s:o}}", "cascade", &cascade, "predictions",
	        "digest", &permit->digest, "metrics", "thresholds", &passed, "failed_thresholds",
	        &failed) == 0;
	for (size_t i = 0; ok && i < json_array_size(cascade); i++) {
		g_ptr_array_add(permit->sources, (char *)json_string_value(json_array_get(cascade, i)));
		ok = permit->sources->pdata[i] != NULL;
	}
	if (!ok || permit->sources->len == 0 || !read_gates(permit, passed, failed))
		lt_die("%s: the result of contract %s lacks part of its rule; make it again with lt-certify",
		    file, lt_q(lt_get_string(ruling.rule, "contract")));
	return permit;
}

GPtrArray *lt_permits_from(const json_t *results, const char *only, const char *file)
{
	GPtrArray *permits = g_ptr_array_new_with_free_func((GDestroyNotify)lt_permit_free);
	g_autoptr(GHashTable) schemas = g_hash_table_new(g_str_hash, g_str_equal);
	for (size_t i = 0; i < json_array_size(results); i++) {
		const json_t *result = json_array_get(results, i);
		const char *schema = lt_get_string(result, "schema");
		if (lt_result_has_rule(result) && (!only || g_str_equal(schema, only)) &&
		    g_hash_table_add(schemas, (char *)schema))
			g_ptr_array_add(permits, permit_for(results, schema, file));
	}
	if (permits->len == 0)
		lt_die("%s: no result here says which labels to accept%s; make one with lt-certify", file,
		    only ? " for that schema" : "");
	return permits;
}

LtPermit *lt_permit_for_none(LtScheme *scheme, GPtrArray *sources)
{
	LtPermit *permit = g_new(LtPermit, 1);
	*permit = (LtPermit){ .scheme = scheme,
		.sources = g_ptr_array_ref(sources),
		.class_numbers = g_hash_table_new(NULL, NULL) };
	lt_need_memory(lt_rule_init(&permit->rule, sources->len, 1));
	return permit;
}
