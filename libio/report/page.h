/* A certificate's content, apart from its look: a list of blocks of plain text. Private to the report.
 * Any text may be a user's, so each renderer escapes all of it. */
#ifndef LT_PAGE_H
#define LT_PAGE_H

#include "libio/document.h"

enum lt_block_kind {
	LT_TITLE,
	LT_HEADING,
	LT_PARAGRAPH,
	LT_BULLETS,  /* a cell each */
	LT_VERDICTS, /* a tone, a badge, a question and the answer each; plain formats give the last */
	LT_FACTS,    /* a name and a value each */
	LT_DIGESTS,  /* facts whose values are to be compared, not read */
	LT_TABLE,    /* a header, then rows */
	LT_FIGURE,   /* as plot.h has it; plain formats leave it out */
};

struct lt_page_block {
	enum lt_block_kind kind;
	size_t columns;
	GPtrArray *cells;
	GPtrArray *plots; /* a figure's */
	bool is_drawn;    /* a figure says the same, so only plain formats give it */
};

struct lt_page_block *lt_block_new(enum lt_block_kind kind);
void lt_block_free(struct lt_page_block *block);

/* A new array of the cells that plain formats give. They are borrowed. */
GPtrArray *lt_plain_cells(const struct lt_page_block *block);

/* A page is an array of struct lt_page_block. */
GPtrArray *lt_page_new(void);
struct lt_page_block *lt_page_add(GPtrArray *page, enum lt_block_kind kind);

/* Adds a table with this header, a list that ends in NULL. */
struct lt_page_block *lt_page_table(GPtrArray *page, const char *const *header);

/* A new string, with spaces for whatever could start a line, drive a terminal, or turn later text around.
 * Every cell passes through it. */
char *lt_one_line(const char *text);

void lt_cell(struct lt_page_block *block, const char *format, ...) G_GNUC_PRINTF(2, 3);
#define lt_fact(block, name, ...) (lt_cell(block, "%s", name), lt_cell(block, __VA_ARGS__))

/* A cell from a member of an object; "-" if it is not a number. */
void lt_count_cell(struct lt_page_block *block, const json_t *object, const char *key);
void lt_percent_cell(struct lt_page_block *block, const json_t *object, const char *key);
void lt_number_cell(struct lt_page_block *block, const json_t *object, const char *key);

/* Three cells: the member `key`, and its `lower` and `upper`. Rounding never narrows the interval. */
void lt_interval_cells(struct lt_page_block *block, const json_t *object, const char *key, bool as_percent);

/* The same as a new string: "41.2% (37.0% to 45.3%)". */
char *lt_interval_words(const json_t *object, const char *key, bool as_percent);

/* A new string that starts a row about the object's `group`, if it has one. */
char *lt_group_prefix(const json_t *object);

/* A table shows only so many rows. After one that was cut, this adds a line that says so. */
enum { LT_TABLE_ROWS = 200 };
void lt_note_more_rows(GPtrArray *page, const json_t *rows);

/* A new array of at most so many rows, in their order: those with the largest `key`, and then `tie_key`. */
GPtrArray *lt_largest_rows(const json_t *rows, size_t most, const char *key, const char *tie_key);

/* New strings that name a result's contract, among those of other schemas too; its source or cascade; what
 * one of its estimates is of; and the source and class of one of its sets. */
char *lt_contract_words(const json_t *result);
char *lt_machine_words(const json_t *result);
char *lt_estimate_words(const json_t *estimate);
char *lt_lane_words(const json_t *set);
const char *lt_estimand_words(const json_t *result);

/* Whether a result makes a claim that may fail, and does not only measure. */
bool lt_result_is_test(const json_t *result);

void lt_render_text(GString *out, const GPtrArray *page);
void lt_render_markdown(GString *out, const GPtrArray *page);
void lt_render_html(GString *out, const GPtrArray *page);

/* The top of a certificate. The leads are figures of what becomes of the items, and the tallies say the same
 * of a study's. */
void lt_add_leads(GPtrArray *page, const json_t *results);
void lt_add_verdicts(struct lt_page_block *verdicts, const json_t *results);
void lt_add_warning(struct lt_page_block *verdicts, const char *question, const char *answer);
void lt_add_tallies(GPtrArray *page, const json_t *results);

/* Each kind of result adds its own facts, and then its own blocks. */
typedef void lt_section(
    GPtrArray *page, struct lt_page_block *facts, const json_t *result, const json_t *results);
lt_section lt_risk_section, lt_calibration_section, lt_ppi_section, lt_alttest_section, lt_distance_section,
    lt_budget_section, lt_agreement_section;

/* A curve lists the sets of one lane, a source or a class of it, and then those of the next. */
bool lt_same_lane(const json_t *a, const json_t *b);
size_t lt_lane_end(const json_t *curve, size_t start);
const char *lt_set_outcome(const json_t *set);

/* Whether a cascade's sources were tested together, so that its curve and its bound are of them all. */
bool lt_is_joint(const json_t *result);

/* `sets` are those of the result's rule, passed or failed. */
void lt_add_risk_plots(GPtrArray *page, const json_t *result, const json_t *sets);

/* Adds a figure if the result has the reliability of its sources, and no earlier one has the same. */
void lt_add_reliability(GPtrArray *page, const json_t *result, const json_t *results);

void lt_add_inputs(GPtrArray *page, const json_t *results);

/* What a log and a study add. Each adds nothing for results that have neither. */
void lt_study_facts(struct lt_page_block *facts, const json_t *result);
void lt_add_history(GPtrArray *page, const json_t *result);
void lt_study_steps(struct lt_page_block *steps, const json_t *next);
void lt_study_assumptions(struct lt_page_block *assumptions, const json_t *results);

#endif
