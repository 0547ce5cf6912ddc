#include "libstat/policy/levels.h"

#include <math.h>

static const double share_of_others = 0.1;

size_t lt_rung_size(size_t rung, size_t planned, size_t items)
{
	size_t size = ((planned << rung) + 3) / 4;
	return size < items ? size : items;
}

double lt_rung_share(size_t rung)
{
	static const double shares[LT_RUNGS] = { 0.04, 0.08, 0.72, 0.04, 0.02 };
	return shares[rung];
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
	if (rung == LT_NO_RUNG || spending->rungs & 1U << rung ||
	    (spending->rungs && spending->sample != sample))
		return (struct lt_level){ spending->looks, share_of_others * term(++spending->other_looks) };
	spending->rungs |= 1U << rung;
	spending->sample = sample;
	return (struct lt_level){ spending->looks, lt_rung_share(rung) };
}
