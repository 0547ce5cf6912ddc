/* Expectation-maximization from the shares of the votes. A confusion matrix is stored only in the cells that
 * some item can reach, since 500 people and 1,000 classes would need half a billion. Each row starts with
 * one right answer and half a wrong one, so a person with few answers is neither perfect nor worthless.
 *
 * Dawid and Skene (1979), Applied Statistics 28, 20-28. */
#include "libstat/dawid-skene.h"

#include <math.h>

#include "libstat/memory.h"

enum { MAX_ROUNDS = 100 };
static const double prior_right = 1, prior_wrong = 0.5, settled = 1e-4;

/* One person's chance of giving one label to an item of one class. */
struct cell {
	uint64_t key;
	double prior, count, log_chance;
};

/* A class that an item may have. Its `cells` are those of the item's votes. */
struct candidate {
	uint32_t label;
	bool given; /* by someone, to this item */
	double probability, score;
};

struct model {
	const struct lt_election *election;
	size_t *first; /* by item, and one more: where its candidates start */
	struct candidate *candidates;
	uint32_t *links; /* for each candidate and vote in turn, its cell */
	struct cell *cells;
	size_t cell_count;
	double *rows, *shares; /* by person and class; by class */
};

/* Lists an item's candidates with their shares of the votes, and returns how many. `tally` is zero before and
 * after. */
static size_t propose(
    const struct lt_ballot *ballot, size_t classes, size_t *tally, struct candidate *candidates)
{
	size_t count = 0;
	for (size_t v = 0; v < ballot->count; v++)
		tally[ballot->votes[v].label]++;
	for (size_t i = 0; i < (classes <= LT_FEW_CLASSES ? classes : ballot->count); i++) {
		uint32_t label = classes <= LT_FEW_CLASSES ? (uint32_t)i : ballot->votes[i].label;
		if ((classes <= LT_FEW_CLASSES && ballot->count > 1) || tally[label])
			candidates[count++] = (struct candidate){ label, tally[label] > 0,
				(double)tally[label] / (double)ballot->count, 0 };
		tally[label] = 0;
	}
	return count;
}

static bool link_cells(struct model *model, size_t links)
{
	const struct lt_election *election = model->election;
	size_t classes = election->classes, slots = 2;
	size_t most =
	    (size_t)fmin((double)links, (double)election->people * (double)classes * (double)classes);
	while (slots < 2 * most)
		slots *= 2;
	LT_SCRATCH uint32_t *cell_at =
	    LT_NEW(uint32_t, slots); /* 1 + a cell's place, by the hash of its key */
	model->links = LT_NEW(uint32_t, links);
	model->cells = LT_NEW(struct cell, most);
	if (!cell_at || !model->links || !model->cells || most >= UINT32_MAX)
		return false;
	uint32_t *link = model->links;
	for (size_t i = 0; i < election->items; i++) {
		const struct lt_ballot *ballot = &election->ballots[i];
		for (size_t c = model->first[i]; c < model->first[i + 1]; c++) {
			for (const struct lt_vote *vote = ballot->votes; vote < ballot->votes + ballot->count;
			     vote++) {
				uint32_t label = model->candidates[c].label;
				uint64_t key =
				    ((uint64_t)vote->person * classes + label) * classes + vote->label;
				size_t slot = (size_t)(key * 0x9E3779B97F4A7C15 >> 32) & (slots - 1);
				while (cell_at[slot] && model->cells[cell_at[slot] - 1].key != key)
					slot = (slot + 1) & (slots - 1);
				if (!cell_at[slot]) {
					model->cells[model->cell_count++] = (struct cell){ .key = key,
						.prior = vote->label == label
						    ? prior_right
						    : prior_wrong / (double)(classes - 1) };
					cell_at[slot] = (uint32_t)model->cell_count;
				}
				*link++ = cell_at[slot] - 1;
			}
		}
	}
	return true;
}

static bool build(struct model *model)
{
	const struct lt_election *election = model->election;
	size_t room = 0, links = 0, classes = election->classes;
	for (size_t i = 0; i < election->items; i++)
		room += classes <= LT_FEW_CLASSES ? classes : election->ballots[i].count;
	LT_SCRATCH size_t *tally = LT_NEW(size_t, classes);
	model->first = LT_NEW(size_t, election->items + 1);
	model->candidates = LT_NEW(struct candidate, room);
	model->rows = LT_NEW(double, election->people *classes);
	model->shares = LT_NEW(double, classes);
	if (!tally || !model->first || !model->candidates || !model->rows || !model->shares)
		return false;
	for (size_t i = 0; i < election->items; i++) {
		size_t count =
		    propose(&election->ballots[i], classes, tally, model->candidates + model->first[i]);
		model->first[i + 1] = model->first[i] + count;
		links += count * election->ballots[i].count;
	}
	return link_cells(model, links);
}

/* The people's confusions and the classes' shares that best fit the items' probabilities. */
static void fit_people(const struct model *model)
{
	const struct lt_election *election = model->election;
	struct cell *cells = model->cells, *end = cells + model->cell_count;
	for (size_t label = 0; label < election->classes; label++)
		model->shares[label] = 1;
	for (struct cell *cell = cells; cell < end; cell++)
		cell->count = model->rows[cell->key / election->classes] = 0;
	const uint32_t *link = model->links;
	for (size_t i = 0; i < election->items; i++) {
		for (size_t c = model->first[i]; c < model->first[i + 1]; c++) {
			double probability = model->candidates[c].probability;
			model->shares[model->candidates[c].label] += probability;
			/* A lone answer says nothing of how its giver errs. */
			size_t votes = election->ballots[i].count;
			for (size_t v = 0; v < votes; v++)
				cells[*link++].count += votes > 1 ? probability : 0;
		}
	}
	for (struct cell *cell = cells; cell < end; cell++)
		model->rows[cell->key / election->classes] += cell->count;
	for (struct cell *cell = cells; cell < end; cell++)
		cell->log_chance = log((cell->count + cell->prior) /
		    (model->rows[cell->key / election->classes] + prior_right + prior_wrong));
	for (size_t label = 0; label < election->classes; label++)
		model->shares[label] = log(model->shares[label]);
}

/* The items' probabilities under those confusions. Returns the largest change. */
static double fit_items(const struct model *model)
{
	const uint32_t *link = model->links;
	double change = 0;
	for (size_t i = 0; i < model->election->items; i++) {
		struct candidate *first = model->candidates + model->first[i],
		                 *end = model->candidates + model->first[i + 1];
		double best = -INFINITY, total = 0;
		for (struct candidate *candidate = first; candidate < end; candidate++) {
			double score = model->shares[candidate->label];
			for (size_t v = model->election->ballots[i].count; v > 0; v--)
				score += model->cells[*link++].log_chance;
			candidate->score = score;
			best = score > best ? score : best;
		}
		for (struct candidate *candidate = first; candidate < end; candidate++)
			total += candidate->score =
			    candidate->score == best ? 1 : exp(candidate->score - best);
		for (struct candidate *candidate = first; candidate < end; candidate++) {
			double moved = fabs(candidate->score / total - candidate->probability);
			change = moved > change ? moved : change;
			candidate->probability = candidate->score / total;
		}
	}
	return change;
}

static void declare(const struct model *model, size_t item)
{
	const struct lt_election *election = model->election;
	const struct candidate *first = model->candidates + model->first[item],
	                       *end = model->candidates + model->first[item + 1];
	struct lt_ballot *ballot = &election->ballots[item];
	ballot->probability = 0;
	for (const struct candidate *candidate = first; candidate < end; candidate++)
		ballot->probability = candidate->given ? fmax(ballot->probability, candidate->probability)
		                                       : ballot->probability;
	size_t winners = 0;
	for (const struct candidate *candidate = first; candidate < end; candidate++)
		if (candidate->given && candidate->probability > ballot->probability - 1e-9 &&
		    (winners++ == 0 ||
		        election->lot(election->data, item, candidate->label) <
		            election->lot(election->data, item, ballot->label)))
			ballot->label = candidate->label;
	ballot->tied = winners > 1;
}

bool lt_dawid_skene(const struct lt_election *election)
{
	struct model model = { .election = election };
	bool ok = build(&model);
	for (size_t round = 0; ok && round < MAX_ROUNDS; round++) {
		fit_people(&model);
		if (fit_items(&model) < settled)
			break;
	}
	for (size_t i = 0; ok && i < election->items; i++)
		declare(&model, i);
	free(model.first);
	free(model.candidates);
	free(model.links);
	free(model.cells);
	free(model.rows);
	free(model.shares);
	return ok;
}
