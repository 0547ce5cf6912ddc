/* Standard output, or a file that is replaced whole or not at all. A name that ends in .gz is gzipped. */
#ifndef LT_OUTPUT_H
#define LT_OUTPUT_H

#include <stdint.h>

#include "libio/error.h"
#include "libio/text.h"

typedef struct lt_output LtOutput;

/* A NULL path or "-" is standard output. */
LtOutput *lt_output_open(const char *path, GError **error);

/* Puts the file in place, unless one with the same bytes is there. */
bool lt_output_commit(LtOutput *output, GError **error);

/* Without a commit, leaves any old file as it was. */
void lt_output_free(LtOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtOutput, lt_output_free)

bool lt_output_write(LtOutput *output, struct lt_text text, GError **error);

/* Whether what has been written can be taken back, and doing so. */
bool lt_output_can_restart(const LtOutput *output);
bool lt_output_restart(LtOutput *output, GError **error);

bool lt_output_is_terminal(const LtOutput *output);

/* Writing in two steps: any thread may pack a piece, and one at a time puts them in order. */
struct lt_piece {
	struct lt_text text;
	GString *packed; /* the caller's */
	uint32_t checksum;
};
void lt_output_pack(const LtOutput *output, struct lt_piece *piece);
bool lt_output_put(LtOutput *output, const struct lt_piece *piece, GError **error);

/* Whether a path's name ends in ".ending" or ".ending.gz", in any case. NULL does not. */
bool lt_path_ends(const char *path, const char *ending);

#endif
