#include "cmd/study/ledger.h"

const char *const lt_purpose_names[LT_PURPOSES] = { "draw", "top_up", "tie_break", "audit", "people" };

struct lt_book *lt_book_named(const LtStudy *study, const char *schema)
{
	for (guint i = 0; i < study->books->len; i++)
		if (g_str_equal(((struct lt_book *)study->books->pdata[i])->name, schema))
			return study->books->pdata[i];
	return NULL;
}

struct lt_case *lt_case_for(struct lt_book *book, struct lt_key key)
{
	struct lt_case *item = lt_keymap_get(book->case_at, key);
	if (!item) {
		item = g_new0(struct lt_case, 1);
		item->key = key;
		g_ptr_array_add(book->cases, item);
		lt_keymap_put(book->case_at, key, item);
	}
	return item;
}

void lt_add_answer(GPtrArray **answers, const struct lt_response *answer)
{
	*answers = *answers ? *answers : g_ptr_array_sized_new(1);
	g_ptr_array_add(*answers, (void *)answer);
}

struct replay {
	LtStudy *study;
	const json_t *entry;
	struct lt_book *book;
};

static struct lt_case *case_in(const struct replay *replay, const json_t *key)
{
	struct lt_case *item = lt_case_for(replay->book, lt_key_in(replay->study->log, replay->entry, key));
	item->is_logged = true;
	return item;
}

static struct lt_draws *sample_in(const struct replay *replay, const json_t *object)
{
	size_t number = lt_get_count(object, "sample");
	if (number == 0 || number > replay->book->samples->len)
		lt_die_of_entry(replay->study->log, replay->entry);
	return replay->book->samples->pdata[number - 1];
}

static void replay_sample(const struct replay *replay)
{
	struct lt_book *book = replay->book;
	const json_t *entry = replay->entry, *left = json_object_get(entry, "left");
	if (lt_get_count(entry, "sample") == book->samples->len + 1) {
		struct lt_draws *last = book->sample, *sample = g_new(struct lt_draws, 1);
		*sample = (struct lt_draws){ .number = book->samples->len + 1,
			.entry = entry,
			.cases = g_ptr_array_new(),
			.audits = g_ptr_array_new() };
		if (last && lt_member_is(entry, "cause", "changed"))
			sample->before = last->before ? last->before : last;
		g_ptr_array_add(book->samples, sample);
	}
	book->sample = sample_in(replay, entry);
	book->sample->sources = json_object_get(entry, "sources");
	book->sample->cascade = json_object_get(entry, "cascade");
	LT_EACH (key, left)
		case_in(replay, key);
}

static void replay_ask(const struct replay *replay, const json_t *logged)
{
	const json_t *rows = json_object_get(logged, "rows"), *draws = json_object_get(logged, "draws"),
	             *earlier = json_object_get(logged, "earlier"),
	             *passed_over = json_object_get(logged, "passed_over");
	struct lt_draws *sample = sample_in(replay, logged);
	struct lt_ask *ask = g_new(struct lt_ask, 1);
	*ask = (struct lt_ask){
		.round = replay->entry, .sample = sample->number, .rows = json_array_size(rows)
	};
	g_ptr_array_add(replay->book->asks, ask);
	while (!lt_member_is(logged, "purpose", lt_purpose_names[ask->purpose]))
		if (++ask->purpose == LT_PURPOSES)
			lt_die_of_entry(replay->study->log, replay->entry);
	sample->audited_look = MAX(sample->audited_look, lt_get_count(logged, "look"));
	LT_EACH (key, draws)
		g_ptr_array_add(sample->cases, case_in(replay, key));
	LT_EACH (key, passed_over)
		case_in(replay, key)->passed_over = true;
	LT_EACH (row, rows) {
		struct lt_case *item = case_in(replay, json_array_get(row, 0));
		/* Rows that an earlier round left blank are given up. */
		if (item->ask != ask)
			item->asked = lt_count_of(item->received);
		item->before_tie = ask->purpose == LT_FOR_TIE ? lt_count_of(item->received) : 0;
		item->is_audit = item->is_audit || ask->purpose == LT_FOR_AUDIT;
		item->is_top_up = item->is_top_up || ask->purpose == LT_FOR_TOP_UP;
		item->ask = ask;
		item->asked++;
	}
	LT_EACH (receipt, earlier)
		lt_add_answer(&case_in(replay, json_array_get(receipt, 0))->earlier,
		    lt_response_in(replay->study->log, replay->entry, receipt, replay->study->responses));
}

static void replay_round(LtStudy *study, const json_t *entry)
{
	const json_t *asks = json_object_get(entry, "asks");
	if (json_object_get(entry, "round"))
		g_ptr_array_add(study->rounds, (void *)entry);
	LT_EACH (ask, asks) {
		const struct replay replay = { study, entry,
			lt_book_named(study, lt_get_string(ask, "schema")) };
		study->requested += json_array_size(json_object_get(ask, "rows"));
		if (replay.book)
			replay_ask(&replay, ask);
	}
}

static void replay_answers(const struct replay *replay)
{
	const json_t *receipts = json_object_get(replay->entry, "answers");
	struct lt_draws *sample = sample_in(replay, replay->entry);
	sample->has_answers = true;
	LT_EACH (receipt, receipts) {
		struct lt_case *item = case_in(replay, json_array_get(receipt, 0));
		/* An audit is of the sample that asked for it, which may yet be restored. */
		if (!item->received && item->ask && item->ask->purpose == LT_FOR_AUDIT) {
			struct lt_draws *audited = replay->book->samples->pdata[item->ask->sample - 1];
			g_ptr_array_add(audited->audits, item);
		}
		lt_add_answer(&item->received,
		    lt_response_in(replay->study->log, replay->entry, receipt, replay->study->responses));
	}
}

static void replay_results(const struct replay *replay)
{
	const json_t *entry = replay->entry, *tests = json_object_get(entry, "tests"),
	             *untested = json_object_get(entry, "untested");
	struct lt_draws *sample = sample_in(replay, entry);
	if (lt_get_count(entry, "draws") >= sample->settled) {
		sample->settled = lt_get_count(entry, "draws");
		sample->settled_at = lt_get_count(entry, "entry");
	}
	LT_EACH (key, untested)
		case_in(replay, key);
	if (!lt_member_is(entry, "event", "look"))
		return;
	sample->before = NULL;
	bool recovers = lt_member_is(entry, "kind", lt_kind_names[LT_SELECTIVE_RISK]);
	LT_EACH (test, tests)
		recovers = recovers && lt_result_is_met(json_object_get(test, "result"));
	replay->book->violation = recovers ? NULL : replay->book->violation;
}

static void replay_start(LtStudy *study, const json_t *entry)
{
	study->planned = MAX(1, lt_get_count(entry, "planned_size"));
	study->sizes_itself = json_is_true(json_object_get(entry, "sizes_itself"));
}

static void replay_entry(LtStudy *study, const json_t *entry)
{
	const struct replay replay = { study, entry, lt_book_named(study, lt_get_string(entry, "schema")) };
	if (lt_member_is(entry, "event", "start"))
		replay_start(study, entry);
	else if (lt_member_is(entry, "event", "round"))
		replay_round(study, entry);
	else if (!replay.book)
		return;
	else if (lt_member_is(entry, "event", "sample"))
		replay_sample(&replay);
	else if (lt_member_is(entry, "event", "answers"))
		replay_answers(&replay);
	else if (lt_holds_results(entry))
		replay_results(&replay);
	else if (lt_member_is(entry, "event", "audit") && lt_result_status(entry) == LT_VIOLATED)
		replay.book->violation = entry;
}

void lt_catch_up(LtStudy *study)
{
	while (study->replayed < lt_log_length(study->log))
		replay_entry(study, lt_entry(study->log, study->replayed++));
}
