/* The facts, steps and assumptions that a log and a study add. */
#include <math.h>

#include "libio/number.h"
#include "libio/report/page.h"
#include "libio/report/report.h"
#include "libio/result.h"

#define COUNT(object, key) lt_format_count(lt_get_count(object, key)).text

void lt_study_facts(struct lt_page_block *facts, const json_t *result)
{
	const json_t *study = json_object_get(result, "study"), *audits = json_object_get(result, "audits"),
	             *items = json_object_get(study, "items");
	if (lt_get_count(result, "look"))
		lt_fact(facts, "Look", "%s, at a level of %.3g", COUNT(result, "look"),
		    lt_get_number(result, "alpha"));
	if (audits && lt_get_count(items, "monitored"))
		lt_fact(
		    facts, "New items accepted as monitored, not tested", "%s", COUNT(items, "monitored"));
	if (lt_get_count(audits, "audits") ||
	    (audits && lt_result_is_met(result) && !json_object_get(result, "blocked_by")))
		lt_fact(facts, "Audits", "%s, of which %s wrong", COUNT(audits, "audits"),
		    COUNT(audits, "errors"));
	if (study)
		lt_fact(facts, "Planned sample", "%s", COUNT(study, "planned_size"));
}

void lt_study_steps(struct lt_page_block *steps, const json_t *next)
{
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
