#include "libstat/settest.h"

#include <math.h>

#include "libstat/tails.h"

size_t lt_errors_allowed(size_t items, double error)
{
	/* The slack keeps a product such as 0.29 * 100 from rounding down to 28. */
	return (size_t)(error * (double)items * (1 + 1e-14));
}

size_t lt_fewest_that_break(const struct lt_evidence *evidence, double error)
{
	size_t delivered = evidence->items - evidence->n - evidence->extra;
	return lt_errors_allowed(delivered, error) + evidence->errors + evidence->extra_errors + 1;
}

double lt_set_p_value(const struct lt_evidence *evidence, double error)
{
	if (evidence->n == 0)
		return 1;
	size_t n = evidence->n + evidence->lost, k = evidence->errors + evidence->lost;
	double binomial = lt_binom_at_most(k, n, error);
	if (evidence->n + evidence->extra >= evidence->items || isnan(binomial))
		return binomial;
	double delivered = n > evidence->items
	    ? 1
	    : lt_hyper_at_most(k, n, lt_fewest_that_break(evidence, error), evidence->items);
	return delivered <= binomial ? binomial : delivered; /* unlike fmax, this keeps a NaN */
}

double lt_test_level(double alpha, size_t sampled, size_t items)
{
	return sampled > items / 2 ? alpha / 2 : alpha;
}

double lt_fewest_labels(double error, double level)
{
	return ceil(log(level) / log1p(-error) - 1e-9);
}
