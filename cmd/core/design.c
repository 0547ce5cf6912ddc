#include "cmd/core/design.h"

#include "cmd/core/lowest.h"
#include "libstat/corpus.h"
#include "libstat/inclusion.h"
#include "libstat/order.h"

/* The edge of the low-confidence stratum is read off this many items, the same ones for every seed. */
enum { PILOT_ITEMS = 4096 };

struct group {
	size_t items;
	LtLowest *first;
	double pi;
};

struct picking {
	const LtCascade *cascade;
	const struct lt_design *design;
	uint64_t order, uncertain_order, pilot_order;
	const struct lt_entry **entries;
	LtLowest *draws, *pilot, *uncertain, *top_ups;
	GHashTable *groups;      /* name -> struct group */
	struct group **group_of; /* by part */
	double edge;             /* the stratum's highest confidence */
	size_t below_edge, stratum;
};

uint64_t lt_draw_order(uint64_t seed)
{
	return lt_order(seed, "sample");
}

static inline void offer(LtLowest *lowest, struct lt_key key, uint64_t rank)
{
	if (G_UNLIKELY(rank <= lowest->cutoff))
		lt_lowest_offer(lowest, (struct lt_ranked){ rank, key, NULL });
}

/* These two are about the item in picking->entries. */
static double confidence_of(const struct picking *picking)
{
	const struct lt_entry *entry = picking->entries[picking->cascade->tiers - 1];
	return entry && entry->label ? entry->confidence : LT_UNANSWERED;
}

static struct group *group_of(const struct picking *picking)
{
	uint32_t code = lt_entry_part(picking->entries[picking->cascade->tiers]);
	struct group **group = &picking->group_of[code];
	if (*group)
		return *group;
	const char *name = lt_part_at(picking->cascade->index, code)->group;
	if (!(*group = g_hash_table_lookup(picking->groups, name))) {
		*group = g_new(struct group, 1);
		**group = (struct group){ 0, lt_lowest_new(picking->design->min_per_group, false), NAN };
		g_hash_table_insert(picking->groups, (char *)name, *group);
	}
	return *group;
}

static void free_group(void *group)
{
	lt_lowest_free(((struct group *)group)->first);
	g_free(group);
}

static inline void for_each_item(struct picking *picking, void (*visit)(struct picking *, struct lt_key))
{
	for (size_t p = 0; p < LT_PARTITIONS; p++) {
		const struct lt_partition *partition = &picking->cascade->index->partitions[p];
		for (size_t at = 0; at < partition->count;)
			if (lt_cascade_next(picking->cascade, partition, &at, picking->entries))
				visit(picking, lt_entry_key(picking->entries[picking->cascade->tiers], p));
	}
}

static void rank_item(struct picking *picking, struct lt_key key)
{
	uint64_t rank = lt_rank(key, picking->order);
	offer(picking->draws, key, rank);
	if (picking->design->min_per_group) {
		struct group *group = group_of(picking);
		group->items++;
		offer(group->first, key, rank);
	}
	if (picking->design->uncertain)
		offer(picking->pilot, key, lt_rank(key, picking->pilot_order));
}

static void measure_stratum(struct picking *picking, struct lt_key key)
{
	(void)key;
	picking->below_edge += confidence_of(picking) < picking->edge;
	picking->stratum += confidence_of(picking) <= picking->edge;
}

/* The least confident quarter of the corpus, ties included, or more if that is smaller than the sample. */
static void find_stratum(struct picking *picking)
{
	size_t items = picking->cascade->items, size = picking->design->size;
	lt_lowest_settle(picking->pilot);
	size_t count = picking->pilot->items->len;
	g_autofree double *confidences = g_new(double, count);
	for (size_t i = 0; i < count; i++) {
		lt_cascade_find(picking->cascade, lt_lowest_at(picking->pilot, i)->key, picking->entries);
		confidences[i] = confidence_of(picking);
	}
	qsort(confidences, count, sizeof *confidences, lt_descending);
	double share = CLAMP(1.2 * (double)size / (double)items, 0.25, 1);
	picking->edge = confidences[count - (size_t)ceil(share * (double)count)];
	for_each_item(picking, measure_stratum);
	if (picking->stratum < size) {
		picking->edge = 1;
		picking->stratum = items;
	} else if (picking->stratum > items / 2 && picking->below_edge >= size) {
		/* The edge is a confidence that most items share, and so is not low. */
		picking->edge = nextafter(picking->edge, -INFINITY);
		picking->stratum = picking->below_edge;
	}
}

static bool is_drawn(const struct picking *picking, struct lt_key key)
{
	const struct lt_ranked *last = lt_lowest_at(picking->draws, picking->draws->items->len - 1);
	uint64_t rank = lt_rank(key, picking->order);
	return rank < last->rank || (rank == last->rank && lt_key_compare(key, last->key) <= 0);
}

/* Beside the groups' top-ups, these are drawn with no regard to the rest, which keeps every pi exact. */
static void rank_uncertain_item(struct picking *picking, struct lt_key key)
{
	if (confidence_of(picking) <= picking->edge &&
	    (picking->design->min_per_group || !is_drawn(picking, key)))
		offer(picking->uncertain, key, lt_rank(key, picking->uncertain_order));
}

static double pi_of(struct picking *picking, struct lt_key key)
{
	size_t draws = picking->draws->items->len, items = picking->cascade->items,
	       more = picking->uncertain->wanted;
	lt_cascade_find(picking->cascade, key, picking->entries);
	bool in_stratum = more > 0 && confidence_of(picking) <= picking->edge;
	if (!picking->design->min_per_group)
		return in_stratum ? lt_pi_topped_stratum(draws, items, picking->stratum, more)
		                  : (double)draws / (double)items;
	struct group *group = group_of(picking);
	if (isnan(group->pi))
		group->pi = lt_pi_filled_group(draws, items, group->items, picking->design->min_per_group);
	return lt_pi_either(group->pi, in_stratum ? (double)more / (double)picking->stratum : 0);
}

static void add_top_ups(struct picking *picking, LtLowest *candidates)
{
	lt_lowest_settle(candidates);
	for (guint i = 0; i < candidates->items->len; i++) {
		struct lt_key key = lt_lowest_at(candidates, i)->key;
		if (!is_drawn(picking, key))
			offer(picking->top_ups, key, lt_rank(key, picking->order));
	}
}

GArray *lt_pick_items(const LtCascade *cascade, const struct lt_design *design)
{
	size_t more = design->uncertain && design->size < cascade->items ? design->size / 2 : 0;
	g_autoptr(LtLowest) draws = lt_lowest_new(design->size - more, false),
	                    pilot = lt_lowest_new(PILOT_ITEMS, false);
	g_autoptr(LtLowest) uncertain = lt_lowest_new(more, false), top_ups = lt_lowest_new(G_MAXINT, false);
	g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_group);
	g_autofree struct group **group_of_part = g_new0(struct group *, cascade->index->parts->len);
	g_autofree const struct lt_entry **entries = g_new0(const struct lt_entry *, cascade->tiers + 1);
	struct picking picking = { cascade, design, lt_draw_order(design->seed),
		lt_order(design->seed, "uncertain"), lt_order(0, "pilot"), entries, draws, pilot, uncertain,
		top_ups, groups, group_of_part, 0, 0, 0 };

	for (guint i = 0; design->candidates && i < design->candidates->len; i++)
		rank_item(&picking, g_array_index(design->candidates, struct lt_key, i));
	if (!design->candidates)
		for_each_item(&picking, rank_item);
	lt_lowest_settle(draws);
	if (more > 0) {
		find_stratum(&picking);
		for_each_item(&picking, rank_uncertain_item);
		add_top_ups(&picking, uncertain);
	}
	GHashTableIter each;
	g_hash_table_iter_init(&each, groups);
	for (void *group; g_hash_table_iter_next(&each, NULL, &group);)
		add_top_ups(&picking, ((struct group *)group)->first);
	lt_lowest_settle(top_ups);

	GArray *picks = g_array_new(FALSE, FALSE, sizeof(struct lt_pick));
	for (size_t i = 0, drawn = draws->items->len; i < drawn + top_ups->items->len; i++) {
		struct lt_key key =
		    (i < drawn ? lt_lowest_at(draws, i) : lt_lowest_at(top_ups, i - drawn))->key;
		struct lt_pick pick = { key, i < drawn ? i + 1 : 0, pi_of(&picking, key) };
		if (i == 0 || !lt_key_equal(key, g_array_index(picks, struct lt_pick, picks->len - 1).key))
			g_array_append_val(picks, pick);
	}
	return picks;
}
