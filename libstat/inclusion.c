/* The items of a group are exchangeable, so each one's chance is the expected number picked over the size. */
#include "libstat/inclusion.h"

#include <math.h>

#include "libstat/tails.h"

double lt_pi_filled_group(size_t draws, size_t items, size_t size, size_t minimum)
{
	if (minimum >= size)
		return 1;
	double added = 0;
	for (size_t drawn = 0; drawn < minimum && drawn <= draws; drawn++)
		added += (double)(minimum - drawn) * lt_hyper_mass(drawn, draws, size, items);
	return fmin(1, (double)draws / (double)items + added / (double)size);
}

double lt_pi_topped_stratum(size_t draws, size_t items, size_t size, size_t more)
{
	return fmin(1, (double)draws / (double)items + (double)more / (double)size);
}

double lt_pi_either(double first, double second)
{
	return first + second * (1 - first);
}
