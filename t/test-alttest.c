/* Expected values come from SciPy (t/reference/alttest.py), unless worked beside the test. */
#include <math.h>

#include "libstat/alttest.h"
#include "libstat/student.h"
#include "t/random.h"

struct record {
	size_t items, person_only, machine_only;
	double p, padded_p, adjusted_p; /* at an epsilon of 0.1; adjusted by Benjamini and Yekutieli */
};

#include "t/reference/alttest.inc"

enum { PEOPLE = G_N_ELEMENTS(records) };

static void test_against_scipy(void)
{
	static const double alphas[] = { 0.001, 0.01, 0.03, 0.05, 0.1, 0.2 };
	for (const double *alpha = alphas; alpha < alphas + G_N_ELEMENTS(alphas); alpha++) {
		/* The last has too few items to count. */
		struct lt_rival rivals[PEOPLE + 1] = { [PEOPLE] = { 29, .machine_only = 29 } };
		for (size_t i = 0; i < PEOPLE; i++)
			rivals[i] = (struct lt_rival){ records[i].items, records[i].person_only,
				.machine_only = records[i].machine_only };
		struct lt_alttest test;
		g_assert_true(lt_alttest(rivals, PEOPLE + 1, 0.1, *alpha, &test));
		double beaten = 0, wins = 0;
		size_t lower = 0;
		for (size_t i = 0; i < PEOPLE; i++) {
			g_assert_cmpfloat_with_epsilon(rivals[i].p, records[i].p, 1e-9 * records[i].p);
			g_assert_cmpfloat_with_epsilon(
			    rivals[i].padded_p, records[i].padded_p, 1e-6 * records[i].padded_p);
			g_assert_cmpint(rivals[i].beaten, ==, records[i].adjusted_p <= *alpha);
			beaten += records[i].adjusted_p <= *alpha;
			wins +=
			    (double)(records[i].items - records[i].person_only) / (double)records[i].items;
			lower += 5 * rivals[i].padded_p < test.p;
		}
		g_assert_false(rivals[PEOPLE].counted || rivals[PEOPLE].beaten);
		g_assert_cmpfloat(test.winning_rate, ==, beaten / PEOPLE);
		g_assert_cmpint(test.passed, ==, beaten >= 4);
		g_assert_cmpfloat_with_epsilon(test.advantage_probability, wins / PEOPLE, 1e-12);
		/* With 8 people, p is 5 times the fourth lowest. */
		g_assert_cmpuint(lower, ==, 3);
	}
}

static struct lt_alttest three_alike(struct lt_rival rival, double epsilon)
{
	struct lt_rival rivals[] = { rival, rival, rival };
	struct lt_alttest test;
	g_assert_true(lt_alttest(rivals, 3, epsilon, 0.05, &test));
	g_assert_true(
	    rivals[0].p >= 0 && rivals[0].p <= 1 && rivals[0].padded_p >= 0 && rivals[0].padded_p <= 1);
	return test;
}

static void test_no_variance(void)
{
	/* A person who leads by 0.1 still ties on all 30 items with a chance of 0.9^30. */
	struct lt_alttest ties = three_alike((struct lt_rival){ .items = 30 }, 0.1);
	g_assert_true(ties.passed && ties.p >= 2 * pow(0.9, 30) && ties.p < 1);
	g_assert_cmpfloat(three_alike((struct lt_rival){ .items = 200 }, 0.1).p, <, 0.001);
	g_assert_false(three_alike((struct lt_rival){ .items = 30 }, 0).passed);
	g_assert_false(three_alike((struct lt_rival){ .items = 30, .person_only = 30 }, 1).passed);
	g_assert_cmpfloat(three_alike((struct lt_rival){ .items = 30, .machine_only = 30 }, 0).p, <, 0.001);
}

static void test_too_few_people(void)
{
	struct lt_rival rivals[] = { { 100, .machine_only = 60 }, { 100, .machine_only = 60 } };
	for (size_t count = 0; count <= 2; count++) {
		struct lt_alttest test;
		g_assert_true(lt_alttest(rivals, count, 0.1, 0.05, &test));
		g_assert_true(!test.passed && test.p == 1 && test.people == count);
	}
}

/* The paper's score of an answer against all but one person, on a scale of whole steps. */
static double paper_score(
    enum lt_score score, double answer, const struct lt_value *answers, size_t count, size_t left_out)
{
	double total = 0;
	for (size_t i = 0; i < count; i++) {
		double apart = fabs(answer - answers[i].position);
		if (i != left_out)
			total += score == LT_ACCURACY ? apart == 0
			    : score == LT_NEG_RMSE    ? apart * apart
			                              : -apart;
	}
	total /= (double)(count - 1);
	return score == LT_NEG_RMSE ? -sqrt(total) : total;
}

static struct lt_value any_step(GRand *random)
{
	size_t step = below(random, 7);
	return (struct lt_value){ .label = step, .position = (double)step };
}

static void test_duels(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(g_test_get_path()));
	for (size_t round = 0; round < 3000; round++) {
		const struct lt_scoring scoring = { (enum lt_score)(round % LT_SCORES),
			{ .family = LT_ORDINAL, .span = 6 }, 0 };
		struct lt_value answers[6], machine = any_step(random);
		double costs[6];
		int outcomes[6], unanswered[6];
		size_t count = 2 + below(random, 5);
		for (size_t i = 0; i < G_N_ELEMENTS(answers); i++)
			answers[i] = any_step(random);
		lt_people_costs(&scoring, answers, count, costs);
		lt_duel(&scoring, answers, costs, count, &machine, outcomes);
		lt_duel(&scoring, answers, costs, count, NULL, unanswered);
		for (size_t i = 0; i < count; i++) {
			double theirs = paper_score(scoring.score, answers[i].position, answers, count, i),
			       its = paper_score(scoring.score, machine.position, answers, count, i);
			g_assert_cmpint(outcomes[i], ==, (theirs >= its) - (its >= theirs));
			g_assert_cmpint(unanswered[i], ==, 1);
		}
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	lt_student_setup();
	g_test_add_func("/alttest/against-scipy", test_against_scipy);
	g_test_add_func("/alttest/no-variance", test_no_variance);
	g_test_add_func("/alttest/too-few-people", test_too_few_people);
	g_test_add_func("/alttest/duels", test_duels);
	return g_test_run();
}
