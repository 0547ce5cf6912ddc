#include "libio/layout.h"

#include "libio/csv.h"
#include "libio/jsonl.h"
#include "libio/utf8.h"

/* How far down a header may be, below titles and notes. */
enum { HEADER_LINES = 50 };

bool lt_check_utf8(const struct lt_layout *layout, struct lt_block block, GError **error)
{
	const char *bad = lt_utf8_fault(block.text);
	if (!bad)
		return true;
	size_t line = block.line +
	    lt_count_byte((struct lt_text){ block.text.at, (size_t)(bad - block.text.at) }, layout->newline);
	if (*bad == '\0')
		return lt_fail(error,
		    "%s:%zu: the text holds a NUL byte; if it is UTF-16, add --encoding utf-16le, or else remove them with: tr -d '\\000'",
		    layout->file, line);
	return lt_fail(error,
	    "%s:%zu: this is not UTF-8 text; name its encoding, as in --encoding cp1252 or --encoding utf-16%s",
	    layout->file, line,
	    layout->roles.kind == LT_LABELS ? " (--labels-encoding applies to labels alone)" : "");
}

bool lt_check_required(const struct lt_layout *layout, size_t line, GError **error)
{
	enum lt_role role = lt_roles_missing(&layout->roles, layout->columns);
	if (layout->roles.two_labels)
		return lt_fail(error,
		    "%s:%zu: both 'label' and '%s' may hold people's answers; say which with --column human=NAME",
		    layout->file, line, layout->roles.name[LT_LABEL]);
	if (role == LT_ROLES)
		return true;
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	for (guint i = 0; i < layout->columns->len; i++)
		g_ptr_array_add(names, (char *)g_array_index(layout->columns, struct lt_column, i).name.at);
	g_autofree char *list = lt_quote_list(names);
	const char *wanted = layout->roles.name[role] ? layout->roles.name[role] : lt_role_names[role];
	if (role == LT_GROUP)
		return lt_fail(
		    error, "%s:%zu: no column '%s' to group by among %s", layout->file, line, wanted, list);
	bool of_people = role == LT_LABEL && layout->roles.kind >= LT_LABELS;
	const char *otherwise = names->len == 1 && strchr(names->pdata[0], ' ')
	    ? ", or separate the cells with commas or tabs"
	    : role == LT_ID && layout->roles.kind < LT_LABELS && g_str_equal(wanted, "id")
	    ? ", or add one that numbers the rows"
	    : "";
	return lt_fail(error, "%s:%zu: no column '%s' among %s; name it with --column %s=NAME%s",
	    layout->file, line, wanted, list, lt_role_names[of_people ? LT_HUMAN : role], otherwise);
}

/* Takes these names as the table's columns. A field that repeats an earlier name gets a number. */
static void adopt_names(struct lt_layout *layout, const struct lt_naming *naming, const GArray *names)
{
	const struct lt_text *name = (const struct lt_text *)names->data;
	layout->roles = lt_roles_for(layout->roles.kind, naming, name, names->len);
	g_array_set_size(layout->columns, 0);
	g_autoptr(GHashTable) uses = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < names->len; i++) {
		struct lt_column column = lt_roles_column(&layout->roles, name[i]);
		const char *original = column.name.at;
		guint use = GPOINTER_TO_UINT(g_hash_table_lookup(uses, original));
		while (column.role == LT_FIELD && g_hash_table_contains(uses, column.name.at)) {
			g_autofree char *numbered = g_strdup_printf("%s_%u", original, ++use);
			column = lt_roles_column(&layout->roles, lt_text_of(numbered));
		}
		g_hash_table_insert(uses, (char *)column.name.at, GUINT_TO_POINTER(1));
		g_hash_table_insert(uses, (char *)original, GUINT_TO_POINTER(MAX(use, 1)));
		g_array_append_val(layout->columns, column);
	}
}

static void adopt_keys(struct lt_layout *layout, struct lt_block head, const struct lt_naming *naming)
{
	/* With no roles yet, the reader only gathers keys. A bad row is reported when its turn comes. */
	g_autoptr(LtJsonlReader) reader = lt_jsonl_reader_new(layout);
	while (lt_jsonl_next(reader, &head, NULL))
		;
	const GArray *keys = lt_jsonl_columns(reader);
	g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(struct lt_text));
	for (guint i = 0; i < keys->len; i++)
		g_array_append_val(names, g_array_index(keys, struct lt_column, i).name);
	adopt_names(layout, naming, names);
}

/* A spreadsheet that has opened our sheet as Latin-1 keeps the UTF-8 mark as part of the first name. */
static void drop_mark(struct lt_text *name)
{
	static const char *const marks[] = { LT_UTF8_MARK, "ï»¿" };
	for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
		if (lt_text_starts(*name, marks[i]))
			*name = lt_text_after(*name, strlen(marks[i]));
}

/* Takes a line as the header, and says how much it looks like one: by the roles it names, and then by its
 * width. */
static size_t try_header(struct lt_layout *layout, struct lt_block *line, const struct lt_naming *naming)
{
	const char *start = line->text.at;
	g_autoptr(LtCsvReader) reader = lt_csv_reader_new(layout);
	g_autoptr(GArray) names = lt_csv_next_names(reader, line);
	if (!names)
		return 0;
	if (names->len > 0)
		drop_mark(&g_array_index(names, struct lt_text, 0));
	adopt_names(layout, naming, names);
	const char *end = line->text.at;
	while (end > start && (end[-1] == '\n' || end[-1] == '\r'))
		end--;
	g_string_truncate(layout->header, 0);
	lt_append(layout->header, (struct lt_text){ start, (size_t)(end - start) });

	enum lt_role missing = lt_roles_missing(&layout->roles, layout->columns);
	size_t named = 0;
	for (guint i = 0; i < layout->columns->len; i++)
		named += g_array_index(layout->columns, struct lt_column, i).role != LT_UNNAMED;
	return (size_t)missing * (LT_MAX_COLUMNS + 1) + MIN(named, LT_MAX_COLUMNS);
}

static bool quotes_every_name(const struct lt_layout *layout)
{
	struct lt_text header = lt_text_in(layout->header);
	return lt_text_starts(header, "\"") && g_str_has_suffix(header.at, "\"") &&
	    lt_count_byte(header, '"') >= 2 * (size_t)layout->columns->len;
}

/* R's write.table has no name for its column of row names. They are in quotes if the header is; if not, they
 * are whole numbers, and too much like a stray cell to be passed over. */
static bool allow_for_row_names(struct lt_layout *layout, struct lt_block rows, GError **error)
{
	size_t digits = 0;
	while (digits < rows.text.length && g_ascii_isdigit(rows.text.at[digits]))
		digits++;
	bool numbered = digits > 0 && digits < rows.text.length && rows.text.at[digits] == layout->separator;
	if (layout->quotes_text ? !lt_text_starts(rows.text, "\"") : !numbered)
		return true;
	struct lt_block rest = rows;
	g_autoptr(LtCsvReader) reader = lt_csv_reader_new(layout);
	g_autoptr(GArray) cells = lt_csv_next_names(reader, &rest);
	if (!cells || cells->len != layout->columns->len + 1)
		return true;
	const char *end = rest.text.at;
	while (end[-1] == '\n' || end[-1] == '\r')
		end--;
	if (end[-1] == layout->separator)
		return lt_fail(error,
		    "%s:%zu: the row has one cell more than the header, which may be its name or the empty one at its end; in R, add row.names = FALSE, or else end the header with a separator too",
		    layout->file, rows.line);
	const struct lt_column names = { lt_text_of(g_intern_string("")), LT_UNNAMED, false };
	if (layout->quotes_text)
		g_array_prepend_val(layout->columns, names);
	return true;
}

static bool find_header(
    struct lt_layout *layout, struct lt_block *head, const struct lt_naming *naming, GError **error)
{
	static const char separators[] = ",;\t| ";
	struct lt_block best = *head, lines = *head;
	size_t best_score = 0;
	char best_separator = ',';
	const size_t has_id = (size_t)(LT_ID + 1) * (LT_MAX_COLUMNS + 1),
	             complete = (size_t)LT_ROLES * (LT_MAX_COLUMNS + 1);
	for (size_t tried = 0; tried < HEADER_LINES && lines.text.length > 0 && best_score < complete;
	     tried++) {
		for (const char *separator = separators; *separator; separator++) {
			/* A space separates only in R's tables, whose names are in quotes. */
			if (*separator == ' ' && !lt_text_starts(lines.text, "\""))
				continue;
			struct lt_block line = lines;
			layout->separator = *separator;
			size_t score = try_header(layout, &line, naming);
			/* Until a line names an id, the first that has several columns is the one to complain
			 * of. */
			if (score > best_score &&
			    (score >= has_id || best_score < 2 || best.line == lines.line)) {
				best_score = score;
				best = lines;
				best_separator = *separator;
			}
		}
		lt_take_line(&lines, layout->newline);
	}

	*head = best;
	layout->separator = best_separator;
	layout->format = best_separator == '\t' ? LT_TSV : LT_CSV;
	if (try_header(layout, head, naming) == 0)
		return lt_fail(
		    error, "%s:%zu: expected a header with a column 'id'", layout->file, best.line);
	if (layout->columns->len > LT_MAX_COLUMNS)
		return lt_fail(error, "%s:%zu: more columns than the limit of %d", layout->file, best.line,
		    LT_MAX_COLUMNS);
	if (!lt_check_required(layout, best.line, error))
		return false;
	layout->quotes_text = quotes_every_name(layout);
	if (!allow_for_row_names(layout, *head, error))
		return false;
	g_autofree struct lt_cell *cells = g_new0(struct lt_cell, layout->columns->len);
	struct lt_row row = { .count = layout->columns->len,
		.columns = (struct lt_column *)layout->columns->data,
		.cells = cells };
	enum lt_role twice = lt_row_assign_roles(&row);
	return twice == LT_ROLES ||
	    lt_fail(error, "%s:%zu: two columns are named '%s'; rename one", layout->file, best.line,
	        layout->roles.name[twice]);
}

/* pandas's to_json, unless it is asked for lines, writes one object with a member for each column or row. */
static bool is_one_document(const struct lt_layout *layout, struct lt_block head)
{
	g_autoptr(LtJsonlReader) reader = lt_jsonl_reader_new(layout);
	const struct lt_row *row = lt_jsonl_next(reader, &head, NULL);
	if (!row || row->count == 0 || lt_text_trim(head.text).length > 0)
		return false;
	for (size_t i = 0; i < row->count; i++)
		if (row->cells[i].type != LT_LITERAL || !strchr("[{", row->cells[i].text.at[0]))
			return false;
	return true;
}

/* A comment or a Markdown fence above JSONL would otherwise be taken for the header of a CSV file. */
static bool is_jsonl(struct lt_block head, char newline)
{
	if (lt_text_starts(lt_text_trim(head.text), "{"))
		return true;
	struct lt_text first = lt_take_line(&head, newline);
	return (lt_text_starts(first, "#") || lt_text_starts(first, "//") || lt_text_starts(first, "```")) &&
	    lt_text_starts(lt_text_trim(head.text), "{\"");
}

bool lt_find_layout(struct lt_layout *layout, struct lt_block *head, enum lt_table_kind kind,
    const struct lt_naming *naming, GError **error)
{
	layout->roles.kind = kind;
	if (lt_text_starts(head->text, LT_UTF8_MARK))
		head->text = lt_text_after(head->text, strlen(LT_UTF8_MARK));
	if (!lt_check_utf8(layout, *head, error))
		return false;
	struct lt_text content = lt_text_trim(head->text);
	if (content.length == 0)
		return lt_fail(
		    error, "%s: the file is empty; check the step that should have written it", layout->file);
	if (content.at[0] == '[' && lt_text_starts(lt_text_trim(lt_text_after(content, 1)), "{"))
		return lt_fail(error,
		    "%s:1: this is one JSON array, not an object a line; convert it with: jq -c '.[]' FILE",
		    layout->file);
	if (!is_jsonl(*head, layout->newline))
		return find_header(layout, head, naming, error);
	layout->format = LT_JSONL;
	if (is_one_document(layout, *head))
		return lt_fail(error,
		    "%s:1: this is one JSON object for a whole table, not an object a line; in pandas, write it with to_json(orient=\"records\", lines=True)",
		    layout->file);
	adopt_keys(layout, *head, naming);
	return true;
}
