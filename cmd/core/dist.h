/* The kind distributional: from a subject to its result. */
#ifndef LT_DIST_H
#define LT_DIST_H

#include "cmd/core/subject.h"

struct lt_dist_request {
	double max_distance;   /* NaN if there is none */
	const char *groups_by; /* these two may be NULL */
	GHashTable *group_of;  /* from lt_read_annotators */
};

json_t *lt_dist_result(const LtSubject *subject, const struct lt_dist_request *request);

#endif
