#include "cmd/core/reliability.h"

json_t *lt_describe_bins(const struct lt_reliability *table)
{
	json_t *bins = json_array();
	for (size_t i = 0; i < LT_RELIABILITY_BINS; i++) {
		size_t n = table->bins[i].n;
		json_array_append_new(bins,
		    json_pack("{s:f, s:f, s:o, s:o, s:o}", "lower", (double)i / LT_RELIABILITY_BINS, "upper",
		        (double)(i + 1) / LT_RELIABILITY_BINS, "n", lt_json_count(n), "confidence",
		        lt_json_figure(n ? table->bins[i].confidence : NAN), "accuracy",
		        lt_json_figure(n ? table->bins[i].accuracy : NAN)));
	}
	return bins;
}

json_t *lt_describe_reliability(const LtEvidence *evidence)
{
	const LtCascade *cascade = evidence->cascade;
	json_t *sources = json_array();
	g_autofree struct lt_outcome *outcomes = g_new(struct lt_outcome, evidence->sample.count + 1);
	for (size_t tier = 0; tier < cascade->tiers; tier++) {
		size_t n = 0;
		for (size_t i = 0; i < evidence->sample.count; i++) {
			const struct lt_checked *item = &evidence->sample.items[i];
			if (item->use != LT_EXTRA && !item->gap && item->answers[tier].confidence >= 0)
				outcomes[n++] =
				    (struct lt_outcome){ item->answers[tier].confidence, !item->wrong[tier] };
		}
		if (n == 0 || cascade->streams[tier]->tally.with_confidence == 0)
			continue;
		struct lt_reliability table = lt_reliability(outcomes, n);
		json_array_append_new(sources,
		    json_pack("{s:s, s:o}", "source", cascade->names->pdata[tier], "bins",
		        lt_describe_bins(&table)));
	}
	return sources;
}
