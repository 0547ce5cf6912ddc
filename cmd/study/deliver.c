#include "cmd/study/deliver.h"

#include "cmd/core/export.h"
#include "cmd/study/casting.h"
#include "cmd/study/review.h"
#include "cmd/study/samples.h"

bool lt_export_study(LtStudy *study)
{
	const LtPredictions *predictions = study->predictions;
	size_t count = LT_SIDES * (size_t)study->books->len;
	g_autoptr(GPtrArray) reviews = g_ptr_array_new_with_free_func((GDestroyNotify)lt_review_free),
	                     permits = g_ptr_array_new_with_free_func((GDestroyNotify)lt_permit_free);
	g_autofree struct lt_delivery *deliveries = g_new(struct lt_delivery, count);
	g_autofree const LtIndex **sampled = g_new0(const LtIndex *, study->config->schemas->len);
	bool in_force = true;
	for (guint b = 0; b < study->books->len; b++) {
		struct lt_book *book = study->books->pdata[b];
		LtReview *review = lt_review_new(study, book, &(struct lt_agenda){ .kinds = LT_RULE_KINDS });
		LtPermit *permit = lt_review_permit(review);
		g_ptr_array_add(reviews, review);
		g_ptr_array_add(permits, permit);
		in_force = in_force && !permit->stale && !permit->blocker;
		sampled[book->place] = lt_items_of(study, book, LT_GAINED) > 0 ? predictions->index : NULL;
		for (enum lt_side side = 0; side < LT_SIDES; side++)
			deliveries[LT_SIDES * b + side] = (struct lt_delivery){ .permit = permit,
				.scheme = lt_side_scheme(predictions, book->place, side),
				.monitored = side == LT_GAINED,
				.people = lt_review_people(review, side),
				.cascade = lt_side_cascade(predictions, book->place, side, permit->sources),
				.stale = permit->stale };
	}
	g_autoptr(LtCasting) casting = lt_casting_new(predictions);
	lt_take_sides(casting, sampled);
	struct lt_scan scan = { .options = study->options, .columns = g_array_copy(predictions->columns) };
	lt_cast_in(&scan, casting);
	LtOutput *output = lt_begin_output(study->options->output);
	lt_export_indexed(&scan, predictions->index, deliveries, count, output);
	lt_end_output(output);
	lt_scan_clear(&scan);
	for (size_t i = 0; i < count; i++)
		lt_people_free(deliveries[i].people);
	return in_force;
}
