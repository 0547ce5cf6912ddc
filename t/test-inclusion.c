/* Expected values come from enumerating every uniform sample of ten items, as bit masks. The group is
 * the lowest `size` bits, and the item in question is bit 0. */
#include <glib.h>

#include "libstat/inclusion.h"

enum { ITEMS = 10 };
static const double rounding = 1e-12;

/* After the draws, the group gets `more` items, and as many again as it lacks of `minimum`. */
static double enumerated(unsigned draws, unsigned size, unsigned minimum, unsigned more)
{
	double picked = 0, samples = 0;
	for (unsigned sample = 0; sample < 1u << ITEMS; sample++) {
		if (__builtin_popcount(sample) != (int)draws)
			continue;
		unsigned drawn = (unsigned)__builtin_popcount(sample & ((1u << size) - 1));
		unsigned added = MIN(size - drawn, more + (drawn < minimum ? minimum - drawn : 0));
		picked += sample & 1 ? 1 : (double)added / (size - drawn);
		samples++;
	}
	return picked / samples;
}

static void test_filled_group(void)
{
	for (unsigned draws = 0; draws <= ITEMS; draws++)
		for (unsigned size = 1; size <= ITEMS; size++)
			for (unsigned minimum = 0; minimum <= size + 1; minimum++)
				g_assert_cmpfloat_with_epsilon(
				    lt_pi_filled_group(draws, ITEMS, size, minimum),
				    enumerated(draws, size, minimum, 0), rounding);
}

static void test_topped_stratum(void)
{
	for (unsigned size = 1; size <= ITEMS; size++)
		for (unsigned draws = 0; draws <= size; draws++)
			for (unsigned more = 0; draws + more <= size; more++)
				g_assert_cmpfloat_with_epsilon(lt_pi_topped_stratum(draws, ITEMS, size, more),
				    enumerated(draws, size, 0, more), rounding);
}

/* The draws all but surely miss so small a group, and 30 of its 100 items are then added. */
static void test_billion_items(void)
{
	g_assert_cmpfloat_with_epsilon(lt_pi_filled_group(600, 1000000000, 100, 30), 0.3, 1e-8);
}

static void test_either(void)
{
	g_assert_cmpfloat_with_epsilon(lt_pi_either(0.2, 0.5), 1 - 0.8 * 0.5, rounding);
	g_assert_cmpfloat(lt_pi_either(0.3, 0), ==, 0.3);
	g_assert_cmpfloat(lt_pi_either(0.3, 1), ==, 1);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/inclusion/filled-group", test_filled_group);
	g_test_add_func("/inclusion/topped-stratum", test_topped_stratum);
	g_test_add_func("/inclusion/billion-items", test_billion_items);
	g_test_add_func("/inclusion/either", test_either);
	return g_test_run();
}
