/* Leaving keeps the sample uniform on the rest only if the items were picked with no regard to the sample.
 * People break that both ways: they review the sample's disagreements, and they pass over items that it has
 * already covered. Staying is valid however they were picked, but gains nothing from the errors that they
 * fixed. So items leave only when their overlap with the sample is what chance would give. */
#include "libstat/policy/outside.h"

#include "libstat/tails.h"

bool lt_outside_may_leave(size_t outside, size_t draws, size_t both, size_t items)
{
	const double unlikely = 0.025, enough_to_tell = 10;
	double expected = (double)outside * (double)draws / (double)items;
	if (both > 0 && expected < enough_to_tell)
		return false;
	return lt_hyper_at_least(both, outside, draws, items) > unlikely &&
	    lt_hyper_at_most(both, outside, draws, items) > unlikely;
}
