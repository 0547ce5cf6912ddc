/* What must hold of lt_decide and lt_spend over any sequence of events, whatever the tests find. */
#include "libstat/policy/looks.h"
#include "t/random.h"

enum {
	STUDIES = 3000,
	EVENTS = 60,
	MOST_TESTS = LT_RUNGS + 1,
	MOST_LOOKS = EVENTS * MOST_TESTS,
	SAMPLES = 2
};

/* Each has few values, so that a study often comes back to a state that it has tested. */
struct state {
	size_t version[LT_OTHER_SAMPLE + 1]; /* of what each lt_change is about */
	size_t errors;                       /* that edits have added to the first draw's answers */
	size_t dev_rule;
};

struct study {
	GRand *random;
	struct state state, tested[MOST_LOOKS];
	struct lt_look looks[MOST_LOOKS];
	struct lt_situation samples[SAMPLES];
	size_t count;
	size_t called_for[SAMPLES]; /* by the sample's pilot */
	struct lt_spending spending;
	double spent;
};

static struct lt_situation *situation_of(struct study *study)
{
	return &study->samples[study->state.version[LT_OTHER_SAMPLE]];
}

static void compare(const struct study *study, const struct state *then, size_t draws, struct lt_look *look)
{
	const struct state *state = &study->state;
	look->change = LT_OTHER_SAMPLE;
	while (look->change > LT_UNCHANGED && then->version[look->change] == state->version[look->change])
		look->change--;
	look->edits = state->errors == then->errors || look->draws == 0 ? LT_UNEDITED
	    : state->errors > then->errors || !look->spent              ? LT_MORE_ERRORS
	                                                                : LT_NO_MORE_ERRORS;
	look->has_every_label = look->draws >= draws;
	look->other_dev_rule = look->has_every_label && then->dev_rule != state->dev_rule;
}

static struct lt_decision decide(struct study *study)
{
	struct lt_situation *now = situation_of(study);
	now->looks = study->looks;
	now->count = study->count;
	for (size_t i = 0; i < study->count; i++)
		compare(study, &study->tested[i], now->occasion == LT_WHEN_DUE ? now->ready : now->answered,
		    &study->looks[i]);
	struct lt_decision decision = lt_decide(now);
	g_assert_cmpuint(decision.wanted, <=, now->most);
	g_assert_true(decision.standing == LT_NO_LOOK ||
	    decision.stale == (study->looks[decision.standing].change != LT_UNCHANGED));
	return decision;
}

/* A test runs if it has `fewest` draws, so that trying again cannot help. */
static void test(struct study *study, struct lt_decision decision, size_t fewest)
{
	const struct lt_situation *now = situation_of(study);
	GRand *random = study->random;
	g_assert_cmpuint(decision.draws, <=, now->answered);
	size_t *called_for = &study->called_for[study->state.version[LT_OTHER_SAMPLE]];
	bool is_pilot = decision.staging.planned && !decision.staging.pilot;
	g_assert_cmpint(is_pilot, ==, now->schedule == LT_STAGES && decision.rung == LT_PILOT_RUNG);
	g_assert_cmpint(decision.staging.pilot > 0, ==, *called_for && decision.rung == LT_PLANNED_RUNG);
	g_assert_false(is_pilot && *called_for);
	if (decision.staging.pilot)
		g_assert_cmpuint(decision.draws, ==, *called_for);
	else if (decision.rung != LT_NO_RUNG)
		g_assert_cmpuint(decision.draws, ==, lt_rung_size(decision.rung, now->planned, now->items));
	bool ran = decision.draws >= fewest || decision.staging.planned;
	struct lt_look look = { .spent = ran && now->schedule != LT_ESTIMATE,
		.draws = decision.draws,
		.rung = decision.rung,
		.status = (enum lt_status)(ran ? below(random, 3) : 1 + below(random, 2)) };
	if (is_pilot)
		look.next = *called_for = lt_next_after_pilot(now, below(random, 5 * now->planned));
	if (look.status != LT_MET) {
		look.needed = g_rand_boolean(random) ? below(random, 8 * now->planned) : 0;
	} else if (now->error > 0) {
		look.covered = 1 + below(random, now->items);
		look.uncovered = now->items - look.covered;
	}
	size_t sample = study->state.version[LT_OTHER_SAMPLE];
	study->spent += look.spent ? lt_spend(&study->spending, now->schedule, sample, look.rung).share : 0;
	g_assert_cmpfloat(study->spent, <=, 1);
	study->tested[study->count] = study->state;
	study->looks[study->count++] = look;
}

static void run(struct study *study)
{
	static const enum lt_occasion occasions[] = { LT_WHEN_DUE, LT_WHEN_DUE, LT_NOW, LT_RETEST };
	struct lt_situation *now = situation_of(study);
	now->occasion = ONE_OF(study->random, occasions);
	size_t fewest = 1 + below(study->random, 1 + now->answered * 4 / 3);
	struct lt_decision decision;
	for (size_t tests = 0; (decision = decide(study)).test; tests++) {
		g_assert_cmpuint(tests, <, MOST_TESTS);
		test(study, decision, fewest);
	}
	g_assert_cmpuint(decision.standing, <, study->count);
	now->edited_at = !decision.edited ? 0 : now->edited_at ? now->edited_at : now->ready;
	if (now->ready == now->requested)
		now->requested = MAX(now->requested, decision.wanted);
}

static void happen(struct study *study)
{
	struct lt_situation *now = situation_of(study);
	GRand *random = study->random;
	size_t event = below(random, 10);
	if (event < 3) {
		now->ready = now->answered = now->requested;
	} else if (event < 6) {
		now->answered += below(random, now->requested - now->answered + 1);
		now->ready += below(random, now->answered - now->ready + 1);
	} else if (event == 6) {
		study->state.version[LT_OTHER_TERMS + below(random, LT_OTHER_SAMPLE)] ^= 1;
	} else if (event == 7) {
		study->state.errors = below(random, 3);
	} else if (event == 8 && now->schedule == LT_SERIES) {
		study->state.dev_rule = below(random, 3);
	} else if (event == 9) {
		/* Another contract asks for draws. */
		now->requested += below(random, now->most - now->requested + 1) / 4;
	}
}

static struct lt_situation any_plan(GRand *random, enum lt_schedule schedule)
{
	struct lt_situation now = { .schedule = schedule, .items = 1 + below(random, 3000) };
	now.planned = 1 + below(random, now.items);
	now.most = MIN(lt_rung_size(LT_RUNGS - 1, now.planned, now.items), 1 + below(random, 3000));
	now.opening = MIN(now.planned, 60);
	if (schedule == LT_STAGES || (schedule != LT_ESTIMATE && below(random, 3) > 0))
		now.error = now.delta = 0.1;
	else if (g_rand_boolean(random))
		now.least = now.planned;
	return now;
}

static void test_sequences(const void *schedule)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autofree struct study *study = g_new(struct study, 1);
	for (size_t s = 0; s < STUDIES; s++) {
		const struct lt_situation plan = any_plan(random, GPOINTER_TO_UINT(schedule));
		*study = (struct study){ .random = random, .samples = { plan, plan } };
		for (size_t event = 0; event < EVENTS; event++) {
			run(study);
			happen(study);
		}
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_data_func("/look-sequences/series", GUINT_TO_POINTER(LT_SERIES), test_sequences);
	g_test_add_data_func("/look-sequences/ladder", GUINT_TO_POINTER(LT_LADDER), test_sequences);
	g_test_add_data_func("/look-sequences/stages", GUINT_TO_POINTER(LT_STAGES), test_sequences);
	g_test_add_data_func("/look-sequences/estimate", GUINT_TO_POINTER(LT_ESTIMATE), test_sequences);
	return g_test_run();
}
