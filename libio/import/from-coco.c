/* COCO's annotations and detection results, as cocodataset.org/#format-data and #format-results give them. */
#include "libio/import/coco.h"

struct reading {
	LtCoco *coco;
	bool lists_only; /* the file is that of --images */
};

static bool read_listed(
    struct lt_worker *worker, struct lt_value object, enum lt_coco_kind kind, GError **error)
{
	const char *key = kind == LT_COCO_IMAGE ? lt_id_key(worker->asked, "id") : "name";
	const struct lt_coco_fact fact = { kind, lt_worker_line(worker, LT_NO_VALUE),
		lt_worker_name(worker, lt_value_member(object, "id")).text, lt_no_cell.text,
		lt_worker_name(worker, lt_value_find(object, key)).text, lt_no_cell.text };
	if (fact.id.length == 0 || fact.content.length == 0)
		return lt_refuse(worker, object, error, "the %s has no '%s'",
		    kind == LT_COCO_IMAGE ? "image" : "category", fact.id.length ? key : "id");
	lt_coco_pack(worker->out, &fact);
	return true;
}

static bool add_shape(struct lt_worker *worker, struct lt_coco_fact *fact, struct lt_value figures,
    enum lt_form shape, GError **error)
{
	LT_EACH_CHILD (figure, figures)
		lt_add_figure(&worker->answer, figure);
	const char *fault = lt_end_geometry(&worker->answer, shape);
	if (fault)
		return lt_refuse(
		    worker, figures, error, "'%s': %s", shape == LT_BOX ? "bbox" : "segmentation", fault);
	fact->content = lt_text_in(worker->answer.geometry);
	lt_coco_pack(worker->out, fact);
	return true;
}

static bool add_shapes(
    struct lt_worker *worker, struct lt_coco_fact *fact, struct lt_value object, GError **error)
{
	struct lt_value parts =
	    worker->asked->polygons ? lt_value_member(object, "segmentation") : LT_NO_VALUE;
	if (!lt_value_is(parts, LT_JSON_ARRAY) || lt_value_size(parts) == 0) {
		if (worker->asked->polygons)
			lt_note(worker, "an object has a mask or no polygon, so its box is used");
		return add_shape(worker, fact, lt_value_member(object, "bbox"), LT_BOX, error);
	}
	if (lt_value_size(parts) > 1)
		lt_note(worker, "an object has several polygons, and each becomes a shape");
	LT_EACH_CHILD (part, parts)
		if (!add_shape(worker, fact, part, LT_POLYGON, error))
			return false;
	return true;
}

static bool read_object(
    struct lt_worker *worker, struct lt_value object, enum lt_coco_kind kind, GError **error)
{
	struct lt_value score = lt_value_member(object, "score"), crowd = lt_value_member(object, "iscrowd");
	bool is_scored =
	    kind == LT_COCO_DETECTION || (worker->importer->predicts && !lt_value_is_null(score));
	struct lt_coco_fact fact = { kind, lt_worker_line(worker, LT_NO_VALUE),
		lt_worker_name(worker, lt_value_member(object, "image_id")).text,
		lt_worker_name(worker, lt_value_member(object, "category_id")).text, lt_no_cell.text,
		is_scored ? lt_value_raw(score) : lt_no_cell.text };
	if (fact.id.length == 0 || fact.category.length == 0)
		return lt_refuse(
		    worker, object, error, "expected an object with an 'image_id' and a 'category_id'");
	double number = 1;
	if (is_scored && !(lt_value_number(score, &number) && number >= 0 && number <= 1))
		return lt_refuse(worker, score, error, "a detection's 'score' must be a number from 0 to 1");
	if (!is_scored && !lt_value_is_null(score))
		lt_note(worker, "an annotation has a score; if a model made it, add --as predictions");

	if (number < worker->asked->min_score)
		lt_note(worker, "left out a detection that scores below --min-score");
	else if (lt_value_says(crowd, "1") || lt_value_says(crowd, "true"))
		lt_note(worker, "left out a crowd, which is a region of many objects");
	else
		return add_shapes(worker, &fact, object, error);
	lt_coco_pack(worker->out, &fact);
	return true;
}

static bool convert(
    struct lt_worker *worker, const struct lt_record *record, struct lt_value value, GError **error)
{
	const struct reading *reading = worker->importer->state;
	const char *section = record->section;
	if (!section && !record->key.at)
		return reading->lists_only
		    ? lt_refuse(worker, value, error, "--images takes a file of annotations, not of results")
		    : read_object(worker, value, LT_COCO_DETECTION, error);
	if (!section)
		return true;
	if (g_str_equal(section, "annotations"))
		return reading->lists_only || read_object(worker, value, LT_COCO_ANNOTATION, error);
	if (g_str_equal(section, "images"))
		return read_listed(worker, value, LT_COCO_IMAGE, error);
	return !g_str_equal(section, "categories") || read_listed(worker, value, LT_COCO_CATEGORY, error);
}

static bool collect(struct lt_importer *importer, const char *file, struct lt_text packed, GError **error)
{
	const struct reading *reading = importer->state;
	return lt_coco_collect(reading->coco, file, packed, error);
}

bool lt_from_coco(struct lt_importer *importer, GError **error)
{
	static const struct lt_json_format format = { { { "[{", "[" } }, convert, collect };
	const struct lt_file *images = importer->asked->images;
	g_autoptr(LtCoco) coco = lt_coco_new();
	struct reading reading = { coco, .lists_only = true };
	importer->state = &reading;
	bool ok = !images || lt_read_json(importer, images, &format, error);
	reading.lists_only = false;
	ok = ok && lt_read_all_json(importer, &format, error) && lt_coco_write(coco, importer, error);
	importer->state = NULL;
	return ok;
}
