/* The end of a certificate: the digests of what it is about, and the log's last hash. */
#include "libio/report/page.h"
#include "libio/result.h"

static const struct {
	const char *name, *object, *key; /* with no object, the key is of the result's sample */
} digests[] = {
	{ "Digest of the predictions", "predictions", "digest" },
	{ "Digest of the draws", NULL, "draws_digest" },
	{ "Digest of the labels", NULL, "digest" },
	{ "Digest of all answers", "study", "answers_digest" },
	{ "Last hash of the log", "log", "last_hash" },
};

static const char *digest_in(const json_t *result, size_t d)
{
	if (!digests[d].object && lt_get_count(result, "labels_used") == 0)
		return "";
	return lt_get_string(
	    digests[d].object ? json_object_get(result, digests[d].object) : lt_result_sample(result),
	    digests[d].key);
}

/* Where the results differ in a digest, each value names the contracts that have it. */
static void add_digest(struct lt_page_block *facts, const json_t *results, size_t d)
{
	json_auto_t *contracts_of = json_object();
	LT_EACH (result, results) {
		const char *digest = digest_in(result, d), *others = lt_get_string(contracts_of, digest);
		g_autofree char *name = lt_contract_words(result);
		if (*digest)
			json_object_set_new(
			    contracts_of, digest, json_sprintf("%s%s%s", others, *others ? ", " : "", name));
	}
	for (void *at = json_object_iter(contracts_of); at; at = json_object_iter_next(contracts_of, at)) {
		if (json_object_size(contracts_of) == 1)
			lt_cell(facts, "%s", digests[d].name);
		else
			lt_cell(facts, "%s, for %s", digests[d].name,
			    json_string_value(json_object_iter_value(at)));
		lt_cell(facts, "%s", json_object_iter_key(at));
	}
}

void lt_add_inputs(GPtrArray *page, const json_t *results)
{
	struct lt_page_block *heading = lt_page_add(page, LT_HEADING), *facts = lt_page_add(page, LT_DIGESTS);
	for (size_t d = 0; d < G_N_ELEMENTS(digests); d++)
		add_digest(facts, results, d);
	if (facts->cells->len > 0)
		lt_cell(heading, "Inputs");
}
