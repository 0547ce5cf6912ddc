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

/* Replaces an array of struct lt_chance by some that add up to 1, and says whether they are from p_ columns.
 * If not, the machine's label has it all. What is left over, or all if there is no answer, goes to a class
 * that nobody can give. */
bool lt_read_chances(LtChanceReader *reader, const struct lt_item *item, GArray *chances);

#endif
