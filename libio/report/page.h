/* A certificate's content, apart from its look: a list of blocks of plain text. Private to the report.
 * Any text may be a user's, so each renderer escapes all of it. */
#ifndef LT_PAGE_H
#define LT_PAGE_H

#include "libio/document.h"

enum lt_block_kind {
	LT_TITLE,
	LT_HEADING,
	LT_PARAGRAPH,
	LT_BULLETS, /* a cell each */
	LT_FACTS,   /* a name and a value each */
	LT_TABLE,   /* a header, then rows */
};

struct lt_page_block {
	enum lt_block_kind kind;
	size_t columns;
	GPtrArray *cells;
};

/* A page is an array of struct lt_page_block. */
GPtrArray *lt_page_new(void);
struct lt_page_block *lt_page_add(GPtrArray *page, enum lt_block_kind kind);

/* Adds a table with this header, a list that ends in NULL. */
struct lt_page_block *lt_page_table(GPtrArray *page, const char *const *header);

/* Control characters become spaces, so that no cell can start a line or drive a terminal. */
void lt_cell(struct lt_page_block *block, const char *format, ...) G_GNUC_PRINTF(2, 3);
#define lt_fact(block, name, ...) (lt_cell(block, "%s", name), lt_cell(block, __VA_ARGS__))

/* A cell from a member of an object; "-" if it is not a number. */
void lt_count_cell(struct lt_page_block *block, const json_t *object, const char *key);
void lt_percent_cell(struct lt_page_block *block, const json_t *object, const char *key);
void lt_number_cell(struct lt_page_block *block, const json_t *object, const char *key);

/* Three cells: the member `key`, and its `lower` and `upper`. Rounding never narrows the interval. */
void lt_interval_cells(struct lt_page_block *block, const json_t *object, const char *key, bool as_percent);

/* A new string that starts a row about the object's `group`, if it has one. */
char *lt_group_prefix(const json_t *object);

/* A table shows only its first rows. After one that was cut, this adds a line that says so. */
enum { LT_TABLE_ROWS = 200 };
void lt_note_more_rows(GPtrArray *page, const json_t *rows);

void lt_render_text(GString *out, const GPtrArray *page);
void lt_render_markdown(GString *out, const GPtrArray *page);

/* Each kind of result adds its own facts, and then its own blocks. */
typedef void lt_section(
    GPtrArray *page, struct lt_page_block *facts, const json_t *result, const json_t *results);
lt_section lt_risk_section, lt_calibration_section, lt_ppi_section, lt_alttest_section, lt_distance_section,
    lt_budget_section, lt_agreement_section;

/* Adds a warning if a result says that people differ by more than its target. */
void lt_warn_of_discord(struct lt_page_block *verdicts, const json_t *result, const char *contract);

/* What a log and a study add. Each adds nothing for results that have neither. */
void lt_study_facts(struct lt_page_block *facts, const json_t *result);
void lt_study_tallies(struct lt_page_block *paragraphs, const json_t *results);
void lt_study_steps(struct lt_page_block *steps, const json_t *study);
void lt_study_assumptions(struct lt_page_block *assumptions, const json_t *results);

#endif
