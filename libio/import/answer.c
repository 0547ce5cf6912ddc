#include "libio/import/answer.h"

#include <math.h>

struct lt_answer lt_answer_new(void)
{
	return (struct lt_answer){ .list = g_string_new(NULL),
		.figures = g_array_new(FALSE, FALSE, sizeof(struct lt_figure)),
		.geometry = g_string_new(NULL) };
}

void lt_answer_clear(struct lt_answer *answer)
{
	g_string_free(answer->list, TRUE);
	g_array_unref(answer->figures);
	g_string_free(answer->geometry, TRUE);
}

void lt_answer_begin(struct lt_answer *answer)
{
	answer->list->len = answer->count = 0;
	answer->alone = lt_no_cell;
	answer->lacks_shape = false;
}

static void begin_part(struct lt_answer *answer, struct lt_cell alone)
{
	answer->alone = answer->count == 0 ? alone : lt_no_cell;
	lt_append(answer->list, (struct lt_text){ answer->count++ == 0 ? "[" : ",", 1 });
}

void lt_answer_add_class(struct lt_answer *answer, struct lt_cell class)
{
	if (class.text.length == 0)
		return;
	begin_part(answer, class);
	lt_json_escape(answer->list, class.text);
}

void lt_answer_add_shape(struct lt_answer *answer, struct lt_text class, struct lt_text geometry)
{
	begin_part(answer, lt_no_cell);
	lt_append(answer->list, lt_text_of("{\"label\":"));
	lt_json_escape(answer->list, class);
	lt_append(answer->list, geometry);
	lt_append(answer->list, lt_text_of("}"));
}

struct lt_cell lt_answer_end(struct lt_answer *answer, bool as_set)
{
	if (answer->count == 0 && answer->lacks_shape)
		return lt_no_cell;
	if (!as_set && (answer->count == 0 || answer->alone.type != LT_ABSENT))
		return answer->alone;
	lt_append(answer->list, lt_text_of(answer->count == 0 ? "[]" : "]"));
	return (struct lt_cell){ lt_text_in(answer->list), LT_LITERAL };
}

void lt_add_figure(struct lt_answer *answer, struct lt_value value)
{
	struct lt_figure figure = { .digits = lt_value_raw(value) };
	if (!lt_value_number(value, &figure.number))
		figure.number = NAN;
	g_array_append_val(answer->figures, figure);
}

void lt_add_figures(struct lt_answer *answer, struct lt_value object, const char *const *keys)
{
	for (; *keys; keys++)
		lt_add_figure(answer, lt_value_find(object, *keys));
}

void lt_add_points(struct lt_answer *answer, struct lt_value points)
{
	LT_EACH_CHILD (point, points) {
		if (lt_value_is(point, LT_JSON_ARRAY) && lt_value_size(point) == 2) {
			LT_EACH_CHILD (coordinate, point)
				lt_add_figure(answer, coordinate);
		} else {
			lt_add_figures(answer, point, (const char *const[]){ "x", "y", NULL });
		}
	}
}

static const char *check_figures(const GArray *figures, enum lt_form shape)
{
	static const char *const lacking[] = {
		[LT_BOX] = "a box needs four numbers: x, y, width and height",
		[LT_POLYGON] = "a polygon needs three or more points, each of two numbers",
		[LT_SEGMENT] = "a segment needs two numbers: its start and its end",
	};
	const struct lt_figure *figure = (const struct lt_figure *)figures->data;
	guint count = figures->len;
	bool complete =
	    shape == LT_POLYGON ? count >= 6 && count % 2 == 0 : count == (shape == LT_BOX ? 4 : 2);
	for (guint i = 0; complete && i < count; i++)
		complete = isfinite(figure[i].number);
	if (!complete)
		return lacking[shape];
	if (shape == LT_BOX && (figure[2].number < 0 || figure[3].number < 0))
		return "a box has a negative width or height";
	return shape == LT_SEGMENT && figure[1].number < figure[0].number ? "a segment ends before it starts"
	                                                                  : NULL;
}

const char *lt_end_geometry(struct lt_answer *answer, enum lt_form shape)
{
	static const struct {
		const char *opening, *before[2], *closing; /* before figures at even and odd places */
	} forms[] = {
		[LT_BOX] = { ",\"bbox\":[", { ",", "," }, "]" },
		[LT_POLYGON] = { ",\"polygon\":[[", { "],[", "," }, "]]" },
		[LT_SEGMENT] = { ",\"start\":", { "", ",\"end\":" }, "" },
	};
	const char *fault = check_figures(answer->figures, shape);
	GString *out = answer->geometry;
	out->len = 0;
	for (guint i = 0; !fault && i < answer->figures->len; i++) {
		const struct lt_figure *figure = &g_array_index(answer->figures, struct lt_figure, i);
		lt_append(out, lt_text_of(i == 0 ? forms[shape].opening : forms[shape].before[i % 2]));
		if (figure->digits.length > 0)
			lt_append(out, figure->digits);
		else
			g_string_append(out, lt_format_number(figure->number).text);
	}
	lt_append(out, lt_text_of(forms[shape].closing));
	g_array_set_size(answer->figures, 0);
	return fault;
}
