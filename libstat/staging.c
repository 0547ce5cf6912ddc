/* The constants here decide only how many labels a study takes, and never whether its claim holds.
 * t/sim/sim-cost.c has the corpora that they were chosen on, and those that were set aside to check them. */
#include "libstat/staging.h"

#include <math.h>

#include "libstat/policy/levels.h"

/* Scouts are read only between these shares of a lane. In the sets before that, they test like any draw. */
static const double scouted_from = 0.4, scouted_to = 0.8;

/* An entry point should expect so many times the fewest labels that can pass. */
static const double entry_margin = 1.5;

static double share_of(const struct lt_lane *lane, size_t s)
{
	return (double)lane->sets[s].items / (double)lane->sets[lane->count - 1].items;
}

/* The first set that covers a share of its lane; or the one before, where ties make that much nearer. */
static size_t set_covering(const struct lt_lane *lane, double share)
{
	size_t s = 0;
	while (s + 1 < lane->count && share_of(lane, s) < share)
		s++;
	return s - (s > 0 && share_of(lane, s) > 1.2 * share && share_of(lane, s - 1) > 0.7 * share);
}

static double most_draws(const struct lt_trial *trial)
{
	return (double)lt_most_after_pilot(trial->contract->staging.planned, trial->corpus->items);
}

/* The level of the test after the pilot. It is not halved, since that depends on the number of draws. */
static double main_level(const struct lt_trial *trial)
{
	return trial->contract->staging.pilot ? trial->least_alpha
	                                      : trial->least_alpha *
	        lt_rung_share(LT_STAGES, LT_PLANNED_RUNG) / lt_rung_share(LT_STAGES, LT_PILOT_RUNG);
}

static double fewest_in_lane(const struct lt_trial *trial)
{
	return lt_fewest_for_all(trial, main_level(trial) / (double)trial->verdict->lane_count);
}

size_t lt_scout_count(const struct lt_trial *trial)
{
	return (size_t)fmin(
	    lt_fewest_for_all(trial, main_level(trial)), (double)trial->contract->staging.planned / 10);
}

/* The scouts' error, as a multiple of the target. The higher it is, the less is likely to be acceptable. */
static double scouted_ratio(const struct lt_trial *trial, const struct lt_lane *lane)
{
	size_t from = set_covering(lane, scouted_from), to = set_covering(lane, scouted_to);
	double ratio = 0;
	for (size_t party = 0; party < lt_parties(trial); party++) {
		double n = 1, errors = 0;
		for (size_t s = from + 1; s <= to; s++) {
			n += (double)lt_party_sets(lane, party)[s].new_scouts.n;
			errors += (double)lt_party_sets(lane, party)[s].new_scouts.errors;
		}
		ratio = fmax(ratio, errors / n / lt_party(trial, party).error);
	}
	return ratio;
}

/* The draws of the corpus that put the fewest labels that can pass in a lane. */
static double just_enough(const struct lt_trial *trial, const struct lt_lane *lane)
{
	return fewest_in_lane(trial) * (double)trial->corpus->items /
	    (double)lane->sets[lane->count - 1].items;
}

/* The share of a lane at which the walk starts. It must not depend on the number of draws, or on any label
 * that is tested. A strict set fails for want of labels, and a lenient one for its errors. */
static double entry_share(const struct lt_trial *trial, const struct lt_lane *lane)
{
	double enough = just_enough(trial, lane);
	double by_scouts = fmax(0.1, scouted_from / fmax(1, scouted_ratio(trial, lane)));
	double with_labels_to_spare = 8 * enough / (double)trial->contract->staging.planned;
	return fmax(fmin(by_scouts, with_labels_to_spare), entry_margin * enough / most_draws(trial));
}

/* As counted, the pilot includes the scouts. */
static void settle_stages(
    const struct lt_trial *trial, struct lt_set *set, bool is_scouted, double growth, double fewest)
{
	struct lt_stages *stages = &set->stages;
	size_t pilot = trial->contract->staging.pilot, late_errors = set->errors - stages->pilot.errors;
	stages->lateness =
	    late_errors ? lt_lateness(late_errors, set->last_error - pilot, trial->last_draw - pilot) : 1;
	stages->scouts = is_scouted ? stages->scouts : (struct lt_count){ 0 };
	stages->pilot.n -= stages->scouts.n;
	stages->pilot.errors -= stages->scouts.errors;
	double n = (double)stages->pilot.n;
	stages->horizon = (size_t)fmax(n + 1, fmin(fmax(growth * n, fewest), (double)set->items / 2));
}

void lt_stage_lane(const struct lt_trial *trial, struct lt_lane *lane, double level, double *shares)
{
	size_t last_unscouted = set_covering(lane, scouted_from);
	double entry = entry_share(trial, lane), fewest = fewest_in_lane(trial);
	shares[set_covering(lane, entry)] += 0.97 * level;
	shares[set_covering(lane, 2.5 * entry)] += 0.03 * level;

	double growth = scouted_ratio(trial, lane) > 4 ? 6 : 3;
	for (size_t party = 0; party < lt_parties(trial); party++)
		for (size_t s = 0; s < lane->count; s++)
			settle_stages(
			    trial, &lt_party_sets(lane, party)[s], s > last_unscouted, growth, fewest);
}

/* The share of the corpus at which the pilot's error reaches the target. If it never does, the share is above
 * 1 by about as many more items as there would be room for, were half of them wrong. */
static double acceptable_share(const struct lt_trial *trial, size_t party)
{
	const struct lt_lane *lane = trial->verdict->lanes;
	const struct lt_set *sets = lt_party_sets(lane, party);
	double error = lt_party(trial, party).error;
	for (size_t s = lane->count; s-- > 0;) {
		double n = (double)sets[s].n, errors = (double)sets[s].errors;
		if (errors + 0.5 <= error * n)
			return share_of(lane, s) + (s + 1 == lane->count ? 2 * (error - errors / n) : 0);
	}
	return 0;
}

/* Near the end of a corpus errors come thick, so a loose bound gives up few items. A small set gets few of
 * the draws, and the others cost nothing, since their items would go to people anyway. */
size_t lt_draws_after_pilot(const struct lt_trial *trial)
{
	const double fewest_draws = 130;
	const struct lt_lane *lane = trial->verdict->lanes;
	double planned = (double)trial->contract->staging.planned, share = INFINITY;
	/* Which classes are tested depends on the draws, so no label may have a say in those. */
	if (trial->contract->per_class || lane->count == 0)
		return (size_t)planned;
	for (size_t party = 0; party < lt_parties(trial); party++)
		share = fmin(share, acceptable_share(trial, party));
	double factor =
	    share > 0.8 ? fmax(0.4, 1.15 - 2.5 * (share - 0.8)) : fmax(1.15, pow(0.65 / share, 2));

	double for_entry = entry_margin * just_enough(trial, lane) / entry_share(trial, lane);
	return (size_t)fmin(fmax(fmax(factor * planned, for_entry), fewest_draws), most_draws(trial));
}
