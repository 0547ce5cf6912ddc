/* What a certificate calls things. */
#include "libio/report/page.h"
#include "libio/scheme.h"

char *lt_contract_words(const json_t *result)
{
	const char *contract = lt_get_string(result, "contract"), *schema = lt_get_string(result, "schema");
	return g_str_equal(schema, LT_DEFAULT_SCHEMA) || g_str_equal(schema, contract)
	    ? g_strdup(contract)
	    : g_strdup_printf("%s (%s)", contract, schema);
}

char *lt_machine_words(const json_t *result)
{
	const json_t *cascade = json_object_get(result, "cascade");
	GString *words = g_string_new(json_array_size(cascade) > 1 ? "the cascade of " : "");
	LT_EACH (source, cascade) {
		const char *name = json_string_value(source);
		g_string_append_printf(words, "%s%s", source_at ? ", then " : "",
		    !name || g_str_equal(name, LT_DEFAULT_SOURCE) ? "the model" : name);
	}
	return g_string_free(words, FALSE);
}

char *lt_group_prefix(const json_t *object)
{
	const char *group = json_string_value(json_object_get(object, "group"));
	return group ? g_strconcat(*group ? group : "(blank)", ": ", NULL) : g_strdup("");
}

char *lt_estimate_words(const json_t *estimate)
{
	const char *measure = lt_get_string(estimate, "measure"), *label = lt_get_string(estimate, "label");
	bool says_measure = !g_str_equal(measure, "prevalence");
	g_autofree char *group = lt_group_prefix(estimate);
	return g_strconcat(
	    group, label, *label && says_measure ? ", " : "", says_measure ? measure : "", NULL);
}

char *lt_lane_words(const json_t *set)
{
	const char *class = json_string_value(json_object_get(set, "class"));
	return g_strconcat(lt_get_string(set, "source"), class ? ": " : NULL, class, NULL);
}

const char *lt_estimand_words(const json_t *result)
{
	return lt_member_is(result, "estimand", "mean")    ? "the mean score"
	    : lt_member_is(result, "estimand", "accuracy") ? "the machine's accuracy"
	                                                   : "each label's true share";
}
