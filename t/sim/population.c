#include "t/sim/population.h"

#include "t/sim/real.h"

enum { ID, LABEL = 2, CONFIDENCE, GROUP };

static struct population *allocate(size_t items)
{
	struct population *population = g_malloc0(sizeof *population + items * sizeof(struct member));
	population->items = items;
	return population;
}

static guint place_of(GPtrArray *names, char *name)
{
	guint place = names->len;
	if (g_ptr_array_find_with_equal_func(names, name, g_str_equal, &place))
		return place;
	g_ptr_array_add(names, name);
	return names->len - 1;
}

static struct population *real_population(const struct origin *origin)
{
	g_autoptr(GPtrArray) humans = real_rows(origin->folder, "humans.csv.gz", "id,annotator,label");
	g_autoptr(GPtrArray) machines =
	    real_rows(origin->folder, "predictions.csv.gz", "id,source,label,confidence");
	if (!humans || !machines) {
		g_test_skip_printf("../shared/data/%s is absent", origin->folder);
		return NULL;
	}
	g_autoptr(GPtrArray) classes = g_ptr_array_new(), groups = g_ptr_array_new();
	struct population *population = allocate(MIN(humans->len, machines->len));
	for (size_t i = 0; i < population->items; i++) {
		char **human = humans->pdata[i], **machine = machines->pdata[i];
		g_assert_cmpstr(human[ID], ==, machine[ID]);
		struct member *member = &population->members[i];
		member->truth =
		    origin->scores ? g_ascii_strtod(human[LABEL], NULL) : place_of(classes, human[LABEL]);
		member->machine =
		    origin->scores ? g_ascii_strtod(machine[LABEL], NULL) : place_of(classes, machine[LABEL]);
		member->confidence = g_ascii_strtod(machine[CONFIDENCE], NULL);
		member->group = machine[GROUP] ? place_of(groups, machine[GROUP]) : 0;
	}
	population->classes = classes->len;
	population->groups = MAX(1, groups->len);
	return population;
}

/* The good machine errs more where it is less confident: on 10% of the items, or fewer if the class is rare.
 */
static double answer(const struct origin *origin, const struct member *member, GRand *random)
{
	double doubt = 1 - member->confidence;
	switch (origin->machine) {
	case GOOD_MACHINE:
		return g_rand_double(random) <
		        0.3 * doubt * doubt * (member->truth ? 1 : MIN(1, 4 * origin->share))
		    ? 1 - member->truth
		    : member->truth;
	case RANDOM_MACHINE:
		return g_rand_boolean(random);
	case CONSTANT_MACHINE:
		return 0;
	default:
		return member->truth;
	}
}

static struct population *synthetic_population(const struct origin *origin)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(g_test_get_path()) - 1);
	struct population *population = allocate(origin->items);
	population->classes = population->groups = 2;
	for (size_t i = 0; i < origin->items; i++) {
		struct member *member = &population->members[i];
		member->group = i % 5 == 0;
		member->confidence = g_rand_double(random);
		member->truth = g_rand_double(random) < origin->share * (member->group ? 2 : 1) / 1.2;
		member->machine = answer(origin, member, random);
	}
	return population;
}

struct population *population_new(const struct origin *origin)
{
	return origin->folder ? real_population(origin) : synthetic_population(origin);
}
