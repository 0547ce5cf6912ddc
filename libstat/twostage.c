/* The second stage's p-value is uniform whatever its size. It is turned into the count of errors that a stage
 * of the expected size would give with that p-value. Added to the pilot's, that count is distributed as one
 * sample's of the expected size, and is tested as such. This is the conditional error principle.
 *
 * Mueller and Schaefer (2004), Statistics in Medicine 23, 2497-2508. */
#include "libstat/twostage.h"

#include <math.h>

#include "libstat/tails.h"

/* Draws without replacement from items of which some are wrong. */
struct urn {
	size_t draws, wrong, items;
};

/* A count of errors made continuous: all smaller counts, and a share of this one. */
struct rank {
	size_t errors;
	double share;
};

static double chance_up_to(struct urn urn, struct rank rank)
{
	double below = rank.errors ? lt_hyper_at_most(rank.errors - 1, urn.draws, urn.wrong, urn.items) : 0;
	return below + rank.share * lt_hyper_mass(rank.errors, urn.draws, urn.wrong, urn.items);
}

static struct rank rank_with(struct urn urn, double chance)
{
	size_t low = urn.draws > urn.items - urn.wrong ? urn.draws - (urn.items - urn.wrong) : 0,
	       high = urn.draws < urn.wrong ? urn.draws : urn.wrong;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (lt_hyper_at_most(middle, urn.draws, urn.wrong, urn.items) >= chance)
			high = middle;
		else
			low = middle + 1;
	}
	double rest = chance - chance_up_to(urn, (struct rank){ low, 0 });
	return (struct rank){ low, fmin(1, rest / lt_hyper_mass(low, urn.draws, urn.wrong, urn.items)) };
}

/* For the hypothesis that the set holds at least so many errors. */
static double p_value(const struct lt_evidence *evidence, const struct lt_stages *stages, size_t wrong)
{
	const struct lt_count scouts = stages->scouts, pilot = stages->pilot;
	if (wrong <= evidence->errors)
		return 1;
	if (wrong - evidence->errors > evidence->items - evidence->n)
		return 0;
	struct urn all = { stages->horizon, wrong - scouts.errors, evidence->items - scouts.n };
	all.draws = all.draws < pilot.n ? pilot.n : all.draws > all.items ? all.items : all.draws;
	const struct urn expected = { all.draws - pilot.n, all.wrong - pilot.errors, all.items - pilot.n },
	                 second = { evidence->n - scouts.n - pilot.n, expected.wrong, expected.items };
	const struct rank seen = { evidence->errors - scouts.errors - pilot.errors, stages->lateness };
	struct rank rank = rank_with(expected, chance_up_to(second, seen));
	rank.errors += pilot.errors;
	return fmin(1, chance_up_to(all, rank));
}

double lt_lateness(size_t errors, size_t last, size_t draws)
{
	return errors ? 1 - lt_hyper_mass(0, errors, draws - last + 1, draws) : 1;
}

double lt_two_stage_p_value(const struct lt_evidence *evidence, const struct lt_stages *stages, double error)
{
	double whole = p_value(evidence, stages, lt_errors_allowed(evidence->items, error) + 1);
	if (evidence->n + evidence->extra >= evidence->items)
		return whole;
	return fmax(whole, p_value(evidence, stages, lt_fewest_that_break(evidence, error)));
}

double lt_two_stage_upper(const struct lt_evidence *evidence, const struct lt_stages *stages, double level)
{
	const double steps = 1e5;
	double low = 0, high = steps;
	while (low < high) {
		double middle = floor((low + high) / 2);
		if (lt_two_stage_p_value(evidence, stages, middle / steps) <= level)
			high = middle;
		else
			low = middle + 1;
	}
	return high / steps;
}
