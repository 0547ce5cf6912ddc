#include "cmd/study/samples.h"

#include "cmd/study/intake.h"
#include "cmd/study/ledger.h"
#include "cmd/study/state.h"
#include "cmd/study/view.h"
#include "libio/number.h"

static const char *corpus_of(const struct lt_draws *sample)
{
	return sample ? lt_get_string(sample->entry, "corpus") : NULL;
}

/* A new array, for the functions of state.h. */
static const char **corpora_of(const LtStudy *study)
{
	const char **corpora = g_new0(const char *, study->config->schemas->len);
	for (guint b = 0; b < study->books->len; b++) {
		const struct lt_book *book = study->books->pdata[b];
		corpora[book->place] = corpus_of(book->sample);
	}
	return corpora;
}

/* The rows of draws that are still to come are kept too, which saves a scan for each round. */
static LtKeymap *rows_to_keep(const LtStudy *study, bool look_ahead)
{
	LtKeymap *keep = lt_keymap_new(0);
	for (guint b = 0; b < study->books->len; b++) {
		struct lt_book *book = study->books->pdata[b];
		for (guint i = 0; i < book->cases->len; i++)
			if (((struct lt_case *)book->cases->pdata[i])->ask)
				lt_keymap_put(keep, ((struct lt_case *)book->cases->pdata[i])->key, book);
		size_t items = look_ahead ? lt_items_of(study, book, LT_SAMPLED) : 0;
		size_t expected =
		    study->sizes_itself ? lt_most_after_pilot(study->planned, items) : study->planned;
		size_t draws =
		    look_ahead ? MIN(MAX(expected, 2 * (size_t)book->sample->cases->len), items) : 0;
		g_autoptr(GArray) picks = draws ? lt_picks_of(study, book, draws) : NULL;
		for (guint i = 0; picks && i < picks->len; i++)
			lt_keymap_put(keep, g_array_index(picks, struct lt_pick, i).key, book);
	}
	return keep;
}

/* `book`, if not NULL, is scanned as if `corpus` were the one that it sampled. */
static void scan(LtStudy *study, const struct lt_book *book, const char *corpus, bool look_ahead)
{
	g_autofree const char **corpora = corpora_of(study);
	if (book)
		corpora[book->place] = corpus;
	g_autoptr(LtKeymap) keep = rows_to_keep(study, look_ahead);
	lt_state_scan(study->predictions, corpora, keep);
}

static bool lacks_row(const LtIndex *index, const struct lt_case *item)
{
	const struct lt_partition *partition = &index->partitions[lt_partition_of(item->key)];
	bool is_answered = item->received || lt_count_of(item->rows) > lt_count_of(item->earlier);
	size_t at = item->ask && is_answered ? lt_index_find(index, item->key) : partition->count;
	return at < partition->count &&
	    !lt_index_kept(
	        index, item->key, lt_part_at(index, lt_entry_part(lt_partition_at(partition, at)))->stream);
}

/* A distribution takes the whole row of each draw. Labels that are not classes take that of any answer. */
static bool keeps_needed_rows(const LtStudy *study)
{
	const LtIndex *index = study->predictions->index;
	bool of_classes = true;
	for (guint i = 0; i < index->streams->len; i++)
		of_classes = of_classes && !((const struct lt_stream *)index->streams->pdata[i])->overflowed;
	for (guint b = 0; b < study->books->len; b++) {
		const struct lt_book *book = study->books->pdata[b];
		const GPtrArray *cases = !of_classes       ? book->cases
		    : lt_book_has(book, LT_DISTRIBUTIONAL) ? book->sample->cases
		                                           : NULL;
		for (guint i = 0; i < lt_count_of(cases); i++)
			if (lacks_row(index, cases->pdata[i]))
				return false;
	}
	return true;
}

bool lt_index_study(LtStudy *study)
{
	g_autofree const char **corpora = corpora_of(study);
	bool has_corpora = true;
	for (guint b = 0; b < study->books->len; b++)
		has_corpora = has_corpora && ((const struct lt_book *)study->books->pdata[b])->sample;
	if (has_corpora && !study->options->rescans && lt_state_load(study->predictions, corpora) &&
	    keeps_needed_rows(study))
		return false;
	/* It takes an index to tell which draws are to come. */
	if (has_corpora && !study->predictions->index && study->options->needs_fields && study->writes)
		scan(study, NULL, NULL, false);
	scan(study, NULL, NULL, has_corpora && study->predictions->index);
	return true;
}

size_t lt_items_of(const LtStudy *study, const struct lt_book *book, enum lt_side side)
{
	g_autoptr(LtCascade) cascade = lt_side_cascade(study->predictions, book->place, side, book->cascade);
	return cascade->items;
}

static json_t *source_digests(const LtStudy *study, const struct lt_book *book)
{
	json_t *digests = json_object();
	g_autoptr(LtCascade) all =
	    lt_side_cascade(study->predictions, book->place, LT_SAMPLED, book->sources);
	for (size_t tier = 0; tier < all->tiers; tier++) {
		const LtCascade one = { .tiers = 1, .streams = all->streams + tier };
		g_autofree char *digest = lt_cascade_digest(&one);
		json_object_set_new(digests, book->sources->pdata[tier], json_string(digest));
	}
	return digests;
}

bool lt_may_be_tuned(
    const LtStudy *study, const struct lt_book *book, const struct lt_draws *sample, const GPtrArray *sources)
{
	json_auto_t *now = source_digests(study, book), *cascade = lt_json_strings(book->cascade);
	/* To keep the sources that did best on the answers is to tune on them. */
	bool is_rechosen = !json_equal(cascade, sample->cascade);
	for (guint i = 0; i < sources->len; i++) {
		const char *source = sources->pdata[i];
		bool has_changed = !lt_same_member(now, sample->sources, source) ||
		    (is_rechosen &&
		        g_ptr_array_find_with_equal_func(book->cascade, source, g_str_equal, NULL));
		if (has_changed && !lt_config_source(study->config, source)->untuned)
			return true;
	}
	return false;
}

/* Items may have been dropped because the sample found them wrong. */
static bool lacks_items(const LtStudy *study, const struct lt_book *book, const struct lt_draws *sample)
{
	if (lt_items_of(study, book, LT_SAMPLED) != lt_get_count(sample->entry, "items"))
		return true;
	json_auto_t *now = source_digests(study, book);
	return !study->predictions->index->about &&
	    !lt_corpus_is_stored(study->config, lt_get_string(sample->entry, "corpus")) &&
	    !json_equal(now, json_object_get(sample->entry, "sources"));
}

/* An index from the state folder is scanned again, since storing it anew takes the digest of its files. */
static void begin_sample(LtStudy *study, struct lt_book *book, const char *cause, const char *why)
{
	if (lt_items_of(study, book, LT_GAINED) > 0 || study->predictions->index->about)
		scan(study, book, NULL, false);
	lt_check_answers(study, book);
	g_autofree char *corpus = lt_corpus_name(study->predictions);
	if (study->writes)
		lt_store_corpus(study->predictions, corpus);
	json_t *left = json_array();
	for (guint i = 0; i < book->cases->len; i++) {
		const struct lt_case *item = book->cases->pdata[i];
		if (item->side == LT_SAMPLED && (item->final || item->received))
			json_array_append_new(left, lt_json_key(item->key));
	}
	size_t items = lt_items_of(study, book, LT_SAMPLED);
	lt_record(study, "sample",
	    json_pack("{s:s, s:o, s:s, s:s, s:o, s:o, s:o, s:o}", "schema", book->name, "sample",
	        lt_json_count(book->samples->len + 1), "cause", cause, "corpus", corpus, "items",
	        lt_json_count(items), "sources", source_digests(study, book), "cascade",
	        lt_json_strings(book->cascade), "left", left),
	    "%s from %s items.", why, lt_format_count(items).text);
}

static void continue_sample(
    LtStudy *study, struct lt_book *book, const struct lt_draws *sample, const char *cause, const char *why)
{
	lt_record(study, "sample",
	    json_pack("{s:s, s:o, s:s, s:o, s:o}", "schema", book->name, "sample",
	        lt_json_count(sample->number), "cause", cause, "sources", source_digests(study, book),
	        "cascade", lt_json_strings(book->cascade)),
	    "%s", why);
}

/* A file that was caught half written, or a prompt that was tried and dropped, must not cost a sample. */
static bool goes_back(LtStudy *study, struct lt_book *book)
{
	const struct lt_draws *before = book->sample->before;
	scan(study, book, corpus_of(before), false);
	if (lacks_items(study, book, before) ||
	    (book->is_pooled && lt_may_be_tuned(study, book, before, book->sources))) {
		scan(study, NULL, NULL, false);
		return false;
	}
	continue_sample(study, book, before, "restored",
	    "The predictions are back to those of an earlier sample, which goes on.");
	return true;
}

/* Returns whether the sample is now of another corpus. */
static bool settle_sample(LtStudy *study, struct lt_book *book, bool scanned)
{
	const struct lt_draws *sample = book->sample;
	if (!sample) {
		begin_sample(study, book, "first", "Draws begin");
		return true;
	}
	if (book->violation && lt_get_count(book->violation, "sample") == sample->number) {
		begin_sample(study, book, "violated", "After the audits, fresh draws begin");
		return true;
	}
	if (scanned && sample->before && goes_back(study, book))
		return true;
	bool tuned = lt_may_be_tuned(study, book, sample, book->sources);
	if (lacks_items(study, book, sample) || (tuned && sample->has_answers && book->is_pooled)) {
		begin_sample(study, book, "changed", "The predictions have changed, so fresh draws begin");
		return true;
	}
	if (tuned && !sample->has_answers)
		continue_sample(
		    study, book, sample, "updated", "The predictions changed before any draw was answered.");
	return false;
}

static void store(const LtStudy *study)
{
	g_autofree const char **corpora = corpora_of(study);
	g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
	/* A schema whose contracts are gone for now keeps its corpus too. */
	for (size_t e = 0; e < lt_log_length(study->log); e++)
		if (!lt_book_named(study, lt_get_string(lt_entry(study->log, e), "schema")))
			g_hash_table_add(names, (char *)lt_get_string(lt_entry(study->log, e), "corpus"));
	for (guint b = 0; b < study->books->len; b++) {
		const struct lt_book *book = study->books->pdata[b];

		g_hash_table_add(names, (char *)corpus_of(book->sample));
		if (book->sample->before)
			g_hash_table_add(names, (char *)corpus_of(book->sample->before));
	}
	lt_state_prune(study->config, names);
	lt_state_store(study->predictions, corpora);
}

void lt_settle_samples(LtStudy *study, bool scanned)
{
	bool has_changed = false;
	for (guint b = 0; b < study->books->len; b++)
		has_changed |= settle_sample(study, study->books->pdata[b], scanned);
	for (guint b = 0; study->writes && b < study->books->len; b++)
		lt_store_corpus(
		    study->predictions, corpus_of(((struct lt_book *)study->books->pdata[b])->sample));
	if (!study->writes || !(scanned || has_changed))
		return;
	if (has_changed && study->options->needs_fields)
		scan(study, NULL, NULL, true);
	store(study);
}

void lt_number_draws(const LtStudy *study, struct lt_book *book)
{
	for (guint i = 0; i < book->cases->len; i++) {
		struct lt_case *item = book->cases->pdata[i];
		item->draw = 0;
		item->left = false;
	}
	if (!book->sample)
		return;
	for (guint i = 0; i < book->sample->cases->len; i++)
		((struct lt_case *)book->sample->cases->pdata[i])->draw = i + 1;
	const json_t *left = json_object_get(book->sample->entry, "left");
	LT_EACH (key, left)
		lt_case_for(book, lt_key_in(study->log, book->sample->entry, key))->left = true;
}
