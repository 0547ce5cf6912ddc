/* Expected totals come from trying every set of columns. */
#include <math.h>

#include "libstat/loss/assignment.h"
#include "t/random.h"

enum { MOST = 8 };

static double best_total(const struct lt_pairs *pairs)
{
	double best[1 << MOST] = { 0 };
	unsigned all = (1U << pairs->columns) - 1;
	for (size_t row = 0; row < pairs->rows; row++)
		for (unsigned set = all; set > 0; set--)
			for (size_t i = pairs->starts[row]; i < pairs->starts[row + 1]; i++)
				if (set >> pairs->column[i] & 1)
					best[set] = fmax(
					    best[set], best[set ^ 1U << pairs->column[i]] + pairs->weight[i]);
	return best[all];
}

static double total_of(const struct lt_pairs *pairs, const size_t *chosen)
{
	double total = 0;
	unsigned taken = 0;
	for (size_t row = 0; row < pairs->rows; row++) {
		if (chosen[row] == LT_UNPAIRED)
			continue;
		g_assert_true(chosen[row] >= pairs->starts[row] && chosen[row] < pairs->starts[row + 1]);
		g_assert_false(taken >> pairs->column[chosen[row]] & 1);
		taken |= 1U << pairs->column[chosen[row]];
		total += pairs->weight[chosen[row]];
	}
	return total;
}

static void test_brute_force(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int round = 0; round < 20000; round++) {
		size_t starts[MOST + 1] = { 0 }, chosen[MOST], count = 0;
		uint32_t column[MOST * MOST];
		double weight[MOST * MOST], density = g_rand_double_range(random, 0.1, 1.2);
		struct lt_pairs pairs = { below(random, MOST + 1), below(random, MOST + 1), starts, column,
			weight };
		for (size_t row = 0; row < pairs.rows; starts[++row] = count) {
			for (uint32_t c = 0; c < pairs.columns; c++) {
				column[count] = c;
				/* Tenths tie, and their sums round. */
				weight[count] = round % 2 ? g_rand_double_range(random, 0.01, 1)
				                          : (double)(1 + below(random, 5)) / 10;
				count += g_rand_double(random) < density;
			}
		}
		g_assert_true(lt_assign(&pairs, chosen));
		g_assert_cmpfloat_with_epsilon(total_of(&pairs, chosen), best_total(&pairs), 1e-13);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/assignment/brute-force", test_brute_force);
	return g_test_run();
}
