/* How one table is written: what its first lines showed. Private to libio. */
#ifndef LT_LAYOUT_H
#define LT_LAYOUT_H

#include "libio/format.h"
#include "libio/row.h"

enum { LT_MAX_RECORD = 64 << 20, LT_MAX_COLUMNS = 100000 };

struct lt_layout {
	const char *file;
	enum lt_format format;
	char separator;
	char newline;     /* LF, or CR if the first line ends in that alone */
	bool quotes_text; /* the header's names are in quotes, so the writer quotes, and a bare NA is R's
	                     blank */
	struct lt_roles roles;
	GArray *columns; /* struct lt_column; for JSONL, the keys of the first rows */
	GString *header; /* the header's record, so that it is known when joined files repeat it */
};

/* Whole records, and the line that the first starts on. */
struct lt_block {
	struct lt_text text;
	size_t line;
};

/* Takes the next line off a block, without its line end. */
static inline struct lt_text lt_take_line(struct lt_block *block, char newline)
{
	const char *end = memchr(block->text.at, newline, block->text.length);
	struct lt_text line = { block->text.at, end ? (size_t)(end - block->text.at) : block->text.length };
	block->text = lt_text_after(block->text, line.length + (end != NULL));
	block->line++;
	while (line.length > 0 && line.at[line.length - 1] == '\r')
		line.length--;
	return line;
}

/* Fails, naming the line, unless the block is UTF-8. */
bool lt_check_utf8(const struct lt_layout *layout, struct lt_block block, GError **error);

/* Finds the format and the header in the first lines of a file, and takes them off `head`.
 * layout->file, ->columns and ->header must be set. */
bool lt_find_layout(struct lt_layout *layout, struct lt_block *head, enum lt_table_kind kind,
    const struct lt_naming *naming, GError **error);

/* Fails if the columns lack one that the kind of table requires. */
bool lt_check_required(const struct lt_layout *layout, size_t line, GError **error);

#endif
