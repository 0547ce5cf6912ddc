/* One row of the export: whose label stands, and why. */
#include "cmd/core/export.h"

#include "libio/number.h"

enum column {
	ID,
	SCHEMA,
	LABEL,
	ORIGIN,
	STATUS,
	BASIS,
	MACHINE_LABEL,
	SOURCE,
	CONFIDENCE,
	SAW_MACHINE,
	COLUMNS
};

static const char *const column_names[COLUMNS + 1] = { "id", "schema", "label", "label_origin", "status",
	"basis", "machine_label", "source", "confidence", "saw_machine", NULL };

#define CELL(text)                                    \
	{                                             \
		{ text, sizeof(text) - 1 }, LT_STRING \
	}
#define WORD(text) ((struct lt_cell)CELL(text))

static const struct lt_cell status_words[] = { [LT_PENDING] = CELL("pending"),
	[LT_PENDING_RECERT] = CELL("pending_recert"),
	[LT_ACCEPTED] = CELL("accepted"),
	[LT_ACCEPTED_UNCERTIFIED] = CELL("accepted_uncertified"),
	[LT_HUMAN_LABEL] = CELL("human") };

/* Each thread's own, with room for the longest cascade. */
struct workspace {
	const struct lt_entry **entries;
	struct lt_answer *answers;
	size_t *accepted;               /* by delivery */
	const struct lt_stream *tested; /* the last that was found to be */
};

struct lt_export_rows {
	struct lt_delivery *deliveries;
	size_t count, threads;
	struct lt_cell *schemas, *sources; /* by delivery; the source is its first */
	LtWriter *writer;
	struct workspace *workspaces;
};

LtExportRows *lt_export_rows_new(struct lt_delivery *deliveries, size_t count, enum lt_format format,
    const GArray *columns, size_t threads)
{
	LtExportRows *rows = g_new(LtExportRows, 1);
	*rows = (LtExportRows){ deliveries, count, threads, g_new(struct lt_cell, count),
		g_new(struct lt_cell, count), lt_writer_new(format, false),
		g_new(struct workspace, threads) };
	size_t tiers = 0;
	for (size_t i = 0; i < count; i++) {
		rows->schemas[i] = lt_string_cell(deliveries[i].permit->scheme->name);
		rows->sources[i] = lt_string_cell(deliveries[i].permit->sources->pdata[0]);
		tiers = MAX(tiers, deliveries[i].permit->sources->len);
		deliveries[i].accepted = 0;
	}
	/* The spare room keeps one thread's counts off another's cache line. */
	const size_t spare = 16;
	for (size_t thread = 0; thread < threads; thread++)
		rows->workspaces[thread] = (struct workspace){ g_new0(const struct lt_entry *, tiers + spare),
			g_new0(struct lt_answer, tiers + spare), g_new0(size_t, count + spare), NULL };
	for (size_t i = 0; i < COLUMNS; i++)
		lt_writer_add(rows->writer, column_names[i],
		    i == LABEL || i == MACHINE_LABEL ? LT_LABEL_VALUES
		        : i == CONFIDENCE            ? LT_NUMBERS
		                                     : LT_WORDS,
		    i);
	for (guint i = 0; i < columns->len; i++)
		if (g_array_index(columns, struct lt_column, i).role == LT_FIELD)
			lt_writer_copy(
			    rows->writer, &g_array_index(columns, struct lt_column, i), column_names);
	return rows;
}

const LtWriter *lt_export_rows_writer(const LtExportRows *rows)
{
	return rows->writer;
}

void lt_export_rows_finish(LtExportRows *rows)
{
	for (size_t thread = 0; thread < rows->threads; thread++) {
		for (size_t i = 0; i < rows->count; i++)
			rows->deliveries[i].accepted += rows->workspaces[thread].accepted[i];
		g_free(rows->workspaces[thread].entries);
		g_free(rows->workspaces[thread].answers);
		g_free(rows->workspaces[thread].accepted);
	}
	lt_writer_free(rows->writer);
	g_free(rows->workspaces);
	g_free(rows->schemas);
	g_free(rows->sources);
	g_free(rows);
}

/* Which of an item's rows is written, and what the rule makes of it. */
struct routing {
	bool this_row;
	size_t tier; /* the number of tiers, for a source outside the cascade */
	bool accepted;
	const struct lt_entry *answer; /* that tier's, if the row is another source's; else NULL */
};

static bool is_tested(struct workspace *workspace, const LtPermit *permit, const struct lt_stream *stream)
{
	if (stream != workspace->tested && lt_may_be_tested(permit, stream))
		workspace->tested = stream;
	return stream == workspace->tested;
}

static struct routing route_only_row(
    const struct lt_delivery *delivery, const struct lt_prediction *prediction)
{
	const LtPermit *permit = delivery->permit;
	const LtCascade *cascade = delivery->cascade;
	struct routing routing = { true, cascade ? cascade->tier_of[prediction->part->code] : 0, false,
		NULL };
	if (prediction->usable && routing.tier < permit->rule.tiers) {
		struct lt_answer answer =
		    lt_permit_answer(permit, prediction->confidence, prediction->class_text);
		const struct lt_gate *gate = lt_rule_gate(&permit->rule, routing.tier, answer.label);
		routing.accepted = gate->accepts && answer.confidence >= gate->threshold;
	}
	return routing;
}

static const struct lt_stream *stream_of(const LtCascade *cascade, const struct lt_entry *entry)
{
	return lt_part_at(cascade->index, lt_entry_part(entry))->stream;
}

/* An item's text may be on only one source's rows. The answer of a source that has no fields then goes on
 * such a row, as long as the index can spell it. */
static const struct lt_entry *carrier_of(
    const LtCascade *cascade, const struct lt_entry *const *entries, size_t shown)
{
	const struct lt_stream *stream = stream_of(cascade, entries[shown]);
	if (shown == cascade->tiers || stream->has_fields || stream->overflowed)
		return entries[shown];
	for (size_t tier = 0; tier <= cascade->tiers; tier++)
		if (entries[tier] && stream_of(cascade, entries[tier])->has_fields)
			return entries[tier];
	return entries[shown];
}

static struct routing route_item(const struct lt_delivery *delivery, const struct workspace *workspace,
    const struct lt_prediction *prediction)
{
	struct routing routing = { 0 };
	if (!lt_cascade_find(delivery->cascade, prediction->key, workspace->entries) &&
	    !(delivery->shard && lt_cascade_find(delivery->shard, prediction->key, workspace->entries)))
		return routing;
	routing.tier = lt_route_item(
	    delivery->permit, delivery->cascade, workspace->entries, workspace->answers, &routing.accepted);
	const struct lt_entry *shown = workspace->entries[routing.tier];
	const struct lt_entry *carrier =
	    shown ? carrier_of(delivery->cascade, workspace->entries, routing.tier) : NULL;
	routing.this_row = carrier && lt_entry_part(carrier) == prediction->part->code;
	routing.answer = carrier == shown ? NULL : shown;
	return routing;
}

/* A number that may have a decimal comma. */
static struct lt_cell with_point(struct lt_cell cell, struct lt_digits *digits)
{
	double number;
	if (cell.type != LT_STRING || !memchr(cell.text.at, ',', cell.text.length) ||
	    !lt_parse_number(cell.text, &number))
		return cell;
	*digits = lt_format_number(number);
	return lt_string_cell(digits->text);
}

static void fill_machine_cells(struct lt_cell *cells, const LtScheme *scheme, const struct lt_row *row,
    const struct lt_prediction *prediction, struct lt_digits digits[static 2])
{
	cells[CONFIDENCE] = signbit(prediction->confidence)
	    ? lt_no_cell
	    : with_point(lt_row_cell(row, LT_CONFIDENCE), &digits[0]);
	cells[MACHINE_LABEL] = prediction->label;
	if (scheme->family == LT_CONTINUOUS && prediction->usable)
		cells[MACHINE_LABEL] = with_point(prediction->label, &digits[1]);
}

static void fill_from_index(struct lt_cell *cells, const LtCascade *cascade, size_t tier,
    const struct lt_entry *answer, struct lt_digits *digits)
{
	const struct lt_class *known = lt_cascade_class(cascade, tier, answer->label);
	*digits = lt_format_number(answer->confidence);
	cells[MACHINE_LABEL] = known ? known->spelling : lt_no_cell;
	cells[CONFIDENCE] = lt_string_cell(signbit(answer->confidence) ? NULL : digits->text);
	cells[SOURCE] = lt_string_cell(cascade->names->pdata[tier]);
}

void lt_export_row(LtExportRows *rows, size_t thread, const struct lt_row *row,
    const struct lt_prediction *prediction, GString *out)
{
	size_t d = 0;
	while (d < rows->count && rows->deliveries[d].scheme != prediction->part->stream->scheme)
		d++;
	/* A study's config may have a scheme with no contract. */
	if (d == rows->count)
		return;
	const struct lt_delivery *delivery = &rows->deliveries[d];
	const LtPermit *permit = delivery->permit;
	if (!delivery->cascade && !is_tested(&rows->workspaces[thread], permit, prediction->part->stream))
		return;
	bool several = delivery->cascade && delivery->cascade->sources > 1;
	struct routing routing = several ? route_item(delivery, &rows->workspaces[thread], prediction)
	                                 : route_only_row(delivery, prediction);
	if (!routing.this_row)
		return;

	struct lt_cell cells[COLUMNS] = { { lt_row_text(row, LT_ID), LT_STRING }, rows->schemas[d],
		lt_no_cell, lt_no_cell, lt_no_cell,
		!permit->certified || delivery->stale ? lt_no_cell
		    : delivery->monitored             ? WORD("monitored")
		                                      : WORD("tested"),
		lt_no_cell, lt_no_cell, lt_no_cell, lt_no_cell };
	struct lt_digits digits[2];
	bool in_cascade = routing.tier < permit->sources->len;
	if (routing.answer) {
		fill_from_index(cells, delivery->cascade, routing.tier, routing.answer, digits);
	} else if (in_cascade || delivery->stale) {
		fill_machine_cells(cells, permit->scheme, row, prediction, digits);
		cells[SOURCE] =
		    routing.tier == 0 ? rows->sources[d] : lt_string_cell(prediction->part->stream->source);
	}

	if (permit->scheme->family == LT_CONTINUOUS && lt_is_json_number(cells[MACHINE_LABEL].text))
		cells[MACHINE_LABEL].type = LT_LITERAL;

	const struct lt_item *item = lt_keymap_get(delivery->people->item_at, prediction->key);
	/* A source that has left the cascade since the test may have been under the rule. */
	bool was_under_rule = delivery->stale && !in_cascade && prediction->usable && !permit->blocker;
	enum lt_item_status status =
	    lt_status_of(permit, item, routing.accepted || was_under_rule, delivery->stale);
	cells[STATUS] = status_words[status];
	if (status == LT_HUMAN_LABEL) {
		const struct lt_judged *final = &delivery->finals[item - lt_people_item(delivery->people, 0)];
		cells[LABEL] = final->cell;
		cells[ORIGIN] = WORD("human");
		cells[SAW_MACHINE] =
		    (struct lt_cell){ lt_text_of(final->saw_machine ? "true" : "false"), LT_LITERAL };
	} else if (status == LT_ACCEPTED || status == LT_ACCEPTED_UNCERTIFIED) {
		cells[LABEL] = cells[MACHINE_LABEL];
		cells[ORIGIN] = WORD("machine");
		rows->workspaces[thread].accepted[d]++;
	}
	lt_write_row(rows->writer, out, cells, row);
}
