/* libstat from C: bound a model's error, and estimate a true share, from counts. The counts are made up.
 *
 *     cc bound.c $(pkg-config --cflags --libs labeltest) -o bound
 */
#include <stdio.h>

#include <libstat/ppi.h>
#include <libstat/tails.h>

int main(void)
{
	/* A model calls 30% of 10,000 messages spam. People checked 400 at random, and disagreed on 24. */
	const double pi = 400.0 / 10000;
	const struct lt_observation checked[] = {
		{ .machine = 1, .truth = 1, .count = 100, .pi = pi },
		{ .machine = 1, .truth = 0, .count = 20, .pi = pi },
		{ .machine = 0, .truth = 1, .count = 4, .pi = pi },
		{ .machine = 0, .truth = 0, .count = 276, .pi = pi },
	};
	const struct lt_ppi_problem problem = {
		.observations = checked,
		.count = sizeof checked / sizeof *checked,
		.high = 1,
		.machine_mean = 0.3,
		.machine_high = 1,
		.items = 10000,
		.lowest_pi = pi,
		.alpha = 0.05,
	};
	struct lt_estimate spam;
	if (!lt_ppi(&problem, 1, &spam)) {
		(void)fputs("out of memory\n", stderr);
		return 1;
	}
	printf("With 95%% confidence, the model's error is at most %.4f.\n", lt_binom_upper(24, 400, 0.05));
	printf("The share of spam is %.3f, with a 95%% interval from %.3f to %.3f.\n",
	    spam.with_machine.estimate, spam.with_machine.lower, spam.with_machine.upper);
	return 0;
}
