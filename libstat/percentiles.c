/* Exact percentiles in two passes, without a sorted copy of the corpus: a histogram finds the buckets
 * that hold a percentile, and only their confidences are collected and sorted. */
#include "libstat/percentiles.h"

#include <math.h>
#include <string.h>

#include "libstat/memory.h"
#include "libstat/order.h"

/* Confidences crowd against 0 and 1, so buckets shrink geometrically towards both ends. */
enum { OCTAVES = 32, MANTISSA_BITS = 52 };

struct bucket {
	size_t items;
	double low, high;
};

struct histogram {
	size_t steps;
	unsigned bits;   /* an octave has 2^bits buckets */
	size_t per_lane; /* buckets, most confident first */
	struct bucket *buckets;
	size_t
	    *cursor; /* per bucket: 0 if it is not collected, else one more than where its next value goes */
	double *values;
};

static uint64_t bits_of(double x)
{
	uint64_t bits;
	memcpy(&bits, &x, sizeof bits);
	return bits;
}

static inline size_t bucket_of(const struct histogram *histogram, double confidence)
{
	const double smallest = 0x1p-32;
	double doubt = 1 - confidence, edge = doubt < confidence ? doubt : confidence;
	edge = edge > smallest ? edge : smallest;
	size_t from_edge = (size_t)((bits_of(edge) - bits_of(smallest)) >> (MANTISSA_BITS - histogram->bits));
	return from_edge ^ ((histogram->per_lane - 1) & -(size_t)(confidence < 0.5));
}

static void read_corpus(const struct lt_trial *trial, const struct histogram *histogram)
{
	const struct lt_corpus *corpus = trial->corpus;
	for (size_t batch = 0; batch < corpus->batches; batch++) {
		size_t items;
		const struct lt_answer *answers = corpus->read(corpus->source, batch, &items);
		for (; items > 0; items--, answers += corpus->tiers) {
			size_t lane = lt_lane_of(trial, answers);
			if (lane == LT_NO_LANE)
				continue;
			double confidence = answers[trial->tier].confidence;
			size_t b = (lane - trial->first_lane) * histogram->per_lane +
			    bucket_of(histogram, confidence);
			if (!histogram->values) {
				struct bucket *bucket = &histogram->buckets[b];
				bucket->items++;
				bucket->low = confidence < bucket->low ? confidence : bucket->low;
				bucket->high = confidence > bucket->high ? confidence : bucket->high;
			} else if (histogram->cursor[b]) {
				histogram->values[histogram->cursor[b]++ - 1] = confidence;
			}
		}
	}
}

static size_t lane_size(const struct bucket *buckets, size_t count)
{
	size_t items = 0;
	for (size_t b = 0; b < count; b++)
		items += buckets[b].items;
	return items;
}

/* The rank of the first percentile that the `covered` most confident of `items` do not reach. */
static size_t next_rank(size_t steps, size_t covered, size_t items)
{
	size_t step = covered * steps / items + 1;
	return (step * items + steps - 1) / steps;
}

/* Marks the buckets of one lane that must be collected. Returns the new number of collected values. */
static size_t mark_buckets(const struct histogram *histogram, size_t first, size_t collected)
{
	const struct bucket *buckets = histogram->buckets + first;
	size_t items = lane_size(buckets, histogram->per_lane);
	for (size_t b = 0, above = 0; above < items; above += buckets[b++].items) {
		if (buckets[b].low < buckets[b].high &&
		    next_rank(histogram->steps, above, items) <= above + buckets[b].items) {
			histogram->cursor[first + b] = collected + 1;
			collected += buckets[b].items;
		}
	}
	return collected;
}

static void place_thresholds(const struct histogram *histogram, size_t first, struct lt_lane *lane)
{
	const struct bucket *buckets = histogram->buckets + first;
	size_t items = lane->items = lane_size(buckets, histogram->per_lane);
	for (size_t b = 0, above = 0; above < items; above += buckets[b++].items) {
		size_t size = buckets[b].items, end = histogram->cursor[first + b];
		double *values = end ? histogram->values + end - 1 - size : NULL;
		if (values)
			qsort(values, size, sizeof *values, lt_descending);
		for (size_t taken = 0;
		     taken < size && next_rank(histogram->steps, above + taken, items) <= above + size;) {
			taken = values ? next_rank(histogram->steps, above + taken, items) - above : size;
			double threshold = values ? values[taken - 1] : buckets[b].low;
			while (values && taken < size && values[taken] == threshold)
				taken++;
			lane->sets[lane->count++] =
			    (struct lt_set){ .threshold = threshold, .items = above + taken };
		}
	}
}

bool lt_percentile_sets(const struct lt_trial *trial, size_t steps)
{
	size_t lanes = trial->verdict->lane_count - trial->first_lane, items = trial->corpus->items;
	/* Enough buckets that few values are collected, and few enough to stay in cache. */
	double wanted = fmin((double)items / 4, fmax(32768, (double)items / 1024));
	struct histogram histogram = { .steps = steps, .per_lane = (size_t)2 * OCTAVES };
	for (; (double)(histogram.per_lane * lanes) < wanted; histogram.bits++)
		histogram.per_lane *= 2;

	LT_SCRATCH struct bucket *buckets = histogram.buckets =
	    LT_NEW(struct bucket, histogram.per_lane * lanes);
	LT_SCRATCH size_t *cursor = histogram.cursor = LT_NEW(size_t, histogram.per_lane * lanes);
	if (!buckets || !cursor)
		return false;
	for (size_t b = 0; b < histogram.per_lane * lanes; b++)
		buckets[b].low = 1;
	read_corpus(trial, &histogram);

	size_t collected = 0;
	for (size_t l = 0; l < lanes; l++)
		collected = mark_buckets(&histogram, l * histogram.per_lane, collected);
	LT_SCRATCH double *values = histogram.values = LT_NEW(double, collected);
	if (!values)
		return false;
	if (collected > 0)
		read_corpus(trial, &histogram);
	for (size_t l = 0; l < lanes; l++)
		place_thresholds(
		    &histogram, l * histogram.per_lane, &trial->verdict->lanes[trial->first_lane + l]);
	return true;
}
