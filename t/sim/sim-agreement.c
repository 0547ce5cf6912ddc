/* How often the intervals of lt-agree cover the truth, beside the percentile bootstrap over items. */
#include <math.h>

#include "libstat/agreement.h"
#include "libstat/random.h"
#include "libstat/student.h"
#include "t/sim/scenario.h"

enum { FULL_SAMPLES = 4000, SHORT_SAMPLES = 200, MAX_ITEMS = 300, MAX_PEOPLE = 5, MAX_LABELS = 64 };
enum { RESAMPLES = 100, SET_EFFORT = 100 };
enum { ALPHA, KAPPA, AGREEMENT, LOSS, FIGURES };

/* An item's true label is k with a chance that falls by `decay` at each step. A person slips from it with
 * some chance: to any label, or to a neighbour. Label k of the sets has the bits of k as its members. */
struct panel {
	const char *name;
	enum lt_family family;
	size_t labels, items, people;
	double decay, slip;
	bool slips_near, ragged, focused, bootstrap_fails;
};

static const struct panel panels[] = {
	{ "even/10", LT_NOMINAL, 2, 10, 2, 1, .slip = 0.3 },
	{ "even/30", LT_NOMINAL, 2, 30, 2, 1, .slip = 0.3 },
	{ "even/300", LT_NOMINAL, 3, 300, 3, 1, .slip = 0.3 },
	{ "near-perfect/10", LT_NOMINAL, 3, 10, 2, 1, 0.05, .bootstrap_fails = true },
	{ "near-perfect/30", LT_NOMINAL, 3, 30, 3, 1, 0.01, .bootstrap_fails = true },
	{ "near-perfect/100", LT_NOMINAL, 2, 100, 2, 1, 0.01, .bootstrap_fails = true },
	{ "rare-class/30", LT_NOMINAL, 2, 30, 2, 0.1, 0.04, .bootstrap_fails = true },
	{ "rare-class/300", LT_NOMINAL, 2, 300, 3, 0.02, .slip = 0.02 },
	{ "chance/20", LT_NOMINAL, 4, 20, 2, 1, .slip = 1 },
	{ "many-classes/20", LT_NOMINAL, 60, 20, 3, 0.9, .slip = 0.4 },
	{ "ragged/50", LT_NOMINAL, 3, 50, 5, 0.5, 0.2, .ragged = true },
	{ "cohen/10", LT_NOMINAL, 3, 10, 2, 0.5, 0.3, .focused = true },
	{ "cohen/100", LT_NOMINAL, 3, 100, 2, 0.5, 0.3, .focused = true },
	{ "one-and-the-rest/30", LT_NOMINAL, 3, 30, 5, 0.5, 0.3, .ragged = true, .focused = true },
	{ "ordinal/15", LT_ORDINAL, 5, 15, 2, 0.7, 0.4, .slips_near = true },
	{ "ordinal/200", LT_ORDINAL, 5, 200, 4, 0.5, 0.4, .slips_near = true },
	{ "ordinal-rarely-far/30", LT_ORDINAL, 5, 30, 2, 1, 0.03, .bootstrap_fails = true },
	{ "interval/20", LT_CONTINUOUS, 20, 20, 3, 1, 0.8, .slips_near = true },
	{ "interval-skewed/50", LT_CONTINUOUS, 30, 50, 2, 0.7, 0.8, .slips_near = true },
	{ "interval-rarely-far/30", LT_CONTINUOUS, 60, 30, 2, 1, 0.03, .bootstrap_fails = true },
	{ "interval-skewed-rarely-far/100", LT_CONTINUOUS, 20, 100, 2, 0.7, .slip = 0.02 },
	{ "sets/15", LT_MULTILABEL, 8, 15, 2, 1, .slip = 0.3 },
	{ "sets-sampled/50", LT_MULTILABEL, 64, 50, 3, 0.98, .slip = 0.3 },
	{ "sets-sampled-focused/50", LT_MULTILABEL, 64, 50, 3, 1, 0.5, .focused = true },
};

struct population {
	const struct panel *panel;
	struct lt_value values[MAX_LABELS];
	uint64_t members[MAX_LABELS][6];
	struct lt_metric metric;
	double of_truth[MAX_LABELS], given[MAX_LABELS][MAX_LABELS];
};

static void populate(struct population *population, const struct panel *panel)
{
	size_t labels = panel->labels;
	*population = (struct population){ .panel = panel,
		.metric = { .family = panel->family, .span = (double)labels - 1 } };
	double total = 0;
	for (size_t k = 0; k < labels; k++)
		total += pow(panel->decay, (double)k);
	for (size_t k = 0; k < labels; k++) {
		struct lt_value *value = &population->values[k];
		*value =
		    (struct lt_value){ .label = k, .position = (double)k, .members = population->members[k] };
		for (uint64_t bit = 0; bit < 6; bit++)
			if (k >> bit & 1)
				population->members[k][value->count++] = bit;
		population->of_truth[k] = pow(panel->decay, (double)k) / total;
		population->given[k][k] = 1 - panel->slip;
		for (size_t j = 0; !panel->slips_near && j < labels; j++)
			population->given[k][j] += panel->slip / (double)labels;
		if (panel->slips_near) {
			population->given[k][k - (k > 0)] += panel->slip / 2;
			population->given[k][k + (k + 1 < labels)] += panel->slip / 2;
		}
	}
}

/* The figures of the whole population, from the definitions. */
static void find_truth(const struct population *population, double *truth)
{
	const struct panel *panel = population->panel;
	double shares[MAX_LABELS] = { 0 }, places[MAX_LABELS], below = 0;
	for (size_t a = 0; a < panel->labels; a++) {
		for (size_t k = 0; k < panel->labels; k++)
			shares[a] += population->of_truth[k] * population->given[k][a];
		places[a] = panel->family == LT_ORDINAL ? below + shares[a] / 2 : (double)a;
		below += shares[a];
	}
	double observed = 0, expected = 0, same = 0, same_by_chance = 0;
	truth[LOSS] = 0;
	for (size_t a = 0; a < panel->labels; a++)
		for (size_t b = 0; b < panel->labels; b++) {
			double both = 0,
			       loss = lt_loss(
			           &population->metric, &population->values[a], &population->values[b]);
			for (size_t k = 0; k < panel->labels; k++)
				both += population->of_truth[k] * population->given[k][a] *
				    population->given[k][b];
			bool on_scale = panel->family == LT_ORDINAL || panel->family == LT_CONTINUOUS;
			double distance = on_scale ? pow(places[a] - places[b], 2) : loss;
			observed += both * distance;
			expected += shares[a] * shares[b] * distance;
			same += a == b ? both : 0;
			same_by_chance += a == b ? shares[a] * shares[b] : 0;
			truth[LOSS] += both * loss;
		}
	truth[ALPHA] = 1 - observed / expected;
	truth[KAPPA] = (same - same_by_chance) / (1 - same_by_chance);
	truth[AGREEMENT] = same;
}

struct sample {
	uint32_t labels[MAX_ITEMS * MAX_PEOPLE];
	double focus[MAX_ITEMS * MAX_PEOPLE];
	size_t starts[MAX_ITEMS + 1];
};

static uint32_t pick(const double *chances, size_t count, struct lt_random *random)
{
	double left = lt_random_uniform(random);
	uint32_t k = 0;
	for (; k + 1 < count && left >= chances[k]; k++)
		left -= chances[k];
	return k;
}

static void draw(const struct population *population, struct lt_random *random, struct sample *sample)
{
	const struct panel *panel = population->panel;
	size_t at = sample->starts[0] = 0;
	for (size_t item = 0; item < panel->items; item++) {
		uint32_t truth = pick(population->of_truth, panel->labels, random);
		size_t people =
		    panel->ragged ? 2 + lt_random_below(random, panel->people - 1) : panel->people;
		for (size_t person = 0; person < people; person++) {
			sample->focus[at] = 1 / (double)(people - 1);
			sample->labels[at++] = pick(population->given[truth], panel->labels, random);
		}
		sample->starts[item + 1] = at;
	}
}

static struct lt_agreement measure(
    struct lt_gauge *gauge, const struct panel *panel, const struct sample *sample)
{
	struct lt_agreement agreement;
	const struct lt_ratings ratings = { sample->labels, sample->starts, panel->items,
		panel->focused ? sample->focus : NULL };
	g_assert_true(lt_measure_agreement(gauge, &ratings, SET_EFFORT, &agreement));
	return agreement;
}

static bool bootstrap_covers(struct lt_gauge *gauge, const struct panel *panel, const struct sample *sample,
    double alpha, struct lt_random *random)
{
	size_t above = 0, below = 0;
	struct sample again;
	for (size_t i = 0; i < RESAMPLES; i++) {
		size_t at = again.starts[0] = 0;
		for (size_t item = 0; item < panel->items; item++) {
			size_t from = lt_random_below(random, panel->items);
			for (size_t a = sample->starts[from]; a < sample->starts[from + 1]; a++)
				again.labels[at++] = sample->labels[a];
			again.starts[item + 1] = at;
		}
		double estimate = measure(gauge, panel, &again).alpha.estimate;
		above += estimate >= alpha;
		below += estimate <= alpha;
	}
	return (double)MIN(above, below) >= SIM_ALPHA / 2 * (double)(above + below);
}

static void test_coverage(const void *data)
{
	const struct panel *panel = data;
	bool full = sim_is_full();
	g_autofree struct population *population = g_new(struct population, 1);
	populate(population, panel);
	double truth[FIGURES], width = 0, error = 0;
	find_truth(population, truth);
	struct lt_random random = { study_seed(0) };
	struct lt_gauge *gauge = lt_gauge_new(&(struct lt_agreement_terms){
	    population->values, panel->labels, population->metric, 0, SIM_ALPHA, study_seed(1) });
	size_t given[FIGURES] = { 0 }, missed[FIGURES] = { 0 }, bootstraps = 0, missed_by_bootstrap = 0;
	for (size_t i = 0; i < (full ? FULL_SAMPLES : SHORT_SAMPLES); i++) {
		struct sample sample;
		draw(population, &random, &sample);
		struct lt_agreement found = measure(gauge, panel, &sample);
		const struct lt_figure figures[FIGURES] = { found.alpha, found.kappa, found.agreement,
			found.loss };
		for (size_t f = 0; f < FIGURES; f++) {
			if (isnan(figures[f].estimate))
				continue;
			given[f]++;
			missed[f] += !(figures[f].lower <= truth[f] && truth[f] <= figures[f].upper);
		}
		if (isnan(found.alpha.estimate))
			continue;
		width += found.alpha.upper - found.alpha.lower;
		error += pow(found.alpha.estimate - truth[ALPHA], 2);
		if (panel->bootstrap_fails &&
		    bootstraps < (full ? FULL_SAMPLES / 4 : SHORT_SAMPLES * 3 / 4)) {
			bootstraps++;
			missed_by_bootstrap +=
			    !bootstrap_covers(gauge, panel, &sample, truth[ALPHA], &random);
		}
	}
	lt_gauge_free(gauge);

	/* Against the normal interval of someone who knew the estimate's true error. */
	double excess = width / (double)given[ALPHA] /
	    (2 * lt_normal_exceeded(SIM_ALPHA / 2) * sqrt(error / (double)given[ALPHA]));
	g_autoptr(GString) row = g_string_new(NULL);
	static const char *const names[FIGURES] = { "alpha", "kappa", "agreement", "loss" };
	for (size_t f = 0; f < FIGURES; f++) {
		if (given[f])
			g_string_append_printf(
			    row, "%s %5.1f%% | ", names[f], 100 - percent(missed[f], given[f]));
		g_assert_false(given[f] && plainly_above(missed[f], given[f], SIM_ALPHA));
	}
	if (bootstraps)
		g_string_append_printf(
		    row, "bootstrap %5.1f%% | ", 100 - percent(missed_by_bootstrap, bootstraps));
	print_row("alpha is %.2f | %swidth x%.2f", truth[ALPHA], row->str, excess);
	if (panel->bootstrap_fails)
		g_assert_true(plainly_above(missed_by_bootstrap, bootstraps, SIM_ALPHA));
	/* Covering everything is no feat. */
	if (panel->items >= 200)
		g_assert_cmpfloat(excess, <, 1.5);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	lt_student_setup();
	for (size_t i = 0; i < G_N_ELEMENTS(panels); i++) {
		g_autofree char *path = g_strconcat("/agreement/", panels[i].name, NULL);
		g_test_add_data_func(path, &panels[i], test_coverage);
	}
	return g_test_run();
}
