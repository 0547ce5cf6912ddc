/* The paper's verdict controls the share of false discoveries among the people beaten, which is not the
 * chance of a false verdict. The p-value here does bound that: it is a partial conjunction test.
 *
 * Calderon, Reichart and Dror (2025), "The alternative annotator test for LLM-as-a-judge", ACL.
 * Benjamini and Yekutieli (2001), Annals of Statistics 29, 1165-1188.
 * Benjamini and Heller (2008), "Screening for partial conjunction hypotheses", Biometrics 64, 1215-1222.
 * Tango (1998), Statistics in Medicine 17, 891-908, for the score test. */
#include "libstat/alttest.h"

#include <math.h>

#include "libstat/memory.h"
#include "libstat/order.h"
#include "libstat/student.h"

static double cost_between(
    const struct lt_scoring *scoring, const struct lt_value *a, const struct lt_value *b)
{
	if (scoring->score == LT_NEG_RMSE)
		return (a->position - b->position) * (a->position - b->position);
	double loss = lt_loss(&scoring->metric, a, b);
	return scoring->score == LT_ACCURACY ? !lt_within_tolerance(loss, scoring->tolerance) : loss;
}

static double total_cost(const struct lt_scoring *scoring, const struct lt_value *answer,
    const struct lt_value *answers, size_t count)
{
	double total = 0;
	for (size_t i = 0; i < count; i++)
		total += cost_between(scoring, answer, &answers[i]);
	return total;
}

void lt_people_costs(
    const struct lt_scoring *scoring, const struct lt_value *answers, size_t count, double *costs)
{
	for (size_t i = 0; i < count; i++) {
		size_t same = 0;
		while (answers[same].label != answers[i].label)
			same++;
		costs[i] = same < i ? costs[same] : total_cost(scoring, &answers[i], answers, count);
	}
}

void lt_duel(const struct lt_scoring *scoring, const struct lt_value *answers, const double *costs,
    size_t count, const struct lt_value *machine, int *outcomes)
{
	double against_all = machine ? total_cost(scoring, machine, answers, count) : 0;
	for (size_t i = 0; i < count; i++) {
		double lead =
		    machine ? against_all - cost_between(scoring, machine, &answers[i]) - costs[i] : INFINITY;
		double rounding = 1e-11 * (against_all + costs[i]);
		outcomes[i] = (lead > rounding) - (lead < -rounding);
	}
}

/* Against the null that the mean of (person wins - machine wins) is at least epsilon. */
static double t_test(const struct lt_rival *rival, double epsilon, double padding)
{
	double n = (double)rival->items,
	       mean = ((double)rival->person_only - (double)rival->machine_only) / n;
	double squares = fmax(0, (double)(rival->person_only + rival->machine_only) - n * mean * mean);
	double variance = (squares + padding * (1 + mean * mean)) / (n - 1);
	return variance > 0 ? lt_student_at_most((mean - epsilon) / sqrt(variance / n), n - 1)
	                    : mean >= epsilon;
}

/* The same null, with the variance that fits best under it, and half a step for continuity. When ties are
 * common, a low mean comes with a low variance, and so the t-test rejects too often even when padded. */
static double score_test(const struct lt_rival *rival, double epsilon)
{
	double n = (double)rival->items, lead = (double)rival->person_only - (double)rival->machine_only;
	double linear = (2 * n - lead) * epsilon - (double)(rival->person_only + rival->machine_only);
	double constant = (double)rival->machine_only * epsilon * (1 - epsilon);
	double machine_only = (sqrt(linear * linear + 8 * n * constant) - linear) / (4 * n);
	double variance = n * (2 * machine_only + epsilon * (1 - epsilon));
	return erfc((n * epsilon - lead - 0.5) / sqrt(2 * variance)) / 2;
}

/* The largest p-value that Benjamini and Yekutieli's step-up rule rejects, or -1. */
static double largest_rejected(const double *descending, size_t count, double alpha)
{
	double harmonic = 0;
	for (size_t i = 1; i <= count; i++)
		harmonic += 1 / (double)i;
	for (size_t i = 0; i < count; i++)
		if (descending[i] <= (double)(count - i) / (double)count * (alpha / harmonic))
			return descending[i];
	return -1;
}

bool lt_alttest(struct lt_rival *rivals, size_t count, double epsilon, double alpha, struct lt_alttest *test)
{
	LT_SCRATCH double *plain = LT_NEW(double, count);
	LT_SCRATCH double *padded = LT_NEW(double, count);
	if (!plain || !padded)
		return false;
	size_t people = 0, beaten = 0;
	double advantage = 0;
	for (struct lt_rival *rival = rivals; rival < rivals + count; rival++) {
		rival->counted = rival->items >= LT_ALTTEST_ITEMS;
		rival->p = rival->padded_p = NAN;
		if (!rival->counted)
			continue;
		plain[people] = rival->p = t_test(rival, epsilon, 0);
		padded[people++] = rival->padded_p =
		    fmax(t_test(rival, epsilon, 2), score_test(rival, epsilon));
		advantage += 1 - (double)rival->person_only / (double)rival->items;
	}
	qsort(plain, people, sizeof *plain, lt_descending);
	qsort(padded, people, sizeof *padded, lt_descending);
	double cutoff = largest_rejected(plain, people, alpha);
	for (struct lt_rival *rival = rivals; rival < rivals + count; rival++)
		beaten += rival->beaten = rival->p <= cutoff;

	size_t rest = people / 2; /* those who need not be beaten */
	*test = (struct lt_alttest){ .people = people,
		.winning_rate = people ? (double)beaten / (double)people : NAN,
		.advantage_probability = people ? advantage / (double)people : NAN,
		.passed = people >= LT_ALTTEST_PEOPLE && 2 * beaten >= people,
		.p = people >= LT_ALTTEST_PEOPLE && (double)(rest + 1) * padded[rest] < 1
		    ? (double)(rest + 1) * padded[rest]
		    : 1 };
	return true;
}
