/* Each item's label from several people's, weighing each person by how they are found to confuse the classes.
 */
#ifndef LT_DAWID_SKENE_H
#define LT_DAWID_SKENE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An item's label is always one that someone gave it. With more classes than this, the fit considers no
 * others either. */
enum { LT_FEW_CLASSES = 16 };

struct lt_vote {
	uint32_t person, label;
};

struct lt_ballot {
	const struct lt_vote *votes;
	size_t count; /* at least 1 */
	/* Filled in: the likeliest of the given classes, its probability, and whether another was as likely.
	 */
	uint32_t label;
	double probability;
	bool tied;
};

struct lt_election {
	struct lt_ballot *ballots;
	size_t items, people, classes;
	/* Among tied classes the lowest lot wins. */
	uint64_t (*lot)(const void *data, size_t item, uint32_t label);
	const void *data;
};

/* False if memory ran out. */
bool lt_dawid_skene(const struct lt_election *election);

#endif
