/* Shorthands for the seeded tests of libio. */
#ifndef LT_TEST_RANDOM_H
#define LT_TEST_RANDOM_H

#include <glib.h>
#include <stdint.h>

static inline size_t below(GRand *random, size_t limit)
{
	return (size_t)g_rand_int_range(random, 0, (gint32)limit);
}

static inline uint64_t random_word(GRand *random)
{
	uint64_t high = g_rand_int(random);
	return high << 32 | g_rand_int(random);
}

#define ONE_OF(random, array) ((array)[below(random, G_N_ELEMENTS(array))])

#endif
