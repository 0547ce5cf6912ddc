#include "cmd/core/sample-check.h"

#include "cmd/core/design.h"
#include "libio/number.h"
#include "libstat/randomness.h"

/* A spreadsheet may have rounded pi by this share. */
static const double pi_rounding = 0.01;

struct lt_sample_check {
	LtEvidence evidence; /* a view */
	const LtPeople *people;
	const char *file;     /* of some draw; NULL if there are none */
	size_t doubted_items; /* of the smaller corpus that the sample may be of; or 0 */
	GThread *thread;
	struct lt_skew skew;
	bool had_memory;
};

/* A uniform sample's pi is its size over the corpus's. NaN if the sample does not say. */
static double items_when_drawn(const LtPeople *people, double *shared_pi)
{
	double pi = NAN;
	size_t size = 0;
	for (guint i = 0; i < people->items->len; i++) {
		const struct lt_item *item = lt_people_item(people, i);
		if (isnan(item->pi))
			continue;
		if (!item->draw || lt_pi_differs(item->pi, pi))
			return NAN;
		pi = item->pi;
		size = MAX(size, item->draw);
	}
	*shared_pi = pi;
	return (double)size / pi;
}

/* The order of lt-sample that gave these draws, if its seed is one that people type: at most a date. */
static bool find_order(const LtPeople *people, double items, uint64_t *order)
{
	enum { SEEDS = 1 << 25, TELLING_DRAWS = 16 };
	const struct lt_item *first[TELLING_DRAWS] = { NULL };
	size_t known = 0;
	for (guint i = 0; i < people->items->len; i++) {
		const struct lt_item *item = lt_people_item(people, i);
		if (item->draw > 0 && item->draw <= TELLING_DRAWS) {
			first[item->draw - 1] = item;
			known++;
		}
	}
	double early = 100 / items * 0x1p64;
	for (uint64_t seed = 0; known == TELLING_DRAWS && seed < SEEDS; seed++) {
		*order = lt_draw_order(seed);
		size_t ascending = 0;
		for (uint64_t before = 0, rank; ascending < TELLING_DRAWS; ascending++, before = rank)
			if ((rank = lt_rank(first[ascending]->key, *order)) < before || (double)rank > early)
				break;
		if (ascending == TELLING_DRAWS)
			return true;
	}
	return false;
}

/* Whether the predictions have items that come before the last draw in that order, and so would have been
 * drawn. */
static bool missed_items(const LtCascade *cascade, const LtPeople *people, uint64_t order)
{
	const struct lt_item *last = lt_people_item(people, 0);
	for (guint i = 1; i < people->items->len; i++)
		last = lt_people_item(people, i)->draw > last->draw ? lt_people_item(people, i) : last;
	uint64_t last_rank = lt_rank(last->key, order);
	g_autofree const struct lt_entry **entries = g_new(const struct lt_entry *, cascade->tiers + 1);
	size_t due = 0;
	for (size_t p = 0; p < LT_PARTITIONS; p++)
		for (size_t at = 0; at < cascade->index->partitions[p].count;)
			if (lt_cascade_next(cascade, &cascade->index->partitions[p], &at, entries))
				due += lt_rank(lt_entry_key(entries[cascade->tiers], p), order) <= last_rank;
	return due > last->draw;
}

/* A sample whose last rows were cut off also seems to be of fewer items. Drawing it again tells the two
 * apart. Failing that, its pi is still a whole number of draws from this corpus, which that of a smaller one
 * seldom is. */
static void require_same_corpus(LtSampleCheck *check)
{
	const LtCascade *cascade = check->evidence.cascade;
	double pi = NAN, then = items_when_drawn(check->people, &pi), now = (double)cascade->items;
	if (!(then < (1 - pi_rounding) * now))
		return;
	uint64_t order;
	bool redrawn = find_order(check->people, then, &order);
	if (redrawn ? missed_items(cascade, check->people, order)
	            : fabs(then - round(then)) < 1e-8 * then && fabs(pi * now - round(pi * now)) > 0.01)
		lt_die(
		    "%s: going by its draw and pi columns, this is a sample of %s items, and the predictions have %s; draw again from all of them, with the same seed and --answers",
		    check->file, lt_format_count((size_t)round(then)).text,
		    lt_format_count(cascade->items).text);
	check->doubted_items = redrawn ? 0 : (size_t)round(then);
}

static void *find_skew(void *data)
{
	LtSampleCheck *check = data;
	check->had_memory = lt_find_skew(&check->evidence.corpus, &check->evidence.sample, &check->skew);
	return NULL;
}

LtSampleCheck *lt_begin_sample_check(const LtEvidence *evidence, const LtPeople *people, size_t threads)
{
	LtSampleCheck *check = g_new(LtSampleCheck, 1);
	*check = (LtSampleCheck){ .people = people, .skew.p = 1, .had_memory = true };
	lt_evidence_share(evidence, &check->evidence);
	for (guint i = 0; i < people->items->len; i++) {
		const struct lt_item *item = lt_people_item(people, i);
		if (item->draw > evidence->cascade->items)
			lt_die(
			    "%s:%zu: draw %zu is more than the %zu items of the predictions; is this a sample of another corpus?",
			    item->first->file, item->first->line, item->draw, evidence->cascade->items);
		check->file = lt_is_draw(item) ? item->first->file : check->file;
	}
	if (!check->file || people->planned)
		return check;
	require_same_corpus(check);
	check->thread = threads > 1 ? g_thread_try_new("check", find_skew, check, NULL) : NULL;
	if (!check->thread)
		find_skew(check);
	return check;
}

G_NORETURN static void die_of_skew(const LtSampleCheck *check)
{
	const struct lt_skew *skew = &check->skew;
	const struct lt_class *known = lt_cascade_class(check->evidence.cascade, skew->tier, skew->label);
	const char *trait =
	    known ? g_strconcat("the machine label ", lt_q(known->text), NULL) : "no machine label";
	if (!skew->by_class)
		trait = g_strdup_printf(
		    "a confidence from about %s up", lt_format_number(fmax(0, skew->confidence)).text);
	lt_die(
	    "%s: these labels are not a random sample of the predictions: %s of them have %s, against %s of the corpus; draw one with: lt-sample -n 600 --seed 1 PREDICTIONS",
	    check->file, lt_format_percent(skew->sample_share).text, trait,
	    lt_format_percent(skew->corpus_share).text);
}

void lt_end_sample_check(LtSampleCheck *check, GPtrArray *notes)
{
	if (check->thread)
		g_thread_join(check->thread);
	lt_need_memory(check->had_memory);
	if (check->skew.p < LT_PLAINLY)
		die_of_skew(check);
	if (check->doubted_items)
		g_ptr_array_add(notes,
		    g_strdup_printf(
		        "Going by its draw and pi columns, the sample is of %s items, and the predictions have %s. That is harmless if its last rows were cut off. But if items were added after it was drawn, this result does not hold: draw again from all of them.",
		        lt_format_count(check->doubted_items).text,
		        lt_format_count(check->evidence.cascade->items).text));
	g_array_unref(check->evidence.batch);
	g_free(check);
}
