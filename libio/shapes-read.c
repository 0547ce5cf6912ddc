/* Reading a structured label from its tokens. Every row of predictions comes through here. */
#include <math.h>

#include "libio/geos.h"
#include "libio/literal.h"
#include "libio/number.h"
#include "libio/shapes.h"

/* The product of three must stay finite. */
static const double largest = 1e30;

/* Those up to LAST_MARK tell the family, and the first that a shape has decides. */
enum key {
	CENTER,
	BBOX,
	POLYGON,
	START,
	END,
	STEP,
	STEP_INDEX,
	REWARD,
	CORRECTNESS,
	LAST_MARK = CORRECTNESS,
	LABEL,
	INDEX,
	SIZE,
	ROTATION,
	YAW,
	COORDINATES,
	STEPS,
	KEYS
};

#define KEY(name, kind)                          \
	{                                        \
		{ name, sizeof(name) - 1 }, kind \
	}
static const struct {
	struct lt_text name;
	enum lt_label_kind kind;
} keys[KEYS] = { KEY("center", LT_CUBOID_LIST), KEY("bbox", LT_REGION_LIST), KEY("polygon", LT_REGION_LIST),
	KEY("start", LT_SEGMENT_LIST), KEY("end", LT_SEGMENT_LIST), KEY("step", LT_STEP_LIST),
	KEY("step_index", LT_STEP_LIST), KEY("reward", LT_STEP_LIST), KEY("correctness", LT_STEP_LIST),
	KEY("label", LT_NO_LABEL), KEY("index", LT_NO_LABEL), KEY("size", LT_NO_LABEL),
	KEY("rotation", LT_NO_LABEL), KEY("yaw", LT_NO_LABEL), KEY("coordinates", LT_NO_LABEL),
	KEY("steps", LT_NO_LABEL) };

/* The object at hand. */
struct reader {
	LtShapes *shapes;
	struct lt_text text;
	const struct lt_token *value[KEYS]; /* NULL for a key that is absent or null */
	unsigned seen, twice;               /* a bit for each key */
	struct lt_shape *shape;
	const struct lt_token *object;
};

G_GNUC_PRINTF(2, 3) static bool fail(const struct reader *reader, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	g_string_printf(reader->shapes->fault,
	    "%s %zu of the label: ", reader->shapes->meant == LT_STEP_LIST ? "entry" : "shape",
	    reader->shapes->count + 1);
	g_string_append_vprintf(reader->shapes->fault, format, arguments);
	va_end(arguments);
	return false;
}

static bool reject(const struct reader *reader, enum key key, const char *expected)
{
	if (!reader->value[key])
		return fail(reader, "the key '%s' is missing", keys[key].name.at);
	g_autofree char *got = lt_quote(lt_token_text(reader->text, reader->value[key]));
	return fail(reader, "'%s' must be %s, not %s%s", keys[key].name.at, expected,
	    reader->value[key]->type == LT_JSON_STRING ? "the text " : "", got);
}

/* Unrolled, each comparison is with constants. */
LT_INLINE enum key key_named(struct lt_text name)
{
#pragma GCC unroll 16
	for (enum key key = 0; key < KEYS; key++)
		if (lt_text_equal(keys[key].name, name))
			return key;
	return KEYS;
}

static void add_members(struct reader *reader, const struct lt_token *object)
{
	const struct lt_token *name = object + 1;
	for (unsigned left = object->size; left > 0; left--, name += 1 + name[1].span) {
		enum key key = key_named(lt_token_text(reader->text, name));
		if (key == KEYS)
			continue;
		reader->twice |= reader->seen & 1U << key;
		reader->seen |= 1U << key;
		bool is_null = name[1].type == LT_JSON_PRIMITIVE && reader->text.at[name[1].start] == 'n';
		reader->value[key] = is_null ? NULL : name + 1;
	}
}

static void find_members(struct reader *reader, const struct lt_token *object)
{
	reader->object = object;
	reader->seen = reader->twice = 0;
#pragma GCC unroll 16 /* as a memset, this would be the slowest step of a box */
	for (enum key key = 0; key < KEYS; key++)
		reader->value[key] = NULL;
	if (object->type == LT_JSON_OBJECT)
		add_members(reader, object);
	/* Potato keeps a cuboid's numbers one level down. */
	if (reader->value[COORDINATES] && reader->value[COORDINATES]->type == LT_JSON_OBJECT)
		add_members(reader, reader->value[COORDINATES]);
}

LT_INLINE bool read_number(const struct reader *reader, const struct lt_token *token, double *number)
{
	if (!token || token->type != LT_JSON_PRIMITIVE ||
	    !lt_parse_number(lt_token_text(reader->text, token), number))
		return false;
	*number += 0.0; /* -0 is 0 */
	return fabs(*number) <= largest;
}

static bool read_array(
    const struct reader *reader, const struct lt_token *array, unsigned count, double *numbers)
{
	bool read = array && array->type == LT_JSON_ARRAY && array->size == count;
	for (unsigned i = 0; read && i < count; i++)
		read = read_number(reader, array + 1 + i, &numbers[i]);
	return read;
}

static bool read_scalar(const struct reader *reader, enum key key, double *number)
{
	return read_number(reader, reader->value[key], number) ||
	    reject(reader, key, "a finite number up to 1e30");
}

static bool take(const struct reader *reader, enum lt_form form, size_t count)
{
	reader->shape->form = form;
	reader->shape->count = count;
	return true;
}

static bool read_box(const struct reader *reader, double *n)
{
	double angle = 0;
	if (!reader->value[BBOX])
		return fail(reader, "the key 'bbox' or 'polygon' is missing");
	if (!read_array(reader, reader->value[BBOX], 4, n))
		return reject(reader, BBOX, "[x, y, width, height], in finite numbers up to 1e30");
	if (n[2] < 0 || n[3] < 0)
		return fail(reader, "the box has a negative width or height");
	if (reader->value[ROTATION] && !(read_number(reader, reader->value[ROTATION], &angle) && angle == 0))
		return fail(reader, "a box cannot have a 'rotation'; give its corners as a 'polygon'");
	return take(reader, LT_BOX, 4);
}

static int compare_corners(const double *a, const double *b)
{
	return a[0] != b[0] ? (a[0] < b[0] ? -1 : 1) : (a[1] > b[1]) - (a[1] < b[1]);
}

static void reverse_corners(double *n, size_t from, size_t to)
{
	for (; from + 1 < to; from++, to--) {
		double first[2] = { n[2 * from], n[2 * from + 1] };
		memcpy(n + 2 * from, n + 2 * (to - 1), sizeof first);
		memcpy(n + 2 * (to - 1), first, sizeof first);
	}
}

/* An outline starts at its lowest corner, and goes on to the lower of that one's neighbours. */
static void orient(double *n, size_t corners)
{
	size_t lowest = 0;
	for (size_t i = 1; i < corners; i++)
		lowest = compare_corners(n + 2 * i, n + 2 * lowest) < 0 ? i : lowest;
	reverse_corners(n, 0, lowest);
	reverse_corners(n, lowest, corners);
	reverse_corners(n, 0, corners);
	if (corners > 2 && compare_corners(n + 2, n + 2 * (corners - 1)) > 0)
		reverse_corners(n, 1, corners);
}

static bool read_polygon(const struct reader *reader, double *n)
{
	static const char expected[] = "three or more points [x, y], in finite numbers up to 1e30";
	const struct lt_token *points = reader->value[POLYGON];
	if (points->type != LT_JSON_ARRAY || points->size < 3)
		return reject(reader, POLYGON, expected);
	if (points->size > LT_MAX_CORNERS)
		return fail(reader, "the polygon has more points than the limit of %d", LT_MAX_CORNERS);
	size_t corners = 0;
	for (size_t i = 0; i < points->size; i++) {
		double *corner = n + 2 * corners;
		if (!read_array(reader, points + 1 + 3 * i, 2, corner))
			return reject(reader, POLYGON, expected);
		corners += corners == 0 || compare_corners(corner, corner - 2) != 0;
	}
	corners -= corners > 1 && compare_corners(n, n + 2 * (corners - 1)) == 0;
	orient(n, corners);
	/* A point or a line must still be written as a polygon. */
	for (; corners < 3; corners++)
		memcpy(n + 2 * corners, n, 2 * sizeof *n);
	take(reader, LT_POLYGON, 2 * corners);
	if (!(reader->shape->geos = lt_geos()))
		return fail(
		    reader, "polygons need GEOS 3.11 or later, and " LT_GEOS_FILE " cannot be loaded");
	return lt_polygon_is_sound(reader->shape) || fail(reader, "the polygon crosses or touches itself");
}

static bool read_segment(const struct reader *reader, double *n)
{
	if (!read_scalar(reader, START, &n[0]) || !read_scalar(reader, END, &n[1]))
		return false;
	if (n[1] < n[0])
		return fail(reader, "its end, %s, is before its start, %s", lt_format_number(n[1]).text,
		    lt_format_number(n[0]).text);
	return take(reader, LT_SEGMENT, 2);
}

static bool read_rotation(const struct reader *reader, double *q)
{
	double yaw = 0;
	if (reader->value[YAW] && reader->value[ROTATION])
		return fail(reader, "give 'rotation' or 'yaw', not both");
	if (reader->value[YAW] && !read_scalar(reader, YAW, &yaw))
		return false;
	memcpy(q, (double[]){ 0, 0, sin(yaw / 2), cos(yaw / 2) }, 4 * sizeof *q);
	if (reader->value[ROTATION] &&
	    !(read_array(reader, reader->value[ROTATION], 4, q) &&
	        fabs(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] - 1) < 0.05))
		return reject(reader, ROTATION, "a quaternion [x, y, z, w] of length 1");
	/* A quaternion and its negative are one rotation. */
	double sign = copysign(1, q[3] != 0 ? q[3] : q[2] != 0 ? q[2] : q[1] != 0 ? q[1] : q[0]);
	for (size_t i = 0; i < 4; i++)
		q[i] = sign * q[i] + 0.0;
	return true;
}

static bool read_cuboid(const struct reader *reader, double *n)
{
	double *size = n + LT_CUBOID_SIZE;
	if (!read_array(reader, reader->value[CENTER], 3, n))
		return reject(reader, CENTER, "[x, y, z], in finite numbers up to 1e30");
	if (!read_array(reader, reader->value[SIZE], 3, size))
		return reject(reader, SIZE, "[length, width, height], in finite numbers up to 1e30");
	if (size[0] < 0 || size[1] < 0 || size[2] < 0)
		return fail(reader, "the cuboid has a negative size");
	return read_rotation(reader, n + LT_CUBOID_ROTATION) && take(reader, LT_CUBOID, LT_CUBOID_NUMBERS);
}

/* The first of three names for one thing that the object has; or else the first. */
static enum key first_seen(const struct reader *reader, enum key usual, enum key second, enum key third)
{
	return reader->seen & 1U << usual ? usual
	    : reader->seen & 1U << second ? second
	    : reader->seen & 1U << third  ? third
	                                  : usual;
}

/* Most classes are, and such a word is canonical as it stands. */
static bool is_small_letters(struct lt_text text)
{
	bool all = true;
	for (size_t i = 0; i < text.length; i++)
		all &= text.at[i] >= 'a' && text.at[i] <= 'z';
	return all;
}

/* Leaves the class in shapes->name. */
static bool read_class(const struct reader *reader, enum key key)
{
	const struct lt_token *token = reader->value[key];
	LtShapes *shapes = reader->shapes;
	if (!token ||
	    (token->type != LT_JSON_STRING &&
	        (token->type != LT_JSON_PRIMITIVE || lt_is_not_finite(lt_token_text(reader->text, token)))))
		return reject(reader, key, "a word or a finite number");
	struct lt_text text = lt_token_text(reader->text, token);
	if (is_small_letters(text)) {
		shapes->name->len = 0;
		lt_append(shapes->name, text);
		return true;
	}
	if (memchr(text.at, '\\', text.length)) {
		shapes->escaped->len = 0;
		lt_json_unescape(shapes->escaped, text);
		text = lt_text_in(shapes->escaped);
	}
	lt_class_canonical(text, shapes->name);
	return true;
}

static bool read_step(const struct reader *reader, double *n)
{
	enum key number = first_seen(reader, STEP, STEP_INDEX, INDEX),
	         class = first_seen(reader, LABEL, CORRECTNESS, REWARD);
	GString *name = reader->shapes->name;
	if (!read_number(reader, reader->value[number], n) || *n < 0 || *n > 1e15 || *n != floor(*n))
		return reject(reader, number, "a whole number from 0 up");
	bool is_null = reader->seen & 1U << class && !reader->value[class];
	if (!is_null && !read_class(reader, class))
		return false;
	/* Potato leaves a reward of 0 on a step that nobody marked. */
	if (is_null || (class == REWARD && g_str_equal(name->str, "0")))
		g_string_truncate(name, 0);
	return take(reader, name->len ? LT_STEP : LT_BLANK_STEP, 1);
}

static bool read_shape(struct reader *reader, const struct lt_token *object)
{
	LtShapes *shapes = reader->shapes;
	if (reader->object != object)
		find_members(reader, object);
	double *n = shapes->numbers + shapes->numbers_used;
	reader->shape = &shapes->list[shapes->count].shape;
	*reader->shape = (struct lt_shape){ .numbers = n };
	if (object->type != LT_JSON_OBJECT)
		return fail(reader, "it is not a JSON object");
	if (reader->twice)
		return fail(reader, "the key '%s' comes twice", keys[__builtin_ctz(reader->twice)].name.at);
	if (shapes->meant == LT_STEP_LIST)
		return read_step(reader, n);
	bool read = shapes->meant == LT_CUBOID_LIST ? read_cuboid(reader, n)
	    : shapes->meant == LT_SEGMENT_LIST      ? read_segment(reader, n)
	    : reader->value[POLYGON]                ? read_polygon(reader, n)
	                                            : read_box(reader, n);
	return read && read_class(reader, LABEL) &&
	    (shapes->name->len > 0 || fail(reader, "its 'label' is empty"));
}

static enum lt_label_kind kind_by_keys(struct reader *reader, const struct lt_token *array)
{
	const struct lt_token *object = array + 1;
	for (unsigned left = array->size; left > 0; left--, object += object->span) {
		find_members(reader, object);
		/* A box may say where its centre is. */
		bool is_region = !reader->value[SIZE] && (reader->value[BBOX] || reader->value[POLYGON]);
		for (enum key key = is_region ? BBOX : 0; key <= LAST_MARK; key++)
			if (reader->value[key])
				return keys[key].kind;
	}
	return LT_NO_LABEL;
}

static enum lt_label_kind kind_by_words(struct lt_text text)
{
	for (enum key key = 0; key <= LAST_MARK; key++) {
		g_autofree char *as_json = g_strdup_printf("\"%s\"", keys[key].name.at),
		                *as_python = g_strdup_printf("'%s'", keys[key].name.at);
		if (memmem(text.at, text.length, as_json, strlen(as_json)) ||
		    memmem(text.at, text.length, as_python, strlen(as_python)))
			return keys[key].kind;
	}
	return LT_NO_LABEL;
}

static int by_step(const void *left, const void *right)
{
	return lt_compare_geometry(
	    &((const struct lt_named_shape *)left)->shape, &((const struct lt_named_shape *)right)->shape);
}

static enum lt_label_kind check_steps(LtShapes *shapes)
{
	qsort(shapes->list, shapes->count, sizeof *shapes->list, by_step);
	bool labelled = false;
	for (size_t i = 0; i < shapes->count; i++) {
		const struct lt_shape *step = &shapes->list[i].shape;
		if (i > 0 && step->numbers[0] == shapes->list[i - 1].shape.numbers[0]) {
			g_string_printf(shapes->fault, "the label has step %s twice",
			    lt_format_number(step->numbers[0]).text);
			return LT_STRUCTURE;
		}
		labelled = labelled || step->form == LT_STEP;
	}
	return labelled ? LT_STEP_LIST : LT_NO_LABEL;
}

static enum lt_label_kind read_list(struct reader *reader, const struct lt_token *array)
{
	LtShapes *shapes = reader->shapes;
	size_t count = (size_t)array->size;
	if (count == 0)
		return LT_SET;
	if (count > LT_MAX_SHAPES) {
		g_string_printf(
		    shapes->fault, "the label has more shapes or steps than the limit of %d", LT_MAX_SHAPES);
		return LT_STRUCTURE;
	}
	if (count > shapes->list_room)
		shapes->list = g_renew(struct lt_named_shape, shapes->list, shapes->list_room = count);
	/* A whole shape has more tokens than numbers. */
	if (array->span + LT_CUBOID_NUMBERS > shapes->numbers_room)
		shapes->numbers =
		    g_renew(double, shapes->numbers, shapes->numbers_room = array->span + LT_CUBOID_NUMBERS);
	for (const struct lt_token *object = array + 1; shapes->count < count; object += object->span) {
		if (!read_shape(reader, object))
			return LT_STRUCTURE;
		shapes->numbers_used += reader->shape->count;
		lt_shape_set_class(shapes, shapes->count++, lt_text_in(shapes->name));
	}
	return shapes->meant == LT_STEP_LIST ? check_steps(shapes) : shapes->meant;
}

bool lt_may_be_shapes(struct lt_text text)
{
	if (lt_text_starts(text, "["))
		return lt_text_starts(lt_text_trim(lt_text_after(text, 1)), "{");
	return lt_text_starts(text, "{") &&
	    memmem(text.at, text.length, keys[STEPS].name.at, keys[STEPS].name.length);
}

static void forget(LtShapes *shapes)
{
	shapes->count = shapes->numbers_used = shapes->names->len = 0;
	lt_extend_to(shapes->fault, shapes->fault->str);
	g_clear_pointer(&shapes->as_json, g_free);
	shapes->kind = LT_STRUCTURE;
	shapes->meant = LT_NO_LABEL;
}

static bool read_tokens(LtShapes *shapes, struct lt_text text, const struct lt_token *array)
{
	struct reader reader; /* find_members sets the rest */
	reader.shapes = shapes;
	reader.text = text;
	reader.object = NULL;
	/* Potato wraps the steps of a trace in an object. */
	bool wrapped = array->type == LT_JSON_OBJECT;
	if (wrapped) {
		find_members(&reader, array);
		array = reader.value[STEPS];
		if (!array || array->type != LT_JSON_ARRAY)
			return false;
	}
	shapes->meant = array->size == 0 ? LT_STEP_LIST : kind_by_keys(&reader, array);
	if (shapes->meant != LT_NO_LABEL)
		shapes->kind = read_list(&reader, array);
	return shapes->meant != LT_NO_LABEL;
}

bool lt_shapes_read_parsed(LtShapes *shapes, struct lt_text text, const struct lt_json *json)
{
	forget(shapes);
	return read_tokens(shapes, text, json->tokens);
}

bool lt_shapes_read(LtShapes *shapes, struct lt_text text)
{
	forget(shapes);
	if (!lt_may_be_shapes(text))
		return false;
	const char *fault = lt_json_parse(&shapes->json, text);
	if (fault && (shapes->as_json = lt_literal_as_json(text))) {
		text = lt_text_of(shapes->as_json);
		fault = lt_json_parse(&shapes->json, text);
	}
	if (!fault)
		return read_tokens(shapes, text, shapes->json.tokens);
	shapes->meant = kind_by_words(text);
	if (shapes->meant != LT_NO_LABEL)
		g_string_printf(shapes->fault,
		    "the label has shapes, but %s; from Python, write them with json.dumps", fault);
	return shapes->meant != LT_NO_LABEL;
}
