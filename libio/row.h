/* One record of a table, the same whether it came from CSV, TSV or JSONL. */
#ifndef LT_ROW_H
#define LT_ROW_H

#include "libio/number.h"
#include "libio/roles.h"

enum lt_cell_type {
	LT_ABSENT,  /* no such column, or JSON's null */
	LT_STRING,  /* any text */
	LT_ESCAPED, /* the inside of a JSON string; only fields are left so */
	LT_LITERAL, /* a JSON number, truth value, array or object */
};

struct lt_cell {
	struct lt_text text;
	enum lt_cell_type type;
};

extern const struct lt_cell lt_no_cell;

static inline struct lt_cell lt_string_cell(const char *string)
{
	return string ? (struct lt_cell){ lt_text_of(string), LT_STRING } : lt_no_cell;
}

/* A row and all that it points to last until the next row is read. */
struct lt_row {
	const char *file;
	size_t line;
	bool decimal_comma; /* the file is separated by semicolons, so 1,234 is a fraction */
	size_t count;
	const struct lt_column *columns;
	const struct lt_cell *cells;
	const struct lt_cell *role[LT_ROLES]; /* &lt_no_cell for a role that the row lacks */
	const struct lt_json *label_json;     /* NULL, or the label's tokens if its reader has them already */
};

static inline struct lt_text lt_row_text(const struct lt_row *row, enum lt_role role)
{
	return lt_text_trim(row->role[role]->text);
}

static inline struct lt_cell lt_row_cell(const struct lt_row *row, enum lt_role role)
{
	return (struct lt_cell){ lt_row_text(row, role), row->role[role]->type };
}

/* A role's cell, fit for a file without semicolons: a decimal comma becomes a point, in `room`. */
struct lt_cell lt_row_with_point(const struct lt_row *row, enum lt_role role, struct lt_digits *room);

/* Points the roles at their cells. Returns a role that two columns have, or LT_ROLES. */
enum lt_role lt_row_assign_roles(struct lt_row *row);

/* The cell under an interned name, or &lt_no_cell. The search starts at *hint, and leaves it after the cell.
 */
static inline const struct lt_cell *lt_row_find(const struct lt_row *row, const char *name, size_t *hint)
{
	for (size_t tried = 0, i = *hint; tried < row->count; tried++, i++) {
		i = i < row->count ? i : 0;
		if (row->columns[i].name.at == name) {
			*hint = i + 1;
			return &row->cells[i];
		}
	}
	return &lt_no_cell;
}

/* A lasting copy with no LT_ESCAPED cells, to release with g_free. It still borrows the file's name. */
struct lt_row *lt_row_copy(const struct lt_row *row);

/* Sets "file:line: cause" and gives false. */
#define lt_row_fail(row, error, format, ...) \
	lt_fail(error, "%s:%zu: " format, (row)->file, (row)->line, ##__VA_ARGS__)

/* Sets "file:line: column 'name': expected ..., got 'value'", adds any advice, and gives false. */
bool lt_row_reject(
    const struct lt_row *row, enum lt_role role, const char *expected, const char *advice, GError **error);
bool lt_row_lacks_id(const struct lt_row *row, GError **error);

#endif
