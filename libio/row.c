#include "libio/row.h"

#include "libio/json.h"

const struct lt_cell lt_no_cell = { { "", 0 }, LT_ABSENT };

struct lt_cell lt_row_with_point(const struct lt_row *row, enum lt_role role, struct lt_digits *room)
{
	struct lt_cell cell = lt_row_cell(row, role);
	const char *comma = row->decimal_comma ? memchr(cell.text.at, ',', cell.text.length) : NULL;
	double number;
	if (!comma || cell.text.length > sizeof room->text || !lt_parse_number(cell.text, &number))
		return cell;
	memcpy(room->text, cell.text.at, cell.text.length);
	room->text[comma - cell.text.at] = '.';
	return (struct lt_cell){ { room->text, cell.text.length }, cell.type };
}

enum lt_role lt_row_assign_roles(struct lt_row *row)
{
	for (size_t role = 0; role < LT_ROLES; role++)
		row->role[role] = &lt_no_cell;
	for (size_t i = 0; i < row->count; i++) {
		enum lt_role role = row->columns[i].role;
		if (row->columns[i].groups)
			row->role[LT_GROUP] = &row->cells[i];
		if (role >= LT_ROLES)
			continue;
		if (row->role[role] != &lt_no_cell)
			return role;
		row->role[role] = &row->cells[i];
	}
	return LT_ROLES;
}

struct lt_row *lt_row_copy(const struct lt_row *row)
{
	size_t size = sizeof *row + row->count * (sizeof *row->columns + sizeof *row->cells);
	for (size_t i = 0; i < row->count; i++)
		size += row->cells[i].text.length;
	struct lt_row *copy = g_malloc(size);
	struct lt_column *columns = (struct lt_column *)(copy + 1);
	struct lt_cell *cells = mempcpy(columns, row->columns, row->count * sizeof *columns);
	char *to = (char *)(cells + row->count);
	for (size_t i = 0; i < row->count; i++) {
		struct lt_cell cell = row->cells[i];
		g_autoptr(GString) plain = cell.type == LT_ESCAPED ? g_string_new(NULL) : NULL;
		if (plain) {
			lt_json_unescape(plain, cell.text);
			cell = (struct lt_cell){ lt_text_in(plain), LT_STRING };
		}
		cells[i] = (struct lt_cell){ { to, cell.text.length }, cell.type };
		to = mempcpy(to, cell.text.at, cell.text.length);
	}
	*copy = *row;
	copy->columns = columns;
	copy->cells = cells;
	copy->label_json = NULL;
	lt_row_assign_roles(copy);
	return copy;
}

bool lt_row_reject(
    const struct lt_row *row, enum lt_role role, const char *expected, const char *advice, GError **error)
{
	if (row->role[role] == &lt_no_cell)
		return lt_row_fail(row, error, "the row has no '%s'", lt_role_names[role]);
	g_autofree char *column = lt_quote(row->columns[row->role[role] - row->cells].name);
	g_autofree char *value = lt_quote(lt_row_text(row, role));
	return lt_row_fail(row, error, "column %s: expected %s, got %s%s%s", column, expected, value,
	    advice ? "; " : "", advice ? advice : "");
}

bool lt_row_lacks_id(const struct lt_row *row, GError **error)
{
	return lt_row_reject(row, LT_ID, "an id", "fill it in, or delete the row", error);
}
