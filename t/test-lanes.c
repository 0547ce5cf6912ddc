/* Candidates, their counts and the choice of classes, against brute force on synthetic corpora. */
#include "libstat/order.h"
#include "t/sim/brute.h"

static void check_counts(const Worked *worked, const struct lt_lane *lane)
{
	g_assert_cmpuint(lane->items, ==, brute_set(worked, lane, 0).items);
	for (const struct lt_set *set = lane->sets; set < lane->sets + lane->count; set++) {
		struct lt_set want = brute_set(worked, lane, set->threshold);
		g_assert_cmpuint(set->items, ==, want.items);
		g_assert_true(set->n == want.n && set->errors == want.errors);
		g_assert_true(set->dev == want.dev && set->dev_errors == want.dev_errors);
		g_assert_true(set->extra == want.extra && set->extra_errors == want.extra_errors);
	}
}

/* Gives the lane's confidences, descending, of the whole corpus or of dev alone. */
static size_t sorted_confidences(const Worked *worked, const struct lt_lane *lane, bool dev, double *sorted)
{
	size_t count = 0;
	for (size_t i = 0; i < worked->corpus.items; i++) {
		const struct lt_answer *answers = &worked->world->answers[i * worked->corpus.tiers];
		if (brute_holds(worked, lane, 0, answers) && (!dev || worked->checked[i].use == LT_DEV))
			sorted[count++] = answers[lane->tier].confidence;
	}
	qsort(sorted, count, sizeof *sorted, lt_descending);
	return count;
}

static void check_percentiles(const Worked *worked, const struct lt_lane *lane)
{
	g_autofree double *sorted = g_new(double, worked->corpus.items);
	size_t items = sorted_confidences(worked, lane, false, sorted), found = 0;
	for (size_t percent = 1; items > 0 && percent <= 100; percent++) {
		double threshold = sorted[(percent * items + 99) / 100 - 1];
		if (found == 0 || threshold != lane->sets[found - 1].threshold)
			g_assert_cmpfloat(lane->sets[found++].threshold, ==, threshold);
	}
	g_assert_cmpuint(lane->count, ==, found);
}

static void test_percentiles(void)
{
	const size_t sizes[] = { 1, 2, 3, 7, 99, 100, 101, 640, 3000 };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (size_t round = 0; round < 365; round++) {
		size_t items = round < 360 ? sizes[round % G_N_ELEMENTS(sizes)] : 40000;
		g_autoptr(Worked) worked =
		    worked_at_random(random, items, 1, random_below(random, 500), false);
		const struct lt_verdict *verdict = certify(worked, LT_POOLED, g_rand_boolean(random));
		for (size_t l = 0; l < verdict->lane_count; l++) {
			check_percentiles(worked, &verdict->lanes[l]);
			check_counts(worked, &verdict->lanes[l]);
		}
	}
}

static void check_dev_candidates(const Worked *worked, const struct lt_lane *lane)
{
	g_autofree double *sorted = g_new(double, worked->corpus.items);
	size_t dev = sorted_confidences(worked, lane, true, sorted), distinct = 0, found = 0;
	for (size_t i = 4; i < dev; i++) {
		if (i > 4 && sorted[i] == sorted[i - 1])
			continue;
		distinct++;
		found += found < lane->count && lane->sets[found].threshold == sorted[i];
	}
	g_assert_cmpuint(lane->count, ==, MIN(distinct, 200));
	g_assert_cmpuint(found, ==, lane->count);
	g_assert_true(found == 0 || lane->sets[found - 1].threshold == sorted[dev - 1]);
}

static void test_dev_candidates(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (size_t round = 0; round < 150; round++) {
		size_t items = 1 + random_below(random, round % 3 ? 1500 : 30);
		g_autoptr(Worked) worked =
		    worked_at_random(random, items, 1 + random_below(random, 3), 800, true);
		const struct lt_verdict *verdict = certify(worked, LT_SPLIT, g_rand_boolean(random));
		for (size_t l = 0; l < verdict->lane_count; l++) {
			check_dev_candidates(worked, &verdict->lanes[l]);
			check_counts(worked, &verdict->lanes[l]);
		}
	}
}

/* Two classes need 29 labels each and three need 33. Class 2 is 10% of the corpus, so it expects 33 of
 * 330 draws, however many it got. */
static void test_largest_classes_are_tested(void)
{
	for (size_t draws = 329; draws <= 330; draws++) {
		g_autoptr(Worked) worked = WORKED({ 1, 3000, .cert = 100 },
		    { 1, 6000, .cert = draws - 150, .label = 1 }, { 1, 1000, .cert = 50, .label = 2 });
		const struct lt_verdict *verdict = certify(worked, LT_POOLED, true);
		g_assert_cmpuint(verdict->lane_count, ==, draws == 330 ? 3 : 2);
		g_assert_cmpuint(verdict->untested_classes, ==, 3 - verdict->lane_count);
		g_assert_true(verdict->lanes[0].label == 1 && verdict->lanes[1].label == 0);
		g_assert_cmpint(lt_rule_gate(&verdict->rule, 0, 2)->accepts, ==, draws == 330);
		g_assert_cmpfloat_with_epsilon(
		    verdict->lanes[0].sets[0].level, 0.1 / (double)verdict->lane_count, 1e-15);
	}
}

static void test_count_above(void)
{
	const double values[] = { 9, 7, 7, 7, 4, 3, 3, 1, 0 };
	for (size_t count = 0; count <= G_N_ELEMENTS(values); count++) {
		for (int x = -1; x <= 10; x++) {
			size_t want = 0;
			while (want < count && values[want] > x)
				want++;
			g_assert_cmpuint(lt_count_above(values, count, x), ==, want);
		}
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/lanes/percentiles", test_percentiles);
	g_test_add_func("/lanes/dev-candidates", test_dev_candidates);
	g_test_add_func("/lanes/largest-classes-are-tested", test_largest_classes_are_tested);
	g_test_add_func("/lanes/count-above", test_count_above);
	return g_test_run();
}
