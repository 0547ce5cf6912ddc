/* What a round asks people for. */
#ifndef LT_REQUESTS_H
#define LT_REQUESTS_H

#include <stdbool.h>
#include <stddef.h>

enum { LT_AUDITS_A_ROUND = 100, LT_OPENING_DRAWS = 60 };

/* How a schema's draws are put to people. */
struct lt_overlap {
	double share;  /* of the draws that go to several */
	size_t people; /* to how many */
};

/* The planned size for a corpus and its strictest target, which is NaN if there is none. `chosen` is 0 for
 * auto. Each draw takes `answers_per_draw` on average, and just that many unless the cost `varies`. */
size_t lt_plan_size(
    size_t chosen, size_t items, double error, size_t budget, double answers_per_draw, bool varies);

/* Whether a pilot is to settle the size. Not if the user chose it, or a small corpus cut it; nor unless the
 * draws that are `affordable` would cover whatever it called for. */
bool lt_sizes_itself(size_t chosen, size_t items, double error, size_t affordable);

/* A contract that compares people needs several to an item: `panel` of them, or 0 if there is none such. */
struct lt_overlap lt_overlap_for(struct lt_overlap configured, size_t panel);

/* Whether so few of a round's rows are blank that the planner goes on without them. A draw that has no answer
 * at all is waited for, whatever this says. */
bool lt_round_is_back(size_t rows, size_t blank);

/* Whether new draws that already have a label from outside may go unasked. Of the `items` not yet drawn,
 * `labelled` have one, and `both` of those are among the `draws`. More than chance would give means that they
 * were picked from the same order, and perhaps for being errors. */
bool lt_may_skip_labelled(size_t labelled, size_t draws, size_t both, size_t items);

/* How many items to send to people now, when `open` earlier ones are still with them. */
size_t lt_items_for_people(size_t pending, size_t open, size_t round_size);

#endif
