/* A likelihood ratio starts at every audit, so a long clean past costs a late rise only its weight.
 * Under the contract their weighted sum is a supermartingale from 1, and Ville's inequality bounds the
 * chance that it ever reaches 1 / delta.
 *
 * Ville (1939), "Etude critique de la notion de collectif".
 * Shiryaev (1963), Theory of Probability and Its Applications 8, 22-46. */
#include "libstat/policy/audit.h"

#include <float.h>

enum { MAX_BETS = 4 };

/* Sums stay finite even if 1 / delta is not. A cap only ever lowers the evidence. */
static const double most_wealth = DBL_MAX / 8;

/* A bet on one error rate above the contract's. */
struct bet {
	double if_wrong, if_right; /* an audit's likelihood ratio */
	double wealth;             /* the weighted sum of the ratios started so far */
};

static size_t place_bets(double error, struct bet *bets)
{
	static const double rises[MAX_BETS] = { 1.5, 2, 3, 6 };
	size_t count = 0;
	for (; count < MAX_BETS && rises[count] * error < 1; count++)
		bets[count] = (struct bet){ rises[count], (1 - rises[count] * error) / (1 - error), 0 };
	if (count > 0)
		return count;
	/* No such rate is below 1, so bet on the one halfway there. */
	bets[0] = error < 1 ? (struct bet){ (1 + error) / (2 * error), 0.5, 0 } : (struct bet){ 1, 1, 0 };
	return 1;
}

struct lt_audit lt_audit(const bool *wrong, size_t count, double error, double delta)
{
	struct lt_audit audit = { .audits = count, .evidence = 1 };
	for (size_t i = 0; i < count; i++)
		audit.errors += wrong[i];

	struct bet bets[MAX_BETS];
	size_t bet_count = place_bets(error, bets);
	for (size_t i = 0; i < count && !audit.violated; i++) {
		double j = (double)i + 1, weight = 1 / (j * (j + 1)), started = 0;
		for (struct bet *bet = bets; bet < bets + bet_count; bet++) {
			double wealth = (bet->wealth + weight) * (wrong[i] ? bet->if_wrong : bet->if_right);
			bet->wealth = wealth < most_wealth ? wealth : most_wealth;
			started += bet->wealth;
		}
		/* The weights of all later audits add up to 1 / (j + 1). */
		audit.evidence = started / (double)bet_count + 1 / (j + 1);
		audit.violated = audit.evidence >= 1 / delta;
	}
	return audit;
}
