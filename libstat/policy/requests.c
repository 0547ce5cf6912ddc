#include "libstat/policy/requests.h"

#include <math.h>

#include "libstat/forecast.h"
#include "libstat/policy/levels.h"
#include "libstat/tails.h"

size_t lt_plan_size(
    size_t chosen, size_t items, double error, size_t budget, double answers_per_draw, bool varies)
{
	/* The rung at the planned size has most of the level, so chance must not put it past the budget. */
	double affordable = floor((double)budget / answers_per_draw / (varies ? 1.2 : 1));
	size_t size = chosen ? chosen : lt_planned_size(items, isnan(error) ? 0.05 : error);
	return (size_t)fmax(1, fmin(fmin((double)size, (double)items), affordable));
}

bool lt_sizes_itself(size_t chosen, size_t items, double error, size_t affordable)
{
	if (chosen > 0 || isnan(error))
		return false;
	size_t planned = lt_planned_size(items, error);
	return planned < items / 2 && affordable >= lt_most_after_pilot(planned, items);
}

struct lt_overlap lt_overlap_for(struct lt_overlap configured, size_t panel)
{
	if (panel == 0)
		return configured;
	if (configured.share == 0)
		return (struct lt_overlap){ 1, panel };
	return (struct lt_overlap){ configured.share, panel > configured.people ? panel : configured.people };
}

bool lt_round_is_back(size_t rows, size_t blank)
{
	return blank <= rows / 10;
}

bool lt_may_skip_labelled(size_t labelled, size_t draws, size_t both, size_t items)
{
	const double unlikely = 0.025;
	return both == 0 || lt_hyper_at_least(both, labelled, draws, items) > unlikely;
}

size_t lt_items_for_people(size_t pending, size_t open, size_t round_size)
{
	return !lt_round_is_back(round_size, open) ? 0 : pending < round_size ? pending : round_size;
}
