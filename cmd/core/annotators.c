#include "cmd/core/annotators.h"

#include "cmd/core/scan.h"

/* Tables from two systems may encode one name's accents and spaces differently. */
static char *normalized(struct lt_text text)
{
	return g_utf8_normalize(text.length ? text.at : "", (gssize)text.length, G_NORMALIZE_NFKC);
}

const char *lt_group_of_annotator(GHashTable *groups, const char *annotator)
{
	g_autofree char *person = normalized(lt_text_of(annotator));
	return g_hash_table_lookup(groups, person);
}

static bool read_person(void *data, size_t thread, const struct lt_row *row, GString *out, GError **error)
{
	(void)thread, (void)out;
	struct lt_text name = lt_row_text(row, LT_ID), value = lt_row_text(row, LT_GROUP);
	if (name.length == 0)
		return lt_row_reject(row, LT_ID, "an annotator", NULL, error);
	g_autofree char *person = normalized(name), *group = normalized(value);
	const char *earlier = g_hash_table_lookup(data, person);
	if (value.length > 0 && earlier && !g_str_equal(group, earlier))
		return lt_row_fail(
		    row, error, "annotator %s is already in the group %s", lt_q(person), lt_q(earlier));
	if (value.length > 0)
		g_hash_table_insert(data, g_steal_pointer(&person), g_steal_pointer(&group));
	return true;
}

GHashTable *lt_read_annotators(struct lt_options *options, const GPtrArray *files, const char *column)
{
	const char *named = options->naming.name[LT_ANNOTATOR];
	struct lt_naming naming = {
		.name = { [LT_ID] = named ? named : lt_role_names[LT_ANNOTATOR], [LT_GROUP] = column }
	};
	struct lt_reading reading = lt_reading_for(options, LT_LABELS);
	reading.kind = LT_ITEMS;
	reading.naming = &naming;
	GHashTable *groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	for (guint i = 0; i < files->len; i++)
		lt_visit_table(
		    files->pdata[i], &reading, &(struct lt_visitor){ read_person, groups, 1, NULL });
	return groups;
}
