#include "cmd/study/round.h"

#include "cmd/study/progress.h"
#include "cmd/study/view.h"

struct lt_prospect lt_prospect_of(LtStudy *study, struct lt_book *book)
{
	struct lt_prospect prospect = { .review = lt_review_new(
		                            study, book, &(struct lt_agenda){ .kinds = LT_ALL_KINDS }) };
	for (guint i = 0; i < prospect.review->findings->len; i++) {
		const struct lt_findings *findings = lt_findings_at(prospect.review, i);
		enum lt_kind kind = findings->docket->kind;
		prospect.wanted = MAX(prospect.wanted, findings->decision.wanted);
		if (lt_compares_people(kind))
			prospect.wanted_to_compare =
			    MAX(prospect.wanted_to_compare, findings->decision.wanted);
		prospect.is_due = prospect.is_due || findings->decision.test;
		prospect.is_stale =
		    prospect.is_stale || (kind == LT_SELECTIVE_RISK && findings->decision.stale);
	}
	prospect.inventory = lt_inventory_new(prospect.review);
	if (book->is_all_labelled && !lt_has_figures(book))
		prospect.wanted = 0;
	return prospect;
}

void lt_prospect_clear(struct lt_prospect *prospect)
{
	lt_inventory_free(prospect->inventory);
	lt_review_free(prospect->review);
}

bool lt_any_is_due(const LtStudy *study, const struct lt_prospect *prospects)
{
	for (guint b = 0; b < study->books->len; b++)
		if (prospects[b].is_due)
			return true;
	return false;
}

bool lt_labels_every_item(const struct lt_book *book)
{
	return book->kinds & ~(1U << LT_PPI | 1U << LT_BUDGET_FIRST);
}

struct planning {
	const LtStudy *study;
	json_t *asks;
	size_t budget;
	size_t dealt; /* rows so far, in all rounds: whose turn it is */

	const struct lt_book *book;
	json_t *ask;     /* the one being filled */
	bool asks_again; /* about new draws that have a label from outside */
};

static void begin_ask(struct planning *planning, enum lt_purpose purpose)
{
	planning->ask = json_pack("{s:s, s:o, s:s, s:[]}", "schema", planning->book->name, "sample",
	    lt_json_count(planning->book->sample->number), "purpose", lt_purpose_names[purpose], "rows");
}

static void add_to_ask(const struct planning *planning, const char *member, json_t *value)
{
	if (!json_object_get(planning->ask, member))
		json_object_set_new(planning->ask, member, json_array());
	json_array_append_new(json_object_get(planning->ask, member), value);
}

static void end_ask(struct planning *planning)
{
	const size_t usual_members = 4;
	if (json_array_size(json_object_get(planning->ask, "rows")) > 0 ||
	    json_object_size(planning->ask) > usual_members)
		json_array_append(planning->asks, planning->ask);
	g_clear_pointer(&planning->ask, json_decref);
}

static bool has_answered(const struct lt_case *item, const char *annotator)
{
	for (guint i = 0; item && i < lt_count_of(item->received); i++)
		if (g_str_equal(((const struct lt_response *)item->received->pdata[i])->annotator, annotator))
			return true;
	return false;
}

/* Deals an item to so many more people, as far as the budget goes. */
static void ask_about(struct planning *planning, struct lt_key key, size_t people)
{
	const struct lt_case *item = lt_keymap_get(planning->book->case_at, key);
	const GPtrArray *annotators = planning->study->config->humans.annotators;
	size_t asked = 0, turns = annotators->len ? annotators->len : people;
	for (size_t turn = 0; turn < turns && asked < MIN(people, planning->budget); turn++) {
		const char *annotator =
		    annotators->len ? annotators->pdata[(planning->dealt + turn) % annotators->len] : "";
		if (!*annotator || !has_answered(item, annotator)) {
			add_to_ask(planning, "rows", json_pack("[o, s]", lt_json_key(key), annotator));
			asked++;
		}
	}
	planning->budget -= asked;
	planning->dealt += asked;
	for (guint i = 0; asked > 0 && item && !item->ask && i < lt_count_of(item->rows); i++)
		add_to_ask(planning, "earlier", lt_receipt_of(item->rows->pdata[i]));
}

/* Returns whether it needed asking. */
static bool ask_about_draw(
    struct planning *planning, const struct lt_prospect *prospect, struct lt_key key, size_t draw)
{
	const struct lt_book *book = planning->book;
	const struct lt_case *item = lt_keymap_get(book->case_at, key);
	bool compares = draw <= prospect->wanted_to_compare;
	if (item &&
	    (item->tested ? !(compares && lt_lacks_panel(planning->study, book, item))
	                  : !lt_needs_answer(book, item) && !(planning->asks_again && !item->left)))
		return false;
	size_t answers = item ? lt_count_of(item->tested) : 0,
	       people = lt_people_for(planning->study, book, key, compares);
	ask_about(planning, key, people - MIN(people, answers));
	return true;
}

/* `of_size` are the picks for `size` draws. A round that stops short of them has other top-ups. */
static void ask_for_top_ups(struct planning *planning, GArray *of_size, size_t size, size_t draws)
{
	const struct lt_humans *humans = &planning->study->config->humans;
	if (!humans->min_per_group && !humans->uncertain)
		return;
	g_autoptr(GArray) picks =
	    draws == size ? g_array_ref(of_size) : lt_picks_of(planning->study, planning->book, draws);
	begin_ask(planning, LT_FOR_TOP_UP);
	for (guint i = (guint)draws; i < picks->len; i++) {
		struct lt_key key = g_array_index(picks, struct lt_pick, i).key;
		const struct lt_case *item = lt_keymap_get(planning->book->case_at, key);
		if (!item || !(item->tested || lt_is_awaited(planning->book, item)))
			ask_about(planning, key, 1);
	}
	end_ask(planning);
}

static bool is_labelled_outside(const struct lt_case *item)
{
	return item && item->side == LT_SAMPLED && item->final && !item->tested && !item->left && !item->draw;
}

static bool may_skip_labelled(const struct lt_book *book, const GArray *picks, size_t size)
{
	size_t labelled = 0, both = 0, drawn = book->sizes.requested;
	for (guint i = 0; i < book->cases->len; i++)
		labelled += is_labelled_outside(book->cases->pdata[i]);
	for (size_t i = drawn; i < size; i++)
		both += is_labelled_outside(
		    lt_keymap_get(book->case_at, g_array_index(picks, struct lt_pick, i).key));
	return lt_may_skip_labelled(labelled, size - drawn, both, book->sizes.items - drawn);
}

static void ask_for_draws(struct planning *planning, const struct lt_prospect *prospect)
{
	const struct lt_book *book = planning->book;
	size_t drawn = book->sizes.requested, round_size = planning->study->config->humans.round_size;
	begin_ask(planning, LT_FOR_DRAW);
	/* For a new contract, an old draw may need an answer that it did not, or more of them. */
	for (size_t draw = 1; draw <= drawn; draw++) {
		const struct lt_case *item = book->sample->cases->pdata[draw - 1];
		if (!item->ask || item->ask->sample != book->sample->number ||
		    item->ask->purpose >= LT_FOR_AUDIT || (item->tested && !lt_is_awaited(book, item)))
			ask_about_draw(planning, prospect, item->key, draw);
	}
	size_t size = book->sizes.ready < drawn ? drawn : prospect->wanted;
	g_autoptr(GArray) picks =
	    size > drawn && planning->budget > 0 ? lt_picks_of(planning->study, book, size) : NULL;
	planning->asks_again = picks && !may_skip_labelled(book, picks, size);
	for (size_t asked = 0; picks && drawn < size && asked < round_size && planning->budget > 0; drawn++) {
		struct lt_key key = g_array_index(picks, struct lt_pick, drawn).key;
		add_to_ask(planning, "draws", lt_json_key(key));
		asked += ask_about_draw(planning, prospect, key, drawn + 1);
	}
	planning->asks_again = false;
	end_ask(planning);
	if (picks)
		ask_for_top_ups(planning, picks, size, drawn);
}

/* Not before the rest of the sample is back, or each file of answers would cause a round. */
static void ask_for_tie_breaks(struct planning *planning)
{
	const struct lt_book *book = planning->book;
	for (size_t draw = book->sample->settled; draw < book->sizes.requested; draw++)
		if (lt_is_awaited(book, book->sample->cases->pdata[draw]))
			return;
	begin_ask(planning, LT_FOR_TIE);
	for (guint i = 0; i < book->ties->len; i++)
		ask_about(planning, ((const struct lt_case *)book->ties->pdata[i])->key, 1);
	end_ask(planning);
}

static bool sample_is_complete(const struct lt_prospect *prospect)
{
	const struct lt_situation *sizes = &prospect->review->book->sizes;
	return !prospect->is_due && sizes->ready >= sizes->requested && sizes->requested >= prospect->wanted;
}

static void ask_for_audits(struct planning *planning, const struct lt_prospect *prospect)
{
	if (!prospect->review->rule || planning->budget == 0)
		return;
	begin_ask(planning, LT_FOR_AUDIT);
	size_t room = LT_AUDITS_A_ROUND;
	/* The sampled corpus has its audits once, when its rule is final. */
	for (enum lt_side side = LT_SIDES;
	     side-- > (sample_is_complete(prospect) ? LT_SAMPLED : LT_GAINED);) {
		const LtLowest *candidates = prospect->inventory->for_audit[side];
		for (guint i = 0; i < candidates->items->len; i++) {
			if (room > 0)
				ask_about(planning, lt_lowest_at(candidates, i)->key, 1);
			else if (side == LT_GAINED)
				add_to_ask(
				    planning, "passed_over", lt_json_key(lt_lowest_at(candidates, i)->key));
			room -= room > 0;
		}
		if (side == LT_SAMPLED && candidates->items->len > 0)
			json_object_set(
			    planning->ask, "look", json_object_get(prospect->review->rule_entry, "entry"));
	}
	end_ask(planning);
}

static void ask_for_labels(struct planning *planning, const struct lt_prospect *prospect)
{
	const struct lt_book *book = planning->book;
	if (!sample_is_complete(prospect) || prospect->is_stale || !lt_labels_every_item(book))
		return;
	size_t open = 0;
	for (guint i = 0; i < book->asks->len; i++) {
		const struct lt_ask *ask = book->asks->pdata[i];
		open += ask->purpose == LT_FOR_PEOPLE ? ask->blank : 0;
	}
	begin_ask(planning, LT_FOR_PEOPLE);
	size_t count = lt_items_for_people(
	    prospect->inventory->unasked, open, planning->study->config->humans.round_size);
	for (size_t i = 0; i < count; i++)
		ask_about(planning, lt_lowest_at(prospect->inventory->for_people, i)->key, 1);
	end_ask(planning);
}

json_t *lt_plan_round(const LtStudy *study, const struct lt_prospect *prospects)
{
	struct planning planning = { .study = study,
		.asks = json_array(),
		.budget = lt_budget_left(study),
		.dealt = study->requested };
	/* A short budget goes to every schema's sample first, and to plain labelling last. */
	for (guint b = 0; b < study->books->len; b++) {
		planning.book = study->books->pdata[b];
		ask_for_tie_breaks(&planning);
		ask_for_draws(&planning, &prospects[b]);
	}
	for (guint b = 0; b < study->books->len; b++) {
		planning.book = study->books->pdata[b];
		ask_for_audits(&planning, &prospects[b]);
	}
	for (guint b = 0; b < study->books->len; b++) {
		planning.book = study->books->pdata[b];
		ask_for_labels(&planning, &prospects[b]);
	}
	return planning.asks;
}
