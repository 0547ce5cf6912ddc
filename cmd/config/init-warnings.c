#include "cmd/config/init-warnings.h"

#include "cmd/core/cascade.h"

static void warn_of_no_confidence(const struct lt_options *options, const LtCascade *cascade)
{
	const char *column = options->naming.name[LT_CONFIDENCE];
	if (column && !*column)
		return;
	for (size_t tier = 0; tier < cascade->tiers; tier++)
		if (cascade->streams[tier]->tally.with_confidence == 0)
			lt_warn(
			    "%s: the source %s has no confidences for %s, so all of its labels will be accepted or none; if it has a column of them, add column: {confidence: NAME} to the config",
			    cascade->file, lt_q(cascade->names->pdata[tier]), lt_q(cascade->schema));
}

static void warn_of_spellings(const LtCascade *cascade)
{
	LtSpellings *spellings = lt_spellings_new();
	for (size_t tier = 0; tier < cascade->tiers; tier++) {
		const struct lt_stream *stream = cascade->streams[tier];
		for (guint i = 0; !stream->overflowed && i < stream->classes->len; i++)
			lt_spellings_add(
			    spellings, ((const struct lt_class *)stream->classes->pdata[i])->text);
	}
	if (lt_spellings_twin(spellings))
		lt_warn(
		    "%s: the machine writes %s in more than one way, and each would count as a label of its own; if they are one, list the valid labels under the scheme's labels key in the config",
		    cascade->file, lt_q(lt_spellings_twin(spellings)));
	lt_spellings_free(spellings);
}

/* Many tables have a column named source that tells where an item came from. */
static void warn_of_disjoint_sources(const LtCascade *cascade)
{
	uint64_t rows = 0;
	for (size_t tier = 0; tier < cascade->tiers; tier++)
		rows += cascade->streams[tier]->tally.rows;
	if (cascade->tiers > 1 && rows == cascade->items)
		lt_warn(
		    "%s: %s are taken to be models, but no two of them label the same item; if that column is not the model's name, remove the config and give init --column source=",
		    cascade->file, lt_q_list(cascade->names));
}

void lt_warn_before_study(const struct lt_options *options, const LtIndex *index, const char *schema)
{
	g_autoptr(LtCascade) cascade = lt_cascade_or_all(options, index, schema);
	warn_of_disjoint_sources(cascade);
	warn_of_no_confidence(options, cascade);
	warn_of_spellings(cascade);
}
