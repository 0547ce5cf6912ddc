#include "libstat/roster.h"

#include "libstat/memory.h"

struct entry {
	uint32_t item, label;
};

struct tally {
	uint32_t label, count;
};

struct lt_roster {
	struct lt_ratings all;
	const uint32_t *person_of;
	size_t people;
	struct entry *entries; /* by person, and then by item */
	size_t *entries_of;    /* where each person's start, and then the end */
	struct tally *tallies; /* each item's distinct labels */
	size_t *tallies_of;

	/* The ratings that were last asked for. */
	uint32_t *labels;
	double *focus;
	size_t *starts;
};

static void sort_by_person(struct lt_roster *roster)
{
	const struct lt_ratings *all = &roster->all;
	for (size_t at = 0; at < all->starts[all->items]; at++)
		if (roster->person_of[at] != LT_UNNAMED)
			roster->entries_of[roster->person_of[at]]++;
	for (size_t person = 1; person <= roster->people; person++)
		roster->entries_of[person] += roster->entries_of[person - 1];
	for (size_t item = all->items; item-- > 0;)
		for (size_t at = all->starts[item]; at < all->starts[item + 1]; at++)
			if (roster->person_of[at] != LT_UNNAMED)
				roster->entries[--roster->entries_of[roster->person_of[at]]] =
				    (struct entry){ (uint32_t)item, all->labels[at] };
}

/* `end_of` is zeroed room for each label: one past its latest tally. */
static void tally_items(struct lt_roster *roster, size_t *end_of)
{
	const struct lt_ratings *all = &roster->all;
	for (size_t item = 0, end = 0; item < all->items; roster->tallies_of[++item] = end)
		for (size_t at = all->starts[item]; at < all->starts[item + 1]; at++) {
			uint32_t label = all->labels[at];
			if (end_of[label] <= roster->tallies_of[item])
				end_of[label] = ++end;
			roster->tallies[end_of[label] - 1].label = label;
			roster->tallies[end_of[label] - 1].count++;
		}
}

struct lt_roster *lt_roster_new(
    const struct lt_ratings *ratings, size_t label_count, const uint32_t *person_of, size_t people)
{
	size_t count = ratings->starts[ratings->items];
	LT_SCRATCH size_t *end_of = LT_NEW(size_t, label_count);
	struct lt_roster *roster = LT_NEW(struct lt_roster, 1);
	if (!roster)
		return NULL;
	*roster = (struct lt_roster){ .all = *ratings,
		.person_of = person_of,
		.people = people,
		.entries = LT_NEW(struct entry, count),
		.entries_of = LT_NEW(size_t, people + 1),
		.tallies = LT_NEW(struct tally, count),
		.tallies_of = LT_NEW(size_t, ratings->items + 1),
		.labels = LT_NEW(uint32_t, count),
		.focus = LT_NEW(double, count),
		.starts = LT_NEW(size_t, ratings->items + 1) };
	if (!end_of || !roster->entries || !roster->entries_of || !roster->tallies || !roster->tallies_of ||
	    !roster->labels || !roster->focus || !roster->starts) {
		lt_roster_free(roster);
		return NULL;
	}
	sort_by_person(roster);
	tally_items(roster, end_of);
	return roster;
}

void lt_roster_free(struct lt_roster *roster)
{
	free(roster->entries);
	free(roster->entries_of);
	free(roster->tallies);
	free(roster->tallies_of);
	free(roster->labels);
	free(roster->focus);
	free(roster->starts);
	free(roster);
}

static int closest_first(const void *left, const void *right)
{
	const struct lt_pair *a = left, *b = right;
	if (a->items != b->items)
		return a->items > b->items ? -1 : 1;
	if (a->first != b->first)
		return a->first < b->first ? -1 : 1;
	return (a->second > b->second) - (a->second < b->second);
}

/* Counts the items that a person shares with each later one, and lists those people. Gives how many. */
static size_t count_shared(
    const struct lt_roster *roster, uint32_t person, size_t *shared, uint32_t *partners)
{
	size_t count = 0;
	for (size_t e = roster->entries_of[person]; e < roster->entries_of[person + 1]; e++) {
		const size_t *start = &roster->all.starts[roster->entries[e].item];
		for (size_t at = start[0], end = start[1]; at < end; at++) {
			uint32_t other = roster->person_of[at];
			if (other > person && other != LT_UNNAMED && shared[other]++ == 0)
				partners[count++] = other;
		}
	}
	return count;
}

/* A crowd has millions of pairs, so the list is cut back whenever it has doubled. */
bool lt_closest_pairs(const struct lt_roster *roster, size_t most, struct lt_pair **pairs, size_t *count)
{
	size_t possible = roster->people * roster->people / 2,
	       room = 2 * (most < possible ? most : possible) + 1;
	LT_SCRATCH size_t *shared = LT_NEW(size_t, roster->people);
	LT_SCRATCH uint32_t *partners = LT_NEW(uint32_t, roster->people);
	struct lt_pair *kept = *pairs = shared && partners ? LT_NEW(struct lt_pair, room) : NULL;
	if (!kept)
		return false;
	size_t length = 0, to_beat = 0;
	*count = 0;
	for (uint32_t person = 0; person < roster->people; person++) {
		size_t met = count_shared(roster, person, shared, partners);
		*count += met;
		for (const uint32_t *other = partners; other < partners + met; shared[*other++] = 0) {
			if (shared[*other] >= to_beat)
				kept[length++] = (struct lt_pair){ person, *other, shared[*other] };
			if (length < room)
				continue;
			qsort(kept, length, sizeof *kept, closest_first);
			to_beat = kept[length = most].items;
		}
	}
	qsort(kept, length, sizeof *kept, closest_first);
	return true;
}

static void add_rating(struct lt_roster *roster, size_t *length, uint32_t label, double share)
{
	roster->labels[*length] = label;
	roster->focus[(*length)++] = share;
}

struct lt_ratings lt_ratings_of_person(struct lt_roster *roster, uint32_t person)
{
	size_t items = 0, length = 0;
	for (size_t e = roster->entries_of[person]; e < roster->entries_of[person + 1]; e++) {
		struct entry own = roster->entries[e];
		double others = (double)(roster->all.starts[own.item + 1] - roster->all.starts[own.item] - 1);
		add_rating(roster, &length, own.label, 1);
		for (size_t t = roster->tallies_of[own.item]; t < roster->tallies_of[own.item + 1]; t++) {
			uint32_t count = roster->tallies[t].count - (roster->tallies[t].label == own.label);
			if (count > 0)
				add_rating(roster, &length, roster->tallies[t].label, count / others);
		}
		roster->starts[++items] = length;
	}
	return (struct lt_ratings){ roster->labels, roster->starts, items, roster->focus };
}

struct lt_ratings lt_ratings_of_pair(struct lt_roster *roster, struct lt_pair pair)
{
	size_t items = 0, length = 0, a = roster->entries_of[pair.first], b = roster->entries_of[pair.second];
	while (a < roster->entries_of[pair.first + 1] && b < roster->entries_of[pair.second + 1]) {
		struct entry first = roster->entries[a], second = roster->entries[b];
		if (first.item == second.item) {
			add_rating(roster, &length, first.label, 1);
			add_rating(roster, &length, second.label, 1);
			roster->starts[++items] = length;
		}
		a += first.item <= second.item;
		b += second.item <= first.item;
	}
	return (struct lt_ratings){ roster->labels, roster->starts, items, roster->focus };
}
