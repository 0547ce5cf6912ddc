#include "cmd/study/casting.h"

#include "libio/json.h"

/* Where a field was last found. Rows mostly have the same columns. */
struct whereabouts {
	const char *name; /* interned; NULL until some row has had it */
	size_t hint;
};

struct workspace {
	struct lt_row row;
	struct lt_cell source, group;
	const char *file;
	size_t usual_schema; /* of that file */
	GString *groups;
	struct whereabouts *fields;
};

struct lt_casting {
	const LtPredictions *predictions;
	struct lt_sides *sides;        /* by schema */
	struct lt_cell *names;         /* of the schemes */
	struct workspace **workspaces; /* by thread, and one for the items */
	LtKeymap *item_groups;
	GStringChunk *strings;
};

static struct lt_cell cell_named(const struct lt_row *row, const char *field, struct whereabouts *last)
{
	const struct lt_cell *cell = last->name ? lt_row_find(row, last->name, &last->hint) : &lt_no_cell;
	last->hint -= cell != &lt_no_cell;
	for (size_t i = 0; cell == &lt_no_cell && i < row->count; i++) {
		if (lt_same_name(row->columns[i].name, lt_text_of(field))) {
			*last = (struct whereabouts){ row->columns[i].name.at, i };
			cell = &row->cells[i];
		}
	}
	return (struct lt_cell){ lt_text_trim(cell->text), cell->type };
}

/* `others` are the item's values from the table of items, for fields that the row leaves empty; or NULL. */
static struct lt_text groups_of(
    const LtCasting *casting, struct workspace *workspace, const struct lt_row *row, const char *others)
{
	const GPtrArray *fields = casting->predictions->fields;
	GString *groups = workspace->groups;
	groups->len = 0;
	for (guint i = 0; i < fields->len; i++) {
		struct lt_cell cell = cell_named(row, fields->pdata[i], &workspace->fields[i]);
		if (others) {
			struct lt_text other = { others, strcspn(others, LT_SEPARATOR) };
			others += other.length + (others[other.length] != '\0');
			cell = cell.text.length ? cell : (struct lt_cell){ other, LT_STRING };
		}
		if (fields->len == 1 && cell.type != LT_ESCAPED)
			return cell.text;
		if (i > 0)
			lt_append(groups, lt_text_of(LT_SEPARATOR));
		(cell.type == LT_ESCAPED ? lt_json_unescape : lt_append)(groups, cell.text);
	}
	return lt_text_in(groups);
}

static bool read_item(void *data, size_t thread, const struct lt_row *row, GString *out, GError **error)
{
	(void)thread, (void)out, (void)error;
	LtCasting *casting = data;
	struct lt_text groups =
	    groups_of(casting, casting->workspaces[casting->predictions->options->threads], row, NULL);
	g_autofree char *terminated = g_strndup(groups.at, groups.length);
	lt_keymap_put(casting->item_groups, lt_key_of(lt_row_text(row, LT_ID)),
	    g_string_chunk_insert_const(casting->strings, terminated));
	return true;
}

void lt_visit_items(const LtPredictions *predictions, const struct lt_visitor *visitor)
{
	struct lt_naming naming = { .name[LT_ID] = predictions->config->naming.name[LT_ID],
		.name[LT_HUMAN] = predictions->config->naming.name[LT_HUMAN] };
	struct lt_reading reading = lt_reading_for(predictions->options, LT_ITEMS);
	reading.naming = &naming;
	lt_visit_table(
	    &(struct lt_file){ (char *)predictions->config->items_file, -1, -1 }, &reading, visitor);
}

LtCasting *lt_casting_new(const LtPredictions *predictions)
{
	size_t schemas = predictions->config->schemas->len, threads = predictions->options->threads;
	LtCasting *casting = g_new(LtCasting, 1);
	*casting = (LtCasting){ predictions, g_new0(struct lt_sides, schemas),
		g_new(struct lt_cell, predictions->schemes->len), g_new(struct workspace *, threads + 1),
		NULL, g_string_chunk_new(4096) };
	for (guint i = 0; i < predictions->schemes->len; i++)
		casting->names[i] = lt_string_cell(((const LtScheme *)predictions->schemes->pdata[i])->name);
	/* The spare room keeps one thread's writes off another's cache line. */
	const size_t spare = 128;
	for (size_t thread = 0; thread <= threads; thread++) {
		struct workspace *workspace = casting->workspaces[thread] =
		    g_malloc0(sizeof *workspace + spare);
		workspace->groups = g_string_sized_new(spare);
		workspace->fields = g_malloc0(predictions->fields->len * sizeof *workspace->fields + spare);
	}
	if (predictions->config->items_file && predictions->fields->len > 0) {
		casting->item_groups = lt_keymap_new(0);
		lt_visit_items(predictions, &(struct lt_visitor){ read_item, casting, 1, NULL });
	}
	return casting;
}

void lt_casting_free(LtCasting *casting)
{
	for (size_t thread = 0; thread <= casting->predictions->options->threads; thread++) {
		g_string_free(casting->workspaces[thread]->groups, TRUE);
		g_free(casting->workspaces[thread]->fields);
		g_free(casting->workspaces[thread]);
	}
	for (guint s = 0; s < casting->predictions->config->schemas->len; s++)
		g_clear_pointer(&casting->sides[s].keys, lt_keymap_free);
	g_clear_pointer(&casting->item_groups, lt_keymap_free);
	g_string_chunk_free(casting->strings);
	g_free(casting->workspaces);
	g_free(casting->names);
	g_free(casting->sides);
	g_free(casting);
}

void lt_check_fields(const LtCasting *casting)
{
	const LtPredictions *predictions = casting->predictions;
	for (guint i = 0; i < predictions->fields->len; i++) {
		bool found = false;
		for (size_t thread = 0; thread <= predictions->options->threads; thread++)
			found = found || casting->workspaces[thread]->fields[i].name;
		if (!found)
			lt_die("%s: by: neither the predictions nor items_file have a column %s",
			    predictions->config->path, lt_q(predictions->fields->pdata[i]));
	}
}

/* Rows that name no schema are of the only one, or of the only one that their file's source answers. */
static size_t usual_schema(const LtPredictions *predictions, const char *file)
{
	const GArray *schemas = predictions->config->schemas;
	const char *source = g_hash_table_lookup(predictions->source_of, file);
	size_t found = 0, count = 0;
	for (guint s = 0; s < schemas->len; s++) {
		if (schemas->len == 1 ||
		    (source &&
		        g_ptr_array_find_with_equal_func(g_array_index(schemas, struct lt_schema, s).cascade,
		            source, g_str_equal, NULL))) {
			found = s;
			count++;
		}
	}
	return count == 1 ? found : schemas->len;
}

static size_t schema_named(const LtPredictions *predictions, struct lt_text name)
{
	size_t s = 0;
	while (s < predictions->config->schemas->len &&
	    !lt_text_equal(name, lt_text_of(lt_side_scheme(predictions, s, LT_SAMPLED)->name)))
		s++;
	return s;
}

size_t lt_schema_of_row(const LtPredictions *predictions, const struct lt_row *row)
{
	struct lt_text name = lt_row_text(row, LT_SCHEMA);
	return name.length ? schema_named(predictions, name) : usual_schema(predictions, row->file);
}

bool lt_take_sides(LtCasting *casting, const LtIndex *const *sampled)
{
	const LtPredictions *predictions = casting->predictions;
	bool any = false;
	for (guint s = 0; s < predictions->config->schemas->len; s++) {
		const char *name = lt_side_scheme(predictions, s, LT_SAMPLED)->name;
		const struct lt_items all = { predictions->index,
			{ name, lt_side_scheme(predictions, s, LT_GAINED)->name } };
		if (sampled[s])
			casting->sides[s] =
			    lt_find_sides(all, (struct lt_items){ sampled[s], { name, NULL } });
		any = any || casting->sides[s].keys;
	}
	return any;
}

static const struct lt_row *recast(void *data, size_t thread, const struct lt_row *row, GError **error)
{
	const LtCasting *casting = data;
	const LtPredictions *predictions = casting->predictions;
	struct workspace *workspace = casting->workspaces[thread];
	if (G_UNLIKELY(row->file != workspace->file)) {
		workspace->file = row->file;
		workspace->source = lt_string_cell(g_hash_table_lookup(predictions->source_of, row->file));
		workspace->usual_schema = usual_schema(predictions, row->file);
	}
	struct lt_text name = lt_row_text(row, LT_SCHEMA);
	size_t schema = name.length ? schema_named(predictions, name) : workspace->usual_schema;
	if (schema == predictions->config->schemas->len)
		return name.length ||
		        lt_row_fail(row, error,
		            "the config has several schemas, and this row names none; add a schema column")
		    ? row
		    : NULL;

	workspace->row = *row;
	const struct lt_sides *sides = &casting->sides[schema];
	struct lt_key key =
	    sides->keys || casting->item_groups ? lt_key_of(lt_row_text(row, LT_ID)) : (struct lt_key){ 0 };
	enum lt_side side = sides->keys ? lt_side_of(sides, key) : LT_SAMPLED;
	workspace->row.role[LT_SCHEMA] = &casting->names[LT_SIDES * schema + side];
	if (lt_row_text(row, LT_SOURCE).length == 0)
		workspace->row.role[LT_SOURCE] = &workspace->source;
	if (predictions->fields->len > 0) {
		const char *others = casting->item_groups ? lt_keymap_get(casting->item_groups, key) : NULL;
		workspace->group = (struct lt_cell){ groups_of(casting, workspace, row, others), LT_STRING };
		workspace->row.role[LT_GROUP] = &workspace->group;
	}
	return &workspace->row;
}

void lt_cast_in(struct lt_scan *scan, LtCasting *casting)
{
	scan->recast = recast;
	scan->casting = casting;
}
