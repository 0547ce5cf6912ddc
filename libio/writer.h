/* Writing rows as CSV, TSV or JSONL. A finished writer may be used by several threads at once. */
#ifndef LT_WRITER_H
#define LT_WRITER_H

#include "libio/format.h"
#include "libio/row.h"

typedef struct lt_writer LtWriter;

/* The format that a path's ending asks for, or else `usual`. The path may be NULL. */
enum lt_format lt_format_for(const char *path, enum lt_format usual);

/* A sheet starts with a UTF-8 mark, and has an apostrophe before any text that would be a formula. */
LtWriter *lt_writer_new(enum lt_format format, bool sheet);
void lt_writer_free(LtWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtWriter, lt_writer_free)

/* What a column's text stands for, so that JSONL gets numbers and arrays from CSV. */
enum lt_content { LT_WORDS, LT_NUMBERS, LT_LABEL_VALUES };
enum lt_content lt_content_of(enum lt_role role);

/* Adds a column that is filled from the caller's cell number `cell`. */
void lt_writer_add(LtWriter *writer, const char *name, enum lt_content content, size_t cell);

/* Adds a column that is copied from the input's row. If its name is one of `reserved`, a list that ends
 * in NULL, or is already in use, it is written as item_NAME. */
void lt_writer_copy(LtWriter *writer, const struct lt_column *column, const char *const *reserved);

/* For a table that is the input with one more column: adds the input's columns, from an array of struct
 * lt_column, and last the one for this role. An old one with that role goes, unless it is to be kept.
 * LT_GROUP, which has no name, adds none. */
void lt_writer_extend(
    LtWriter *writer, const GArray *columns, enum lt_role added, enum lt_content content, bool keep_old);
void lt_write_extended(const LtWriter *writer, GString *out, struct lt_cell added, const struct lt_row *row);

void lt_write_header(const LtWriter *writer, GString *out);
void lt_write_row(
    const LtWriter *writer, GString *out, const struct lt_cell *cells, const struct lt_row *row);

/* Whether a spreadsheet would take this text for a formula. */
bool lt_is_formula(struct lt_text text);

#endif
