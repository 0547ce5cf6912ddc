#include "t/sim/course.h"

#include "libstat/policy/audit.h"
#include "libstat/policy/looks.h"
#include "libstat/policy/requests.h"
#include "libstat/tails.h"
#include "t/sim/scenario.h"

enum { BATCH = 20, ROUND_SIZE = 1000, MODELS = 6, MOST_LOOKS = 256, MOST_SAMPLES = MODELS + 2 };

static const double audit_rate = 0.02, mended_by_tuning = 0.5, swayed_by_rechecks = 0.3;

struct course {
	const struct design *design;
	const struct habit *habit;
	GRand *random;
	struct world *world; /* the corpus of this sample; its marked items have a person's label */
	struct study draws;  /* all that this sample can come to */
	size_t sample, models;
	bool audited;

	struct lt_situation now;
	struct lt_decision decision;
	struct lt_spending spending;
	struct lt_look looks[MOST_LOOKS];
	struct lt_rule rules[MOST_LOOKS];
	struct course_outcome outcome;
};

static size_t item_drawn(const struct course *course, size_t draw)
{
	return (size_t)(course->draws.checked[draw].answers - course->world->answers) / course->world->tiers;
}

static void outdate_looks(struct course *course, enum lt_change change)
{
	for (size_t i = 0; i < course->now.count; i++)
		course->looks[i].change = MAX(course->looks[i].change, change);
}

/* Items that people have labelled leave the corpus first. */
static void begin_sample(struct course *course, const struct world *from)
{
	struct world *rest = world_without_marked(from);
	study_free(&course->draws);
	g_clear_pointer(&course->world, world_free);
	course->world = rest;
	course->audited = false;
	outdate_looks(course, LT_OTHER_SAMPLE);

	struct lt_situation *now = &course->now;
	bool opens_small = course->sample++ == 0 && course->design->draws == 0;
	now->items = rest->items;
	now->ready = now->answered = now->requested = 0;
	now->most = lt_rung_size(LT_RUNGS - 1, now->planned, now->items);
	now->opening = opens_small ? MIN(now->planned, LT_OPENING_DRAWS) : now->planned;
	struct design design = *course->design;
	design.draws = now->most;
	course->draws = study_draw(rest, &design, g_rand_int(course->random));
}

static double level_of(const struct course *course, struct lt_spending *spending, size_t rung)
{
	double share = lt_spend(spending, course->now.schedule, course->sample, rung).share;
	struct lt_situation now = course->now;
	now.occasion = LT_NOW;
	share *= course->habit->without == NO_PORTION ? 1 : lt_decide(&now).portion;
	return course->habit->without == NO_LEVELS ? SIM_ALPHA : share * SIM_ALPHA;
}

static void test(struct course *course)
{
	size_t draws = course->decision.draws, rung = course->decision.rung;
	struct lt_spending spending = course->spending;
	const struct lt_corpus corpus = world_corpus(course->world);
	const struct lt_risk_contract contract = { .error = course->design->error,
		.alpha = level_of(course, &spending, rung),
		.per_class = course->design->per_class,
		.method = course->design->method,
		.staging = course->decision.staging };
	struct lt_verdict verdict;
	g_assert_true(lt_selective_risk(&contract, &corpus,
	    &(struct lt_sample){ .items = course->draws.checked, .count = draws }, &verdict));
	bool ran = lt_verdict_ran(&contract, &verdict), met = verdict.outlook.status == LT_MET;
	size_t covered = 0, place = course->now.count++;
	for (const struct lt_lane *lane = verdict.lanes; lane < verdict.lanes + verdict.lane_count; lane++)
		covered += lane->chosen && lane->chosen->passed ? lane->chosen->items : 0;
	g_assert(place < MOST_LOOKS);
	course->looks[place] = (struct lt_look){ .spent = ran,
		.draws = draws,
		.rung = rung,
		.status = verdict.outlook.status,
		.needed = verdict.outlook.labels_needed,
		.next = verdict.next_draws ? lt_next_after_pilot(&course->now, verdict.next_draws) : 0,
		.covered = covered,
		.uncovered = met ? corpus.items - covered : 0 };
	course->rules[place] = verdict.rule;
	verdict.rule.gates = NULL;
	course->spending = ran ? spending : course->spending;
	lt_verdict_free(&verdict);
}

static bool is_met(const struct course *course)
{
	size_t standing = course->decision.standing;
	return standing != LT_NO_LOOK && !course->decision.stale && course->looks[standing].status == LT_MET;
}

/* Under a contract that is met: whether the label that an item is delivered with is wrong, or NULL. */
static const bool *delivery_of(const struct course *course, size_t item)
{
	const struct world *world = course->world;
	size_t tier =
	    accepting_tier(&course->rules[course->decision.standing], &world->answers[item * world->tiers]);
	return world->marked[item] || tier == world->tiers ? NULL : &world->wrong[item * world->tiers + tier];
}

static void score(struct course *course)
{
	course->outcome.delivered = 0;
	if (!is_met(course))
		return;
	size_t delivered = 0, wrong = 0;
	for (size_t i = 0; i < course->world->items; i++) {
		const bool *is_wrong = delivery_of(course, i);
		delivered += is_wrong != NULL;
		wrong += is_wrong && *is_wrong;
	}
	course->outcome.met = true;
	course->outcome.delivered = delivered;
	course->outcome.false_claim |= (double)wrong > course->design->error * (double)delivered + 1e-9;
}

/* lt-study run, or lt-study certify. */
static void run(struct course *course, enum lt_occasion occasion)
{
	course->now.occasion = occasion;
	for (;;) {
		for (size_t i = 0; i < course->now.count; i++)
			course->looks[i].has_every_label = course->looks[i].draws == course->now.ready;
		course->decision = lt_decide(&course->now);
		if (!course->decision.test)
			break;
		test(course);
	}
	score(course);
}

static bool looks_lucky(const struct course *course)
{
	size_t n = 0, errors = 0;
	for (const struct lt_checked *draw = course->draws.checked;
	     draw < course->draws.checked + course->now.ready; draw++) {
		n += draw->use == LT_CERT;
		errors += draw->use == LT_CERT && *draw->wrong;
	}
	struct lt_spending spending = course->spending;
	return lt_binom_at_most(errors, n, course->design->error) <= level_of(course, &spending, LT_NO_RUNG);
}

static void answer_next_draw(struct course *course)
{
	static const bool agrees = false;
	size_t draw = course->now.ready;
	course->world->marked[item_drawn(course, draw)] = true;
	course->now.answered = ++course->now.ready;
	course->outcome.answers++;
	bool swayed = course->habit->rechecks && g_rand_double(course->random) < swayed_by_rechecks;
	if (swayed && course->habit->without == NO_BLIND_ANSWERS)
		course->draws.checked[draw].wrong = &agrees;
}

static void answer_round(struct course *course)
{
	struct lt_situation *now = &course->now;
	enum peeking peeking = course->habit->peeking;
	now->requested = MIN(course->decision.wanted, now->ready + ROUND_SIZE);
	course->outcome.rounds++;
	while (now->ready < now->requested) {
		/* Where each batch costs a test, batches grow with the sample. */
		size_t batch = peeking == PEEKS_AT_EACH_BATCH ? MAX(BATCH, now->ready / 6) : BATCH;
		while (batch-- > 0 && now->ready < now->requested)
			answer_next_draw(course);
		if (peeking == PEEKS_AT_EACH_BATCH || (peeking == PEEKS_WHEN_LUCKY && looks_lucky(course)))
			run(course, LT_NOW);
		else if (now->ready == now->requested)
			run(course, course->habit->rechecks ? LT_NOW : LT_WHEN_DUE);
	}
}

static void audit(struct course *course)
{
	struct world *world = course->world;
	g_autofree size_t *items = g_new0(size_t, world->items);
	size_t delivered = 0;
	for (size_t i = 0; i < world->items; i++)
		if (delivery_of(course, i))
			items[delivered++] = i;
	size_t count = MIN((size_t)ceil(audit_rate * (double)delivered), LT_AUDITS_A_ROUND);
	shuffle_front(course->random, items, delivered, count);
	bool wrong[LT_AUDITS_A_ROUND] = { false };
	for (size_t i = 0; i < count; i++) {
		wrong[i] = *delivery_of(course, items[i]);
		world->marked[items[i]] = true;
	}
	course->audited = true;
	course->outcome.answers += count;
	if (lt_audit(wrong, count, course->design->error, SIM_ALPHA).violated) {
		course->outcome.violated = true;
		begin_sample(course, world);
	}
	run(course, LT_WHEN_DUE);
}

/* The same answers, dealt to other items. */
static void replace_model(struct course *course)
{
	struct world *world = course->world;
	for (size_t i = world->items; i-- > 1;) {
		size_t j = random_below(course->random, i + 1);
		struct lt_answer answer = world->answers[i];
		bool wrong = world->wrong[i];
		world->answers[i] = world->answers[j];
		world->wrong[i] = world->wrong[j];
		world->answers[j] = answer;
		world->wrong[j] = wrong;
	}
}

static void tune_model(struct course *course)
{
	bool reads_all = course->design->method == LT_POOLED || course->habit->without == NO_HELD_OUT;
	for (size_t draw = 0; draw < course->now.ready; draw++)
		if ((reads_all || course->draws.checked[draw].use == LT_DEV) &&
		    g_rand_double(course->random) < mended_by_tuning)
			course->world->wrong[item_drawn(course, draw)] = false;
}

static void retry(struct course *course)
{
	const struct habit *habit = course->habit;
	(habit->retrying == TUNES_THE_MODEL ? tune_model : replace_model)(course);
	course->models++;
	outdate_looks(course, LT_OTHER_PREDICTIONS);
	if (course->design->method == LT_POOLED && !habit->untuned && habit->without != NO_HELD_OUT)
		begin_sample(course, course->world);
	run(course, LT_NOW);
}

/* False once nothing is left to do. The user retries even after a pass, in the hope of a wider rule. */
static bool advance(struct course *course)
{
	bool wants_draws = course->decision.wanted > course->now.requested;
	bool may_retry = course->habit->retrying != NEVER_RETRIES && course->models < MODELS;
	if (wants_draws && !(may_retry && course->now.ready >= course->now.planned))
		answer_round(course);
	else if (is_met(course) && !course->audited && !course->habit->skips_audits)
		audit(course);
	else if (may_retry)
		retry(course);
	else
		return false;
	return course->sample <= MOST_SAMPLES;
}

struct course_outcome course_play(
    const struct world *world, const struct design *design, const struct habit *habit, guint32 seed)
{
	g_assert(world->tiers == 1 || habit->retrying == NEVER_RETRIES);
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	struct course course = { .design = design, .habit = habit, .random = random, .models = 1 };
	size_t planned = lt_plan_size(design->draws, world->items, design->error, SIZE_MAX, 1, false);
	bool sizes_itself = lt_sizes_itself(design->draws, world->items, design->error, SIZE_MAX);
	course.now = (struct lt_situation){ .schedule = design->method == LT_SPLIT ? LT_SERIES
		    : sizes_itself                                                 ? LT_STAGES
		                                                                   : LT_LADDER,
		.looks = course.looks,
		.planned = planned,
		.error = design->error,
		.delta = SIM_ALPHA };
	begin_sample(&course, world);
	run(&course, LT_WHEN_DUE);
	while (advance(&course))
		continue;
	study_free(&course.draws);
	world_free(course.world);
	for (size_t i = 0; i < course.now.count; i++)
		lt_rule_free(&course.rules[i]);
	course.outcome.looks = course.spending.looks;
	return course.outcome;
}

void course_judge(const struct world *world, const struct design *design, const struct habit *habit,
    size_t studies, double met_at_least)
{
	size_t met = 0, violated = 0, false_claims = 0, looks = 0, answers = 0;
	for (size_t i = 0; i < studies; i++) {
		struct course_outcome outcome = course_play(world, design, habit, study_seed(i));
		met += outcome.met;
		violated += outcome.violated;
		false_claims += outcome.false_claim;
		looks += outcome.looks;
		answers += outcome.answers;
	}
	print_row(
	    "%zu studies | %4.1f looks | %4zu answers | met %5.1f%% | violated %3.1f%% | false claims %4.1f%%",
	    studies, (double)looks / (double)studies, answers / MAX(studies, 1), percent(met, studies),
	    percent(violated, studies), percent(false_claims, studies));

	bool exceeds = plainly_above(false_claims, studies, SIM_ALPHA);
	if (exceeds != (habit->without != ALL_SAFEGUARDS))
		g_test_fail_printf(exceeds ? "false claims exceed the level" : "the excess went unnoticed");
	if (plainly_below(met, studies, met_at_least))
		g_test_fail_printf("too few studies were met");
}
