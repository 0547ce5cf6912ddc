/* What becomes of each schema's items: the figure that a certificate opens with, and the same as a sentence.
 */
#include "libio/number.h"
#include "libio/report/plot.h"
#include "libio/result.h"
#include "libio/scheme.h"

#define COUNT(object, key) lt_format_count(lt_get_count(object, key)).text

static const struct {
	const char *key, *words;
	enum lt_ink ink;
} fates[] = {
	{ "accepted", "accepted as tested", LT_GOOD_INK },
	{ "monitored", "accepted as monitored", LT_THIRD_INK },
	{ "accepted_uncertified", "accepted uncertified", LT_SECOND_INK },
	{ "human", "labelled by people", LT_MAIN_INK },
	{ "pending", "pending", LT_FAINT_INK },
	{ "pending_recert", "pending a new test", LT_LIMIT_INK },
	{ "rest", "left to people, the sample included", LT_FAINT_INK },
};

static const json_t *study_items(const json_t *result)
{
	return json_object_get(json_object_get(result, "study"), "items");
}

/* A new array of the first result on each schema. */
static GPtrArray *one_for_each_schema(const json_t *results)
{
	g_autoptr(GHashTable) schemas = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *firsts = g_ptr_array_new();
	LT_EACH (result, results)
		if (g_hash_table_add(schemas, (char *)lt_get_string(result, "schema")))
			g_ptr_array_add(firsts, result);
	return firsts;
}

void lt_add_tallies(GPtrArray *page, const json_t *results)
{
	struct lt_page_block *tallies = lt_page_add(page, LT_PARAGRAPH);
	tallies->is_drawn = true;
	g_autoptr(GPtrArray) firsts = one_for_each_schema(results);
	for (guint s = 0; s < firsts->len; s++) {
		const json_t *items = study_items(firsts->pdata[s]);
		const char *schema = lt_get_string(firsts->pdata[s], "schema");
		g_autoptr(GString) counts = g_string_new(NULL);
		for (size_t i = 0; i < G_N_ELEMENTS(fates); i++)
			if (lt_get_count(items, fates[i].key))
				g_string_append_printf(counts, "%s%s %s", counts->len ? ", " : "",
				    COUNT(items, fates[i].key), fates[i].words);
		bool is_named = !g_str_equal(schema, LT_DEFAULT_SCHEMA);
		if (items)
			lt_cell(tallies, "Items%s%s: %s.", is_named ? " of " : "", is_named ? schema : "",
			    counts->str);
	}
	const json_t *unsupported =
	    json_object_get(json_object_get(json_array_get(results, 0), "study"), "unsupported");
	struct lt_page_block *remarks = lt_page_add(page, LT_PARAGRAPH);
	LT_EACH (name, unsupported)
		if (json_is_string(name))
			lt_cell(remarks, "The schema %s is unsupported: its labels cannot be scored.",
			    json_string_value(name));
}

/* New counts like a study's, for a rule outside one. */
static json_t *items_under(const struct lt_ruling *ruling)
{
	size_t items = lt_get_count(json_object_get(ruling->rule, "predictions"), "items"),
	       kept = ruling->blocker ? 0 : MIN(lt_result_delivered(ruling->rule), items);
	return json_pack("{s:o, s:o}",
	    lt_result_is(ruling->rule, "selective_risk") ? "accepted" : "accepted_uncertified",
	    lt_json_count(kept), "rest", lt_json_count(items - kept));
}

static char *headline_of(const json_t *items, size_t total, bool has_rule)
{
	size_t monitored = lt_get_count(items, "monitored");
	struct lt_digits all = lt_format_count(total);
	if (lt_get_count(items, "accepted"))
		return g_strdup_printf("%s of %s items may keep the machine's label%s%s%s",
		    COUNT(items, "accepted"), all.text, monitored ? ", and " : "",
		    monitored ? COUNT(items, "monitored") : "", monitored ? " more while audits hold" : "");
	if (monitored)
		return g_strdup_printf("%s of %s items may keep the machine's label while audits hold",
		    COUNT(items, "monitored"), all.text);
	if (lt_get_count(items, "accepted_uncertified"))
		return g_strdup_printf("%s of %s items keep the machine's label, with no guarantee",
		    COUNT(items, "accepted_uncertified"), all.text);
	if (has_rule)
		return g_strdup(lt_get_count(items, "human") < total
		        ? "No machine label is certified"
		        : "No machine label is used; people have labelled every item");
	return g_strdup_printf("People have labelled %s of %s items", COUNT(items, "human"), all.text);
}

static void add_lead(GPtrArray *page, const char *schema, const json_t *items, bool has_rule)
{
	size_t total = 0;
	for (size_t i = 0; i < G_N_ELEMENTS(fates); i++)
		total += lt_get_count(items, fates[i].key);
	if (total == 0)
		return;
	g_autofree char *headline = headline_of(items, total, has_rule),
	                *title = schema ? g_strdup_printf("%s: %s", schema, headline) : NULL;
	struct lt_plot *plot =
	    lt_plot_add(lt_page_figure(page, title ? title : headline, NULL), LT_PARTS, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(fates); i++)
		if (lt_get_count(items, fates[i].key))
			lt_point_add(lt_series_add(plot, LT_BARS, fates[i].ink, "%s %s",
			                 COUNT(items, fates[i].key), fates[i].words),
			    (double)lt_get_count(items, fates[i].key), 0, 0);
}

void lt_add_leads(GPtrArray *page, const json_t *results)
{
	g_autoptr(GPtrArray) firsts = one_for_each_schema(results);
	for (guint s = 0; s < firsts->len; s++) {
		const char *schema = lt_get_string(firsts->pdata[s], "schema");
		struct lt_ruling ruling = lt_ruling_for(results, schema);
		const json_t *counted = study_items(firsts->pdata[s]);
		json_auto_t *implied = !counted && ruling.rule && !ruling.rival ? items_under(&ruling) : NULL;
		add_lead(
		    page, firsts->len > 1 ? schema : NULL, counted ? counted : implied, ruling.rule != NULL);
	}
}
