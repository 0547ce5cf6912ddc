#include "libstat/consensus.h"

#include <math.h>

/* Total losses that differ only by the order of their terms are a tie. */
static const double rounding = 1e-9;

/* On a scale, the answers with at most half of the rest on either side are the medians, however far
 * the others lie; the capped loss would not see that. */
static double cost_of(const struct lt_metric *metric, const struct lt_value *answers, size_t count, size_t i)
{
	double total = 0, below = 0, above = 0;
	for (size_t j = 0; j < count; j++) {
		total += lt_loss(metric, &answers[i], &answers[j]);
		below += answers[j].position < answers[i].position;
		above += answers[j].position > answers[i].position;
	}
	if (metric->family == LT_ORDINAL || metric->family == LT_CONTINUOUS)
		return fmax(0, fmax(below, above) - (double)count / 2);
	return total;
}

struct lt_consensus lt_consensus(
    const struct lt_metric *metric, const struct lt_value *answers, const uint64_t *lots, size_t count)
{
	struct lt_consensus best = { 0 };
	double least = INFINITY, low = 0, high = 0;
	for (size_t i = 0; i < count; i++) {
		size_t same = 0;
		while (lots[same] != lots[i])
			same++;
		double cost = same < i ? INFINITY : cost_of(metric, answers, count, i);
		if (cost < least - rounding) {
			least = cost;
			low = high = answers[i].position;
			best = (struct lt_consensus){ .chosen = i };
		} else if (cost <= least + rounding) {
			low = fmin(low, answers[i].position);
			high = fmax(high, answers[i].position);
			best = (struct lt_consensus){ .chosen = lots[i] < lots[best.chosen] ? i : best.chosen,
				.tied = true };
		}
	}
	best.position = answers[best.chosen].position;
	if (metric->family == LT_CONTINUOUS) {
		best.position = low / 2 + high / 2;
		best.tied = false;
	}
	return best;
}
