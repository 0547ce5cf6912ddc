/* The machine's distribution over a labelled item's classes. Any fault ends the program. */
#ifndef LT_CHANCES_H
#define LT_CHANCES_H

#include "cmd/core/subject.h"

struct lt_chance {
	uint64_t label; /* as in struct lt_value */
	double probability;
};

typedef struct lt_chance_reader LtChanceReader;
LtChanceReader *lt_chance_reader_new(const LtSubject *subject);
void lt_chance_reader_free(LtChanceReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtChanceReader, lt_chance_reader_free)

enum lt_chances_from {
	LT_FROM_COLUMNS,
	LT_FROM_SOME_COLUMNS,
	LT_FROM_LABEL,
	LT_FROM_NO_ANSWER,
	LT_CHANCE_ORIGINS
};

/* Replaces an array of struct lt_chance by some that add up to 1. What the p_ columns leave over, or all if
 * there is no answer, goes to a class that nobody can give. */
enum lt_chances_from lt_read_chances(LtChanceReader *reader, const struct lt_item *item, GArray *chances);

#endif
