/* A small seeded generator, so that resampling gives the same bytes everywhere.
 *
 * Steele, Lea and Flood (2014), "Fast splittable pseudorandom number generators" (SplitMix64). */
#ifndef LT_RANDOM_H
#define LT_RANDOM_H

#include <stddef.h>
#include <stdint.h>

struct lt_random {
	uint64_t state; /* any seed */
};

static inline uint64_t lt_random_bits(struct lt_random *random)
{
	uint64_t bits = random->state += 0x9E3779B97F4A7C15;
	bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
	bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
	return bits ^ bits >> 31;
}

/* In [0, 1). */
static inline double lt_random_uniform(struct lt_random *random)
{
	return (double)(int64_t)(lt_random_bits(random) >> 11) * 0x1p-53;
}

/* For a count below 2^32. */
static inline size_t lt_random_below(struct lt_random *random, size_t count)
{
	return (size_t)((lt_random_bits(random) >> 32) * count >> 32);
}

#endif
