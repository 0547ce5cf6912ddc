#include "libstat/policy/looks.h"

#include "libstat/policy/requests.h"
#include "libstat/settest.h"

#define MOST_GROWTH ((size_t)4)

/* With a pilot and a last look, that makes eight rounds of the usual size. */
#define MOST_AFTER_PILOT ((size_t)6000)

static size_t larger(size_t a, size_t b)
{
	return a > b ? a : b;
}

static size_t smaller(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* By a quarter, and by at least 10. */
static size_t grown(size_t draws)
{
	return draws + larger((draws + 3) / 4, 10);
}

/* What the looks at the current sample come to. */
struct past {
	size_t first;      /* of those that can stand: a look at another cascade ends all before it */
	size_t latest;     /* of those in which nothing has changed */
	size_t last_spent; /* whatever has changed */
	size_t rung_draws; /* at the highest rung taken */
	unsigned rungs;    /* a bit for each that was taken */
	const struct lt_look *pilot;
	bool ladder_is_used; /* on an earlier sample */
	size_t outdated;
	bool tried; /* some look has seen the cert labels as they are */
};

static struct past review(const struct lt_situation *now)
{
	struct past past = { .latest = LT_NO_LOOK, .last_spent = LT_NO_LOOK, .outdated = LT_NO_LOOK };
	for (size_t i = 0; i < now->count; i++) {
		const struct lt_look *look = &now->looks[i];
		if (look->spent || (now->schedule == LT_ESTIMATE && look->draws > 0))
			past.outdated = look->change == LT_OTHER_SAMPLE ? i : LT_NO_LOOK;
		if (look->change == LT_OTHER_SAMPLE) {
			past.ladder_is_used =
			    past.ladder_is_used || (look->spent && look->rung != LT_NO_RUNG);
			continue;
		}
		if (look->rung != LT_NO_RUNG) {
			past.rung_draws = larger(past.rung_draws, look->draws);
			past.rungs |= 1U << look->rung;
		}
		if (look->next > 0 && !past.pilot)
			past.pilot = look;
		if (look->spent)
			past.last_spent = i;
		if (look->spent && look->change == LT_OTHER_CASCADE) {
			past.first = i + 1;
			past.latest = LT_NO_LOOK;
			past.tried = false;
		} else if (look->change == LT_UNCHANGED) {
			past.latest = i;
			past.tried = past.tried || (look->has_every_label && look->edits != LT_MORE_ERRORS);
		}
	}
	return past;
}

/* In a series the latest look stands, unless the labels have gone back to those of an earlier one. A test
 * that could not run takes nothing away from one that passed, unless it was the retest after an edit that
 * added errors. */
static size_t standing_in_series(const struct lt_situation *now, struct past past)
{
	const struct lt_look *latest = &now->looks[past.latest];
	size_t standing = past.latest;
	unsigned best = 0;
	for (size_t i = past.first; i <= past.latest; i++) {
		const struct lt_look *look = &now->looks[i];
		bool is_exact = look->has_every_label && look->edits == LT_UNEDITED;
		bool outlasts = !latest->spent && i == past.last_spent && look->status == LT_MET &&
		    !(look->edits == LT_MORE_ERRORS && latest->edits == LT_UNEDITED);
		if (look->change != LT_UNCHANGED || !(is_exact || outlasts || look->draws == latest->draws))
			continue;
		unsigned likeness = 16U * outlasts + 8U * is_exact + 4U * (look->edits == LT_UNEDITED) +
		    2U * (look->edits != LT_MORE_ERRORS) + !look->other_dev_rule;
		standing = likeness >= best ? i : standing;
		best = likeness >= best ? likeness : best;
	}
	return standing;
}

/* On a ladder, the most lenient rule of any look that an edit has not undone. */
static size_t standing_on_ladder(const struct lt_situation *now, struct past past, bool despite_edits)
{
	const struct lt_look *best = NULL;
	for (const struct lt_look *look = now->looks + past.first; look <= now->looks + past.latest; look++) {
		if (look->change != LT_UNCHANGED || look->status != LT_MET ||
		    (look->edits == LT_MORE_ERRORS && !despite_edits))
			continue;
		if (!best || look->covered > best->covered ||
		    (look->covered == best->covered &&
		        (look->edits <= best->edits || look->draws > best->draws)))
			best = look;
	}
	return best ? (size_t)(best - now->looks) : standing_in_series(now, past);
}

static void find_standing(const struct lt_situation *now, struct past past, struct lt_decision *decision)
{
	if (past.latest == LT_NO_LOOK) {
		decision->stale = past.last_spent != LT_NO_LOOK &&
		    now->looks[past.last_spent].change >= LT_OTHER_PREDICTIONS;
		decision->standing = decision->stale ? past.last_spent : LT_NO_LOOK;
		return;
	}
	decision->standing = now->schedule == LT_ESTIMATE ? past.latest : standing_in_series(now, past);
	const struct lt_look *look = &now->looks[decision->standing];
	decision->edited = look->spent && look->edits == LT_MORE_ERRORS;
	if (lt_has_rungs(now->schedule))
		decision->standing = standing_on_ladder(now, past, decision->edited);
}

static size_t last_stage(const struct lt_situation *now)
{
	size_t pilot = lt_rung_size(LT_PILOT_RUNG, now->planned, now->items);
	return smaller(lt_rung_size(LT_LAST_RUNG, now->planned, now->items),
	    larger(now->planned, pilot + MOST_AFTER_PILOT));
}

size_t lt_next_after_pilot(const struct lt_situation *now, size_t called_for)
{
	size_t pilot = lt_rung_size(LT_PILOT_RUNG, now->planned, now->items);
	return larger(pilot + 1, smaller(larger(called_for, now->free), smaller(last_stage(now), now->most)));
}

static size_t rung_size(const struct lt_situation *now, struct past past, size_t rung)
{
	if (now->schedule == LT_STAGES && rung == LT_PLANNED_RUNG && past.pilot)
		return past.pilot->next;
	if (now->schedule == LT_STAGES && rung == LT_LAST_RUNG)
		return last_stage(now);
	return lt_rung_size(rung, now->planned, now->items);
}

/* Passes over rungs that are too small to pass, and takes the best of those that a small corpus makes one. */
static size_t next_rung(const struct lt_situation *now, struct past past)
{
	size_t rung = past.ladder_is_used ? LT_PLANNED_RUNG : 0;
	while (now->schedule != LT_STAGES && rung < LT_PLANNED_RUNG &&
	    (rung_size(now, past, rung) == rung_size(now, past, rung + 1) ||
	        (now->error > 0 &&
	            (double)rung_size(now, past, rung) <
	                lt_fewest_labels(now->error, now->delta * lt_rung_share(LT_LADDER, rung)))))
		rung++;
	while (rung < LT_RUNGS &&
	    (lt_rung_share(now->schedule, rung) == 0 || rung_size(now, past, rung) <= past.rung_draws))
		rung++;
	return rung;
}

/* More labels would cost more than they could buy. */
static bool has_stopped(const struct lt_situation *now, struct past past, const struct lt_look *standing)
{
	size_t draws = larger(past.rung_draws, standing->draws);
	bool has_had_best_look = past.pilot ? past.rungs >= 1U << LT_PLANNED_RUNG : draws >= now->planned;
	return standing->status == LT_MET &&
	    (has_had_best_look || (standing->covered > 0 && standing->uncovered < draws));
}

static size_t draws_for_rule(const struct lt_situation *now, struct past past, const struct lt_look *look)
{
	if (lt_has_rungs(now->schedule)) {
		size_t rung = next_rung(now, past);
		return rung == LT_NO_RUNG || (look && has_stopped(now, past, look))
		    ? 0
		    : rung_size(now, past, rung);
	}
	if (!look || look->draws == 0)
		return now->opening;
	if (look->status == LT_MET)
		return 0;
	/* With nothing to project the items go to people. As draws, they cost no more and may yet pass. */
	size_t projected = look->needed ? smaller(look->needed, MOST_GROWTH * look->draws) : 2 * look->draws;
	return larger(larger(projected, grown(look->draws)), now->opening);
}

/* For a contract that accepts no labels, so that nobody would label its items anyway. */
static size_t draws_for_figure(const struct lt_situation *now, struct past past, const struct lt_look *look)
{
	if (look && look->status != LT_INSUFFICIENT)
		return 0;
	if (now->schedule == LT_ESTIMATE)
		past.rung_draws = look ? look->draws : 0;
	size_t rung = next_rung(now, past);
	bool in_reach = look && look->needed > 0 && look->needed <= now->most;
	return rung == LT_NO_RUNG || (rung > LT_PLANNED_RUNG && !in_reach) ? 0 : rung_size(now, past, rung);
}

static size_t draws_wanted(
    const struct lt_situation *now, struct past past, const struct lt_decision *decision)
{
	const struct lt_look *look =
	    decision->standing == LT_NO_LOOK ? NULL : &now->looks[decision->standing];
	/* Whether to spend a look on other predictions is for a person to say. */
	if (decision->stale && look && look->status == LT_MET)
		return 0;
	size_t wanted = (now->error > 0 ? draws_for_rule : draws_for_figure)(now, past, look);
	return smaller(larger(wanted, now->least), now->most);
}

static bool estimate_is_due(const struct lt_situation *now, const struct lt_look *look, size_t draws)
{
	return !look || look->edits != LT_UNEDITED ||
	    (now->occasion != LT_WHEN_DUE
	            ? !look->has_every_label
	            : draws > look->draws && (draws >= grown(look->draws) || draws == now->requested));
}

static bool is_due(const struct lt_situation *now, struct past past, const struct lt_decision *decision,
    const struct lt_look *look)
{
	const struct lt_look *latest = past.latest == LT_NO_LOOK ? look : &now->looks[past.latest];
	size_t last = latest->draws;
	bool in_series = now->schedule == LT_SERIES;
	if (decision->stale)
		return now->occasion != LT_WHEN_DUE || (in_series && now->ready >= grown(last));
	if (!look->spent && look->other_dev_rule)
		return true;
	/* A retest that could not run leaves the old result standing, and has still been tried. */
	if (now->occasion != LT_WHEN_DUE)
		return !past.tried ||
		    (now->occasion == LT_RETEST && look->other_dev_rule && latest->other_dev_rule);
	bool is_complete = now->ready >= now->requested && now->ready >= decision->wanted;
	if (decision->edited && !past.tried)
		return is_complete ||
		    (now->edited_at > 0 && now->ready >= grown(now->edited_at) &&
		        (in_series || now->ready >= decision->wanted));
	/* The budget or the corpus has ended the sample short of the next step. */
	bool is_cut_short = is_complete && now->ready >= now->most && now->ready > last;
	return look->status != LT_MET && (is_cut_short || (in_series && now->ready >= grown(last)));
}

/* A level holds for a size that was chosen without reading cert. Within a round, whoever watches the answers
 * can choose among sizes. Later rounds are at most four times the one before, and leave little to gain; but a
 * long opening would offer hundreds of sizes for the look with the largest share. */
static bool cuts_opening_short(const struct lt_situation *now, size_t draws)
{
	return now->schedule == LT_SERIES && now->opening > MOST_GROWTH * LT_OPENING_DRAWS &&
	    draws < smaller(now->opening, now->most);
}

struct lt_decision lt_decide(const struct lt_situation *now)
{
	struct past past = review(now);
	struct lt_decision decision = { .draws = now->occasion == LT_WHEN_DUE ? now->ready : now->answered,
		.rung = LT_NO_RUNG,
		.outdated = past.outdated };
	find_standing(now, past, &decision);
	decision.wanted = draws_wanted(now, past, &decision);
	const struct lt_look *look = decision.standing == LT_NO_LOOK ? NULL : &now->looks[decision.standing];

	bool is_early = cuts_opening_short(now, decision.draws);
	decision.portion = is_early ? 0.25 : 1;
	size_t rung = lt_has_rungs(now->schedule) ? next_rung(now, past) : LT_NO_RUNG;
	bool has_rule = look && !decision.stale && !decision.edited && has_stopped(now, past, look);
	if (rung != LT_NO_RUNG && rung_size(now, past, rung) <= decision.draws && !has_rule) {
		decision.test = true;
		decision.rung = rung;
		if (now->schedule == LT_STAGES &&
		    (rung == LT_PILOT_RUNG || (rung == LT_PLANNED_RUNG && past.pilot)))
			decision.staging =
			    (struct lt_staging){ now->planned, past.pilot ? past.pilot->draws : 0 };
		decision.draws = rung_size(now, past, rung);
	} else if (now->schedule == LT_ESTIMATE) {
		decision.test = estimate_is_due(now, look, decision.draws);
	} else if (look) {
		decision.test =
		    is_due(now, past, &decision, look) && !(is_early && now->occasion == LT_WHEN_DUE);
	} else {
		/* A contract always has a result. Before its first planned look, that of no labels, which is
		 * free. */
		decision.test = true;
		if ((lt_has_rungs(now->schedule) || is_early) && now->occasion == LT_WHEN_DUE &&
		    past.last_spent == LT_NO_LOOK)
			decision.draws = 0;
	}
	return decision;
}
