/* People's blind answers to the items that have several, as libstat takes them. Nothing here depends on the
 * order of the rows. */
#ifndef LT_PANEL_H
#define LT_PANEL_H

#include "cmd/core/judge.h"
#include "libstat/roster.h"

typedef struct {
	struct lt_ratings ratings;
	GArray *labels;    /* struct lt_value: the distinct ones, which last as long as the judge */
	GPtrArray *names;  /* of the people, in order */
	GArray *person_of; /* uint32_t, for each rating: a place among the names, or LT_UNNAMED */
	size_t unnamed;    /* ratings */
	size_t lone;       /* items with one blind answer */
	size_t sighted;    /* answers that were given after seeing the machine's */
	GArray *label_of, *starts;
} LtPanel;

LtPanel *lt_panel_new(LtJudge *judge);
void lt_panel_free(LtPanel *panel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtPanel, lt_panel_free)

#endif
