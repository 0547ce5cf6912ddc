#include "cmd/study/inventory.h"

#include "cmd/study/progress.h"

struct counting {
	LtInventory *inventory;
	const struct lt_book *book;
	const LtPermit *permit;
	const LtPeople *people;
	enum lt_side side;
	uint64_t people_order, audit_order;
	double audit_rate; /* 0 if this side needs no audits */
};

static inline void offer(LtLowest *lowest, struct lt_key key, uint64_t order)
{
	uint64_t rank = lt_rank(key, order);
	if (G_UNLIKELY(rank <= lowest->cutoff))
		lt_lowest_offer(lowest, (struct lt_ranked){ rank, key, NULL });
}

static inline void count_item(const struct counting *counting, struct lt_key key, bool under_rule)
{
	LtInventory *inventory = counting->inventory;
	const struct lt_item *item = lt_keymap_get(counting->people->item_at, key);
	const struct lt_case *known = item ? lt_keymap_get(counting->book->case_at, key) : NULL;
	enum lt_item_status status =
	    lt_status_of(counting->permit, item, under_rule, counting->permit->stale);
	inventory->items[counting->side][status]++;
	inventory->under_rule[counting->side] += under_rule;
	if (known && (lt_is_awaited(counting->book, known) || (known->passed_over && status != LT_PENDING)))
		return;
	if (status == LT_PENDING) {
		inventory->unasked++;
		offer(inventory->for_people, key, counting->people_order);
	} else if (status == LT_ACCEPTED && counting->audit_rate > 0 &&
	    lt_falls_within(key, counting->audit_order, counting->audit_rate)) {
		offer(inventory->for_audit[counting->side], key, counting->audit_order);
	}
}

static void count_side(const struct counting *counting, const LtCascade *cascade)
{
	g_autofree const struct lt_entry **entries = g_new(const struct lt_entry *, cascade->tiers + 1);
	g_autofree struct lt_answer *room = g_new(struct lt_answer, cascade->tiers);
	for (size_t p = 0; cascade->items > 0 && p < LT_PARTITIONS; p++) {
		const struct lt_partition *partition = &cascade->index->partitions[p];
		for (size_t at = 0; at < partition->count;) {
			bool accepted;
			if (!lt_cascade_next(cascade, partition, &at, entries))
				continue;
			lt_route_item(counting->permit, cascade, entries, room, &accepted);
			count_item(counting, lt_entry_key(entries[cascade->tiers], p), accepted);
		}
	}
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
		const struct counting counting = { inventory, book, permit, people, side,
			lt_order(config->seed, "people"), lt_order(config->seed, "audit"),
			is_audited ? 0 : config->humans.audit_rate };
		count_side(&counting, cascade);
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
