#include <math.h>

#include "libio/import/label-studio.h"

/* A result of type `labels` may be on any kind of region, and only its keys tell which. */
static bool find_shape(struct lt_value value, struct lt_text type, enum lt_form *shape)
{
	if (lt_value_says(lt_value_member(value, "closed"), "false"))
		return false;
	if (lt_text_starts(type, "rectangle") || lt_value_member(value, "height").in)
		*shape = LT_BOX;
	else if (lt_text_starts(type, "polygon") || lt_value_member(value, "points").in)
		*shape = LT_POLYGON;
	else if (lt_value_is(lt_value_member(value, "start"), LT_JSON_PRIMITIVE))
		*shape = LT_SEGMENT;
	else
		return false;
	return true;
}

static bool is_among(struct lt_value type, const char *const *types)
{
	for (; *types; types++)
		if (lt_value_says(type, *types))
			return true;
	return false;
}

/* The key of a value's classes is mostly the result's type. */
static struct lt_value classes_of(struct lt_value value, struct lt_value type)
{
	LT_EACH_CHILD (key, value)
		if (lt_text_equal(lt_value_raw(key), lt_value_raw(type)) || lt_value_says(key, "labels") ||
		    lt_value_says(key, "selected"))
			return lt_value_under(key);
	return LT_NO_VALUE;
}

static bool recognize(struct lt_mark *mark, struct lt_value type)
{
	static const char *const of_items[] = { "choices", "rating", "number", "taxonomy", "pairwise", NULL },
	                         *const of_regions[] = { "rectanglelabels", "polygonlabels", "labels",
		                         "rectangle", "polygon", "timeserieslabels", NULL };
	if (!lt_value_is(mark->value, LT_JSON_OBJECT))
		return false;
	mark->classes = classes_of(mark->value, type);
	if (is_among(type, of_regions))
		return mark->is_shape = find_shape(mark->value, lt_value_raw(type), &mark->shape);
	/* A choice about one region repeats the region's place beside it. */
	return is_among(type, of_items) && mark->classes.in && !lt_value_member(mark->value, "x").in &&
	    !lt_value_member(mark->value, "points").in && !lt_value_member(mark->value, "start").in;
}

/* Whether a result that is left out is a region, and may be part of the answer. */
static bool is_drawn(const struct lt_mark *mark, struct lt_value type, const char *control)
{
	static const char *const tools[] = { "brush", "ellipse", "keypoint", "polygon", "videorectangle",
		NULL };
	struct lt_text name = lt_value_raw(type);
	return (is_among(type, tools) || memmem(name.at, name.length, "labels", strlen("labels"))) &&
	    (!control || lt_text_equal(mark->control, lt_text_of(control)));
}

/* With a drawing tool apart from the labels, a region is a bare result and a labelled one, side by side. */
static bool is_bare_twin(const struct lt_mark *bare, const struct lt_mark *other)
{
	if (!bare->is_shape || bare->classes.in || !other->is_shape || !other->classes.in)
		return false;
	struct lt_text id = lt_value_raw(lt_value_member(bare->result, "id"));
	return id.length > 0 && lt_text_equal(id, lt_value_raw(lt_value_member(other->result, "id")));
}

static int by_control(const void *left, const void *right)
{
	return lt_order_of_texts(
	    ((const struct lt_mark *)left)->control, ((const struct lt_mark *)right)->control);
}

bool lt_find_marks(struct lt_worker *worker, struct lt_value results, GError **error)
{
	if (!worker->parts)
		worker->parts = g_array_new(FALSE, FALSE, sizeof(struct lt_mark));
	GArray *marks = g_array_set_size(worker->parts, 0);
	LT_EACH_CHILD (result, results) {
		struct lt_value type = lt_value_member(result, "type");
		struct lt_mark mark = { lt_worker_name(worker, lt_value_member(result, "from_name")).text,
			result, .value = lt_value_member(result, "value") };
		if (!type.in)
			return lt_refuse(worker, result, error, "a result has no 'type'");
		if (!recognize(&mark, type)) {
			lt_note_on(worker,
			    "left out a result of type %s, which cannot be scored as it is used",
			    lt_value_raw(type));
			worker->answer.lacks_shape |= is_drawn(&mark, type, worker->asked->control);
			continue;
		}
		if (mark.is_shape && lt_value_is(lt_value_member(result, "item_index"), LT_JSON_PRIMITIVE) &&
		    !lt_text_is(lt_value_raw(lt_value_member(result, "item_index")), "null"))
			return lt_refuse(worker, result, error,
			    "this shape is on one of a task's several images (item_index), and a label has one image; make a task for each");
		if (mark.control.length == 0)
			return lt_refuse(worker, result, error, "a result has no 'from_name'");
		struct lt_mark *last =
		    marks->len ? &g_array_index(marks, struct lt_mark, marks->len - 1) : NULL;
		if (last && is_bare_twin(last, &mark))
			*last = mark;
		else if (!last || !is_bare_twin(&mark, last))
			g_array_append_val(marks, mark);
	}
	g_array_sort(marks, by_control); /* which is stable */
	return true;
}

/* A box is turned clockwise about its first corner, so it becomes a polygon. */
static void turn(GArray *figures, double degrees)
{
	struct lt_figure *figure = (struct lt_figure *)g_array_set_size(figures, 8)->data;
	double x = figure[0].number, y = figure[1].number, width = figure[2].number,
	       height = figure[3].number;
	double cosine = cos(degrees * G_PI / 180), sine = sin(degrees * G_PI / 180);
	const double corners[4][2] = { { 0, 0 }, { width, 0 }, { width, height }, { 0, height } };
	for (size_t i = 0; i < 4; i++) {
		figure[2 * i].number = x + corners[i][0] * cosine - corners[i][1] * sine;
		figure[2 * i + 1].number = y + corners[i][0] * sine + corners[i][1] * cosine;
	}
}

/* Regions are in percent of the image's width and height. */
static const char *place_in_image(struct lt_worker *worker, const struct lt_mark *mark)
{
	GArray *figures = worker->answer.figures;
	bool fractions = worker->asked->fractions;
	double size[2] = { 1, 1 }, degrees = 0;
	bool is_turned = mark->shape == LT_BOX &&
	    lt_value_number(lt_value_member(mark->value, "rotation"), &degrees) && degrees != 0 &&
	    g_array_index(figures, struct lt_figure, 2).number >= 0 &&
	    g_array_index(figures, struct lt_figure, 3).number >= 0;
	if ((is_turned || !fractions) &&
	    !(lt_value_number(lt_value_member(mark->result, "original_width"), &size[0]) &&
	        lt_value_number(lt_value_member(mark->result, "original_height"), &size[1]) && size[0] > 0 &&
	        size[1] > 0))
		return is_turned
		    ? "a rotated box needs the image's 'original_width' and 'original_height'"
		    : "a region has no 'original_width' and 'original_height' to give it in pixels; add --fractions";
	for (guint i = 0; i < figures->len; i++)
		g_array_index(figures, struct lt_figure, i).number *= size[i % 2] / 100;
	if (is_turned)
		turn(figures, degrees);
	const double grain = fractions ? 1e8 : 1e4;
	for (guint i = 0; i < figures->len; i++) {
		struct lt_figure *figure = &g_array_index(figures, struct lt_figure, i);
		double number = fractions ? figure->number / size[i % 2] : figure->number;
		/* Adding 0 takes the sign off a negative zero. */
		*figure = (struct lt_figure){ round(number * grain) / grain + 0.0, lt_no_cell.text };
	}
	return lt_end_geometry(&worker->answer, is_turned ? LT_POLYGON : mark->shape);
}

static const char *read_geometry(struct lt_worker *worker, const struct lt_mark *mark)
{
	struct lt_answer *answer = &worker->answer;
	if (mark->shape == LT_SEGMENT) {
		lt_add_figures(answer, mark->value, (const char *const[]){ "start", "end", NULL });
		return lt_end_geometry(answer, LT_SEGMENT);
	}
	if (mark->shape == LT_BOX)
		lt_add_figures(
		    answer, mark->value, (const char *const[]){ "x", "y", "width", "height", NULL });
	else
		lt_add_points(answer, lt_value_member(mark->value, "points"));
	return place_in_image(worker, mark);
}

/* A taxonomy's class is a path. */
static struct lt_cell class_of(struct lt_worker *worker, struct lt_value class)
{
	if (!lt_value_is(class, LT_JSON_ARRAY))
		return lt_worker_cell(worker, class);
	GString *path = lt_worker_string(worker);
	LT_EACH_CHILD (step, class) {
		lt_append(path, lt_text_of(path->len ? "/" : ""));
		lt_append(path, lt_worker_cell(worker, step).text);
	}
	return (struct lt_cell){ lt_text_in(path), LT_STRING };
}

bool lt_add_mark(struct lt_worker *worker, const struct lt_mark *mark, GError **error)
{
	struct lt_answer *answer = &worker->answer;
	const char *fault = mark->is_shape ? read_geometry(worker, mark) : NULL;
	if (fault)
		return lt_refuse(worker, mark->result, error, "%s", fault);
	bool is_list = lt_value_is(mark->classes, LT_JSON_ARRAY);
	struct lt_value class = is_list ? lt_value_first(mark->classes) : mark->classes;
	if (mark->is_shape && !class.in)
		lt_answer_add_shape(answer, mark->control, lt_text_in(answer->geometry));
	for (; class.in; class = is_list ? lt_value_next(mark->classes, class) : LT_NO_VALUE) {
		if (mark->is_shape)
			lt_answer_add_shape(
			    answer, class_of(worker, class).text, lt_text_in(answer->geometry));
		else
			lt_answer_add_class(answer, class_of(worker, class));
	}
	return true;
}
