/* The rules about looks in labeltest-methods(7), a row for each case. Rule 6 acts before these decisions: a
 * recheck that agrees with the machine reaches them as no edit. test-look-sequences.c has the properties. */
#include <glib.h>

#include "libstat/policy/looks.h"

enum { MOST_LOOKS = 4, PLANNED = 400, ITEMS = 10000 };

#define NONE LT_NO_LOOK
#define BETWEEN LT_NO_RUNG

struct row {
	const char *name;
	struct lt_situation now; /* see situation_of for what may be left out */
	struct lt_look looks[MOST_LOOKS];
	struct lt_decision decision;
};

/* clang-format off */
#define SERIES(on, count) .schedule = LT_SERIES, .occasion = (on), .ready = (count), .error = 0.1
#define LADDER(on, count) .schedule = LT_LADDER, .occasion = (on), .ready = (count), .error = 0.1
#define STAGES(on, count) .schedule = LT_STAGES, .occasion = (on), .ready = (count), .error = 0.1
#define VERDICT(on, count) .schedule = LT_LADDER, .occasion = (on), .ready = (count)
#define ESTIMATE(on, count) .schedule = LT_ESTIMATE, .occasion = (on), .ready = (count)

#define MET(count, at, items) \
	.spent = true, .draws = (count), .rung = (at), .status = LT_MET, .covered = (items), .uncovered = ITEMS - (items)
#define PASSED(count) MET(count, BETWEEN, 5000)
#define FAILED(count, at) .spent = true, .draws = (count), .rung = (at), .status = LT_INSUFFICIENT
#define PILOT(calls_for) FAILED(100, 0), .next = (calls_for)
#define UNSPENT(count, outcome) .draws = (count), .rung = BETWEEN, .status = (outcome)

#define STANDS(look, wants) .standing = (look), .wanted = (wants)
#define TESTS(count, at) .test = true, .draws = (count), .rung = (at)

static const struct row rows[] = {
	{ "1/changed-predictions-are-stale", { SERIES(LT_WHEN_DUE, 200) },
	    { { PASSED(200), .change = LT_OTHER_PREDICTIONS } }, { STANDS(0, 0), .stale = true } },
	{ "1/changed-cascade-is-stale", { SERIES(LT_WHEN_DUE, 200) },
	    { { PASSED(200), .change = LT_OTHER_CASCADE } }, { STANDS(0, 0), .stale = true } },
	{ "1/edited-terms-are-a-new-look", { SERIES(LT_WHEN_DUE, 200) },
	    { { PASSED(200), .change = LT_OTHER_TERMS } }, { STANDS(NONE, 60), TESTS(200, BETWEEN) } },
	{ "1/an-earlier-cascade-is-stale", { SERIES(LT_WHEN_DUE, 200) },
	    { { PASSED(200) }, { PASSED(200), .change = LT_OTHER_CASCADE } }, { STANDS(1, 0), .stale = true } },
	{ "1/an-earlier-cascade-is-a-new-look", { SERIES(LT_NOW, 200) },
	    { { PASSED(200) }, { PASSED(200), .change = LT_OTHER_CASCADE } },
	    { STANDS(1, 0), .stale = true, TESTS(200, BETWEEN) } },

	{ "2/a-pass-is-stored", { SERIES(LT_NOW, 200) }, { { PASSED(200) } }, { STANDS(0, 0) } },
	{ "2/a-failure-is-stored", { SERIES(LT_RETEST, 200) },
	    { { FAILED(200, BETWEEN), .needed = 300 } }, { STANDS(0, 300) } },
	{ "2/earlier-predictions-return-their-result", { SERIES(LT_NOW, 200) },
	    { { PASSED(200) }, { FAILED(200, BETWEEN), .change = LT_OTHER_PREDICTIONS } }, { STANDS(0, 0) } },
	{ "2/a-cascade-that-was-never-tested-ends-nothing", { SERIES(LT_NOW, 200) },
	    { { PASSED(200) }, { UNSPENT(200, LT_INSUFFICIENT), .change = LT_OTHER_CASCADE } }, { STANDS(0, 0) } },
	{ "2/a-test-that-could-not-run-undoes-no-pass", { SERIES(LT_NOW, 220) },
	    { { PASSED(200) }, { UNSPENT(220, LT_INSUFFICIENT) } }, { STANDS(0, 0) } },

	{ "3/certify-tests-one-new-label", { SERIES(LT_NOW, 201) },
	    { { PASSED(200) } }, { STANDS(0, 0), TESTS(201, BETWEEN) } },
	{ "3/certify-goes-past-gaps", { SERIES(LT_NOW, 200), .answered = 210 },
	    { { PASSED(200) } }, { STANDS(0, 0), TESTS(210, BETWEEN) } },
	{ "3/certify-tests-new-predictions", { SERIES(LT_NOW, 200) },
	    { { PASSED(200), .change = LT_OTHER_PREDICTIONS } }, { STANDS(0, 0), .stale = true, TESTS(200, BETWEEN) } },
	{ "3/only-dev-changed", { SERIES(LT_NOW, 200) }, { { PASSED(200), .other_dev_rule = true } }, { STANDS(0, 0) } },
	{ "3/retest", { SERIES(LT_RETEST, 200) },
	    { { PASSED(200), .other_dev_rule = true } }, { STANDS(0, 0), TESTS(200, BETWEEN) } },
	{ "3/retest-once", { SERIES(LT_RETEST, 200) },
	    { { PASSED(200), .other_dev_rule = true }, { FAILED(200, BETWEEN), .needed = 300 } }, { STANDS(1, 300) } },
	{ "3/retest-once-though-it-could-not-run", { SERIES(LT_RETEST, 200) },
	    { { PASSED(200), .other_dev_rule = true }, { UNSPENT(200, LT_INSUFFICIENT) } }, { STANDS(0, 0) } },
	{ "3/dev-goes-back", { SERIES(LT_RETEST, 200) },
	    { { PASSED(200) }, { FAILED(200, BETWEEN), .other_dev_rule = true } }, { STANDS(0, 0) } },

	{ "4/met-stays-met", { SERIES(LT_WHEN_DUE, 1600) }, { { PASSED(200) } }, { STANDS(0, 0) } },
	{ "4/short-of-a-quarter", { SERIES(LT_WHEN_DUE, 249) },
	    { { FAILED(200, BETWEEN), .needed = 210 } }, { STANDS(0, 250) } },
	{ "4/a-quarter", { SERIES(LT_WHEN_DUE, 250) },
	    { { FAILED(200, BETWEEN), .needed = 210 } }, { STANDS(0, 250), TESTS(250, BETWEEN) } },
	{ "4/short-of-ten", { SERIES(LT_WHEN_DUE, 29) }, { { FAILED(20, BETWEEN) } }, { STANDS(0, 60) } },
	{ "4/ten", { SERIES(LT_WHEN_DUE, 30) }, { { FAILED(20, BETWEEN) } }, { STANDS(0, 60), TESTS(30, BETWEEN) } },
	{ "4/the-planner-waits-for-gaps", { SERIES(LT_WHEN_DUE, 205), .answered = 300 },
	    { { FAILED(200, BETWEEN), .needed = 300 } }, { STANDS(0, 300) } },
	{ "4/the-budget-ends-the-sample", { SERIES(LT_WHEN_DUE, 220), .most = 220 },
	    { { FAILED(200, BETWEEN), .needed = 300 } }, { STANDS(0, 220), TESTS(220, BETWEEN) } },
	{ "4/estimate-short-of-a-quarter", { ESTIMATE(LT_WHEN_DUE, 249), .requested = 400, .least = 400 },
	    { { UNSPENT(200, LT_MET) } }, { STANDS(0, 400) } },
	{ "4/estimate-at-a-quarter", { ESTIMATE(LT_WHEN_DUE, 250), .requested = 400, .least = 400 },
	    { { UNSPENT(200, LT_MET) } }, { STANDS(0, 400), TESTS(250, BETWEEN) } },
	{ "4/estimate-when-complete", { ESTIMATE(LT_WHEN_DUE, 400), .least = 400 },
	    { { UNSPENT(390, LT_MET) } }, { STANDS(0, 400), TESTS(400, BETWEEN) } },
	{ "4/estimate-of-other-predictions", { ESTIMATE(LT_WHEN_DUE, 400), .least = 400 },
	    { { UNSPENT(400, LT_MET), .change = LT_OTHER_PREDICTIONS } }, { STANDS(NONE, 400), TESTS(400, BETWEEN) } },

	{ "5/no-more-errors", { SERIES(LT_NOW, 200) }, { { PASSED(200), .edits = LT_NO_MORE_ERRORS } }, { STANDS(0, 0) } },
	{ "5/edited-back", { SERIES(LT_NOW, 200) },
	    { { PASSED(200) }, { FAILED(200, BETWEEN), .edits = LT_NO_MORE_ERRORS } }, { STANDS(0, 0) } },
	{ "5/more-errors-wait", { SERIES(LT_WHEN_DUE, 274), .requested = 400, .edited_at = 220 },
	    { { PASSED(200), .edits = LT_MORE_ERRORS } }, { STANDS(0, 0), .edited = true } },
	{ "5/a-quarter-since-the-edit", { SERIES(LT_WHEN_DUE, 275), .requested = 400, .edited_at = 220 },
	    { { PASSED(200), .edits = LT_MORE_ERRORS } }, { STANDS(0, 0), .edited = true, TESTS(275, BETWEEN) } },
	{ "5/no-more-are-coming", { SERIES(LT_WHEN_DUE, 200) },
	    { { PASSED(200), .edits = LT_MORE_ERRORS } }, { STANDS(0, 0), .edited = true, TESTS(200, BETWEEN) } },
	{ "5/certify-does-not-wait", { SERIES(LT_NOW, 200), .requested = 400, .edited_at = 200 },
	    { { PASSED(200), .edits = LT_MORE_ERRORS } }, { STANDS(0, 0), .edited = true, TESTS(200, BETWEEN) } },
	{ "5/the-new-look-replaces-the-edited", { SERIES(LT_WHEN_DUE, 200) },
	    { { PASSED(200), .edits = LT_MORE_ERRORS }, { FAILED(200, BETWEEN), .needed = 300 } }, { STANDS(1, 300) } },
	{ "5/an-edited-pass-does-not-outlast-its-retest", { SERIES(LT_WHEN_DUE, 200) },
	    { { PASSED(200), .edits = LT_MORE_ERRORS }, { UNSPENT(200, LT_INSUFFICIENT), .needed = 300 } },
	    { STANDS(1, 300) } },
	{ "5/but-it-stands-until-then", { SERIES(LT_WHEN_DUE, 220), .requested = 400, .edited_at = 220 },
	    { { PASSED(200), .edits = LT_MORE_ERRORS }, { UNSPENT(220, LT_INSUFFICIENT), .edits = LT_MORE_ERRORS } },
	    { STANDS(0, 0), .edited = true } },

	{ "ladder/begins-with-a-free-result", { LADDER(LT_WHEN_DUE, 99) }, .decision = { STANDS(NONE, 100), TESTS(0, BETWEEN) } },
	{ "ladder/waits-for-a-rung", { LADDER(LT_WHEN_DUE, 199) }, { { FAILED(100, 0) } }, { STANDS(0, 200) } },
	{ "ladder/exactly-a-quarter", { LADDER(LT_WHEN_DUE, 450) }, .decision = { STANDS(NONE, 100), TESTS(100, 0) } },
	{ "ladder/exactly-half", { LADDER(LT_WHEN_DUE, 450) }, { { FAILED(100, 0) } }, { STANDS(0, 200), TESTS(200, 1) } },
	{ "ladder/exactly-planned", { LADDER(LT_WHEN_DUE, 450) }, { { FAILED(200, 1) } }, { STANDS(0, 400), TESTS(400, 2) } },
	{ "ladder/exactly-twice", { LADDER(LT_WHEN_DUE, 900) }, { { FAILED(400, 2) } }, { STANDS(0, 800), TESTS(800, 3) } },
	{ "ladder/four-times", { LADDER(LT_WHEN_DUE, 1600) }, { { FAILED(800, 3) } }, { STANDS(0, 1600), TESTS(1600, 4) } },
	{ "ladder/ends", { LADDER(LT_WHEN_DUE, 1600) }, { { FAILED(1600, 4) } }, { STANDS(0, 0) } },
	/* At 4% of 0.1, ln(0.004) / ln(0.9) gives 53 labels. */
	{ "ladder/skips-a-hopeless-rung", { LADDER(LT_WHEN_DUE, 52), .planned = 208 },
	    { { UNSPENT(0, LT_INSUFFICIENT) } }, { STANDS(0, 104) } },
	{ "ladder/takes-a-rung-that-could-pass", { LADDER(LT_WHEN_DUE, 53), .planned = 212 },
	    { { UNSPENT(0, LT_INSUFFICIENT) } }, { STANDS(0, 53), TESTS(53, 0) } },
	{ "ladder/ends-at-the-budget", { LADDER(LT_WHEN_DUE, 500), .most = 500 },
	    { { FAILED(400, 2) } }, { STANDS(0, 500), TESTS(500, BETWEEN) } },
	{ "ladder/certify-between-rungs", { LADDER(LT_NOW, 150) }, { { FAILED(100, 0) } }, { STANDS(0, 200), TESTS(150, BETWEEN) } },
	{ "ladder/certify-takes-the-rung-first", { LADDER(LT_NOW, 250) }, { { FAILED(100, 0) } }, { STANDS(0, 200), TESTS(200, 1) } },
	{ "ladder/a-peek-moves-no-rung", { LADDER(LT_WHEN_DUE, 200) },
	    { { FAILED(100, 0) }, { FAILED(190, BETWEEN) } }, { STANDS(1, 200), TESTS(200, 1) } },
	{ "ladder/keeps-the-most-lenient-rule", { LADDER(LT_WHEN_DUE, 400) },
	    { { MET(100, 0, 5000) }, { MET(200, 1, 7000) }, { MET(400, 2, 6000) } }, { STANDS(1, 0) } },
	{ "ladder/a-failure-undoes-no-rule", { LADDER(LT_WHEN_DUE, 400) },
	    { { MET(200, 1, 7000) }, { FAILED(400, 2) } }, { STANDS(0, 0) } },
	{ "ladder/stops-when-few-are-uncovered", { LADDER(LT_WHEN_DUE, 400) }, { { MET(200, 1, 9801) } }, { STANDS(0, 0) } },
	{ "ladder/goes-on-while-many-are", { LADDER(LT_WHEN_DUE, 200) }, { { MET(200, 1, 9800) } }, { STANDS(0, 400) } },
	{ "ladder/an-edit-waits-for-the-rung", { LADDER(LT_WHEN_DUE, 300), .requested = 400, .edited_at = 200 },
	    { { MET(200, 1, 7000), .edits = LT_MORE_ERRORS } }, { STANDS(0, 400), .edited = true } },
	{ "ladder/an-edit-undoes-a-rule-at-the-next-look", { LADDER(LT_WHEN_DUE, 400) },
	    { { MET(200, 1, 7000), .edits = LT_MORE_ERRORS }, { MET(400, 2, 6000) } }, { STANDS(1, 0) } },
	{ "ladder/an-edited-rule-stands-meanwhile", { LADDER(LT_WHEN_DUE, 200), .requested = 400, .edited_at = 200 },
	    { { MET(100, 0, 9000), .edits = LT_MORE_ERRORS }, { MET(200, 1, 6000), .edits = LT_MORE_ERRORS } },
	    { STANDS(0, 400), .edited = true } },
	{ "ladder/untuned-predictions-take-no-rung-again", { LADDER(LT_NOW, 400) },
	    { { MET(400, 2, 7000), .change = LT_OTHER_PREDICTIONS } }, { STANDS(0, 0), .stale = true, TESTS(400, BETWEEN) } },
	{ "ladder/a-fresh-sample-is-of-the-planned-size", { LADDER(LT_WHEN_DUE, 399) },
	    { { MET(400, 2, 7000), .change = LT_OTHER_SAMPLE }, { UNSPENT(0, LT_INSUFFICIENT) } }, { STANDS(1, 400) } },
	{ "ladder/a-fresh-sample-is-tested", { LADDER(LT_WHEN_DUE, 400) },
	    { { MET(400, 2, 7000), .change = LT_OTHER_SAMPLE }, { UNSPENT(0, LT_INSUFFICIENT) } },
	    { STANDS(1, 400), TESTS(400, 2) } },
	{ "ladder/a-verdict-needs-no-more-once-met", { VERDICT(LT_WHEN_DUE, 100) },
	    { { .spent = true, .draws = 100, .rung = 0, .status = LT_MET } }, { STANDS(0, 0) } },
	{ "ladder/a-verdict-in-reach-goes-past-the-plan", { VERDICT(LT_WHEN_DUE, 400) },
	    { { FAILED(400, 2), .needed = 700 } }, { STANDS(0, 800) } },
	{ "ladder/one-out-of-reach-does-not", { VERDICT(LT_WHEN_DUE, 400) },
	    { { FAILED(400, 2), .needed = 1601 } }, { STANDS(0, 0) } },

	{ "stages/begin-with-a-free-result", { STAGES(LT_WHEN_DUE, 99) }, .decision = { STANDS(NONE, 100), TESTS(0, BETWEEN) } },
	{ "stages/the-pilot-is-exactly-a-quarter", { STAGES(LT_WHEN_DUE, 450) },
	    .decision = { STANDS(NONE, 100), TESTS(100, 0), .staging = { 400, 0 } } },
	{ "stages/a-pilot-that-cannot-pass-is-taken", { STAGES(LT_WHEN_DUE, 30), .planned = 120 },
	    { { UNSPENT(0, LT_INSUFFICIENT) } }, { STANDS(0, 30), TESTS(30, 0), .staging = { 120, 0 } } },
	{ "stages/wait-past-the-planned-size", { STAGES(LT_WHEN_DUE, 649) }, { { PILOT(650) } }, { STANDS(0, 650) } },
	{ "stages/the-main-look-is-what-the-pilot-called-for", { STAGES(LT_WHEN_DUE, 700) },
	    { { PILOT(650) } }, { STANDS(0, 650), TESTS(650, 2), .staging = { 400, 100 } } },
	{ "stages/it-may-be-below-the-planned-size", { STAGES(LT_WHEN_DUE, 400) },
	    { { PILOT(160) } }, { STANDS(0, 160), TESTS(160, 2), .staging = { 400, 100 } } },
	{ "stages/an-edit-does-not-move-it", { STAGES(LT_WHEN_DUE, 650), .edited_at = 100 },
	    { { PILOT(650), .edits = LT_MORE_ERRORS } },
	    { STANDS(0, 650), .edited = true, TESTS(650, 2), .staging = { 400, 100 } } },
	{ "stages/nor-do-other-terms", { STAGES(LT_WHEN_DUE, 700) },
	    { { PILOT(650), .change = LT_OTHER_TERMS }, { FAILED(100, BETWEEN) } },
	    { STANDS(1, 650), TESTS(650, 2), .staging = { 400, 100 } } },
	{ "stages/a-peek-is-one-sample", { STAGES(LT_NOW, 400) }, { { PILOT(650) } }, { STANDS(0, 650), TESTS(400, BETWEEN) } },
	{ "stages/a-budget-does-not-bring-it-forward", { STAGES(LT_WHEN_DUE, 500), .most = 500 },
	    { { PILOT(650) } }, { STANDS(0, 500), TESTS(500, BETWEEN) } },
	{ "stages/a-peek-that-passes-does-not-end-them", { STAGES(LT_WHEN_DUE, 500) },
	    { { PILOT(650) }, { PASSED(500) } }, { STANDS(1, 650) } },
	{ "stages/stop-at-a-pilot-that-leaves-few", { STAGES(LT_WHEN_DUE, 400) },
	    { { MET(100, 0, 9901), .next = 160 } }, { STANDS(0, 0) } },
	{ "stages/go-on-after-one-that-leaves-many", { STAGES(LT_WHEN_DUE, 100) },
	    { { MET(100, 0, 9900), .next = 160 } }, { STANDS(0, 160) } },
	{ "stages/stop-at-a-main-look-that-passes", { STAGES(LT_WHEN_DUE, 1600) },
	    { { PILOT(160) }, { MET(160, 2, 5000) } }, { STANDS(1, 0) } },
	{ "stages/or-if-the-pilot-did", { STAGES(LT_WHEN_DUE, 160) },
	    { { MET(100, 0, 5000), .next = 160 }, { FAILED(160, 2) } }, { STANDS(0, 0) } },
	{ "stages/the-last-look-is-one-sample", { STAGES(LT_WHEN_DUE, 1600) },
	    { { PILOT(650) }, { FAILED(650, 2) } }, { STANDS(1, 1600), TESTS(1600, 4) } },
	{ "stages/it-is-at-most-6000-after-the-pilot", { STAGES(LT_WHEN_DUE, 2000), .planned = 2000 },
	    { { FAILED(500, 0), .next = 2000 }, { FAILED(2000, 2) } }, { STANDS(1, 6500) } },
	{ "stages/a-main-look-of-that-size-is-the-last", { STAGES(LT_WHEN_DUE, 1600) },
	    { { PILOT(1600) }, { FAILED(1600, 2) } }, { STANDS(1, 0) } },
	{ "stages/a-fresh-sample-has-no-pilot", { STAGES(LT_WHEN_DUE, 400) },
	    { { PILOT(650), .change = LT_OTHER_SAMPLE }, { UNSPENT(0, LT_INSUFFICIENT) } },
	    { STANDS(1, 400), TESTS(400, 2) } },
};
/* clang-format on */

/* Unless the row says otherwise, every requested draw is answered, and there is no budget. */
static struct lt_situation situation_of(const struct row *row, struct lt_look *looks)
{
	struct lt_situation now = row->now;
	now.planned = now.planned ? now.planned : PLANNED;
	now.most = now.most ? now.most : 4 * now.planned;
	now.answered = MAX(now.answered, now.ready);
	now.requested = MAX(now.requested, now.answered);
	now.items = ITEMS;
	now.opening = 60;
	now.delta = now.error > 0 ? 0.1 : 0;
	now.looks = looks;
	/* No look is all zeros: that would be a pass on no draws. */
	for (; now.count < MOST_LOOKS && (row->looks[now.count].draws || row->looks[now.count].rung);
	     now.count++) {
		struct lt_look *look = &looks[now.count];
		*look = row->looks[now.count];
		look->has_every_label =
		    look->draws == (now.occasion == LT_WHEN_DUE ? now.ready : now.answered);
	}
	return now;
}

static void test_row(const void *data)
{
	const struct row *row = data;
	struct lt_look looks[MOST_LOOKS];
	const struct lt_situation now = situation_of(row, looks);
	const struct lt_decision got = lt_decide(&now), *expected = &row->decision;
	g_assert_cmpuint(got.standing, ==, expected->standing);
	g_assert_cmpint(got.stale, ==, expected->stale);
	g_assert_cmpint(got.edited, ==, expected->edited);
	g_assert_cmpuint(got.wanted, ==, expected->wanted);
	g_assert_cmpint(got.test, ==, expected->test);
	if (expected->test) {
		g_assert_cmpuint(got.draws, ==, expected->draws);
		g_assert_cmpuint(got.rung, ==, expected->rung);
		g_assert_cmpuint(got.staging.planned, ==, expected->staging.planned);
		g_assert_cmpuint(got.staging.pilot, ==, expected->staging.pilot);
	}
}

/* More than the pilot and than other contracts take anyway, but within the last look and the budget. */
static void test_next_after_pilot(void)
{
	static const struct {
		size_t planned, free, most, called_for, next;
	} cases[] = {
		{ 400, 0, 1600, 650, 650 },
		{ 400, 0, 1600, 50, 101 },
		{ 400, 400, 1600, 160, 400 },
		{ 400, 400, 1600, 650, 650 },
		{ 400, 0, 500, 650, 500 },
		{ 400, 0, 100, 650, 101 },
		{ 400, 0, ITEMS, 2000, 1600 },
		{ 2000, 0, 8000, 8000, 6500 },
		{ 9000, 0, ITEMS, ITEMS, 9000 },
	};
	for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
		const struct lt_situation now = { STAGES(LT_WHEN_DUE, 0), .planned = cases[c].planned,
			.free = cases[c].free, .most = cases[c].most, .items = ITEMS };
		g_assert_cmpuint(lt_next_after_pilot(&now, cases[c].called_for), ==, cases[c].next);
	}
}

static void test_outdated_until_the_fresh_sample_has_a_look(void)
{
	const struct lt_look looks[] = { { MET(400, 2, 7000), .change = LT_OTHER_SAMPLE },
		{ UNSPENT(0, LT_INSUFFICIENT) }, { FAILED(400, 2) } };
	const size_t outdated[] = { NONE, 0, 0, NONE };
	struct lt_situation now = { LADDER(LT_WHEN_DUE, 0), .looks = looks, .planned = PLANNED,
		.items = ITEMS };
	for (now.count = 0; now.count <= G_N_ELEMENTS(looks); now.count++)
		g_assert_cmpuint(lt_decide(&now).outdated, ==, outdated[now.count]);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	for (const struct row *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
		g_autofree char *path = g_strconcat("/looks/", row->name, NULL);
		g_test_add_data_func(path, row, test_row);
	}
	g_test_add_func("/looks/next-after-pilot", test_next_after_pilot);
	g_test_add_func("/looks/outdated", test_outdated_until_the_fresh_sample_has_a_look);
	return g_test_run();
}
