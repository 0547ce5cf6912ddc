/* How results were reached, in the words of a paper. */
#include "libio/report/methods.h"

#include "libio/number.h"
#include "libio/result.h"
#include "libio/scheme.h"

#define BOUNDED_LIMITS \
	"Each limit is the more cautious of a score-type limit (Wilson, 1927) and an empirical likelihood limit (Owen, 1988), corrected for the finite corpus; the level is per interval."

/* To cite a work, write it as references.c has it. A NULL method stands for any. */
static const struct {
	const char *kind, *method, *words;
} methods[] = {
	{ "selective_risk", "pooled",
	    "Candidate thresholds on the machine's confidence were fixed without reading any label, and tested from strict to lenient with exact one-sided tests, as in Learn then Test (Angelopoulos et al., 2021) with a fallback procedure (Wiens, 2003)." },
	{ "selective_risk", "split",
	    "The sample was split at random. One part chose thresholds on the machine's confidence, and the other tested them in a fixed sequence, with exact one-sided tests, as in Learn then Test (Angelopoulos et al., 2021)." },
	{ "ppi", "ppi++",
	    "Estimates combine the machine's labels with people's by prediction-powered inference (PPI++; Angelopoulos et al., 2023). " BOUNDED_LIMITS },
	{ "ppi", "horvitz_thompson",
	    "Estimates combine the machine's labels with people's by the difference estimator, with items weighted by the inverse of their inclusion probabilities (Särndal et al., 1992). " BOUNDED_LIMITS },
	{ "no_worse_than_human", NULL,
	    "The machine was compared with each person by the alternative annotator test (Calderon et al., 2025), with control of the false discovery rate (Benjamini and Yekutieli, 2001). To stand in for a person, it also had to pass a stricter partial conjunction test (Benjamini and Heller, 2008)." },
	{ "distributional", NULL,
	    "On items with three or more answers, the machine's distribution over labels was compared with people's by the Jensen-Shannon distance (Lin, 1991), in base 2. Its interval is from a bootstrap over items, widened for small samples." },
	{ "calibration", "platt", "Confidences were calibrated by Platt scaling (Platt, 1999)." },
	{ "calibration", "isotonic",
	    "Confidences were calibrated by isotonic regression (Zadrozny and Elkan, 2002)." },
	{ "agreement", NULL,
	    "Agreement among people was measured by Krippendorff's alpha (Krippendorff, 2011)." },
};

static void add_sample(struct lt_page_block *sentences, const json_t *result)
{
	const json_t *predictions = json_object_get(result, "predictions");
	const char *schema = lt_get_string(result, "schema");
	bool is_named = !g_str_equal(schema, LT_DEFAULT_SCHEMA);
	if (predictions)
		lt_cell(sentences,
		    "From a corpus of %s items, people labelled a random sample%s%s without seeing the machine's answers.",
		    lt_format_count(lt_get_count(predictions, "items")).text, is_named ? " for " : "",
		    is_named ? schema : "");
	if (lt_member_is(json_object_get(result, "scheme"), "truth", "dawid_skene"))
		lt_cell(sentences,
		    "Several answers to an item were resolved by a model of each person's errors (Dawid and Skene, 1979).");
	if (*lt_get_string(result, "wrong_if") && !lt_result_is(result, "no_worse_than_human"))
		lt_cell(sentences, "A machine label counts as wrong if it %s.",
		    lt_get_string(result, "wrong_if"));
}

static void add_method(struct lt_page_block *sentences, const json_t *result)
{
	for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
		if (lt_result_is(result, methods[i].kind) &&
		    (!methods[i].method || lt_member_is(result, "method", methods[i].method)))
			lt_cell(sentences, "%s", methods[i].words);
	if (lt_is_joint(result))
		lt_cell(sentences,
		    "Each candidate set a threshold for every source of the cascade, and was tested on all that they accept together.");
	/* A result does not say which kind of look it comes from. */
	if (lt_member_is(result, "method", "pooled") && lt_result_is(result, "selective_risk") &&
	    json_object_get(result, "log"))
		lt_cell(sentences,
		    "Where a pilot set the size of the sample, the tests allowed for that by the conditional error principle (Müller and Schäfer, 2004), and left out the few labels that chose where to start.");
	if (lt_result_is(result, "selective_risk") && json_is_true(json_object_get(result, "per_class")))
		lt_cell(
		    sentences, "Each predicted class had a threshold of its own, and a share of the level.");
}

static void add_log(struct lt_page_block *sentences, const json_t *result)
{
	const char *hash = lt_get_string(json_object_get(result, "log"), "last_hash");
	if (*hash)
		lt_cell(sentences,
		    "The results were recorded in a hash-chained log, whose last SHA-256 hash is %s.", hash);
	else if (lt_result_is_test(result))
		lt_cell(sentences,
		    "Tests were not logged, so each confidence supposes that its test was run only once.");
}

/* What holds for several results is said once. */
static void drop_repeats(struct lt_page_block *sentences, guint from, GHashTable *said)
{
	for (guint i = from; i < sentences->cells->len;)
		if (g_hash_table_contains(said, sentences->cells->pdata[i]))
			g_ptr_array_remove_index(sentences->cells, i);
		else
			g_hash_table_add(said, sentences->cells->pdata[i++]);
}

void lt_render_methods(GString *out, const json_t *results)
{
	g_autoptr(GPtrArray) page = lt_page_new();
	g_autoptr(GHashTable) said = g_hash_table_new(g_str_hash, g_str_equal);
	struct lt_page_block *sentences = lt_page_add(page, LT_PARAGRAPH);
	lt_cell(sentences, "Labels were assessed with labeltest " LT_VERSION ".");
	LT_EACH (result, results) {
		guint from = sentences->cells->len;
		if (lt_get_count(result, "labels_used") > 0) {
			add_sample(sentences, result);
			add_method(sentences, result);
		}
		drop_repeats(sentences, from, said);
		lt_add_findings(sentences, result, results);
	}
	guint from = sentences->cells->len;
	LT_EACH (result, results)
		add_log(sentences, result);
	drop_repeats(sentences, from, said);
	g_ptr_array_add(sentences->cells, NULL);
	g_autofree char *paragraph = g_strjoinv(" ", (char **)sentences->cells->pdata);
	g_string_append_printf(out, "%s\n", paragraph);
	lt_append_references(out, paragraph);
}
