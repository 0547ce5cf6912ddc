#include "cmd/study/intake.h"

#include "cmd/study/ledger.h"
#include "cmd/study/progress.h"
#include "cmd/study/recheck.h"
#include "cmd/study/view.h"
#include "libio/number.h"

static const struct lt_response *answer_at(const GPtrArray *answers, size_t place)
{
	return answers->pdata[place];
}

static bool find_person(const GPtrArray *answers, uint32_t person, size_t skipped, guint *place)
{
	for (*place = 0; *place < lt_count_of(answers); ++*place)
		if (answer_at(answers, *place)->person == person && skipped-- == 0)
			return true;
	return false;
}

/* Rows with no annotator are different people's, up to as many as were asked or as one file has. Beyond that,
 * the later replace the earlier. */
static GPtrArray *last_answers(const GPtrArray *rows, size_t asked)
{
	size_t nameless = 0, in_file = 0, people = asked;
	for (guint i = 0, last = 0; i < lt_count_of(rows); i++) {
		if (answer_at(rows, i)->person != LT_NOBODY)
			continue;
		in_file = nameless++ && answer_at(rows, last)->file_number == answer_at(rows, i)->file_number
		    ? in_file + 1
		    : 1;
		people = MAX(people, in_file);
		last = i;
	}
	GPtrArray *answers = NULL;
	for (guint i = 0, place; i < lt_count_of(rows); i++) {
		const struct lt_response *row = rows->pdata[i];
		if (answers && row->person != LT_NOBODY && find_person(answers, row->person, 0, &place))
			answers->pdata[place] = (void *)row;
		else if (row->person != LT_NOBODY || nameless-- <= people)
			lt_add_answer(&answers, row);
	}
	return answers;
}

/* Each person's last blind answer, but for those that were there before the request. */
static GPtrArray *blind_answers(const struct lt_case *item)
{
	g_autoptr(GPtrArray) rows = g_ptr_array_new();
	g_autofree bool *matched = g_new0(bool, lt_count_of(item->earlier));
	for (guint i = 0; i < lt_count_of(item->rows); i++) {
		const struct lt_response *row = item->rows->pdata[i];
		bool counts = !row->saw_machine;
		for (guint e = 0; counts && !row->keyed && e < lt_count_of(item->earlier); e++)
			if (!matched[e] && answer_at(item->earlier, e)->person == row->person &&
			    g_str_equal(answer_at(item->earlier, e)->label, row->label))
				counts = !(matched[e] = true);
		if (counts)
			g_ptr_array_add(rows, (void *)row);
	}
	return last_answers(rows, MAX(item->asked, lt_count_of(item->received)));
}

/* The place among `others` of the answer by the same person as answers[place]. The nameless go by their
 * order. */
static bool find_same_person(const GPtrArray *answers, guint place, const GPtrArray *others, guint *found)
{
	size_t before = 0;
	for (guint i = 0; i < place; i++)
		before += answer_at(answers, i)->person == answer_at(answers, place)->person;
	return find_person(others, answer_at(answers, place)->person, before, found);
}

static void check_ids(const LtCascade *cascade, const struct lt_book *book)
{
	g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(struct lt_item));
	for (guint i = 0; i < book->cases->len; i++) {
		const struct lt_case *item = book->cases->pdata[i];
		/* An item that the log knows was in the predictions once. */
		if (item->side == LT_SIDES && item->rows && !item->is_logged)
			g_array_append_val(
			    items, ((struct lt_item){ .key = item->key, .first = item->rows->pdata[0] }));
	}
	lt_check_ids(cascade, &(LtPeople){ .items = items });
}

static int by_key(const void *left, const void *right)
{
	return lt_key_compare((*(struct lt_case *const *)left)->key, (*(struct lt_case *const *)right)->key);
}

void lt_check_answers(const LtStudy *study, struct lt_book *book)
{
	if (book->checked_cases == book->cases->len && book->checked_index == study->predictions->indexes)
		return;
	book->checked_cases = book->cases->len;
	book->checked_index = study->predictions->indexes;
	g_ptr_array_sort(book->cases, by_key);
	g_autoptr(LtCascade)
	    sampled = lt_side_cascade(study->predictions, book->place, LT_SAMPLED, book->sources),
	    gained = lt_side_cascade(study->predictions, book->place, LT_GAINED, book->sources);
	g_autofree const struct lt_entry **entries = g_new(const struct lt_entry *, book->sources->len + 1);
	for (guint i = 0; i < book->cases->len; i++) {
		struct lt_case *item = book->cases->pdata[i];
		item->side = lt_cascade_find(sampled, item->key, entries) ? LT_SAMPLED
		    : lt_cascade_find(gained, item->key, entries)         ? LT_GAINED
		                                                          : LT_SIDES;
		g_clear_pointer(&item->final, g_ptr_array_unref);
		item->final = last_answers(item->rows, MAX(item->asked, lt_count_of(item->received)));
	}
	check_ids(sampled, book);
	for (enum lt_side side = 0; side < LT_SIDES; side++) {
		g_autoptr(LtPeople) people = lt_view_of(study, book, side, 0, NULL);
		g_autoptr(LtJudge) judge =
		    lt_judge_new(book->scheme, side == LT_SAMPLED ? sampled : gained, people);
		for (guint i = 0; i < people->answers->len; i++)
			lt_judge_answer(judge, people->answers->pdata[i]);
	}
}

void lt_receive_answers(LtStudy *study, struct lt_book *book)
{
	json_auto_t *receipts = json_array();
	for (guint i = 0; i < book->cases->len; i++) {
		const struct lt_case *item = book->cases->pdata[i];
		size_t received = lt_count_of(item->received);

		if (received >= item->asked || item->side == LT_SIDES ||
		    (received > 0 && lt_is_given_up(book, item)))
			continue;
		/* The first batch counts whole. Later, someone who was not asked may be checking a
		 * disagreement. */
		g_autoptr(GPtrArray) answers = blind_answers(item);
		size_t room = received ? item->asked - received : SIZE_MAX;
		for (guint a = 0, place; room > 0 && a < lt_count_of(answers); a++) {
			if (!find_same_person(answers, a, item->received, &place)) {
				json_array_append_new(receipts, lt_receipt_of(answers->pdata[a]));
				room--;
			}
		}
	}
	size_t count = json_array_size(receipts);
	if (count > 0)
		lt_record(study, "answers",
		    json_pack("{s:s, s:o, s:O}", "schema", book->name, "sample",
		        lt_json_count(book->sample->number), "answers", receipts),
		    "%s blind answer%s arrived.", lt_format_count(count).text, lt_plural(count));
}

static void settle_case(struct lt_case *item, LtJudge *judge)
{
	g_autoptr(GPtrArray) answers = blind_answers(item), blind = g_ptr_array_new(),
	                     now = g_ptr_array_new();
	for (guint i = 0, place; i < item->received->len; i++) {
		const struct lt_response *first = item->received->pdata[i];
		bool is_there = find_same_person(item->received, i, answers, &place);
		/* An answer that has been deleted still counts: nobody deletes an agreement. */
		if (is_there || lt_scheme_takes(judge->scheme, first)) {
			g_ptr_array_add(blind, (void *)first);
			g_ptr_array_add(now, is_there ? answers->pdata[place] : (void *)first);
		}
	}
	struct lt_answers tested =
	    lt_answers_to_test(judge, item->key, lt_answers_in(blind), lt_answers_in(now));
	for (size_t i = 0; i < tested.count; i++)
		lt_add_answer(&item->tested, tested.at[i]);
	g_clear_pointer(&item->edited, g_ptr_array_unref);
	item->edited = g_ptr_array_ref(now);
	if (!item->final && now->len > 0)
		item->final = g_ptr_array_ref(now);
}

void lt_settle_answers(const LtStudy *study, struct lt_book *book)
{
	for (enum lt_side side = 0; side < LT_SIDES; side++) {
		g_autoptr(LtCascade) cascade =
		    lt_side_cascade(study->predictions, book->place, side, book->sources);
		g_autoptr(LtPeople) people = lt_view_of(study, book, side, 0, NULL);
		g_autoptr(LtJudge) judge = lt_judge_new(book->scheme, cascade, people);
		for (guint i = 0; i < book->cases->len; i++) {
			struct lt_case *item = book->cases->pdata[i];
			if (item->side != side || !item->received)
				continue;
			g_clear_pointer(&item->tested, g_ptr_array_unref);
			settle_case(item, judge);
		}
	}
}
