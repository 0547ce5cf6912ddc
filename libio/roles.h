/* What each column of a table is for. */
#ifndef LT_ROLES_H
#define LT_ROLES_H

#include "libio/error.h"
#include "libio/text.h"

enum lt_role {
	LT_ID,
	LT_LABEL,
	LT_SCHEMA,
	LT_CONFIDENCE,
	LT_SOURCE,
	LT_CALIBRATED,
	LT_HUMAN,
	LT_ANNOTATOR,
	LT_SPLIT_ROLE,
	LT_PI,
	LT_DRAW,
	LT_REQUEST,
	LT_ORIGIN, /* marks a row of an export */
	LT_SAW_MACHINE,
	LT_GROUP, /* the column named by --by, whatever else it is */
	LT_ROLES,
	/* A table may have any number of these. */
	LT_FIELD = LT_ROLES,
	LT_PROBABILITY,
	LT_UNNAMED,
};

/* Each role's usual column name; NULL for LT_GROUP. */
extern const char *const lt_role_names[LT_ROLES];

enum lt_table_kind {
	LT_PREDICTIONS,
	LT_ITEMS,  /* predictions that need no label */
	LT_LABELS, /* people's answers */
	LT_SHEET,  /* predictions read as labels: the label is their `human` column */
};

/* The user's --column ROLE=NAME. An empty name turns a role off. `found` notes the names that some table had.
 */
struct lt_naming {
	const char *name[LT_ROLES];
	bool found[LT_ROLES];
};

struct lt_column {
	struct lt_text name; /* interned and NUL-terminated: equal names have equal pointers */
	enum lt_role role;
	bool groups;
};

/* The name that each role goes by in one table. */
struct lt_roles {
	enum lt_table_kind kind;
	const char *name[LT_ROLES];
	bool exact[LT_ROLES]; /* the table has this very spelling, so others are fields */
	bool two_labels; /* a labels table has both names for the label, and either may be the machine's */
};

/* Whether two column names differ only in case, outer spaces, or space, dash and underscore. */
bool lt_same_name(struct lt_text a, struct lt_text b);

/* Settles the names for a table with this header. A table without the user's name for a role falls back on
 * the usual one, since the sample that we write uses the usual names. */
struct lt_roles lt_roles_for(
    enum lt_table_kind kind, const struct lt_naming *naming, const struct lt_text *header, size_t count);

struct lt_column lt_roles_column(const struct lt_roles *roles, struct lt_text name);

/* The first role that the kind of table requires and the array of struct lt_column lacks, or LT_ROLES. */
enum lt_role lt_roles_missing(const struct lt_roles *roles, const GArray *columns);

/* Notes in `naming` which of the user's names these columns have. */
void lt_naming_note(struct lt_naming *naming, const GArray *columns);

#endif
