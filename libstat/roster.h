/* Who gave which rating: the ratings of one person against the rest, and those of a pair. */
#ifndef LT_ROSTER_H
#define LT_ROSTER_H

#include "libstat/agreement.h"

#define LT_UNNAMED UINT32_MAX

/* `person_of` has, for each rating, a number below `people` or LT_UNNAMED. Nobody rates an item twice. It and
 * the ratings, which have no focus, must outlive the roster. NULL if memory ran out. */
struct lt_roster *lt_roster_new(
    const struct lt_ratings *ratings, size_t label_count, const uint32_t *person_of, size_t people);
void lt_roster_free(struct lt_roster *roster);

struct lt_pair {
	uint32_t first, second; /* ascending */
	size_t items;           /* that both rated */
};

/* Sets *pairs to a new array, for free(3), of the `most` pairs that share the most items, in that order; or
 * of all, if they are fewer. *count is how many pairs share any. False if memory ran out. */
bool lt_closest_pairs(const struct lt_roster *roster, size_t most, struct lt_pair **pairs, size_t *count);

/* These have a focus, and last until either is called again. */
struct lt_ratings lt_ratings_of_person(struct lt_roster *roster, uint32_t person);
struct lt_ratings lt_ratings_of_pair(struct lt_roster *roster, struct lt_pair pair);

#endif
