/* What is made of shapes once they are read. */
#include "libio/shapes.h"

#include "libio/hash.h"
#include "libio/number.h"

LtShapes *lt_shapes_new(void)
{
	LtShapes *shapes = g_new0(LtShapes, 1);
	shapes->fault = g_string_new(NULL);
	shapes->names = g_string_new(NULL);
	shapes->escaped = g_string_new(NULL);
	shapes->name = g_string_new(NULL);
	return shapes;
}

void lt_shapes_free(LtShapes *shapes)
{
	g_string_free(shapes->fault, TRUE);
	g_string_free(shapes->names, TRUE);
	g_string_free(shapes->escaped, TRUE);
	g_string_free(shapes->name, TRUE);
	g_free(shapes->as_json);
	g_free(shapes->list);
	g_free(shapes->numbers);
	lt_json_clear(&shapes->json);
	g_free(shapes);
}

void lt_shape_set_class(LtShapes *shapes, size_t place, struct lt_text canonical)
{
	shapes->list[place].name = shapes->names->len;
	lt_append(shapes->names, canonical);
	lt_append(shapes->names, (struct lt_text){ "", 1 });
}

static int in_canonical_order(const void *left, const void *right, void *names)
{
	const struct lt_named_shape *a = left, *b = right;
	int order = lt_compare_geometry(&a->shape, &b->shape);
	return order ? order : strcmp((char *)names + a->name, (char *)names + b->name);
}

/* Each # of the pattern stands for the next number. */
static void write_numbers(GString *out, const char *pattern, const double *numbers)
{
	for (; *pattern; pattern++)
		if (*pattern == '#')
			g_string_append(out, lt_format_number(*numbers++).text);
		else
			g_string_append_c(out, *pattern);
}

static void write_geometry(GString *out, const struct lt_shape *shape)
{
	static const char *const patterns[] = { [LT_BOX] = "\"bbox\":[#,#,#,#]",
		[LT_POLYGON] = "\"polygon\":[[#,#]",
		[LT_SEGMENT] = "\"start\":#,\"end\":#",
		[LT_CUBOID] = "\"center\":[#,#,#],\"size\":[#,#,#],\"rotation\":[#,#,#,#]",
		[LT_STEP] = "\"step\":#",
		[LT_BLANK_STEP] = "\"step\":#" };
	write_numbers(out, patterns[shape->form], shape->numbers);
	if (shape->form != LT_POLYGON)
		return;
	for (size_t i = 2; i < shape->count; i += 2)
		write_numbers(out, ",[#,#]", shape->numbers + i);
	g_string_append_c(out, ']');
}

void lt_shapes_write(LtShapes *shapes, GString *out)
{
	g_string_assign(out, shapes->kind == LT_NO_LABEL ? "" : "[");
	if (shapes->kind == LT_NO_LABEL)
		return;
	if (shapes->count > 1)
		qsort_r(shapes->list, shapes->count, sizeof *shapes->list, in_canonical_order,
		    shapes->names->str);
	for (size_t i = 0; i < shapes->count; i++) {
		g_string_append(out, i ? ",{\"label\":" : "{\"label\":");
		if (shapes->list[i].shape.form == LT_BLANK_STEP)
			g_string_append(out, "null");
		else
			lt_json_escape(out, lt_text_of(lt_shape_class(shapes, i)));
		g_string_append_c(out, ',');
		write_geometry(out, &shapes->list[i].shape);
		g_string_append_c(out, '}');
	}
	g_string_append_c(out, ']');
}

static uint64_t class_hash(const LtShapes *shapes, size_t place)
{
	return XXH3_64bits(lt_shape_class(shapes, place), strlen(lt_shape_class(shapes, place)));
}

uint64_t lt_shapes_digest(const LtShapes *shapes)
{
	uint64_t sum = 0;
	for (size_t i = 0; i < shapes->count; i++) {
		const struct lt_shape *shape = &shapes->list[i].shape;
		uint64_t hash = class_hash(shapes, i) + shape->form;
		for (size_t n = 0; n < shape->count; n++) {
			uint64_t words[2] = { GUINT64_TO_LE(hash) };
			memcpy(&words[1], &shape->numbers[n], sizeof words[1]);
			words[1] = GUINT64_TO_LE(words[1]);
			hash = XXH3_64bits(words, sizeof words);
		}
		sum += hash;
	}
	return sum;
}

struct lt_shape *lt_shapes_copy(const LtShapes *shapes)
{
	struct lt_shape *copy =
	    g_malloc(shapes->count * sizeof *copy + shapes->numbers_used * sizeof(double));
	double *numbers = shapes->count ? (double *)(copy + shapes->count) : NULL;
	for (size_t i = 0; i < shapes->count; i++) {
		copy[i] = shapes->list[i].shape;
		copy[i].label = class_hash(shapes, i);
		copy[i].numbers = memcpy(numbers, copy[i].numbers, copy[i].count * sizeof *numbers);
		numbers += copy[i].count;
	}
	return copy;
}

static const struct {
	enum lt_label_kind kind;
	const char *expected;
} families[LT_FAMILIES] = {
	[LT_REGIONS] = { LT_REGION_LIST,
	    "regions, each with 'label' and 'bbox' or 'polygon', such as [{\"label\": \"dog\", \"bbox\": [48, 240, 147, 131]}]" },
	[LT_SEGMENTS] = { LT_SEGMENT_LIST,
	    "segments, each with 'label', 'start' and 'end', such as [{\"label\": \"speech\", \"start\": 0.8, \"end\": 2.1}]" },
	[LT_OBJECTS3D] = { LT_CUBOID_LIST,
	    "cuboids, each with 'label', 'center' and 'size', such as [{\"label\": \"car\", \"center\": [12, 1, 0], \"size\": [4, 2, 1.5], \"yaw\": 0.1}]" },
	[LT_TRACES] = { LT_STEP_LIST,
	    "steps, each with 'step' and 'label', such as [{\"step\": 0, \"label\": \"correct\"}]" },
};

enum lt_family lt_family_of_kind(enum lt_label_kind kind)
{
	enum lt_family family = LT_REGIONS;
	while (family < LT_FAMILIES && families[family].kind != kind)
		family++;
	return family;
}

enum lt_label_kind lt_kind_of_family(enum lt_family family)
{
	return families[family].kind;
}

const char *lt_shapes_expected(enum lt_family family)
{
	return families[family].expected;
}
