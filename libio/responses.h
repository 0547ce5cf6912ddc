/* The rows of labels tables: what people were asked, and what they answered. */
#ifndef LT_RESPONSES_H
#define LT_RESPONSES_H

#include "libio/key.h"
#include "libio/label.h"
#include "libio/table.h"

enum lt_half { LT_NO_HALF, LT_DEV_HALF, LT_CERT_HALF };

/* The number of the annotator of rows that name none. */
enum { LT_NOBODY };

struct lt_response {
	struct lt_key key;
	const char *id, *schema, *annotator; /* the last two may be "" */
	enum lt_label_kind kind;             /* LT_NO_LABEL for a blank answer */
	const char *label;                   /* canonical */
	struct lt_cell typed;
	uint32_t person;   /* the annotator's number */
	uint32_t spelling; /* a number that answers share if they were typed alike */
	enum lt_half half;
	double pi;   /* NaN if there is none */
	size_t draw; /* 0 if there is none */
	bool saw_machine;
	bool keyed;   /* it came back with the key of a request */
	bool is_kept; /* it is from lt_responses_add, and not from a table */
	const char *file;
	size_t file_number, line;
};

typedef struct lt_responses {
	GArray *rows;          /* struct lt_response, in the order of the files and their lines */
	GPtrArray *people;     /* the annotators, by their numbers */
	GArray *spellings;     /* guint: for each spelling, the first row that has it */
	enum lt_format format; /* of the first file */
	GHashTable *person_of, *spelling_of;
	GStringChunk *strings;
	size_t files;
} LtResponses;

LtResponses *lt_responses_new(void);
void lt_responses_free(LtResponses *responses);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtResponses, lt_responses_free)

/* Adds a table's rows, but for blank ones that were never sampled. They borrow the file's name. */
bool lt_responses_read(LtResponses *responses, LtTable *table, GError **error);

/* Adds an answer that was kept elsewhere. Of `about`, the key, the id, the schema, the file and the line are
 * borrowed. Gives the new row, which moves when another is added. */
const struct lt_response *lt_responses_add(
    LtResponses *responses, const struct lt_response *about, const char *annotator, const char *label);

/* The item that a row of a labels table is about: by its request key if it has one, else by its id. */
bool lt_response_key(const struct lt_row *row, struct lt_key *key, GError **error);

/* LT_NO_HALF unless the text is dev or cert. */
enum lt_half lt_half_named(struct lt_text text);

/* NULL for LT_NO_HALF. */
const char *lt_half_name(enum lt_half half);

#endif
