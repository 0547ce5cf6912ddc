#include "libio/import/coco.h"

enum { WRITTEN_BYTES = 256 << 10 };

/* An image or a category. */
struct thing {
	char *id;
	const char *name; /* NULL until it has been listed */
	const char *file; /* where it was first mentioned */
	size_t line;
	guint first, last; /* an image's shapes, counted from 1 */
};

struct things {
	const char *noun;
	GPtrArray *all;
	GHashTable *by_id;
	struct thing *latest;
	size_t listed;
};

struct shape {
	const struct thing *category;
	const char *geometry; /* the score's digits follow its NUL */
	guint next;
};

struct lt_coco {
	struct things images, categories;
	GArray *shapes;
	GStringChunk *strings;
	bool has_annotations, has_detections;
};

/* Each text gains a NUL, and the geometry and the score lie side by side. */
void lt_coco_pack(GString *out, const struct lt_coco_fact *fact)
{
	const struct lt_text texts[] = { fact->id, fact->category, fact->content, fact->score };
	lt_append(out, (struct lt_text){ (const char *)fact, sizeof *fact });
	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
		lt_append(out, texts[i]);
		lt_append(out, (struct lt_text){ "", 1 });
	}
}

static struct lt_coco_fact unpack(struct lt_text *packed)
{
	struct lt_coco_fact fact;
	memcpy(&fact, packed->at, sizeof fact);
	*packed = lt_text_after(*packed, sizeof fact);
	struct lt_text *texts[] = { &fact.id, &fact.category, &fact.content, &fact.score };
	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
		texts[i]->at = packed->at;
		*packed = lt_text_after(*packed, texts[i]->length + 1);
	}
	return fact;
}

static struct things new_things(const char *noun)
{
	return (struct things){ noun, g_ptr_array_new_with_free_func(g_free),
		.by_id = g_hash_table_new(g_str_hash, g_str_equal) };
}

LtCoco *lt_coco_new(void)
{
	LtCoco *coco = g_new(LtCoco, 1);
	*coco = (LtCoco){ new_things("image"), new_things("category"),
		g_array_new(FALSE, FALSE, sizeof(struct shape)), .strings = g_string_chunk_new(64 << 10) };
	return coco;
}

void lt_coco_free(LtCoco *coco)
{
	g_ptr_array_unref(coco->images.all);
	g_hash_table_unref(coco->images.by_id);
	g_ptr_array_unref(coco->categories.all);
	g_hash_table_unref(coco->categories.by_id);
	g_array_unref(coco->shapes);
	g_string_chunk_free(coco->strings);
	g_free(coco);
}

static struct thing *mention(
    LtCoco *coco, struct things *things, const char *id, const char *file, size_t line)
{
	struct thing *thing = things->latest;
	if (!thing || !g_str_equal(thing->id, id))
		thing = g_hash_table_lookup(things->by_id, id);
	if (!thing) {
		thing = g_new(struct thing, 1);
		*thing =
		    (struct thing){ g_string_chunk_insert(coco->strings, id), .file = file, .line = line };
		g_ptr_array_add(things->all, thing);
		g_hash_table_insert(things->by_id, thing->id, thing);
	}
	return things->latest = thing;
}

/* Files may share their categories. But tools number each file's images from 1, so those would be mixed up.
 */
static bool list(LtCoco *coco, const char *file, const struct lt_coco_fact *fact, GError **error)
{
	struct things *things = fact->kind == LT_COCO_IMAGE ? &coco->images : &coco->categories;
	struct thing *thing = mention(coco, things, fact->id.at, file, fact->line);
	if (thing->name && (fact->kind == LT_COCO_IMAGE || !g_str_equal(thing->name, fact->content.at))) {
		g_autofree char *id = lt_quote(fact->id);
		return lt_fail(error,
		    "%s:%zu: %s %s is listed twice; import each file of annotations by itself", file,
		    fact->line, things->noun, id);
	}
	thing->name = g_string_chunk_insert(coco->strings, fact->content.at);
	things->listed++;
	return true;
}

static bool add_shape(LtCoco *coco, const char *file, const struct lt_coco_fact *fact, GError **error)
{
	*(fact->kind == LT_COCO_DETECTION ? &coco->has_detections : &coco->has_annotations) = true;
	if (coco->has_detections && coco->has_annotations)
		return lt_fail(error,
		    "%s:%zu: annotations and results cannot be in one table; give the annotations as --images",
		    file, fact->line);
	struct thing *image = mention(coco, &coco->images, fact->id.at, file, fact->line);
	if (fact->content.length == 0)
		return true;
	const struct shape shape = { mention(coco, &coco->categories, fact->category.at, file, fact->line),
		g_string_chunk_insert_len(
		    coco->strings, fact->content.at, (gssize)(fact->content.length + 1 + fact->score.length)),
		0 };
	guint number = g_array_append_val(coco->shapes, shape)->len;
	*(image->last ? &g_array_index(coco->shapes, struct shape, image->last - 1).next : &image->first) =
	    number;
	image->last = number;
	return true;
}

bool lt_coco_collect(LtCoco *coco, const char *file, struct lt_text packed, GError **error)
{
	while (packed.length > 0) {
		const struct lt_coco_fact fact = unpack(&packed);
		if (!(fact.kind <= LT_COCO_CATEGORY ? list : add_shape)(coco, file, &fact, error))
			return false;
	}
	return true;
}

static bool check_listed(const struct things *things, GError **error)
{
	for (guint i = 0; things->listed > 0 && i < things->all->len; i++) {
		const struct thing *thing = things->all->pdata[i];
		if (thing->name)
			continue;
		g_autofree char *id = lt_quote(lt_text_of(thing->id));
		return lt_fail(error, "%s:%zu: %s %s is not among those listed", thing->file, thing->line,
		    things->noun, id);
	}
	return true;
}

static const char *name_of(const struct thing *thing)
{
	return thing->name ? thing->name : thing->id;
}

/* An image's confidence is its lowest score, and 0 if nothing was found in it. */
static void write_image(const LtCoco *coco, struct lt_worker *worker, const struct thing *image)
{
	struct lt_cells cells = lt_usual_cells(worker->asked);
	cells.of[LT_ID] = lt_string_cell(name_of(image));
	cells.of[LT_CONFIDENCE] = image->first ? lt_no_cell : (struct lt_cell){ lt_text_of("0"), LT_LITERAL };
	GString *geometry = worker->answer.geometry;
	double lowest = 2, number;
	lt_answer_begin(&worker->answer);
	for (guint next = image->first; next;) {
		const struct shape *shape = &g_array_index(coco->shapes, struct shape, next - 1);
		geometry->len = 0;
		lt_append(geometry, lt_text_of(shape->geometry));
		struct lt_text score = lt_text_of(shape->geometry + geometry->len + 1);
		if (lt_parse_number(score, &number)) {
			lt_append(geometry, lt_text_of(",\"score\":"));
			lt_append(geometry, score);
			if (number < lowest)
				cells.of[LT_CONFIDENCE] = (struct lt_cell){ score, LT_LITERAL };
			lowest = MIN(lowest, number);
		}
		lt_answer_add_shape(
		    &worker->answer, lt_text_of(name_of(shape->category)), lt_text_in(geometry));
		next = shape->next;
	}
	cells.of[LT_LABEL] = lt_answer_end(&worker->answer, true);
	lt_put_cells(worker, &cells);
}

static bool check_whole(const LtCoco *coco, struct lt_worker *worker, GError **error)
{
	worker->file = ((const struct lt_file *)worker->importer->files->pdata[0])->name;
	worker->line = 1;
	if (coco->images.all->len == 0)
		return lt_fail(error,
		    "%s: expected an object with 'images' and 'annotations', or an array of results",
		    worker->file);
	if (coco->images.listed == 0 && lt_id_key(worker->asked, NULL))
		return lt_fail(error, "%s: --column id needs the list of images; add --images", worker->file);
	if (coco->images.listed == 0)
		lt_note(worker,
		    "images in which nothing was found are missing, and classes are numbers; add --images with the annotations");
	if (!coco->has_annotations && !coco->has_detections)
		lt_note(worker, "there are no objects, so every image's label is the empty set");
	return check_listed(&coco->images, error) && check_listed(&coco->categories, error);
}

bool lt_coco_write(const LtCoco *coco, struct lt_importer *importer, GError **error)
{
	const struct lt_import *asked = importer->asked;
	struct lt_worker *worker = importer->workers[0];
	if (asked->as == LT_AS_USUAL)
		importer->predicts = coco->has_detections || asked->images;
	lt_choose_columns(importer, LT_JSONL, importer->predicts ? LT_HAS(LT_CONFIDENCE) : 0);
	bool ok = check_whole(coco, worker, error) && lt_begin_rows(importer, error);
	g_autoptr(GString) out = worker->out = g_string_new(NULL);
	for (guint i = 0; ok && i < coco->images.all->len; i++) {
		write_image(coco, worker, coco->images.all->pdata[i]);
		if (out->len >= WRITTEN_BYTES || i + 1 == coco->images.all->len) {
			ok = lt_output_write(asked->output, lt_text_in(out), error);
			out->len = 0;
		}
	}
	return ok;
}
