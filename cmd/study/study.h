/* A study as its log and its files have it. labeltest-study(5) describes the folder. It lasts until the
 * program ends, and any fault ends the program. */
#ifndef LT_STUDY_H
#define LT_STUDY_H

#include "cmd/study/ground.h"
#include "cmd/study/predictions.h"

enum lt_purpose { LT_FOR_DRAW, LT_FOR_TOP_UP, LT_FOR_TIE, LT_FOR_AUDIT, LT_FOR_PEOPLE, LT_PURPOSES };
extern const char *const lt_purpose_names[LT_PURPOSES];

/* The rows that one round has for one schema and purpose. */
struct lt_ask {
	enum lt_purpose purpose;
	const json_t *round; /* its entry */
	size_t sample;
	size_t rows, blank;
	size_t awaited; /* of the blank rows, those that hold something up */
};

/* An item that people were asked about, or have labelled. Its arrays are of struct lt_response, and are NULL
 * while they are empty. */
struct lt_case {
	struct lt_key key;

	/* From the log. */
	struct lt_ask *ask;  /* the last */
	size_t asked;        /* the answers that were requested in all */
	size_t before_tie;   /* those that it had when a tie-break was; else 0 */
	GPtrArray *received; /* the blind answers to requests, as they were first given */
	GPtrArray *earlier;  /* those that it had before a request, and that do not answer it */
	bool is_logged, is_audit, is_top_up, passed_over;

	/* From the files. */
	GPtrArray *rows;
	GPtrArray *final;  /* each person's last answer */
	GPtrArray *edited; /* the received answers as they are now */
	GPtrArray *tested; /* the received answers, with the edits that count */

	/* In the current sample. */
	enum lt_side side; /* LT_SIDES if the predictions lack it */
	size_t draw;
	bool left; /* it had a label when the sample began */
};

/* One random order of a schema's items, and the draws made in it. */
struct lt_draws {
	size_t number;
	const json_t *entry;     /* that began it */
	const json_t *sources;   /* the digests of the predictions that its draws may test */
	const json_t *cascade;   /* and the order of their sources */
	struct lt_draws *before; /* to go back to, if the predictions do before any look; or NULL */
	GPtrArray *cases;        /* by draw */
	GPtrArray *audits;       /* the cases, in the order of their answers */
	size_t settled;          /* draws that some result has used */
	size_t settled_at;       /* the last entry that used them all */
	size_t audited_look;     /* the entry whose rule has had its audits of the sampled corpus */
	bool has_answers;
};

/* One schema's part of a study. */
struct lt_book {
	size_t place; /* among the config's schemas */
	const char *name;
	LtScheme *scheme;
	GPtrArray *cascade;
	GPtrArray *sources;   /* the cascade, and any others that a contract is about */
	GPtrArray *contracts; /* const struct lt_contract; never empty */
	unsigned kinds;       /* a bit for each that they have */
	bool is_pooled;       /* so there is no dev half to tune on, and every draw tests */

	GPtrArray *cases, *asks, *samples;
	LtKeymap *case_at;
	size_t checked_cases,
	    checked_index;       /* how many of each there had been when lt_check_answers last ran */
	struct lt_draws *sample; /* the current one */
	const json_t *violation; /* the audit's entry, until a test on fresh draws has passed */

	struct lt_situation sizes;
	size_t with_panels;   /* the first so many draws went to as many people as a comparison takes */
	GPtrArray *ties;      /* the draws that need one more person */
	bool is_all_labelled; /* by people, so that nothing is left for a rule to accept */
};

typedef struct lt_study {
	const LtConfig *config;
	struct lt_options *options;
	LtLog *log;
	bool writes;
	size_t length_on_disk; /* of the log; a study that only reads may have run ahead of it */
	size_t replayed;
	LtPredictions *predictions;
	LtResponses *responses;
	struct lt_response
	    *rows; /* a copy of the files' rows, which does not move when the log's join them */
	GPtrArray *books;
	GPtrArray *rounds; /* their entries */
	size_t planned;
	bool sizes_itself; /* neither sample_size nor the budget set that */
	size_t requested;  /* answers, in all rounds */
} LtStudy;

/* Verifies the log, reads all files, and only then logs what is new: answers, and a fresh sample if one is
 * called for. */
LtStudy *lt_study_open(struct lt_options *options, const LtConfig *config, enum lt_log_access access);

/* After an entry that may call for a fresh sample, or that has added requests. */
void lt_study_update(LtStudy *study);

/* Whether --config, with these options, means a study and not labels that the user vouches for. */
bool lt_is_study(const struct lt_options *options, const LtConfig *config);

/* A new array of the contracts on a schema. */
GPtrArray *lt_contracts_on(const LtConfig *config, const char *schema);

static inline size_t lt_count_of(const GPtrArray *array)
{
	return array ? array->len : 0;
}

static inline bool lt_book_has(const struct lt_book *book, enum lt_kind kind)
{
	return book->kinds & 1U << kind;
}

#endif
