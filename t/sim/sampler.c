#include "t/sim/sampler.h"

#include "libstat/inclusion.h"
#include "libstat/order.h"
#include "t/sim/world.h"

enum { MAX_GROUPS = 2 };

static size_t count_up_to(const struct population *population, double confidence)
{
	size_t count = 0;
	for (size_t i = 0; i < population->items; i++)
		count += population->members[i].confidence <= confidence;
	return count;
}

static void top_up_uncertain(struct sampler *sampler)
{
	const struct population *population = sampler->population;
	size_t items = population->items, labels = sampler->draws + sampler->more;
	g_autofree double *confidences = g_new(double, items);
	for (size_t i = 0; i < items; i++)
		confidences[i] = population->members[i].confidence;
	qsort(confidences, items, sizeof *confidences, lt_descending);
	double share = CLAMP(1.2 * (double)labels / (double)items, 0.25, 1);
	double edge = confidences[items - (size_t)ceil(share * (double)items)], below = nextafter(edge, -1);
	bool is_common =
	    count_up_to(population, edge) > items / 2 && count_up_to(population, below) >= labels;
	sampler->edge = is_common ? below : edge;
	double pi = lt_pi_topped_stratum(
	    sampler->draws, items, count_up_to(population, sampler->edge), sampler->more);
	for (size_t i = 0; i < items; i++)
		if (population->members[i].confidence <= sampler->edge)
			sampler->pi[i] = pi;
}

static void top_up_groups(struct sampler *sampler)
{
	const struct population *population = sampler->population;
	for (size_t group = 0; group < population->groups; group++) {
		size_t size = 0;
		for (size_t i = 0; i < population->items; i++)
			size += population->members[i].group == group;
		g_assert_cmpuint(size, >=, sampler->more);
		double pi = lt_pi_filled_group(sampler->draws, population->items, size, sampler->more);
		for (size_t i = 0; i < population->items; i++)
			if (population->members[i].group == group)
				sampler->pi[i] = pi;
	}
}

struct sampler sampler_new(const struct population *population, enum sampling sampling, size_t labels)
{
	g_assert_cmpuint(population->groups, <=, MAX_GROUPS);
	size_t more = sampling == UNIFORM ? 0 : labels / 2, items = population->items;
	struct sampler sampler = { population, sampling, labels - more, more, g_new(double, items),
		g_new(size_t, items), 0 };
	for (size_t i = 0; i < items; i++) {
		sampler.order[i] = i;
		sampler.pi[i] = (double)sampler.draws / (double)items;
	}
	if (sampling == UNCERTAIN)
		top_up_uncertain(&sampler);
	if (sampling == BY_GROUP)
		top_up_groups(&sampler);
	return sampler;
}

void sampler_free(struct sampler *sampler)
{
	g_free(sampler->pi);
	g_free(sampler->order);
}

size_t sampler_draw(struct sampler *sampler, GRand *random)
{
	const struct population *population = sampler->population;
	size_t *order = sampler->order, size = sampler->draws, held[MAX_GROUPS] = { 0 };
	shuffle_front(random, order, population->items, size);
	for (size_t i = 0; i < size; i++)
		held[population->members[order[i]].group]++;
	size_t wanted = sampler->sampling == UNCERTAIN ? sampler->more : 0;
	for (size_t group = 0; sampler->sampling == BY_GROUP && group < MAX_GROUPS; group++)
		wanted += sampler->more - MIN(sampler->more, held[group]);
	while (wanted > 0) {
		shuffle_front(random, order + size, population->items - size, 1);
		const struct member *member = &population->members[order[size]];
		if (sampler->sampling == UNCERTAIN ? member->confidence <= sampler->edge
		                                   : held[member->group]++ < sampler->more) {
			size++;
			wanted--;
		}
	}
	return size;
}
