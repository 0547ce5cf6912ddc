#include "libio/roles.h"

#include <pthread.h>

const char *const lt_role_names[LT_ROLES] = { "id", "label", "schema", "confidence", "source", "calibrated",
	"human", "annotator", "split", "pi", "draw", "request", "label_origin", "saw_machine", NULL };

static bool is_of_people(enum lt_table_kind kind)
{
	return kind == LT_LABELS || kind == LT_SHEET;
}

static bool applies(enum lt_role role, enum lt_table_kind kind)
{
	bool of_people = role >= LT_ANNOTATOR && role <= LT_SAW_MACHINE;
	return role <= LT_SCHEMA || of_people == is_of_people(kind);
}

static char name_letter(char letter)
{
	return letter == ' ' || letter == '-' ? '_' : g_ascii_tolower(letter);
}

bool lt_same_name(struct lt_text a, struct lt_text b)
{
	a = lt_text_trim(a);
	b = lt_text_trim(b);
	bool same = a.length == b.length;
	for (size_t i = 0; same && i < a.length; i++)
		same = name_letter(a.at[i]) == name_letter(b.at[i]);
	return same;
}

static bool header_has(const struct lt_text *header, size_t count, const char *name, bool exactly)
{
	for (size_t i = 0; name && i < count; i++)
		if ((exactly ? lt_text_equal : lt_same_name)(lt_text_trim(header[i]), lt_text_of(name)))
			return true;
	return false;
}

struct lt_roles lt_roles_for(
    enum lt_table_kind kind, const struct lt_naming *naming, const struct lt_text *header, size_t count)
{
	struct lt_roles roles = { .kind = kind };
	for (enum lt_role role = 0; role < LT_ROLES; role++) {
		const char *given = naming->name[role],
		           *usual = role == LT_HUMAN ? NULL : lt_role_names[role];
		if (role == LT_LABEL && is_of_people(kind) && naming->name[LT_HUMAN]) {
			given = naming->name[LT_HUMAN];
			usual = kind == LT_SHEET ? NULL : usual;
		} else if (role == LT_LABEL && kind == LT_LABELS && given) {
			roles.two_labels = header_has(header, count, given, false) &&
			    header_has(header, count, usual, false) &&
			    !lt_same_name(lt_text_of(given), lt_text_of(usual));
		}
		if (!applies(role, kind) || (given && !*given))
			continue;
		bool falls_back =
		    !header_has(header, count, given, false) && header_has(header, count, usual, false);
		roles.name[role] = given && !falls_back ? given : usual;
		roles.exact[role] = header_has(header, count, roles.name[role], true);
	}
	/* A column that the user gave to one role loses its usual one. */
	for (enum lt_role role = 0; role < LT_GROUP; role++)
		for (enum lt_role other = 0; other < LT_GROUP; other++)
			if (roles.name[role] == lt_role_names[role] && roles.name[other] && role != other &&
			    lt_same_name(lt_text_of(roles.name[other]), lt_text_of(lt_role_names[role])))
				roles.name[role] = NULL;
	return roles;
}

static bool has_role(const struct lt_roles *roles, enum lt_role role, struct lt_text name)
{
	return roles->name[role] &&
	    (roles->exact[role] ? lt_text_equal : lt_same_name)(name, lt_text_of(roles->name[role]));
}

/* Threads meet the keys of JSONL. GLib has a lock of its own here, but ThreadSanitizer cannot see that one.
 */
static const char *intern(const char *name)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	pthread_mutex_lock(&lock);
	name = g_intern_string(name);
	pthread_mutex_unlock(&lock);
	return name;
}

struct lt_column lt_roles_column(const struct lt_roles *roles, struct lt_text name)
{
	name = lt_text_trim(name);
	g_autofree char *terminated = g_strndup(name.at, name.length);
	struct lt_column column = { lt_text_of(intern(terminated)), LT_FIELD,
		has_role(roles, LT_GROUP, name) };
	if (name.length == 0)
		column.role = LT_UNNAMED;
	else if (!is_of_people(roles->kind) && name.length >= 2 &&
	    lt_same_name((struct lt_text){ name.at, 1 }, lt_text_of("p")) && name_letter(name.at[1]) == '_')
		column.role = LT_PROBABILITY;
	for (enum lt_role role = 0; role < LT_GROUP; role++)
		if (has_role(roles, role, name))
			column.role = role;
	return column;
}

static bool has_column(const GArray *columns, enum lt_role role)
{
	for (guint i = 0; i < columns->len; i++) {
		const struct lt_column *column = &g_array_index(columns, struct lt_column, i);
		if (role == LT_GROUP ? column->groups : column->role == role)
			return true;
	}
	return false;
}

enum lt_role lt_roles_missing(const struct lt_roles *roles, const GArray *columns)
{
	if (!has_column(columns, LT_ID))
		return LT_ID;
	if (roles->kind != LT_ITEMS && !has_column(columns, LT_LABEL))
		return LT_LABEL;
	return roles->name[LT_GROUP] && !has_column(columns, LT_GROUP) ? LT_GROUP : LT_ROLES;
}

void lt_naming_note(struct lt_naming *naming, const GArray *columns)
{
	for (enum lt_role role = 0; role < LT_ROLES; role++)
		for (guint i = 0; naming->name[role] && i < columns->len; i++)
			if (lt_same_name(g_array_index(columns, struct lt_column, i).name,
			        lt_text_of(naming->name[role])))
				naming->found[role] = true;
}
