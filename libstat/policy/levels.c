#include "libstat/policy/levels.h"

#include <math.h>

static const double shares[][LT_RUNGS + 1] = {
	[LT_LADDER] = { 0.04, 0.08, 0.72, 0.04, 0.02, [LT_NO_RUNG] = 0.1 },
	[LT_STAGES] = { [LT_PILOT_RUNG] = 0.005,
	    [LT_PLANNED_RUNG] = 0.925,
	    [LT_LAST_RUNG] = 0.02,
	    [LT_NO_RUNG] = 0.05 },
};

size_t lt_rung_size(size_t rung, size_t planned, size_t items)
{
	size_t size = ((planned << rung) + 3) / 4;
	return size < items ? size : items;
}

size_t lt_most_after_pilot(size_t planned, size_t items)
{
	return (size_t)fmax((double)planned, fmin(4 * (double)planned, 0.3 * (double)items));
}

double lt_rung_share(enum lt_schedule schedule, size_t rung)
{
	return shares[schedule == LT_STAGES ? LT_STAGES : LT_LADDER][rung];
}

static double term(size_t k)
{
	return 6 / (M_PI * M_PI * (double)k * (double)k);
}

struct lt_level lt_spend(struct lt_spending *spending, enum lt_schedule schedule, size_t sample, size_t rung)
{
	if (schedule == LT_ESTIMATE)
		return (struct lt_level){ 0, 1 };
	if (spending->looks++ == 0)
		spending->schedule = schedule;
	if (spending->schedule == LT_SERIES)
		return (struct lt_level){ spending->looks, term(spending->looks) };
	if (rung == LT_NO_RUNG || schedule != spending->schedule || spending->rungs & 1U << rung ||
	    (spending->rungs && spending->sample != sample))
		return (struct lt_level){ spending->looks,
			lt_rung_share(spending->schedule, LT_NO_RUNG) * term(++spending->other_looks) };
	spending->rungs |= 1U << rung;
	spending->sample = sample;
	return (struct lt_level){ spending->looks, lt_rung_share(schedule, rung) };
}
