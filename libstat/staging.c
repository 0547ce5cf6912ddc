/* The constants here decide only how many labels a study takes, and never whether its claim holds.
 * t/sim/sim-cost.c has the corpora that they were chosen on, and those that were set aside to check them. */
#include "libstat/staging.h"

#include <math.h>

/* Scouts are read only beyond this share of a lane, so in the sets within it they test like any draw. */
static const double unscouted = 0.4;

/* Where scouts err over so many times the target, little of the corpus is likely to be acceptable. */
static const double hard_ratio = 4;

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

/* Past three items in ten, draws take more out of a set than they add to it. */
static double most_draws(const struct lt_trial *trial)
{
	double planned = (double)trial->contract->staging.planned;
	return fmax(planned, fmin(4 * planned, 0.3 * (double)trial->corpus->items));
}

size_t lt_scout_count(const struct lt_trial *trial)
{
	return (size_t)fmin(lt_fewest_for_all(trial, 0.2), (double)trial->contract->staging.pilot / 3);
}

static bool looks_hard(const struct lt_trial *trial, const struct lt_lane *lane, size_t last_unscouted)
{
	for (size_t party = 0; party < lt_parties(trial); party++) {
		const struct lt_set *sets = lt_party_sets(lane, party);
		struct lt_count all = sets[lane->count - 1].stages.scouts,
		                head = sets[last_unscouted].stages.scouts;
		if ((double)(all.errors - head.errors) >
		    hard_ratio * lt_party(trial, party).error * (double)(all.n - head.n))
			return true;
	}
	return false;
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
	size_t last_unscouted = set_covering(lane, unscouted);
	bool is_hard = looks_hard(trial, lane, last_unscouted);
	double fewest = lt_fewest_for_all(trial, level);
	for (size_t party = 0; party < lt_parties(trial); party++)
		for (size_t s = 0; s < lane->count; s++)
			settle_stages(trial, &lt_party_sets(lane, party)[s], s > last_unscouted,
			    is_hard ? 6 : 3, fewest);

	/* So many draws of the corpus put the fewest labels that can pass in the lane. The entries must not
	 * depend on how many there are, since the pilot chose that. */
	double just_enough =
	    fewest * (double)trial->corpus->items / (double)lane->sets[lane->count - 1].items;
	double usual = fmin(unscouted, 8 * just_enough / (double)trial->contract->staging.planned);
	double strict = fmax(fmin(usual, 0.1), 1.5 * just_enough / most_draws(trial));
	shares[set_covering(lane, is_hard ? strict : usual)] += 0.97 * level;
	shares[is_hard ? last_unscouted : lane->count - 1] += 0.03 * level;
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
	double planned = (double)trial->contract->staging.planned, share = INFINITY;
	/* Which classes are tested depends on the draws, so no label may have a say in those. */
	if (trial->contract->per_class || trial->verdict->lanes->count == 0)
		return (size_t)planned;
	for (size_t party = 0; party < lt_parties(trial); party++)
		share = fmin(share, acceptable_share(trial, party));
	double factor =
	    share > 0.8 ? fmax(0.4, 1.15 - 2.5 * (share - 0.8)) : fmax(1.15, pow(0.65 / share, 2));
	return (size_t)fmin(factor * planned, most_draws(trial));
}
