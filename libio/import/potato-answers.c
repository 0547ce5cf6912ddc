#include "libio/import/potato.h"

static bool is_any_of(struct lt_text text, const char *const *words)
{
	for (; *words; words++)
		if (lt_text_is(text, *words))
			return true;
	return false;
}

/* A chosen option's value is its name. Saved again by pandas, 4 is 4.0. */
static bool repeats_name(const struct lt_potato_entry *entry)
{
	double name, value;
	return lt_text_equal(entry->name, entry->value.text) ||
	    (lt_parse_number(entry->name, &name) && lt_parse_number(entry->value.text, &value) &&
	        name == value);
}

static struct lt_value either(struct lt_value object, const char *key, const char *other_key)
{
	struct lt_value value = lt_value_member(object, key);
	return value.in ? value : lt_value_member(object, other_key);
}

static void keep_shape(struct lt_worker *worker, struct lt_value object)
{
	lt_answer_add_shape(&worker->answer, lt_worker_cell(worker, lt_value_member(object, "label")).text,
	    lt_text_in(worker->answer.geometry));
}

static bool end_shape(struct lt_worker *worker, struct lt_value object, enum lt_form shape, GError **error)
{
	const char *fault = lt_end_geometry(&worker->answer, shape);
	if (fault)
		return lt_refuse(worker, object, error, "%s", fault);
	keep_shape(worker, object);
	return true;
}

/* The tables take a cuboid's numbers as Potato nests them, and check them when they are read. */
static bool add_cuboid(struct lt_worker *worker, struct lt_value cuboid, GError **error)
{
	struct lt_value coordinates = lt_value_member(cuboid, "coordinates");
	if (!lt_value_member(coordinates, "center").in)
		return lt_refuse(worker, cuboid, error, "a cuboid needs 'coordinates', with a 'center'");
	GString *geometry = g_string_assign(worker->answer.geometry, ",\"coordinates\":");
	lt_value_compact(geometry, coordinates);
	keep_shape(worker, cuboid);
	return true;
}

/* What the browser stores is under `coordinates`, in fractions. Older data is flat, and in pixels. */
static bool add_region(struct lt_worker *worker, struct lt_value region, GError **error)
{
	struct lt_value type = lt_value_member(region, "type"),
	                coordinates = lt_value_member(region, "coordinates");
	if (lt_value_says(type, "cuboid_3d"))
		return add_cuboid(worker, region, error);
	bool is_box = lt_value_says(type, "bbox");
	if (!is_box && !lt_value_says(type, "polygon")) {
		lt_note_on(worker, "left out a shape of type %s, which cannot be scored", lt_value_raw(type));
		worker->answer.lacks_shape = true;
		return true;
	}
	if (coordinates.in)
		lt_note(worker,
		    "a shape is in fractions of the image, so the predictions must be too; Potato's COCO export has pixels");
	if (is_box)
		lt_add_figures(&worker->answer, coordinates.in ? coordinates : region,
		    (const char *const[]){ "x", "y", "width", "height", NULL });
	else
		lt_add_points(&worker->answer, either(region, "coordinates", "points"));
	return end_shape(worker, region, is_box ? LT_BOX : LT_POLYGON, error);
}

/* Regions and segments are JSON inside a string. `is_read` says whether this was one of them. */
static bool add_data(
    struct lt_worker *worker, const struct lt_potato_entry *entry, bool *is_read, GError **error)
{
	struct lt_value data;
	const char *fault = lt_parse_value(&worker->inner, entry->value.text, &data);
	if (fault)
		return lt_refuse(worker, data, error, "'_data': %s", fault);
	struct lt_value segments = lt_value_member(data, "segments"),
	                regions = lt_value_is(data, LT_JSON_ARRAY) ? data : LT_NO_VALUE;
	*is_read = segments.in || regions.in;
	if (!*is_read)
		lt_note_on(worker, "left out an answer to %s, which holds neither regions nor segments",
		    entry->scheme);
	/* Beside its segments, a video may have tracks, key frames and labels of single frames. */
	struct lt_value recording = segments.in ? data : LT_NO_VALUE;
	LT_EACH_CHILD (key, recording) {
		if (lt_value_says(key, "segments") || lt_value_size(lt_value_under(key)) == 0)
			continue;
		lt_note_on(worker, "left out a recording's %s", lt_value_raw(key));
		worker->answer.lacks_shape = true;
	}
	LT_EACH_CHILD (segment, segments) {
		lt_add_figure(&worker->answer, either(segment, "start_time", "start"));
		lt_add_figure(&worker->answer, either(segment, "end_time", "end"));
		if (!end_shape(worker, segment, LT_SEGMENT, error))
			return false;
	}
	LT_EACH_CHILD (region, regions)
		if (!add_region(worker, region, error))
			return false;
	return true;
}

/* A trace is JSON under its scheme's own name, and the tables take it as it is. */
static struct lt_cell read_trace(struct lt_worker *worker, const struct lt_potato_entry *entry)
{
	static const char zero[] = "\"reward\":0";
	if (memmem(entry->value.text.at, entry->value.text.length, zero, strlen(zero)))
		lt_note(worker,
		    "a step has a 'reward' of 0, which counts as unmarked; if it means neutral, rename that key to 'label'");
	return entry->value;
}

/* Such as one row of a multirate, which is a question of its own. */
static void write_part(struct lt_worker *worker, struct lt_cells cells, const struct lt_potato_entry *entry)
{
	GString *schema = lt_worker_string(worker);
	lt_append(schema, entry->scheme);
	lt_append(schema, lt_text_of("."));
	lt_append(schema, entry->name);
	lt_note_on(worker, "a part of the scheme %s has a value of its own, so its schema is SCHEME.PART",
	    entry->scheme);
	cells.of[LT_SCHEMA] = (struct lt_cell){ lt_text_in(schema), LT_STRING };
	cells.of[LT_LABEL] = entry->value;
	lt_put_cells(worker, &cells);
}

bool lt_write_potato_scheme(struct lt_worker *worker, struct lt_cells cells,
    const struct lt_potato_entry *entries, size_t count, GError **error)
{
	static const char *const chosen[] = { "true", "on", NULL },
	                         *const holders[] = { "slider", "number", "select-one", NULL };
	struct lt_answer *answer = &worker->answer;
	struct lt_cell settled = lt_no_cell;
	bool is_answered = false, has_shapes = false;
	lt_answer_begin(answer);
	for (const struct lt_potato_entry *entry = entries; entry < entries + count; entry++) {
		struct lt_text name = entry->name, value = entry->value.text;
		if (lt_text_is(name, "_data")) {
			if (!add_data(worker, entry, &has_shapes, error))
				return false;
		} else if (lt_text_starts(name, "_") || lt_text_is(name, "free_response")) {
			lt_note_on(worker, "left out a scheme's %s", name);
		} else if (name.length == 0) {
			settled = entry->value;
		} else if (repeats_name(entry) || is_any_of(value, chosen)) {
			lt_answer_add_class(answer, (struct lt_cell){ name, LT_STRING });
		} else if (is_any_of(name, holders)) {
			lt_answer_add_class(answer, entry->value);
		} else if (lt_text_is(value, "false")) {
			is_answered = true;
		} else if (count == 1 && lt_text_equal(name, entry->scheme)) {
			settled = read_trace(worker, entry);
		} else {
			write_part(worker, cells, entry);
		}
	}
	/* Where old versions stored every option that was clicked, the export adds the final one with no
	 * name. */
	cells.of[LT_SCHEMA] = (struct lt_cell){ entries->scheme, LT_STRING };
	if (is_answered || has_shapes || answer->count > 0 || settled.type != LT_ABSENT) {
		cells.of[LT_LABEL] =
		    settled.type != LT_ABSENT ? settled : lt_worker_label(worker, has_shapes);
		lt_put_cells(worker, &cells);
	}
	return true;
}
