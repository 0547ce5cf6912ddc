/* Potato stores an answer as entries of a scheme, a name and a value. See potato/export/tabular_exporter.py
 * and potato/server_utils/annotation_values.py in github.com/davidjurgens/potato. */
#ifndef LT_POTATO_H
#define LT_POTATO_H

#include "libio/import/importer.h"

struct lt_potato_entry {
	struct lt_text scheme, name;
	struct lt_cell value;
};

/* Writes the rows for the entries of one scheme. */
bool lt_write_potato_scheme(struct lt_worker *worker, struct lt_cells cells,
    const struct lt_potato_entry *entries, size_t count, GError **error);

#endif
