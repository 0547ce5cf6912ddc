/* COCO's records come in any order, so what the threads take from them is gathered before any row is written.
 */
#ifndef LT_COCO_H
#define LT_COCO_H

#include "libio/import/importer.h"

enum lt_coco_kind { LT_COCO_IMAGE, LT_COCO_CATEGORY, LT_COCO_ANNOTATION, LT_COCO_DETECTION };

struct lt_coco_fact {
	enum lt_coco_kind kind;
	size_t line;
	struct lt_text id;       /* of the image or the category; for a shape, of its image */
	struct lt_text category; /* a shape's */
	struct lt_text content;  /* a name, or a geometry; empty for a shape that was left out */
	struct lt_text score;    /* a shape's digits; may be empty */
};

/* Appends a fact to bytes for lt_coco_collect. */
void lt_coco_pack(GString *out, const struct lt_coco_fact *fact);

typedef struct lt_coco LtCoco;
LtCoco *lt_coco_new(void);
void lt_coco_free(LtCoco *coco);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtCoco, lt_coco_free)

bool lt_coco_collect(LtCoco *coco, const char *file, struct lt_text packed, GError **error);

/* A row for each image, in the order of their first mention. */
bool lt_coco_write(const LtCoco *coco, struct lt_importer *importer, GError **error);

#endif
