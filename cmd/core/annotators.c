#include "cmd/core/annotators.h"

#include "cmd/core/scan.h"

static bool read_person(void *data, size_t thread, const struct lt_row *row, GString *out, GError **error)
{
	(void)thread, (void)out;
	struct lt_text name = lt_row_text(row, LT_ID), value = lt_row_text(row, LT_GROUP);
	if (name.length == 0)
		return lt_row_reject(row, LT_ID, "an annotator", NULL, error);
	g_autofree char *person = g_strndup(name.at, name.length);
	const char *earlier = g_hash_table_lookup(data, person);
	if (value.length > 0 && earlier && !lt_text_equal(value, lt_text_of(earlier)))
		return lt_row_fail(
		    row, error, "annotator %s is already in the group %s", lt_q(person), lt_q(earlier));
	if (value.length > 0)
		g_hash_table_insert(data, g_steal_pointer(&person), g_strndup(value.at, value.length));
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
