/* Of 10,000 items, 500 are drawn. The tails are SciPy's: hypergeom(10000, outside, 500).cdf and .sf. */
#include <glib.h>

#include "libstat/policy/outside.h"

enum { ITEMS = 10000, DRAWS = 500 };

static void test_overlap_within_chance(void)
{
	g_assert_false(lt_outside_may_leave(2000, DRAWS, 82, ITEMS));  /* at most: 0.0206 */
	g_assert_true(lt_outside_may_leave(2000, DRAWS, 83, ITEMS));   /* at most: 0.0273 */
	g_assert_true(lt_outside_may_leave(2000, DRAWS, 117, ITEMS));  /* at least: 0.0309 */
	g_assert_false(lt_outside_may_leave(2000, DRAWS, 118, ITEMS)); /* at least: 0.0239 */
}

static void test_no_overlap(void)
{
	g_assert_true(lt_outside_may_leave(0, DRAWS, 0, ITEMS));
	g_assert_true(lt_outside_may_leave(71, DRAWS, 0, ITEMS));  /* 0.0259 */
	g_assert_false(lt_outside_may_leave(72, DRAWS, 0, ITEMS)); /* 0.0246 */
}

/* With under 10 expected, a review of a few disagreements would look like chance. */
static void test_too_few_to_tell(void)
{
	g_assert_false(lt_outside_may_leave(20, DRAWS, 1, ITEMS));
	g_assert_false(lt_outside_may_leave(199, DRAWS, 10, ITEMS));
	g_assert_true(lt_outside_may_leave(200, DRAWS, 10, ITEMS));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/outside/overlap-within-chance", test_overlap_within_chance);
	g_test_add_func("/outside/no-overlap", test_no_overlap);
	g_test_add_func("/outside/too-few-to-tell", test_too_few_to_tell);
	return g_test_run();
}
