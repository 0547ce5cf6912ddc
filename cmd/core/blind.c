/* Which fields people may see without learning what the machine said. */
#include "cmd/core/sample.h"
#include "libio/number.h"

/* A field gives the machine away if it repeats it on this share of the rows. */
static const double most = 0.9;

static char *folded(const struct lt_row *row, struct lt_text text)
{
	g_autoptr(GString) canonical = g_string_new(NULL);
	lt_label_canonical(text, row->decimal_comma, canonical);
	return lt_label_fold(canonical->str);
}

static bool holds(struct lt_text text, const char *part)
{
	return memmem(text.at, text.length, part, strlen(part)) != NULL;
}

/* A model's raw response is an object with its label or its confidence among the values. */
static bool is_response(const struct lt_row *row, struct lt_text text)
{
	struct lt_text label = lt_row_text(row, LT_LABEL), confidence = lt_row_text(row, LT_CONFIDENCE);
	g_autofree char *tight = g_strdup_printf(":\"%.*s\"", (int)label.length, label.at);
	g_autofree char *spaced = g_strdup_printf(": %s", tight + 1);
	return lt_text_starts(text, "{") &&
	    (holds(text, tight) || holds(text, spaced) ||
	        (confidence.length > 2 && memmem(text.at, text.length, confidence.at, confidence.length)));
}

static bool repeats_label(const struct lt_row *row, struct lt_text text)
{
	struct lt_text shapes = lt_row_text(row, LT_LABEL);
	/* Shapes are too long to be in a field by chance, whatever surrounds them. */
	if (is_response(row, text) ||
	    (lt_may_be_shapes(shapes) && memmem(text.at, text.length, shapes.at, shapes.length)))
		return true;
	if (text.length > 4 * lt_row_text(row, LT_LABEL).length + 64)
		return false;
	g_autofree char *label = folded(row, lt_row_text(row, LT_LABEL)), *value = folded(row, text);
	return g_str_equal(label, value);
}

/* Also when it is rounded, a percentage or a log-probability. */
static bool repeats_confidence(const struct lt_row *row, struct lt_text text)
{
	double confidence, value;
	text.length -= text.length > 0 && text.at[text.length - 1] == '%';
	if (!lt_parse_number(lt_row_text(row, LT_CONFIDENCE), &confidence) || !lt_parse_number(text, &value))
		return false;
	value = value < 0 || (value == 0 && confidence > 0.5) ? exp(value) : value > 1 ? value / 100 : value;
	return fabs(value - confidence) <= 0.00501;
}

/* Of the items that have both the field and something of the machine's, those in which they are the same. */
struct echo {
	size_t items, repeats;
};

static bool is_echo(struct echo echo)
{
	return echo.items > 0 && (double)echo.repeats >= most * (double)echo.items;
}

static bool echoes_in_schema(const struct lt_column *column, const struct lt_drawn *item, size_t count)
{
	struct echo labels = { 0 }, confidences = { 0 };
	for (size_t hint = 0; count-- > 0; item++) {
		struct lt_text first = lt_no_cell.text;
		bool has_label = false, has_confidence = false, label = false, confidence = false;
		for (guint r = 0; r < item->rows->len; r++) {
			const struct lt_row *row = item->rows->pdata[r];
			struct lt_text text = lt_text_trim(lt_row_find(row, column->name.at, &hint)->text);
			if (text.length == 0)
				continue;
			/* What differs between the sources of one item is theirs, such as a rationale. */
			if (first.length > 0 && !lt_text_equal(first, text))
				return true;
			first = text;
			has_label = has_label || lt_row_text(row, LT_LABEL).length > 0;
			has_confidence = has_confidence || lt_row_text(row, LT_CONFIDENCE).length > 0;
			label = label || repeats_label(row, text);
			confidence = confidence || repeats_confidence(row, text);
		}
		labels = (struct echo){ labels.items + has_label, labels.repeats + label };
		confidences =
		    (struct echo){ confidences.items + has_confidence, confidences.repeats + confidence };
	}
	return is_echo(labels) || is_echo(confidences);
}

static bool gives_machine_away(const struct lt_column *column, const GArray *drawn)
{
	const struct lt_drawn *items = (struct lt_drawn *)drawn->data;
	if (lt_same_name(column->name, lt_text_of("machine_label"))) /* of an export */
		return true;
	for (size_t start = 0, end = 0; start < drawn->len; start = end) {
		while (end < drawn->len && items[end].schema == items[start].schema)
			end++;
		if (echoes_in_schema(column, items + start, end - start))
			return true;
	}
	return false;
}

static bool has_fields(const struct lt_row *row)
{
	for (size_t i = 0; i < row->count; i++)
		if (row->columns[i].role == LT_FIELD)
			return true;
	return false;
}

/* Rows with a confidence are predictions. If they lack a label, it is among the fields under another name. */
static void require_named_label(const GArray *drawn)
{
	/* A row of JSONL may leave out a label that is missing, so each file is judged by all of its rows. */
	g_autoptr(GHashTable) labelled = g_hash_table_new(NULL, NULL);
	for (int pass = 0; pass < 2; pass++) {
		for (guint i = 0; i < drawn->len; i++) {
			const struct lt_row *row = g_array_index(drawn, struct lt_drawn, i).rows->pdata[0];
			if (row->role[LT_LABEL] != &lt_no_cell)
				g_hash_table_add(labelled, (char *)row->file);
			if (pass == 1 && !g_hash_table_contains(labelled, row->file) && has_fields(row) &&
			    lt_row_text(row, LT_CONFIDENCE).length > 0)
				lt_die(
				    "%s:%zu: there is a confidence but no label, so a field may be the machine's answer; name it with --column label=NAME, or pick the fields with --show",
				    row->file, row->line);
		}
	}
}

/* A column that starts with p_ but holds words is a field like any other. */
static bool is_field(const struct lt_column *column, const GArray *drawn)
{
	size_t words = 0, numbers = 0, hint = 0;
	for (guint i = 0; column->role == LT_PROBABILITY && i < drawn->len; i++) {
		const struct lt_row *row = g_array_index(drawn, struct lt_drawn, i).rows->pdata[0];
		struct lt_text text = lt_text_trim(lt_row_find(row, column->name.at, &hint)->text);
		double number;
		text.length -= text.length > 0 && text.at[text.length - 1] == '%';
		*(lt_parse_number(text, &number) ? &numbers : &words) += text.length > 0;
	}
	return column->role == LT_FIELD || (words > 0 && numbers == 0);
}

/* Predictions whose label goes by another name pass for bare items, and then only that name betrays them. */
static void warn_of_unnamed_label(const GArray *columns, const GPtrArray *fields)
{
	for (guint i = 0; i < columns->len; i++)
		if (g_array_index(columns, struct lt_column, i).role == LT_LABEL)
			return;
	for (guint i = 0; i < fields->len; i++) {
		const char *name = ((struct lt_column *)fields->pdata[i])->name.at;
		g_autofree char *lower = g_ascii_strdown(name, -1);
		if (strstr(lower, "pred") || strstr(lower, "label")) {
			lt_warn(
			    "there is no label column, so people will see %s; if that is the machine's answer, name it with --column label=NAME",
			    lt_q(name));
			return;
		}
	}
}

static const struct lt_column *field_named(const GArray *columns, const GArray *drawn, const char *name)
{
	g_autoptr(GPtrArray) fields = g_ptr_array_new();
	const struct lt_column *found = NULL;
	for (guint i = 0; i < columns->len; i++) {
		const struct lt_column *column = &g_array_index(columns, struct lt_column, i);
		if (is_field(column, drawn))
			g_ptr_array_add(fields, (char *)column->name.at);
		if (g_str_equal(column->name.at, name) ||
		    (!found && lt_same_name(column->name, lt_text_of(name))))
			found = column;
	}
	if (!found)
		lt_die("--show: there is no field %s; the fields are %s", lt_q(name),
		    fields->len ? lt_q_list(fields) : "none");
	if (!is_field(found, drawn) && found->role != LT_ID && found->role != LT_SCHEMA)
		lt_die("--show: the column %s would tell people the answer, and a sample must be blind",
		    lt_q(name));
	return found;
}

GPtrArray *lt_blind_fields(const GArray *columns, const GArray *drawn, const GPtrArray *show)
{
	if (!show)
		require_named_label(drawn);
	GPtrArray *fields = g_ptr_array_new();
	for (guint i = 0; show && i < show->len; i++) {
		const struct lt_column *column = field_named(columns, drawn, show->pdata[i]);
		if (!is_field(column, drawn))
			continue;
		if (gives_machine_away(column, drawn))
			lt_warn(
			    "--show: %s seems to give the machine's answer away; a test needs blind labels",
			    lt_q(column->name.at));
		g_ptr_array_add(fields, (void *)column);
	}
	g_autoptr(GPtrArray) hidden = g_ptr_array_new();
	for (guint i = 0; !show && i < columns->len; i++) {
		struct lt_column *column = &g_array_index(columns, struct lt_column, i);
		if (is_field(column, drawn) && gives_machine_away(column, drawn))
			g_ptr_array_add(hidden, (char *)column->name.at);
		else if (is_field(column, drawn))
			g_ptr_array_add(fields, column);
	}
	if (hidden->len > 0)
		lt_warn("left out %s, which would give the machine's answer away; --show picks the fields",
		    lt_q_list(hidden));
	if (!show)
		warn_of_unnamed_label(columns, fields);
	return fields;
}

void lt_add_shown_fields(LtWriter *writer, const GPtrArray *fields, const struct lt_naming *naming)
{
	const char *reserved[2 * LT_ROLES] = { NULL };
	for (size_t role = 0, count = 0; role < LT_GROUP; role++) {
		if (role <= LT_SCHEMA || role >= LT_ANNOTATOR)
			reserved[count++] = lt_role_names[role];
		if (naming->name[role] && *naming->name[role])
			reserved[count++] = naming->name[role];
	}
	for (guint i = 0; i < fields->len; i++)
		lt_writer_copy(writer, fields->pdata[i], reserved);
}

static size_t filled_cells(const struct lt_row *row)
{
	size_t filled = 0;
	for (size_t i = 0; i < row->count; i++)
		filled += row->columns[i].role == LT_FIELD && row->cells[i].text.length > 0;
	return filled;
}

const struct lt_row *lt_fullest_row(const GPtrArray *rows)
{
	const struct lt_row *fullest = rows->pdata[0];
	for (guint i = 1; i < rows->len; i++)
		fullest = filled_cells(rows->pdata[i]) > filled_cells(fullest) ? rows->pdata[i] : fullest;
	return fullest;
}
