/* These files hold no quotes, so a split at commas reads them, independently of libio. */
#include "t/sim/real.h"

#include <zlib.h>

enum { HUMAN_ID, HUMAN_ANNOTATOR, HUMAN_LABEL };
enum { MACHINE_ID, MACHINE_SOURCE, MACHINE_LABEL, MACHINE_CONFIDENCE };

GPtrArray *real_rows(const char *folder, const char *name, const char *header)
{
	g_autofree char *path = g_build_filename("..", "shared", "data", folder, name, NULL);
	gzFile file = gzopen(path, "rb");
	if (!file)
		return NULL;
	GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
	char line[1024];
	g_assert_true(gzgets(file, line, sizeof line) && g_str_has_prefix(line, header));
	while (gzgets(file, line, sizeof line))
		g_ptr_array_add(rows, g_strsplit(g_strchomp(line), ",", MACHINE_CONFIDENCE + 2));
	g_assert_cmpint(gzclose(file), ==, Z_OK);
	return rows;
}

/* Numbers names in the order of their first appearance. */
static size_t number_of(GHashTable *numbers, char *name)
{
	if (!g_hash_table_contains(numbers, name))
		g_hash_table_insert(numbers, name, GUINT_TO_POINTER(g_hash_table_size(numbers)));
	return GPOINTER_TO_UINT(g_hash_table_lookup(numbers, name));
}

static bool differ(const char *machine, const char *human, double tolerance)
{
	if (tolerance > 0)
		return fabs(g_ascii_strtod(machine, NULL) - g_ascii_strtod(human, NULL)) > tolerance + 1e-12;
	return !g_str_equal(machine, human);
}

struct world *real_world(const struct dataset *dataset)
{
	g_autoptr(GPtrArray) humans = real_rows(dataset->folder, "humans.csv.gz", "id,annotator,label");
	g_autoptr(GPtrArray) machines =
	    real_rows(dataset->folder, "predictions.csv.gz", "id,source,label,confidence");
	if (!humans || !machines) {
		g_test_skip_printf("../shared/data/%s is absent", dataset->folder);
		return NULL;
	}
	g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) sources = g_hash_table_new(g_str_hash, g_str_equal);
	g_auto(GStrv) cascade = g_strsplit(dataset->cascade ? dataset->cascade : "", ",", -1);
	for (char **source = cascade; *source; source++)
		number_of(sources, *source);
	for (size_t i = 0; i < humans->len; i++)
		number_of(ids, ((char **)humans->pdata[i])[HUMAN_ID]);

	struct world *world = world_new(humans->len, MAX(1, g_strv_length(cascade)), 1);
	size_t filled = 0;
	for (size_t i = 0; i < machines->len; i++) {
		char **row = machines->pdata[i];
		size_t tier = number_of(sources, row[MACHINE_SOURCE]), item = number_of(ids, row[MACHINE_ID]);
		if (tier >= world->tiers)
			continue;
		g_assert_cmpuint(item, <, world->items);
		size_t at = item * world->tiers + tier;
		bool answered = *row[MACHINE_LABEL] && *row[MACHINE_CONFIDENCE];
		world->answers[at].confidence =
		    answered ? g_ascii_strtod(row[MACHINE_CONFIDENCE], NULL) : LT_UNANSWERED;
		if (answered && dataset->tolerance == 0)
			world->answers[at].label = (uint32_t)number_of(labels, row[MACHINE_LABEL]);
		world->wrong[at] = !answered ||
		    differ(
		        row[MACHINE_LABEL], ((char **)humans->pdata[item])[HUMAN_LABEL], dataset->tolerance);
		filled++;
	}
	g_assert_cmpuint(filled, ==, world->items * world->tiers);
	world->classes = MAX(1, g_hash_table_size(labels));
	return world;
}
