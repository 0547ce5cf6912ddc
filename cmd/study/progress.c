#include "cmd/study/progress.h"

#include "cmd/study/samples.h"
#include "cmd/study/view.h"
#include "libio/number.h"

struct lt_overlap lt_overlap_of(const LtStudy *study, const struct lt_book *book, bool for_comparing)
{
	const struct lt_humans *humans = &study->config->humans;
	size_t panel = MAX(lt_book_has(book, LT_NO_WORSE_THAN_HUMAN) ? humans->overlap_k : 0,
	    lt_book_has(book, LT_DISTRIBUTIONAL) ? humans->distribution_k : 0);
	return lt_overlap_for(
	    (struct lt_overlap){ humans->overlap, humans->overlap_k }, for_comparing ? panel : 0);
}

double lt_answers_per_draw(struct lt_overlap overlap)
{
	return 1 + overlap.share * (double)(overlap.people - 1);
}

size_t lt_people_for(const LtStudy *study, const struct lt_book *book, struct lt_key key, bool for_comparing)
{
	struct lt_overlap overlap = lt_overlap_of(study, book, for_comparing);
	return lt_falls_within(key, lt_order(study->config->seed, "overlap"), overlap.share) ? overlap.people
	                                                                                     : 1;
}

bool lt_lacks_panel(const LtStudy *study, const struct lt_book *book, const struct lt_case *item)
{
	size_t people = lt_people_for(study, book, item->key, true),
	       annotators = study->config->humans.annotators->len;
	return MAX(item->asked, lt_count_of(item->received)) <
	    (annotators ? MIN(people, annotators) : people);
}

size_t lt_budget_left(const LtStudy *study)
{
	return study->config->budget - MIN(study->config->budget, study->requested);
}

static bool is_for_sample(const struct lt_ask *ask)
{
	return ask->purpose < LT_FOR_AUDIT;
}

static size_t blank_rows(const struct lt_book *book, const struct lt_case *item)
{
	if (!item->ask || item->side == LT_SIDES)
		return 0;
	if (!is_for_sample(item->ask))
		return !item->final;
	return item->ask->sample == book->sample->number
	    ? item->asked - MIN(item->asked, lt_count_of(item->tested))
	    : 0;
}

bool lt_is_given_up(const struct lt_book *book, const struct lt_case *item)
{
	return item->draw > 0 && item->draw <= book->sample->settled && item->ask &&
	    lt_get_count(item->ask->round, "entry") < book->sample->settled_at;
}

bool lt_is_awaited(const struct lt_book *book, const struct lt_case *item)
{
	if (blank_rows(book, item) == 0)
		return false;
	bool is_settled = lt_is_given_up(book, item);
	if (!item->tested)
		return !(is_settled && item->final);
	return !is_settled && !lt_round_is_back(item->ask->rows, item->ask->blank);
}

static void count_blanks(struct lt_book *book)
{
	for (guint i = 0; i < book->asks->len; i++) {
		struct lt_ask *ask = book->asks->pdata[i];
		ask->blank = ask->awaited = 0;
	}
	for (guint i = 0; i < book->cases->len; i++) {
		const struct lt_case *item = book->cases->pdata[i];
		if (item->ask)
			item->ask->blank += blank_rows(book, item);
	}
	/* Whether a row is awaited depends on how many of its ask are blank. */
	for (guint i = 0; i < book->cases->len; i++) {
		const struct lt_case *item = book->cases->pdata[i];
		if (item->ask && lt_is_awaited(book, item))
			item->ask->awaited += blank_rows(book, item);
	}
}

struct lt_round_rows lt_rows_of_round(const LtStudy *study, const json_t *round)
{
	struct lt_round_rows rows = { 0 };
	for (guint b = 0; b < study->books->len; b++) {
		const struct lt_book *book = study->books->pdata[b];
		for (guint i = 0; i < book->asks->len; i++) {
			const struct lt_ask *ask = book->asks->pdata[i];
			if (ask->round != round)
				continue;
			rows.answered += ask->rows - ask->blank;
			rows.awaited += ask->awaited;
		}
	}
	return rows;
}

static bool can_ask_another(const LtStudy *study, const struct lt_case *item)
{
	size_t people = study->config->humans.annotators->len;
	return lt_count_of(item->tested) > 1 && item->tested->len >= item->asked && !item->before_tie &&
	    !item->left && (people == 0 || people > item->tested->len) && lt_budget_left(study) > 0;
}

/* Only contracts that compare the machine with one truth care about ties. */
static void find_ties(const LtStudy *study, struct lt_book *book)
{
	const struct lt_draws *sample = book->sample;
	g_ptr_array_set_size(book->ties, 0);
	if (sample->settled >= sample->cases->len || !(book->kinds & ~(unsigned)LT_COMPARING_KINDS))
		return;
	g_autoptr(LtCascade) cascade =
	    lt_side_cascade(study->predictions, book->place, LT_SAMPLED, book->sources);
	g_autoptr(LtPeople) people = lt_view_of(study, book, LT_SAMPLED, sample->cases->len, NULL);
	g_autoptr(LtJudge) judge = lt_judge_new(book->scheme, cascade, people);
	for (size_t draw = sample->settled; draw < sample->cases->len; draw++) {
		struct lt_case *item = sample->cases->pdata[draw];
		if (!can_ask_another(study, item))
			continue;
		judge->ties = 0;
		lt_judge_people(judge, lt_keymap_get(people->item_at, item->key), LT_REQUESTED_ANSWERS);
		if (judge->ties > 0)
			g_ptr_array_add(book->ties, item);
	}
}

static bool awaits_top_ups(const struct lt_book *book)
{
	for (guint i = 0; i < book->asks->len; i++)
		if (((struct lt_ask *)book->asks->pdata[i])->purpose == LT_FOR_TOP_UP &&
		    ((struct lt_ask *)book->asks->pdata[i])->awaited > 0)
			return true;
	return false;
}

static bool is_all_labelled(const LtStudy *study, const struct lt_book *book)
{
	size_t labelled = 0;
	for (guint i = 0; i < book->cases->len; i++) {
		const struct lt_case *item = book->cases->pdata[i];
		labelled += item->final && item->side != LT_SIDES;
	}
	size_t sampled = lt_get_count(book->sample->entry, "items");
	return labelled >= sampled && labelled >= sampled + lt_items_of(study, book, LT_GAINED);
}

void lt_measure_progress(const LtStudy *study, struct lt_book *book)
{
	const struct lt_draws *sample = book->sample;
	book->is_all_labelled = is_all_labelled(study, book);
	count_blanks(book);
	find_ties(study, book);
	size_t requested = sample->cases->len, ready = requested, answered = 0;
	for (size_t draw = requested; draw > 0; draw--) {
		const struct lt_case *item = sample->cases->pdata[draw - 1];
		if (!lt_is_given_up(book, item) && lt_needs_answer(book, item) &&
		    (!item->tested || lt_is_awaited(book, item)))
			ready = draw - 1;
		answered = item->tested && !item->left ? MAX(answered, draw) : answered;
	}
	book->with_panels = 0;
	while (book->with_panels < requested &&
	    !lt_lacks_panel(study, book, sample->cases->pdata[book->with_panels]))
		book->with_panels++;
	if (book->ties->len > 0)
		ready = MIN(ready, ((struct lt_case *)book->ties->pdata[0])->draw - 1);
	/* The last draw of a round stands for its top-ups. */
	if (ready == requested && ready > sample->settled && awaits_top_ups(book))
		ready--;

	size_t items = lt_get_count(sample->entry, "items"),
	       left = json_array_size(json_object_get(sample->entry, "left"));
	/* Items that have left take up draws, but test no rule. */
	double stretch =
	    lt_book_has(book, LT_SELECTIVE_RISK) ? (double)items / fmax(1, (double)items - (double)left) : 1;
	size_t planned = (size_t)fmin((double)items, ceil(lt_tidy(stretch * (double)study->planned)));
	double affordable = ceil((double)lt_budget_left(study) * (lt_has_figures(book) ? 1 : stretch) /
	    lt_answers_per_draw(lt_overlap_of(study, book, true)));
	book->sizes = (struct lt_situation){ .planned = planned,
		.items = items,
		.ready = ready,
		.answered = MAX(answered, ready),
		.requested = requested,
		.most = (size_t)fmin(
		    (double)lt_rung_size(LT_RUNGS - 1, planned, items), (double)requested + affordable),
		.opening = study->config->humans.sample_size || sample->number > 1
		    ? planned
		    : MIN(planned, LT_OPENING_DRAWS) };
}
