/* Contracts that are tested as one: those of selective_risk on a schema, which share a rule, or any other by
 * itself. Any fault ends the program. */
#ifndef LT_DOCKET_H
#define LT_DOCKET_H

#include "cmd/core/contract.h"

struct lt_docket {
	GPtrArray *contracts; /* const struct lt_contract */
	enum lt_kind kind;
	double floor;         /* the schema's highest untested threshold, or 0 */
	size_t sources_tried; /* by its contracts of no_worse_than_human */
};

/* A new array of struct lt_docket for an array of one schema's contracts. Those with rules come first. */
GArray *lt_dockets_of(const GPtrArray *contracts);

static inline const struct lt_contract *lt_docket_at(const struct lt_docket *docket, size_t place)
{
	return docket->contracts->pdata[place];
}

/* The annotators' groups that a contract names, or NULL. They last until the program ends. */
GHashTable *lt_groups_for(struct lt_options *options, const struct lt_contract *contract);

/* One evaluation of a docket. */
struct lt_hearing {
	const double *alphas;      /* by contract, for a logged look; else NULL */
	struct lt_given_rule rule; /* for an estimate on a cascade */
	struct lt_staging staging;
	/* What it found. */
	bool ran;          /* a test could have passed */
	uint64_t choice;   /* of dev, as in struct lt_verdict */
	size_t next_draws; /* that a pilot calls for */
};

/* A new array, with a result for each contract. */
json_t *lt_hear(const struct lt_docket *docket, const LtJoin *join, struct lt_hearing *hearing);

#endif
