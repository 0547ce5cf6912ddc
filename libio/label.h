/* Label values. Two labels are the same when their canonical texts are. */
#ifndef LT_LABEL_H
#define LT_LABEL_H

#include "libio/text.h"

enum lt_label_kind {
	LT_NO_LABEL,
	LT_WORD,
	LT_NUMBER,
	LT_SET,         /* a JSON array of words and numbers */
	LT_STRUCTURE,   /* a JSON array or object of no other kind, or malformed shapes */
	LT_REGION_LIST, /* these four are never empty, since [] is a set */
	LT_SEGMENT_LIST,
	LT_CUBOID_LIST,
	LT_STEP_LIST,
	LT_LABEL_KINDS
};

/* Replaces `out` by the canonical text: trimmed; in NFC; 1.0 as 1; 0,5 as 0.5; True as true; a set sorted,
 * with no member twice; shapes sorted, with only the keys that count. Unless decimal_comma is set, 1,234 may
 * be a thousand and so stays a word. A canonical text is its own canonical text. */
enum lt_label_kind lt_label_canonical(struct lt_text raw, bool decimal_comma, GString *out);

/* Likewise for a member of a set or the class of a shape, which is never JSON. */
void lt_class_canonical(struct lt_text raw, GString *out);

/* Whether it is a word that R, pandas or Excel writes for a missing value. */
bool lt_may_be_blank(const char *canonical);

/* The number that a canonical text stands for, or NaN. */
double lt_label_number(const char *canonical);

/* The members of a canonical set, as a new array of strings. */
GPtrArray *lt_set_members(const char *canonical);

/* Those, or the class of each of a canonical label's shapes; NULL for any other label. */
GPtrArray *lt_label_classes(const char *canonical);

/* Sorts canonical members, and replaces `out` by their canonical set. */
void lt_set_join(GPtrArray *members, GString *out);

/* The labels in use, against which a label that someone typed is matched. */
typedef struct lt_spellings LtSpellings;
LtSpellings *lt_spellings_new(void);
void lt_spellings_free(LtSpellings *spellings);
void lt_spellings_add(LtSpellings *spellings, const char *canonical);

/* The canonical texts, in the order of their adding. */
const GPtrArray *lt_spellings_list(const LtSpellings *spellings);

/* The place in that list of the same label; else of the only one that differs just in case, in width or in
 * how a number is written; else -1. */
gssize lt_spellings_find(const LtSpellings *spellings, const char *canonical);

/* A label that another differs from only in that way, or NULL. */
const char *lt_spellings_twin(const LtSpellings *spellings);

/* A new string that is equal for labels that differ only in that way. */
char *lt_label_fold(const char *canonical);

#endif
