/* What the machine says of the whole corpus, group by group. Any fault ends the program. */
#ifndef LT_CENSUS_H
#define LT_CENSUS_H

#include "cmd/core/subject.h"

enum { LT_MAX_ESTIMATES = 1000000 };

/* The classes that a label has: one, or a set's members. */
struct lt_classes {
	const uint32_t *at;
	size_t count;
};

/* Of some number that each item has. */
struct lt_spread {
	double sum, low, high;
};

struct lt_group {
	const char *name;
	size_t items, answered;
	struct lt_spread confidence; /* 0 for an item with no answer */
	struct lt_spread value;      /* of the answered items' labels, if those are numbers */
	GArray *counts;              /* size_t, by class; the classes past its end have none */
};

typedef struct {
	const LtSubject *subject;
	bool of_classes;
	GArray *groups;      /* struct lt_group, by name */
	uint32_t *group_of;  /* by part */
	GPtrArray *names;    /* of the classes, as the scheme or the machine spells them */
	GHashTable *numbers; /* a class's canonical text -> 1 + its number */
	GHashTable *known;   /* a whole label's canonical text -> its struct lt_classes */
	struct lt_tier_labels *tiers;
} LtCensus;

/* Counts the labels as classes, or else adds them up as numbers. */
LtCensus *lt_census_new(const LtSubject *subject, bool of_classes);
void lt_census_free(LtCensus *census);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtCensus, lt_census_free)

/* The classes of a label as it is written. Those that are new are added. They last as long as the census. */
struct lt_classes lt_census_classes(LtCensus *census, struct lt_text label);

/* A usable answer as a number: the one that the census added up. NaN if it is not one. */
double lt_census_value(const LtCensus *census, size_t tier, const struct lt_entry *entry);

/* A label of the scheme as a number: itself, or else its place on the scale, from 1. */
double lt_scale_value(const LtScheme *scheme, const char *canonical);

/* The group of the subject's item at hand. */
uint32_t lt_census_group(const LtCensus *census);

/* A new array of the classes' numbers, in the scheme's order; or else numbers by size, and then words. */
GArray *lt_census_order(const LtCensus *census);

#endif
