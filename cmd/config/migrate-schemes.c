/* Potato's annotation_schemes, less all that is for the screen. */
#include "cmd/config/config-parts.h"
#include "cmd/config/migrate-parts.h"

/* False if they are not listed. Potato can also take them from a file, or from each item. */
static bool copy_labels(struct lt_draft scheme, struct lt_section entry)
{
	const struct lt_node *list = lt_given(entry, "labels");
	if (!list || list->kind != LT_SEQUENCE || list->values->len == 0)
		return false;
	struct lt_draft labels = lt_draft_collection(scheme, "labels", LT_SEQUENCE, list->line);
	for (guint i = 0; i < list->values->len; i++) {
		const struct lt_node *label = list->values->pdata[i], *name = lt_yaml_get(label, "name");
		lt_draft_text(labels, NULL, lt_name_in(entry, "labels", name ? name : label), label->line);
	}
	return true;
}

static void copy_ends(struct lt_migration *migration, struct lt_draft scheme, struct lt_section entry)
{
	const char *low = lt_given(entry, "min_value") ? "min_value" : "min",
	           *high = lt_given(entry, "max_value") ? "max_value" : "max";
	if (lt_given(entry, low) && lt_given(entry, high)) {
		lt_draft_copy(scheme, "min_value", entry, low);
		lt_draft_copy(scheme, "max_value", entry, high);
	} else {
		lt_remark(migration, entry, NULL,
		    "the scale lacks an end, so it will be the range of the machine's labels; add 'min_value' and 'max_value'");
	}
}

static void copy_answers(
    struct lt_migration *migration, struct lt_draft scheme, struct lt_section entry, enum lt_family family)
{
	if (family == LT_CONTINUOUS) {
		copy_ends(migration, scheme, entry);
		return;
	}
	if ((family != LT_NOMINAL && family != LT_ORDINAL && family != LT_MULTILABEL) ||
	    copy_labels(scheme, entry))
		return;
	if (family == LT_ORDINAL && lt_given(entry, "size"))
		lt_draft_copy(scheme, "size", entry, "size");
	else
		lt_remark(migration, entry, NULL,
		    "the labels are not listed; list them under 'labels', and typos will be caught");
}

static void copy_scheme(struct lt_migration *migration, struct lt_draft schemes, struct lt_section entry)
{
	lt_require_key(entry, "annotation_type", "radio");
	const char *type = lt_name_key(entry, "annotation_type");
	/* It shows text, and asks nothing. */
	if (g_str_equal(type, "pure_display"))
		return;
	lt_require_key(entry, "name", "sentiment");
	char *name = (char *)lt_name_key(entry, "name");
	enum lt_family family = LT_FAMILIES;
	bool is_known = lt_family_of_type(type, &family);
	struct lt_draft scheme = lt_draft_collection(schemes, NULL, LT_MAPPING, entry.node->line);
	lt_draft_copy(scheme, "name", entry, "name");
	lt_draft_text(
	    scheme, "annotation_type", is_known ? type : "text", lt_line_of(entry, "annotation_type"));
	if (!is_known) {
		g_autofree char *description =
		    g_strconcat("Potato's ", type, ", which cannot be scored", NULL);
		lt_draft_text(scheme, "description", description, entry.node->line);
	}
	if (family == LT_FAMILIES)
		lt_remark(migration, entry, "annotation_type",
		    "the scheme %s is listed as unsupported, since %s cannot be scored", lt_q(name),
		    lt_q(type));
	if (family == LT_TRACES && lt_flag_key(entry, "allow_neutral"))
		lt_remark(migration, entry, "allow_neutral",
		    "a 'reward' of 0 is read as a step that nobody marked; for neutral steps to count, rename that key to 'label' in the answers");
	g_ptr_array_add(family == LT_FAMILIES ? migration->unscored : migration->scored, name);
	if (family == LT_NOMINAL || family == LT_ORDINAL)
		g_ptr_array_add(migration->one_of_n, name);
	copy_answers(migration, scheme, entry, family);
}

void lt_migrate_schemes(struct lt_migration *migration)
{
	const char *key = "annotation_schemes";
	g_autoptr(GArray) entries = lt_subsections(migration->potato, key);
	struct lt_draft schemes =
	    lt_draft_collection(migration->study, key, LT_SEQUENCE, lt_line_of(migration->potato, key));
	for (guint i = 0; i < entries->len; i++)
		copy_scheme(migration, schemes, g_array_index(entries, struct lt_section, i));
	if (migration->scored->len == 0)
		lt_die_at(migration->potato, key,
		    "no scheme can be scored, so a study would have no contract; labeltest-study(5) lists the types that can");
}
