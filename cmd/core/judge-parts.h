/* Private to the files of a judge. */
#ifndef LT_JUDGE_PARTS_H
#define LT_JUDGE_PARTS_H

#include "cmd/core/judge.h"
#include "libio/hash.h"

void lt_settle_family(LtScheme *scheme, const LtCascade *cascade, const LtPeople *people);
void lt_settle_scale(LtJudge *judge, const LtPeople *people);

/* The value of a canonical label that is already in the known spelling. */
struct lt_value lt_judge_value(LtJudge *judge, const char *canonical);

/* Gives the memory back, which now lasts as long as the judge. */
static inline void *lt_judge_own(LtJudge *judge, void *memory)
{
	g_ptr_array_add(judge->owned, memory);
	return memory;
}

static inline uint64_t lt_hash_of_label(const char *text)
{
	return XXH3_64bits(text, strlen(text));
}

#endif
