#include "libio/import/notes.h"

#include "libio/key.h"
#include "libio/number.h"

enum { TOLD_NOTES = 30 };

struct lt_notes {
	GHashTable *all;
	struct lt_note *last; /* most records repeat the note of the one before */
};

static guint hash_note(const void *note)
{
	return (guint)lt_key_of(((const struct lt_note *)note)->subject).hash;
}

static gboolean same_note(const void *left, const void *right)
{
	const struct lt_note *a = left, *b = right;
	return a->kind == b->kind && lt_text_equal(a->subject, b->subject);
}

LtNotes *lt_notes_new(void)
{
	LtNotes *notes = g_new0(LtNotes, 1);
	notes->all = g_hash_table_new_full(hash_note, same_note, g_free, NULL);
	return notes;
}

void lt_notes_free(LtNotes *notes)
{
	g_hash_table_unref(notes->all);
	g_free(notes);
}

struct lt_note *lt_notes_count(LtNotes *notes, const struct lt_note_kind *kind, struct lt_text subject)
{
	const struct lt_note wanted = { .kind = kind, .subject = subject };
	struct lt_note *note = notes->last;
	if (!note || !same_note(note, &wanted))
		note = g_hash_table_lookup(notes->all, &wanted);
	if (!note) {
		note = g_malloc0(sizeof *note + subject.length + 1);
		*note = wanted;
		note->subject.at = memcpy(note + 1, subject.at, subject.length);
		g_hash_table_add(notes->all, note);
	}
	note->count++;
	return notes->last = note;
}

static int by_place(const void *left, const void *right)
{
	const struct lt_note *a = left, *b = right;
	if (a->file_number != b->file_number)
		return a->file_number < b->file_number ? -1 : 1;
	if (a->line != b->line)
		return a->line < b->line ? -1 : 1;
	int order = strcmp(a->kind->text, b->kind->text);
	return order ? order : strcmp(a->subject.at, b->subject.at);
}

void lt_notes_merge(LtNotes *notes, const LtNotes *more)
{
	g_autoptr(GList) theirs = g_hash_table_get_keys(more->all);
	for (const GList *link = theirs; link; link = link->next) {
		const struct lt_note *their = link->data;
		struct lt_note *our = lt_notes_count(notes, their->kind, their->subject);
		if (our->count == 1 || by_place(their, our) < 0) {
			our->file = their->file;
			our->file_number = their->file_number;
			our->line = their->line;
		}
		our->count += their->count - 1;
	}
}

static char *word(const struct lt_note *note, const char *subject, size_t count)
{
	GString *line = g_string_new(note->kind->text);
	g_string_replace(line, "%s", subject, 1);
	g_autofree char *place = g_strdup_printf("%s:%zu: ", note->file, note->line);
	g_string_prepend(line, place);
	if (count > 1)
		g_string_append_printf(line, " (%s times)", lt_format_count(count).text);
	return g_string_free(line, FALSE);
}

/* A new line for a kind's second subject, and NULL for its others. */
static char *word_variety(const GList *notes, const struct lt_note *note, GHashTable *met)
{
	guint before = GPOINTER_TO_UINT(g_hash_table_lookup(met, note->kind));
	g_hash_table_insert(met, (void *)note->kind, GUINT_TO_POINTER(before + 1));
	if (before != 1)
		return NULL;
	g_autoptr(GPtrArray) subjects = g_ptr_array_new();
	for (; notes; notes = notes->next) {
		const struct lt_note *other = notes->data;
		if (other->kind == note->kind)
			g_ptr_array_add(subjects, (char *)other->subject.at);
	}
	g_autofree char *list = lt_quote_list(subjects);
	return word(note, list, 1);
}

bool lt_notes_tell(const LtNotes *notes, GPtrArray *lines, GError **error)
{
	g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(notes->all), by_place);
	g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
	size_t told = 0;
	for (const GList *link = sorted; link; link = link->next) {
		const struct lt_note *note = link->data;
		g_autofree char *subject = lt_quote(note->subject);
		g_autofree char *line = note->kind->when == LT_TELL ? word(note, subject, note->count)
		                                                    : word_variety(sorted, note, met);
		if (line && note->kind->when == LT_FAIL_IF_SEVERAL)
			return lt_fail(error, "%s", line);
		if (line && told++ < TOLD_NOTES)
			g_ptr_array_add(lines, g_steal_pointer(&line));
	}
	if (told > TOLD_NOTES)
		g_ptr_array_add(lines, g_strdup_printf("there are %zu more such notes", told - TOLD_NOTES));
	return true;
}
