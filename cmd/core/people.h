/* People's responses for one schema, gathered by item, and what each item counts for.
 * labeltest-methods(7) gives the rules. Any fault ends the program. */
#ifndef LT_PEOPLE_H
#define LT_PEOPLE_H

#include "cmd/core/options.h"
#include "libio/responses.h"

enum lt_standing {
	LT_UNSAMPLED,  /* not asked at random, or not answered yet */
	LT_DRAWN,      /* a random draw with a blind answer */
	LT_GAP,        /* a random draw with none, before the last that has one */
	LT_TOP_UP,     /* asked with a known probability but no draw number, and answered blind */
	LT_TOP_UP_GAP, /* likewise, but with no such answer */
};

struct lt_answers {
	const struct lt_response **at;
	size_t count;
};

struct lt_item {
	struct lt_key key;
	const struct lt_response *first; /* of its rows, for messages */
	enum lt_standing standing;
	bool outside; /* it has an answer that no random request asked for */
	bool left;    /* the log shows that it must leave the corpus before a test of a rule */
	size_t place; /* in its partition of the index, once lt_check_ids has found it */
	size_t asked; /* the people whom a request put it to */
	size_t draw;
	double pi; /* NaN if there is none */
	enum lt_half half;
	/* Each person's last answer: of all, of the blind ones, and of the blind ones to a random request. */
	struct lt_answers all, blind, requested;
};

typedef struct lt_people {
	GArray *items; /* struct lt_item, in the order of their keys */
	LtKeymap *item_at;
	struct lt_response *rows; /* of this schema, by item */
	GPtrArray *answers;       /* what the items' answers point into */
	size_t spellings;         /* of the responses */
	bool numbered;            /* draws have numbers, so skips can be seen */
	bool has_dev;
	bool planned;     /* a study drew them, so they are random, and the log says which items leave */
	size_t last_draw; /* the last that was answered */
	size_t lost;      /* draws before it that have no row */
} LtPeople;

/* Reads labels tables; or, if there are none and --column human= is given, that column of the predictions. */
LtResponses *lt_load_responses(struct lt_options *options, const GPtrArray *files);

/* The keys of all the responses, for struct lt_scan. */
LtKeymap *lt_responses_keys(const LtResponses *responses);

/* The responses must outlive the people. With `may_lack`, labels for other schemas alone are no fault. */
LtPeople *lt_people_new(const LtResponses *responses, const char *schema, bool may_lack);
void lt_people_free(LtPeople *people);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtPeople, lt_people_free)

/* Whether a draw was put to enough people, and too few of them answered. */
static inline bool lt_falls_short(const struct lt_item *item, size_t needed)
{
	return item->standing == LT_DRAWN && item->asked >= needed && item->blind.count < needed;
}

/* Names the items of the draws up to this one. */
uint64_t lt_draws_digest(const LtPeople *people, size_t last_draw);

static inline struct lt_item *lt_people_item(const LtPeople *people, size_t i)
{
	return &g_array_index(people->items, struct lt_item, i);
}

enum lt_answer_set { LT_ALL_ANSWERS, LT_REQUESTED_ANSWERS, LT_ANSWER_SETS };

static inline struct lt_answers lt_item_answers(const struct lt_item *item, enum lt_answer_set set)
{
	return set == LT_ALL_ANSWERS ? item->all : item->requested;
}

static inline bool lt_is_draw(const struct lt_item *item)
{
	return item->standing == LT_DRAWN || item->standing == LT_GAP;
}

#endif
