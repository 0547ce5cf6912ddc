#include "cmd/study/inventory.h"

#include <stdatomic.h>

#include "cmd/study/progress.h"
#include "libio/pipeline.h"

enum { WORTH_THREADS = 100000 };

struct counting {
	LtInventory *inventory;
	const struct lt_book *book;
	const LtPermit *permit;
	const LtCascade *cascade;
	const LtPeople *people;
	enum lt_side side;
	uint64_t people_order, audit_order;
	double audit_rate; /* 0 if this side needs no audits */
	atomic_size_t next_partition;
	pthread_mutex_t lock; /* for the inventory */
};

/* One thread's share. Few items come early enough in an order to need the lock. */
struct tally {
	size_t items[LT_ITEM_STATUSES], under_rule, unasked;
	uint64_t people_cutoff, audit_cutoff;
};

static void offer(struct counting *counting, LtLowest *lowest, struct lt_ranked item, uint64_t *cutoff)
{
	pthread_mutex_lock(&counting->lock);
	lt_lowest_offer(lowest, item);
	*cutoff = MIN(*cutoff, lowest->cutoff);
	pthread_mutex_unlock(&counting->lock);
}

static inline void count_item(struct counting *counting, struct tally *tally, struct lt_key key,
    const struct lt_item *item, bool under_rule)
{
	const struct lt_case *known = item ? lt_keymap_get(counting->book->case_at, key) : NULL;
	enum lt_item_status status =
	    lt_status_of(counting->permit, item, under_rule, counting->permit->stale);
	tally->items[status]++;
	tally->under_rule += under_rule;
	if (known && (lt_is_awaited(counting->book, known) || (known->passed_over && status != LT_PENDING)))
		return;
	if (status == LT_PENDING) {
		uint64_t rank = lt_rank(key, counting->people_order);
		tally->unasked++;
		if (G_UNLIKELY(rank <= tally->people_cutoff))
			offer(counting, counting->inventory->for_people,
			    (struct lt_ranked){ rank, key, NULL }, &tally->people_cutoff);
	} else if (status == LT_ACCEPTED && counting->audit_rate > 0) {
		uint64_t rank = lt_rank(key, counting->audit_order);
		if (G_UNLIKELY(rank <= tally->audit_cutoff) &&
		    lt_falls_within(key, counting->audit_order, counting->audit_rate))
			offer(counting, counting->inventory->for_audit[counting->side],
			    (struct lt_ranked){ rank, key, NULL }, &tally->audit_cutoff);
	}
}

static void count_partitions(void *data, size_t thread)
{
	(void)thread;
	struct counting *counting = data;
	const LtCascade *cascade = counting->cascade;
	/* The spare room keeps one thread's writes off another's cache line. */
	const size_t spare = 16;
	g_autofree const struct lt_entry **entries = g_new(const struct lt_entry *, cascade->tiers + spare);
	g_autofree struct lt_answer *room = g_new(struct lt_answer, cascade->tiers + spare);
	struct tally tally = { .people_cutoff = UINT64_MAX, .audit_cutoff = UINT64_MAX };
	const GArray *items = counting->people->items;
	size_t next_known = 0;
	for (size_t p; (p = atomic_fetch_add(&counting->next_partition, 1)) < LT_PARTITIONS;) {
		const struct lt_partition *partition = &cascade->index->partitions[p];
		/* The people's items are in the order of the index, so the two are walked together. */
		while (next_known < items->len &&
		    lt_partition_of(lt_people_item(counting->people, next_known)->key) < p)
			next_known++;
		for (size_t at = 0; at < partition->count;) {
			bool accepted;
			if (!lt_cascade_next(cascade, partition, &at, entries))
				continue;
			lt_route_item(counting->permit, cascade, entries, room, &accepted);
			struct lt_key key = lt_entry_key(entries[cascade->tiers], p);
			bool is_known = next_known < items->len &&
			    lt_key_equal(key, lt_people_item(counting->people, next_known)->key);
			count_item(counting, &tally, key,
			    is_known ? lt_people_item(counting->people, next_known++) : NULL, accepted);
		}
	}
	pthread_mutex_lock(&counting->lock);
	for (enum lt_item_status status = 0; status < LT_ITEM_STATUSES; status++)
		counting->inventory->items[counting->side][status] += tally.items[status];
	counting->inventory->under_rule[counting->side] += tally.under_rule;
	counting->inventory->unasked += tally.unasked;
	pthread_mutex_unlock(&counting->lock);
}

LtInventory *lt_inventory_new(const LtReview *review)
{
	const LtConfig *config = review->study->config;
	const struct lt_book *book = review->book;
	LtInventory *inventory = g_new(LtInventory, 1);
	/* Gained items that a round has no room for are all noted, so that the next one audits what is newer.
	 */
	*inventory = (LtInventory){ .for_people = lt_lowest_new(config->humans.round_size, false),
		.for_audit = { lt_lowest_new(LT_AUDITS_A_ROUND, false), lt_lowest_new(G_MAXINT, false) } };
	LtPermit *permit = lt_review_permit(review);
	for (enum lt_side side = 0; side < LT_SIDES; side++) {
		g_autoptr(LtCascade) cascade =
		    lt_side_cascade(review->study->predictions, book->place, side, permit->sources);
		g_autoptr(LtPeople) people = lt_review_people(review, side);
		bool is_audited = side == LT_SAMPLED &&
		    book->sample->audited_look >= lt_get_count(review->rule_entry, "entry");
		struct counting counting = { inventory, book, permit, cascade, people, side,
			lt_order(config->seed, "people"), lt_order(config->seed, "audit"),
			is_audited ? 0 : config->humans.audit_rate, 0, PTHREAD_MUTEX_INITIALIZER };
		if (cascade->items > 0)
			lt_in_parallel(cascade->items > WORTH_THREADS ? review->study->options->threads : 1,
			    count_partitions, &counting);
		lt_lowest_settle(inventory->for_audit[side]);
	}
	lt_lowest_settle(inventory->for_people);
	lt_permit_free(permit);
	return inventory;
}

void lt_inventory_free(LtInventory *inventory)
{
	lt_lowest_free(inventory->for_people);
	for (enum lt_side side = 0; side < LT_SIDES; side++)
		lt_lowest_free(inventory->for_audit[side]);
	g_free(inventory);
}
