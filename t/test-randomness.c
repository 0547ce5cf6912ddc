/* Expected values are the DKW bound, 2 exp(-2 n d^2), and counts of samples, worked beside each test. */
#include "libstat/randomness.h"
#include "t/sim/worked.h"

static const double relative = 1e-9;

static struct lt_skew skew_of(const Worked *worked)
{
	struct lt_skew skew;
	g_assert_true(lt_find_skew(&worked->corpus, &worked->sample, &skew));
	return skew;
}

static void assert_dkw(struct lt_skew skew, double n, double distance)
{
	double want = fmin(1, 2 * exp(-2 * n * distance * distance));
	g_assert_cmpfloat_with_epsilon(skew.p, want, want * relative);
}

/* The largest distance by brute force, and the shares that the result quotes for its threshold. */
static void test_distance_by_brute_force(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int round = 0; round < 200; round++) {
		g_autoptr(Worked) worked = worked_at_random(random, 200, 1, 15, false);
		struct lt_answer *answers = worked->world->answers;
		for (size_t i = 0; i < 200; i++) {
			answers[i].label = 0;
			if (i >= 15 && answers[i].confidence > 0)
				answers[i].confidence = pow(answers[i].confidence, round % 2 ? 5 : 0.2);
		}
		struct lt_skew skew = skew_of(worked);
		double distance = 0;
		for (size_t at = 0; at <= 200; at++) {
			double threshold = at < 200 ? answers[at].confidence : skew.confidence, drawn = 0,
			       held = 0;
			for (size_t i = 0; i < 200; i++) {
				drawn += (i < 15 && answers[i].confidence >= threshold) / 15.0;
				held += (answers[i].confidence >= threshold) / 200.0;
			}
			distance = fmax(distance, fabs(drawn - held));
			if (at == 200 && skew.p < 1) {
				g_assert_cmpfloat_with_epsilon(skew.sample_share, drawn, 1e-12);
				g_assert_cmpfloat_with_epsilon(skew.corpus_share, held, 1e-12);
			}
		}
		assert_dkw(skew, 15, distance);
	}
}

static void test_only_doubtful_items(void)
{
	g_autoptr(Worked) worked = WORKED({ 0.9, .items = 600 }, { 0.4, 400, .cert = 30, .dev = 20 });
	struct lt_skew skew = skew_of(worked);
	assert_dkw(skew, 50, 0.6);
	g_assert_true(skew.p < LT_PLAINLY && !skew.by_class && skew.confidence == 0.9);
	g_assert_true(skew.sample_share == 0 && skew.corpus_share == 0.6);
}

/* Ten draws all hit a class of 20 in C(20, 10) of C(100, 10) samples. There are 2 tails of 2 classes. */
static void test_one_class(void)
{
	g_autoptr(Worked) worked = WORKED({ 1, 20, .cert = 10 }, { 1, 80, .label = 1 });
	struct lt_skew skew = skew_of(worked);
	double want = 4 * 184756 / 17310309456440.0;
	g_assert_cmpfloat_with_epsilon(skew.p, want, want * relative);
	g_assert_true(skew.by_class);
	g_assert_cmpfloat(skew.sample_share, ==, skew.label == 0 ? 1 : 0);
	g_assert_cmpfloat(skew.corpus_share, ==, skew.label == 0 ? 0.2 : 0.8);
}

static void test_pi_explains_it(void)
{
	g_autoptr(Worked) stated =
	    WORKED({ 0.9, 5000, .cert = 50, .pi = 0.01 }, { 0.4, 5000, .cert = 450, .pi = 0.09, .label = 1 });
	g_assert_cmpfloat(skew_of(stated).p, ==, 1);
	g_autoptr(Worked) unstated =
	    WORKED({ 0.9, 5000, .cert = 50 }, { 0.4, 5000, .cert = 450, .label = 1 });
	g_assert_cmpfloat(skew_of(unstated).p, <, LT_PLAINLY);
}

static void test_top_ups_are_left_out(void)
{
	g_autoptr(Worked) worked = WORKED({ 0.9, 5000, .cert = 50 }, { 0.4, 5000, .cert = 50, .extra = 900 });
	g_assert_cmpfloat(skew_of(worked).p, ==, 1);
	g_autoptr(Worked) no_draws = WORKED({ 0.9, .items = 5000 }, { 0.4, 5000, .extra = 900 });
	g_assert_cmpfloat(skew_of(no_draws).p, ==, 1);
}

/* The 200 lost draws could have been the doubtful half's. */
static void test_lost_draws_excuse_their_share(void)
{
	g_autoptr(Worked) worked = WORKED({ 0.9, 5000, .cert = 200 }, { 0.4, 5000, .label = 1 });
	g_assert_cmpfloat(skew_of(worked).p, <, LT_PLAINLY);
	worked->sample.lost = 200;
	g_assert_cmpfloat(skew_of(worked).p, ==, 1);
}

static void test_later_tier(void)
{
	g_autoptr(Worked) worked =
	    WORKED({ 1, 500, .cert = 40, .fallback = 0.9 }, { 1, 500, .fallback = 0.3 });
	struct lt_skew skew = skew_of(worked);
	g_assert_cmpuint(skew.tier, ==, 1);
	skew.p /= 2; /* for the two tiers */
	assert_dkw(skew, 40, 0.5);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/randomness/distance-by-brute-force", test_distance_by_brute_force);
	g_test_add_func("/randomness/only-doubtful-items", test_only_doubtful_items);
	g_test_add_func("/randomness/one-class", test_one_class);
	g_test_add_func("/randomness/pi-explains-it", test_pi_explains_it);
	g_test_add_func("/randomness/top-ups-are-left-out", test_top_ups_are_left_out);
	g_test_add_func("/randomness/lost-draws-excuse-their-share", test_lost_draws_excuse_their_share);
	g_test_add_func("/randomness/later-tier", test_later_tier);
	return g_test_run();
}
