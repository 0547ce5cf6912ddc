#include "cmd/core/evidence.h"

#include "cmd/core/outside.h"
#include "libio/number.h"

static inline struct lt_answer answer_of(const LtEvidence *evidence, const struct lt_entry *entry)
{
	if (!entry || entry->label == 0 || entry->confidence < evidence->floor)
		return (struct lt_answer){ LT_UNANSWERED, 0 };
	return (struct lt_answer){ fabs(entry->confidence),
		entry->label < evidence->corpus.classes ? entry->label : 0 };
}

/* A partition is read in slices, so that a batch stays small beside a large index. */
enum { SLICES = 16 };

/* Where a slice starts: never among the rows of one item. */
static size_t slice_start(const struct lt_partition *partition, size_t slice)
{
	size_t at = partition->count * slice / SLICES;
	while (at > 0 && at < partition->count &&
	    lt_same_item(lt_partition_at(partition, at - 1), lt_partition_at(partition, at)))
		at++;
	return at;
}

static const struct lt_answer *read_partition(void *source, size_t batch, size_t *items)
{
	const LtEvidence *evidence = source;
	const LtCascade *cascade = evidence->cascade;
	const size_t p = batch / SLICES;
	const struct lt_partition *partition = &cascade->index->partitions[p];
	const size_t start = slice_start(partition, batch % SLICES),
	             end = slice_start(partition, batch % SLICES + 1);
	size_t tiers = cascade->tiers;
	g_autofree const struct lt_entry **entries = g_new(const struct lt_entry *, tiers + 1);
	struct lt_answer *answers =
	    (struct lt_answer *)g_array_set_size(evidence->batch, (guint)((end - start) * tiers + 1))->data;
	struct lt_answer *answer = answers;
	size_t count = 0;
	if (lt_cascade_is_whole_index(cascade) && !evidence->removed) {
		for (size_t at = start, length; at < end; at += length) {
			const struct lt_entry *entry = lt_partition_at(partition, at);
			const struct lt_entry *next =
			    lt_block_after(partition, at / LT_BLOCK_ENTRIES) + at % LT_BLOCK_ENTRIES;
			length = MIN(end - at, LT_BLOCK_ENTRIES - at % LT_BLOCK_ENTRIES);
			for (size_t i = 0; i < length; i++) {
				__builtin_prefetch(next + i);
				*answer++ = answer_of(evidence, &entry[i]);
			}
		}
		*items = end - start;
		return answers;
	}
	for (size_t at = start; at < end;) {
		if (!lt_cascade_next(cascade, partition, &at, entries) ||
		    (evidence->removed && lt_keymap_get(evidence->left, lt_entry_key(entries[tiers], p))))
			continue;
		for (size_t tier = 0; tier < tiers; tier++)
			*answer++ = answer_of(evidence, entries[tier]);
		count++;
	}
	*items = count;
	return answers;
}

static void add_item(
    LtEvidence *evidence, LtJudge *judge, const struct lt_item *item, struct lt_checked checked)
{
	const LtCascade *cascade = evidence->cascade;
	g_autofree const struct lt_entry **entries = g_new0(const struct lt_entry *, cascade->tiers + 1);
	lt_cascade_at(cascade, item->key, item->place, entries);
	/* An item labelled outside the requests counts as right, which is the harder case for what is
	 * delivered. */
	bool judged = evidence->judges && item->requested.count > 0;
	struct lt_value truth =
	    judged ? lt_judge_people(judge, item, LT_REQUESTED_ANSWERS).value : (struct lt_value){ 0 };
	for (size_t tier = 0; tier < cascade->tiers; tier++) {
		struct lt_answer answer = answer_of(evidence, entries[tier]);
		bool wrong = checked.gap;
		if (judged && answer.confidence >= 0) {
			struct lt_value machine = lt_judge_machine(judge, tier, item, entries[tier]);
			wrong = !lt_judge_agrees(judge, &machine, &truth);
		}
		g_array_append_val(evidence->answers, answer);
		g_array_append_val(evidence->wrong, wrong);
	}
	g_array_append_val(evidence->items, checked);
	evidence->digest += lt_rank(item->key, truth.label + checked.use);
	*(checked.gap                     ? &evidence->gaps
	        : checked.use == LT_EXTRA ? &evidence->extra
	        : checked.use == LT_DEV   ? &evidence->dev
	                                  : &evidence->cert) += 1;
}

static size_t count_classes(const LtJudge *judge)
{
	const LtCascade *cascade = judge->cascade;
	size_t classes = 0;
	if ((judge->scheme->family == LT_NOMINAL || judge->scheme->family == LT_ORDINAL) &&
	    lt_cascade_has_classes(cascade))
		for (size_t tier = 0; tier < cascade->tiers; tier++)
			classes = MAX(classes, cascade->streams[tier]->classes->len);
	return classes + 1;
}

static LtEvidence *gather(LtJudge *judge, const LtPeople *people, double floor, bool use_dev, bool judges)
{
	const LtCascade *cascade = judge->cascade;
	LtEvidence *evidence = g_new(LtEvidence, 1);
	*evidence = (LtEvidence){ .corpus = { 0, cascade->tiers, count_classes(judge),
		                      (size_t)LT_PARTITIONS * SLICES, read_partition, evidence },
		.cascade = cascade,
		.floor = floor,
		.judges = judges,
		.left = lt_keymap_new(0),
		.batch = g_array_new(FALSE, FALSE, sizeof(struct lt_answer)),
		.items = g_array_new(FALSE, FALSE, sizeof(struct lt_checked)),
		.answers = g_array_new(FALSE, FALSE, sizeof(struct lt_answer)),
		.wrong = g_array_new(FALSE, FALSE, sizeof(bool)) };

	bool leave = judges && !people->planned && lt_outside_labels_leave(judge, people);
	for (guint i = 0; i < people->items->len; i++) {
		struct lt_item *item = lt_people_item(people, i);
		if ((item->outside && leave) || (item->left && judges)) {
			lt_keymap_put(evidence->left, item->key, item);
			evidence->removed++;
			evidence->outside += !item->left;
		} else if (lt_is_draw(item)) {
			/* Numbered draws are uniform, whatever top-ups did to their pi. */
			add_item(evidence, judge, item,
			    (struct lt_checked){
			        .use = use_dev && item->half == LT_DEV_HALF ? LT_DEV : LT_CERT,
			        .gap = item->standing == LT_GAP,
			        .draw = item->draw,
			        .pi = people->numbered || isnan(item->pi) ? 1 : item->pi });
		} else if (item->all.count > 0) {
			add_item(evidence, judge, item, (struct lt_checked){ .use = LT_EXTRA, .pi = 1 });
		}
	}
	struct lt_checked *items = (struct lt_checked *)evidence->items->data;
	for (guint i = 0; i < evidence->items->len; i++) {
		items[i].answers = &g_array_index(evidence->answers, struct lt_answer, i * cascade->tiers);
		items[i].wrong = &g_array_index(evidence->wrong, bool, i * cascade->tiers);
	}
	evidence->sample = (struct lt_sample){ items, evidence->items->len, people->lost };
	evidence->corpus.items = cascade->items - evidence->removed;
	return evidence;
}

LtEvidence *lt_evidence_new(LtJudge *judge, const LtPeople *people, double floor, bool use_dev)
{
	return gather(judge, people, floor, use_dev, true);
}

LtEvidence *lt_evidence_of_draws(LtJudge *judge, const LtPeople *people)
{
	return gather(judge, people, 0, false, false);
}

void lt_evidence_share(const LtEvidence *evidence, LtEvidence *view)
{
	*view = *evidence;
	view->corpus.source = view;
	view->batch = g_array_new(FALSE, FALSE, sizeof(struct lt_answer));
}

void lt_evidence_free(LtEvidence *evidence)
{
	g_array_unref(evidence->batch);
	g_array_unref(evidence->items);
	g_array_unref(evidence->answers);
	g_array_unref(evidence->wrong);
	lt_keymap_free(evidence->left);
	g_free(evidence);
}

void lt_evidence_notes(const LtEvidence *evidence, const LtPeople *people, GPtrArray *notes)
{
	if (!people->numbered && evidence->cert + evidence->dev > 0)
		g_ptr_array_add(notes, g_strdup(LT_SKIPS_UNCHECKED));
	if (evidence->removed > evidence->outside)
		g_ptr_array_add(notes,
		    g_strdup_printf(
		        "Items that people had labelled before these draws left the corpus before the test: %s.",
		        lt_format_count(evidence->removed - evidence->outside).text));
	if (evidence->outside)
		g_ptr_array_add(notes,
		    g_strdup_printf(
		        "Items labelled outside the sample, or after seeing the machine's answer, left the corpus before the test: %s. This assumes that they were picked with no regard to the sample or its results.",
		        lt_format_count(evidence->outside).text));
	if (evidence->extra)
		g_ptr_array_add(notes,
		    g_strdup_printf(
		        "Top-ups and other labelled items that are not numbered draws keep people's label and were not tested: %s.",
		        lt_format_count(evidence->extra).text));
}

char *lt_describe_gaps(const LtPeople *people, const LtKeymap *left, const char *consequence)
{
	const size_t most_shown = 8;
	g_autoptr(GHashTable) accounted = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < people->items->len; i++) {
		const struct lt_item *item = lt_people_item(people, i);
		if (item->draw && item->draw <= people->last_draw &&
		    (item->standing != LT_GAP || (left && lt_keymap_get(left, item->key))))
			g_hash_table_add(accounted, GSIZE_TO_POINTER(item->draw));
	}
	size_t count = people->last_draw - g_hash_table_size(accounted), shown = 0;
	if (count == 0)
		return NULL;
	GString *sentence = g_string_new(NULL);
	g_string_printf(sentence, "%s skipped draw%s (gap%s at", lt_format_count(count).text,
	    lt_plural(count), lt_plural(count));
	for (size_t draw = 1; shown < MIN(count, most_shown); draw++)
		if (!g_hash_table_contains(accounted, GSIZE_TO_POINTER(draw)))
			g_string_append_printf(sentence, "%s %zu", shown++ ? "," : "", draw);
	g_string_append_printf(sentence, "%s) %s.", count > shown ? ", ..." : "", consequence);
	return g_string_free(sentence, FALSE);
}
