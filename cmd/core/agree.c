#include "cmd/core/agree.h"

#include "cmd/core/panel.h"
#include "cmd/core/resolve.h"
#include "libio/report/report.h"
#include "libio/result.h"
#include "libstat/memory.h"
#include "libstat/student.h"

/* The losses to spend on the expected disagreement of sets and structures. */
enum { EFFORT_IN_ALL = 200000, EFFORT_FOR_A_ROW = 1000 };

struct findings {
	const LtPanel *panel;
	const LtJudge *judge;
	struct lt_gauge *gauge;
	struct lt_agreement overall;
	size_t pairs, pairs_listed, rows_sampled;
};

static json_t *describe_figure(struct lt_figure figure)
{
	return json_pack("{s:o, s:o, s:o}", "estimate", lt_json_figure(figure.estimate), "lower",
	    lt_json_figure(figure.lower), "upper", lt_json_figure(figure.upper));
}

/* Adds the figures to the object, and gives it back. */
static json_t *describe(
    json_t *object, const struct lt_ratings *ratings, const struct lt_agreement *agreement)
{
	json_object_set_new(object, "items", lt_json_count(ratings->items));
	json_object_set_new(object, "krippendorff_alpha", describe_figure(agreement->alpha));
	json_object_set_new(
	    object, ratings->focus ? "cohen_kappa" : "fleiss_kappa", describe_figure(agreement->kappa));
	json_object_set_new(object, "agreement", describe_figure(agreement->agreement));
	json_object_set_new(object, "loss", describe_figure(agreement->loss));
	return object;
}

static void add_row(struct findings *findings, json_t *rows, json_t *row, struct lt_ratings ratings)
{
	struct lt_agreement agreement;
	lt_need_memory(lt_measure_agreement(findings->gauge, &ratings, EFFORT_FOR_A_ROW, &agreement));
	findings->rows_sampled += agreement.sampled > 0;
	json_array_append_new(rows, describe(row, &ratings, &agreement));
}

static void add_people_and_pairs(struct findings *findings, json_t *metrics, size_t max_pairs)
{
	const LtPanel *panel = findings->panel;
	struct lt_roster *roster = lt_roster_new(
	    &panel->ratings, panel->labels->len, (uint32_t *)panel->person_of->data, panel->names->len);
	LT_SCRATCH struct lt_pair *pairs = NULL;
	lt_need_memory(roster && lt_closest_pairs(roster, max_pairs, &pairs, &findings->pairs));
	findings->pairs_listed = MIN(findings->pairs, max_pairs);

	struct lt_agreement of_two = { .kappa = { NAN, NAN, NAN } };
	if (panel->names->len == 2 && panel->unnamed == 0) {
		struct lt_ratings ratings = lt_ratings_of_person(roster, 0);
		lt_need_memory(lt_measure_agreement(findings->gauge, &ratings, 0, &of_two));
	}
	json_object_set_new(metrics, "cohen_kappa", describe_figure(of_two.kappa));

	json_t *by_person = json_array(), *by_pair = json_array();
	void *const *names = panel->names->pdata;
	for (uint32_t person = 0; person < panel->names->len; person++)
		add_row(findings, by_person, json_pack("{s:s}", "annotator", names[person]),
		    lt_ratings_of_person(roster, person));
	for (size_t i = 0; pairs && i < findings->pairs_listed; i++)
		add_row(findings, by_pair,
		    json_pack("{s:[s, s]}", "annotators", names[pairs[i].first], names[pairs[i].second]),
		    lt_ratings_of_pair(roster, pairs[i]));
	json_object_update_new(metrics,
	    json_pack("{s:o, s:o, s:o, s:o}", "people", lt_json_count(panel->names->len), "pairs",
	        lt_json_count(findings->pairs), "by_person", by_person, "by_pair", by_pair));
	lt_roster_free(roster);
}

static char *statement_of(const struct findings *findings, double confidence)
{
	size_t items = findings->panel->ratings.items;
	struct lt_figure alpha = findings->overall.alpha;
	if (items == 0)
		return g_strdup(
		    "No item has blind answers from two people. Have several people answer the same items (lt-sample --overlap).");
	GString *words = g_string_new(NULL);
	g_string_printf(words, "On %s item%s with several answers, two people agree %s of the time. ",
	    lt_format_count(items).text, lt_plural(items),
	    lt_format_percent(findings->overall.agreement.estimate).text);
	if (isnan(alpha.estimate)) {
		g_string_append(words, "The answers never vary, so alpha and kappa are undefined.");
	} else if (!(alpha.lower < alpha.upper)) {
		g_string_append_printf(words, "Krippendorff's alpha is %.2f; an interval needs %d items.",
		    alpha.estimate, LT_ITEMS_FOR_LIMITS);
	} else {
		struct lt_limits limits = lt_format_limits(alpha.lower, alpha.upper, 1);
		g_string_append_printf(words,
		    "Krippendorff's alpha is %.*f; with %s confidence, from %s to %s.", limits.decimals,
		    alpha.estimate, lt_format_term(confidence).text, limits.lower.text, limits.upper.text);
	}
	return g_string_free(words, FALSE);
}

static bool are_numbers(const GArray *labels)
{
	for (guint i = 0; i < labels->len; i++)
		if (isnan(g_array_index(labels, struct lt_value, i).position))
			return false;
	return labels->len > 2;
}

static void add_notes(json_t *result, const struct findings *findings, bool family_was_stated)
{
	const LtPanel *panel = findings->panel;
	const LtJudge *judge = findings->judge;
	if (panel->lone)
		lt_result_note(result, "Items with one blind answer, which are left out: %s.",
		    lt_format_count(panel->lone).text);
	if (panel->sighted)
		lt_result_note(result, "Answers given after seeing the machine's, which are left out: %s.",
		    lt_format_count(panel->sighted).text);
	if (panel->unnamed)
		lt_result_note(result,
		    "Answers with no annotator, which count as different people's and have no rows of their own: %s.",
		    lt_format_count(panel->unnamed).text);
	if (!family_was_stated && !judge->scheme->labels && are_numbers(panel->labels))
		lt_result_note(result,
		    "The labels are numbers, but were compared as classes. For a scale, use --family ordinal or continuous.");
	if (!judge->scheme->labels && isnan(judge->scheme->min) && judge->min < judge->max)
		lt_result_note(result,
		    "For losses, the scale was taken to run from %s to %s. State it with --min-value and --max-value.",
		    lt_format_number(judge->min).text, lt_format_number(judge->max).text);
	if (findings->overall.sampled)
		lt_result_note(result,
		    "The labels are too many to compare all, so alpha's expected disagreement is from %s random pairs of answers.",
		    lt_format_count(findings->overall.sampled).text);
	if (findings->rows_sampled)
		lt_result_note(result,
		    "For %s of the people and pairs, alpha's expected disagreement is from random pairs of answers.",
		    lt_format_count(findings->rows_sampled).text);
	if (findings->pairs_listed < findings->pairs)
		lt_result_note(result,
		    "Of %s pairs of people, the %s that share the most items are listed; see --max-pairs.",
		    lt_format_count(findings->pairs).text, lt_format_count(findings->pairs_listed).text);
}

static const char *distance_name(enum lt_family family)
{
	return family == LT_NOMINAL || family == LT_ORDINAL ? lt_family_names[family]
	    : family == LT_CONTINUOUS                       ? "interval"
	                                                    : "loss";
}

json_t *lt_agreement_result(
    const LtPeople *people, const char *schema, LtScheme scheme, double confidence, size_t max_pairs)
{
	lt_student_setup();
	bool family_was_stated = scheme.family != LT_FAMILIES;
	g_autoptr(LtJudge) judge = lt_judge_of_people(&scheme, people);
	g_autoptr(LtPanel) panel = lt_panel_new(judge);
	const struct lt_agreement_terms terms = { (struct lt_value *)panel->labels->data, panel->labels->len,
		judge->metric, judge->tolerance, 1 - confidence, scheme.seed };
	struct findings findings = { .panel = panel, .judge = judge, .gauge = lt_gauge_new(&terms) };
	lt_need_memory(findings.gauge &&
	    lt_measure_agreement(findings.gauge, &panel->ratings, EFFORT_IN_ALL, &findings.overall));
	json_t *metrics =
	    describe(json_pack("{s:o}", "sampled_pairs", lt_json_count(findings.overall.sampled)),
	        &panel->ratings, &findings.overall);
	add_people_and_pairs(&findings, metrics, max_pairs);
	lt_gauge_free(findings.gauge);

	g_autofree char *statement = statement_of(&findings, confidence);
	g_autoptr(GPtrArray) notes = g_ptr_array_new();
	const struct lt_result common = { .contract = "agreement",
		.kind = "agreement",
		.schema = schema,
		.method = distance_name(judge->metric.family),
		.status = panel->ratings.items ? LT_MET : LT_INSUFFICIENT,
		.statement = statement,
		.confidence = confidence,
		.alpha = terms.level,
		.labels_used = panel->label_of->len,
		.notes = notes };
	json_t *result =
	    lt_result_new(&common, metrics, json_pack("{s:o}", "scheme", lt_scheme_to_json(&scheme)));
	add_notes(result, &findings, family_was_stated);
	return result;
}

/* A new array, in order. */
static GPtrArray *schemas_to_measure(const LtResponses *responses, char *named)
{
	GPtrArray *schemas = g_ptr_array_new();
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; !named && i < responses->rows->len; i++) {
		char *schema = (char *)g_array_index(responses->rows, struct lt_response, i).schema;
		if (*schema && g_hash_table_add(seen, schema))
			g_ptr_array_add(schemas, schema);
	}
	if (schemas->len == 0)
		g_ptr_array_add(schemas, named ? named : (char *)LT_DEFAULT_SCHEMA);
	g_ptr_array_sort(schemas, lt_compare_strings);
	return schemas;
}

json_t *lt_agree(struct lt_options *options, size_t max_pairs)
{
	g_autoptr(LtResponses) responses = lt_load_responses(options, options->files);
	lt_check_naming(options);
	g_autoptr(GPtrArray) schemas = schemas_to_measure(responses, options->scheme->name);
	json_t *results = json_array();
	for (guint i = 0; i < schemas->len; i++) {
		g_autoptr(LtPeople) people = lt_people_new(responses, schemas->pdata[i], false);
		json_array_append_new(results,
		    lt_agreement_result(
		        people, schemas->pdata[i], *options->scheme, options->confidence, max_pairs));
	}
	return results;
}
