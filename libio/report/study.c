/* What a certificate says of looks, audits and the study's items. */
#include <math.h>

#include "libio/number.h"
#include "libio/report/page.h"
#include "libio/report/report.h"
#include "libio/scheme.h"

#define COUNT(object, key) lt_format_count(lt_get_count(object, key)).text

void lt_study_facts(struct lt_page_block *facts, const json_t *result)
{
	const json_t *study = json_object_get(result, "study"), *audits = json_object_get(result, "audits"),
	             *items = json_object_get(study, "items"), *log = json_object_get(result, "log");
	if (lt_get_count(result, "look"))
		lt_fact(facts, "Look", "%s, at a level of %.3g", COUNT(result, "look"),
		    lt_get_number(result, "alpha"));
	if (audits && items)
		lt_fact(
		    facts, "New items accepted as monitored, not tested", "%s", COUNT(items, "monitored"));
	if (audits)
		lt_fact(facts, "Audits", "%s, of which %s wrong", COUNT(audits, "audits"),
		    COUNT(audits, "errors"));
	if (study)
		lt_fact(facts, "Planned sample", "%s", COUNT(study, "planned_size"));
	if (log)
		lt_fact(facts, "Last hash of the log", "%s", lt_get_string(log, "last_hash"));
}

static void add_tally(struct lt_page_block *paragraphs, const char *schema, const json_t *items)
{
	static const char *const kinds[][2] = { { "accepted", "accepted as tested" },
		{ "monitored", "accepted as monitored" }, { "accepted_uncertified", "accepted uncertified" },
		{ "human", "labelled by people" }, { "pending", "pending" },
		{ "pending_recert", "pending a new test" } };
	g_autoptr(GString) counts = g_string_new(NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
		if (lt_get_count(items, kinds[i][0]))
			g_string_append_printf(counts, "%s%s %s", counts->len ? ", " : "",
			    COUNT(items, kinds[i][0]), kinds[i][1]);
	bool is_named = !g_str_equal(schema, LT_DEFAULT_SCHEMA);
	lt_cell(paragraphs, "Items%s%s: %s.", is_named ? " of " : "", is_named ? schema : "", counts->str);
}

void lt_study_tallies(struct lt_page_block *paragraphs, const json_t *results)
{
	g_autoptr(GHashTable) schemas = g_hash_table_new(g_str_hash, g_str_equal);
	LT_EACH (result, results) {
		const json_t *items = json_object_get(json_object_get(result, "study"), "items");
		if (items && g_hash_table_add(schemas, (char *)lt_get_string(result, "schema")))
			add_tally(paragraphs, lt_get_string(result, "schema"), items);
	}
	const json_t *unsupported =
	    json_object_get(json_object_get(json_array_get(results, 0), "study"), "unsupported");
	LT_EACH (name, unsupported)
		if (json_is_string(name))
			lt_cell(paragraphs, "The schema %s is unsupported: its labels cannot be scored.",
			    json_string_value(name));
}

void lt_study_steps(struct lt_page_block *steps, const json_t *study)
{
	const json_t *next = json_object_get(study, "next");
	LT_EACH (step, next)
		if (json_is_string(step))
			lt_cell(steps, "%s", json_string_value(step));
}

void lt_study_assumptions(struct lt_page_block *assumptions, const json_t *results)
{
	lt_cell(assumptions,
	    "The study drew the sample, and its log counts every look. Whoever ran it vouches that people answered without seeing the machine's answers.");
	bool has_monitored = false;
	LT_EACH (result, results)
		has_monitored = has_monitored ||
		    lt_get_count(json_object_get(json_object_get(result, "study"), "items"), "monitored");
	if (has_monitored)
		lt_cell(assumptions,
		    "Monitored labels are of items that came after the sample. No bound covers them: audits only raise an alarm if they are wrong too often.");
}
