#include "cmd/core/census.h"

#include "libio/number.h"

/* What each of a tier's label codes stands for. */
struct lt_tier_labels {
	struct lt_classes *classes;
	double *values;
};

static uint32_t number_of(LtCensus *census, const char *canonical, struct lt_text spelling)
{
	if (!g_hash_table_contains(census->numbers, canonical)) {
		g_ptr_array_add(census->names, g_strndup(spelling.at, spelling.length));
		g_hash_table_insert(
		    census->numbers, g_strdup(canonical), GUINT_TO_POINTER(census->names->len));
	}
	return GPOINTER_TO_UINT(g_hash_table_lookup(census->numbers, canonical)) - 1;
}

struct lt_classes lt_census_classes(LtCensus *census, struct lt_text label)
{
	g_autoptr(GString) canonical = g_string_new(NULL);
	lt_label_canonical(label, false, canonical);
	struct lt_classes *classes = g_hash_table_lookup(census->known, canonical->str);
	if (classes)
		return *classes;
	g_autoptr(GPtrArray) members =
	    census->subject->judge->scheme->family == LT_MULTILABEL ? lt_set_members(canonical->str) : NULL;
	size_t count = members ? members->len : 1;
	classes = g_malloc(sizeof *classes + count * sizeof(uint32_t));
	uint32_t *numbers = (uint32_t *)(classes + 1);
	for (size_t i = 0; i < count; i++)
		numbers[i] = members ? number_of(census, members->pdata[i], lt_text_of(members->pdata[i]))
		                     : number_of(census, canonical->str, label);
	*classes = (struct lt_classes){ numbers, count };
	g_hash_table_insert(census->known, g_strdup(canonical->str), classes);
	return *classes;
}

double lt_scale_value(const LtScheme *scheme, const char *canonical)
{
	const GPtrArray *labels = scheme->labels ? lt_spellings_list(scheme->labels) : NULL;
	for (guint i = 0; labels && i < labels->len; i++)
		if (isnan(lt_label_number(labels->pdata[i])))
			return (double)lt_spellings_find(scheme->labels, canonical) + 1;
	return lt_label_number(canonical);
}

double lt_census_value(const LtCensus *census, size_t tier, const struct lt_entry *entry)
{
	return entry->label & LT_UNLISTED ? lt_coarse_number(entry->label)
	                                  : census->tiers[tier].values[entry->label];
}

uint32_t lt_census_group(const LtCensus *census)
{
	return census->group_of[lt_entry_part(census->subject->entries[census->subject->cascade->tiers])];
}

static void learn_labels(LtCensus *census)
{
	const LtCascade *cascade = census->subject->cascade;
	const LtScheme *scheme = census->subject->judge->scheme;
	for (guint i = 0; census->of_classes && i < scheme->spelled->len; i++)
		number_of(census, lt_spellings_list(scheme->labels)->pdata[i],
		    lt_text_of(scheme->spelled->pdata[i]));
	for (size_t tier = 0; tier < cascade->tiers; tier++) {
		size_t codes = cascade->streams[tier]->classes->len + 1;
		struct lt_tier_labels labels = census->tiers[tier] =
		    (struct lt_tier_labels){ g_new0(struct lt_classes, codes), g_new0(double, codes) };
		for (uint32_t code = 1; code < codes; code++) {
			const struct lt_class *known = lt_cascade_class(cascade, tier, code);
			if (census->of_classes)
				labels.classes[code] = lt_census_classes(census, known->spelling.text);
			else
				labels.values[code] = lt_scale_value(scheme, known->text);
		}
	}
}

static void find_groups(LtCensus *census)
{
	const LtCascade *cascade = census->subject->cascade;
	const GPtrArray *parts = cascade->index->parts;
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	for (guint i = 0; i < parts->len; i++)
		if (cascade->tier_of[i] != LT_OTHER_SCHEMA)
			g_ptr_array_add(names, (char *)lt_part_at(cascade->index, i)->group);
	g_ptr_array_sort(names, lt_compare_strings);
	g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < names->len; i++) {
		if (g_hash_table_contains(places, names->pdata[i]))
			continue;
		g_hash_table_insert(places, names->pdata[i], GUINT_TO_POINTER(census->groups->len));
		const struct lt_spread none = { 0, INFINITY, -INFINITY };
		struct lt_group group = { names->pdata[i], 0, 0, none, none,
			g_array_new(FALSE, TRUE, sizeof(size_t)) };
		g_array_append_val(census->groups, group);
	}
	for (guint i = 0; i < parts->len; i++)
		census->group_of[i] =
		    GPOINTER_TO_UINT(g_hash_table_lookup(places, lt_part_at(cascade->index, i)->group));
}

static inline void spread_add(struct lt_spread *spread, double x)
{
	spread->sum += x;
	spread->low = x < spread->low ? x : spread->low;
	spread->high = x > spread->high ? x : spread->high;
}

/* `entry` is the answer that stands, from this tier; or NULL. */
static inline void count_item(
    const LtCensus *census, struct lt_group *group, const struct lt_entry *entry, size_t tier)
{
	group->items++;
	spread_add(&group->confidence, entry ? fabs(entry->confidence) : 0);
	double value = entry && !census->of_classes ? lt_census_value(census, tier, entry) : 0;
	if (!entry || isnan(value))
		return;
	group->answered++;
	spread_add(&group->value, value);
	struct lt_classes classes =
	    census->tiers[tier].classes[entry->label & LT_UNLISTED ? 0 : entry->label];
	for (size_t i = 0; i < classes.count; i++)
		g_array_index(group->counts, size_t, classes.at[i])++;
}

static void count_partition(const LtCensus *census, const struct lt_partition *partition)
{
	const LtSubject *subject = census->subject;
	struct lt_group *groups = (struct lt_group *)census->groups->data;
	for (size_t at = 0, tier; at < partition->count;) {
		if (!lt_cascade_next(subject->cascade, partition, &at, subject->entries))
			continue;
		const struct lt_entry *entry = lt_subject_answer(subject, &tier);
		count_item(census, &groups[lt_census_group(census)], entry, tier);
	}
}

/* The same for a cascade that is the whole index. */
static void count_entries(const LtCensus *census, const struct lt_partition *partition)
{
	struct lt_group *groups = (struct lt_group *)census->groups->data;
	for (guint b = 0; b < partition->blocks->len; b++) {
		const struct lt_entry_block block =
		    g_array_index(partition->blocks, struct lt_entry_block, b);
		const struct lt_entry *next = lt_block_after(partition, b);
		for (const struct lt_entry *entry = block.entries; entry < block.entries + block.count;
		     entry++) {
			__builtin_prefetch(next++);
			count_item(census, &groups[census->group_of[lt_entry_part(entry)]],
			    entry->label ? entry : NULL, 0);
		}
	}
}

static void clear_group(void *group)
{
	g_array_unref(((struct lt_group *)group)->counts);
}

LtCensus *lt_census_new(const LtSubject *subject, bool of_classes)
{
	const LtCascade *cascade = subject->cascade;
	LtCensus *census = g_new(LtCensus, 1);
	*census = (LtCensus){ subject, of_classes, g_array_new(FALSE, FALSE, sizeof(struct lt_group)),
		g_new(uint32_t, cascade->index->parts->len), g_ptr_array_new_with_free_func(g_free),
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
		g_new(struct lt_tier_labels, cascade->tiers) };
	g_array_set_clear_func(census->groups, clear_group);
	learn_labels(census);
	find_groups(census);
	if ((double)census->groups->len * census->names->len > LT_MAX_ESTIMATES)
		lt_die("%s: %s groups by %s classes are more than the limit of %s estimates", cascade->file,
		    lt_format_count(census->groups->len).text, lt_format_count(census->names->len).text,
		    lt_format_count(LT_MAX_ESTIMATES).text);
	for (guint i = 0; i < census->groups->len; i++)
		g_array_set_size(
		    g_array_index(census->groups, struct lt_group, i).counts, census->names->len);
	for (size_t p = 0; p < LT_PARTITIONS; p++)
		(lt_cascade_is_whole_index(cascade) ? count_entries : count_partition)(
		    census, &cascade->index->partitions[p]);
	return census;
}

void lt_census_free(LtCensus *census)
{
	for (size_t tier = 0; tier < census->subject->cascade->tiers; tier++) {
		g_free(census->tiers[tier].classes);
		g_free(census->tiers[tier].values);
	}
	g_free(census->tiers);
	g_hash_table_unref(census->known);
	g_hash_table_unref(census->numbers);
	g_ptr_array_unref(census->names);
	g_free(census->group_of);
	g_array_unref(census->groups);
	g_free(census);
}

static int by_name(const void *left, const void *right, void *names)
{
	const char *a = ((GPtrArray *)names)->pdata[*(const uint32_t *)left],
	           *b = ((GPtrArray *)names)->pdata[*(const uint32_t *)right];
	double x = lt_label_number(a), y = lt_label_number(b);
	if (!isnan(x) != !isnan(y))
		return isnan(x) ? 1 : -1;
	return x < y ? -1 : x > y ? 1 : strcmp(a, b);
}

GArray *lt_census_order(const LtCensus *census)
{
	GArray *order = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	for (uint32_t i = 0; i < census->names->len; i++)
		g_array_append_val(order, i);
	if (!census->subject->judge->scheme->labels)
		g_array_sort_with_data(order, by_name, census->names);
	return order;
}
