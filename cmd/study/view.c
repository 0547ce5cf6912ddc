#include "cmd/study/view.h"

bool lt_has_figures(const struct lt_book *book)
{
	return lt_book_has(book, LT_PPI) || lt_book_has(book, LT_NO_WORSE_THAN_HUMAN) ||
	    lt_book_has(book, LT_DISTRIBUTIONAL);
}

bool lt_needs_answer(const struct lt_book *book, const struct lt_case *item)
{
	if (lt_has_figures(book))
		return true;
	bool was_requested = item && item->ask && item->ask->sample == book->sample->number &&
	    (item->ask->purpose == LT_FOR_DRAW || item->ask->purpose == LT_FOR_TIE);
	return !item || !(item->left || (item->final && !was_requested));
}

bool lt_is_dev(const LtStudy *study, struct lt_key key)
{
	return lt_falls_within(
	    key, lt_order(study->config->seed, "split"), study->config->humans.dev_fraction);
}

static void take_as_sampled(struct lt_item *item, const struct lt_case *known)
{
	item->requested = item->blind = lt_answers_in(known->tested);
	/* An answer that was asked for only because others differed would make opinion look more divided. */
	item->blind.count = known->before_tie ? MIN(known->before_tie, item->blind.count) : item->blind.count;
	item->asked = known->before_tie ? known->before_tie : known->asked;
}

static struct lt_item item_of(
    const LtStudy *study, const struct lt_book *book, const struct lt_case *known, size_t draws)
{
	static const struct lt_response unanswered = { .id = "", .file = "" };
	struct lt_item item = { .key = known->key,
		.first = known->final ? known->final->pdata[0] : &unanswered,
		.left = known->left,
		.pi = NAN,
		.all = lt_answers_in(known->final) };
	if (known->draw == 0 || known->draw > draws)
		return item;
	item.draw = known->draw;
	item.half = lt_is_dev(study, known->key) ? LT_DEV_HALF : LT_CERT_HALF;
	item.standing = known->tested ? LT_DRAWN : lt_needs_answer(book, known) ? LT_GAP : LT_UNSAMPLED;
	take_as_sampled(&item, known);
	return item;
}

LtKeymap *lt_untested_in(const LtStudy *study, const json_t *entry)
{
	const json_t *keys = json_object_get(entry, "untested");
	LtKeymap *untested = lt_keymap_new(json_array_size(keys));
	LT_EACH (key, keys)
		lt_keymap_put(untested, lt_key_in(study->log, entry, key), key);
	return untested;
}

static void index_items(LtPeople *people)
{
	people->item_at = lt_keymap_new(people->items->len);
	for (guint i = 0; i < people->items->len; i++)
		lt_keymap_put(people->item_at, lt_people_item(people, i)->key, lt_people_item(people, i));
}

LtPeople *lt_view_of(
    const LtStudy *study, const struct lt_book *book, enum lt_side side, size_t draws, const json_t *entry)
{
	LtPeople *people = g_new(LtPeople, 1);
	*people = (LtPeople){ .items = g_array_sized_new(FALSE, FALSE, sizeof(struct lt_item),
		                  side == LT_SAMPLED ? book->cases->len : 0),
		.answers = g_ptr_array_new(),
		.spellings = study->responses->spellings->len,
		.numbered = true,
		.has_dev = study->config->humans.dev_fraction > 0,
		.planned = true,
		.last_draw = draws };
	g_autoptr(LtKeymap) known_then =
	    json_object_get(entry, "untested") ? lt_untested_in(study, entry) : NULL;
	for (guint i = 0; i < book->cases->len; i++) {
		const struct lt_case *known = book->cases->pdata[i];
		if (known->side != side)
			continue;
		struct lt_item item = item_of(study, book, known, draws);
		if (known_then && !lt_is_draw(&item) && !item.left && !lt_keymap_get(known_then, item.key))
			continue;
		g_array_append_val(people->items, item);
		for (size_t a = 0; a < item.all.count; a++)
			g_ptr_array_add(people->answers, (void *)item.all.at[a]);
		for (guint a = 0; a < lt_count_of(known->tested); a++)
			g_ptr_array_add(people->answers, known->tested->pdata[a]);
	}

	index_items(people);
	return people;
}

LtPeople *lt_view_of_requests(const LtStudy *study, const struct lt_book *book)
{
	LtPeople *people = lt_view_of(study, book, LT_SAMPLED, book->sizes.requested, NULL);
	for (guint i = 0; i < people->items->len; i++) {
		struct lt_item *item = lt_people_item(people, i);
		const struct lt_case *known = lt_keymap_get(book->case_at, item->key);
		if (known->is_top_up && known->tested && known->draw == 0) {
			item->standing = LT_TOP_UP;
			take_as_sampled(item, known);
		}
	}
	return people;
}

void lt_take_dev_edits(const struct lt_book *book, LtPeople *people)
{
	for (guint i = 0; !book->is_pooled && i < people->items->len; i++) {
		struct lt_item *item = lt_people_item(people, i);
		if (item->standing == LT_DRAWN && item->half == LT_DEV_HALF)
			item->requested = lt_answers_in(
			    ((const struct lt_case *)lt_keymap_get(book->case_at, item->key))->edited);
	}
}

void lt_keep_only_cert(LtPeople *people)
{
	for (guint i = 0; i < people->items->len; i++) {
		struct lt_item *item = lt_people_item(people, i);
		if (lt_is_draw(item) && item->half != LT_DEV_HALF)
			continue;
		item->standing = LT_UNSAMPLED;
		item->requested = item->blind = lt_answers_in(NULL);
	}
}

void lt_keep_only_sample(LtPeople *people)
{
	guint kept = 0;
	g_ptr_array_set_size(people->answers, 0);
	for (guint i = 0; i < people->items->len; i++) {
		struct lt_item item = *lt_people_item(people, i);
		/* A draw that is set aside stays, or it would look skipped. */
		if (item.standing == LT_UNSAMPLED && item.draw == 0)
			continue;
		item.all = item.requested;
		for (size_t a = 0; a < item.all.count; a++)
			g_ptr_array_add(people->answers, (void *)item.all.at[a]);
		*lt_people_item(people, kept++) = item;
	}
	g_array_set_size(people->items, kept);
	lt_keymap_free(people->item_at);
	index_items(people);
}

/* The first sample is that of lt-sample with the same seed, unless there were labels before it: those may
 * have been picked from that very order. */
static uint64_t seed_of(const LtStudy *study, const struct lt_draws *sample)
{
	const json_t *left = json_object_get(sample->entry, "left");
	uint64_t seed = study->config->seed;
	if (sample->number == 1 && json_array_size(left) == 0)
		return seed;
	LT_EACH (key, left)
		seed += lt_key_in(study->log, sample->entry, key).hash;
	return lt_order(seed + sample->number, "fresh");
}

GArray *lt_picks_of(const LtStudy *study, const struct lt_book *book, size_t draws)
{
	const struct lt_humans *humans = &study->config->humans;
	const char *by = study->predictions->index->by;
	g_autoptr(LtCascade) cascade =
	    lt_side_cascade(study->predictions, book->place, LT_SAMPLED, book->cascade);
	bool tops_up = lt_book_has(book, LT_PPI),
	     uncertain = tops_up && humans->uncertain && 2 * draws < cascade->items;

	const struct lt_design design = { .size = uncertain ? 2 * draws : draws,
		.seed = seed_of(study, book->sample),
		.min_per_group = tops_up ? humans->min_per_group : 0,
		.uncertain = uncertain };
	lt_group_by(study->predictions, humans->by);
	GArray *picks = lt_pick_items(cascade, &design);
	lt_group_by(study->predictions, by);
	return picks;
}

void lt_add_top_ups(const LtStudy *study, const struct lt_book *book, LtPeople *people, size_t draws)
{
	if (draws == 0 || !(study->config->humans.min_per_group || study->config->humans.uncertain))
		return;
	g_autoptr(GArray) picks = lt_picks_of(study, book, draws);
	for (guint i = (guint)draws; i < picks->len; i++) {
		const struct lt_case *known =
		    lt_keymap_get(book->case_at, g_array_index(picks, struct lt_pick, i).key);
		if (!known || !known->tested)
			return;
	}
	for (guint i = 0; i < picks->len; i++) {
		const struct lt_pick *pick = &g_array_index(picks, struct lt_pick, i);
		struct lt_item *item = lt_keymap_get(people->item_at, pick->key);
		item->pi = pick->pi;
		if (pick->draw == 0) {
			item->standing = LT_TOP_UP;
			take_as_sampled(item, lt_keymap_get(book->case_at, pick->key));
		}
	}
}
