/* Optimal assignment, in which a row or a column may stay unpaired. */
#ifndef LT_ASSIGNMENT_H
#define LT_ASSIGNMENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LT_UNPAIRED SIZE_MAX

/* The pairs that are allowed. Those of row r lie from starts[r] up to starts[r + 1]. */
struct lt_pairs {
	size_t rows, columns;
	size_t *starts;
	uint32_t *column;
	double *weight; /* above 0 */
};

/* Gives each row the place of its pair, or LT_UNPAIRED, so that no column is taken twice and the total weight
 * is the greatest. False if memory ran out. */
bool lt_assign(const struct lt_pairs *pairs, size_t *chosen);

#endif
