/* What an import left out or assumed: counted by kind and subject, and told once, at the end. */
#ifndef LT_NOTES_H
#define LT_NOTES_H

#include "libio/error.h"
#include "libio/text.h"

struct lt_note_kind {
	const char *text; /* a %s in it stands for the subject, or for the list of subjects */
	/* A file's models, say, matter only if they differ. */
	enum { LT_TELL, LT_TELL_IF_SEVERAL, LT_FAIL_IF_SEVERAL } when;
};

struct lt_note {
	const struct lt_note_kind *kind;
	struct lt_text subject;
	size_t count;
	const char *file; /* where it first applied */
	size_t file_number, line;
};

/* One for each thread. */
typedef struct lt_notes LtNotes;
LtNotes *lt_notes_new(void);
void lt_notes_free(LtNotes *notes);

/* Counts one more. When the count is 1, the caller fills in the place. */
struct lt_note *lt_notes_count(LtNotes *notes, const struct lt_note_kind *kind, struct lt_text subject);

void lt_notes_merge(LtNotes *notes, const LtNotes *more);

/* Adds a new string to `lines` for each note, in the order of the input, up to a limit. */
bool lt_notes_tell(const LtNotes *notes, GPtrArray *lines, GError **error);

#endif
