/* Samples of a population, drawn as lt-sample draws them. */
#ifndef LT_SIM_SAMPLER_H
#define LT_SIM_SAMPLER_H

#include "t/sim/population.h"

enum sampling {
	UNIFORM,
	UNCERTAIN, /* half are uniform, and half are top-ups of the least confident items */
	BY_GROUP,  /* half are uniform, and then each group is filled up to as many */
	SAMPLINGS
};

struct sampler {
	const struct population *population;
	enum sampling sampling;
	size_t draws, more;
	double *pi;    /* by item */
	size_t *order; /* of the items; the sample is at its front */
	double edge;   /* UNCERTAIN: the highest confidence that is topped up */
};

/* Release it with sampler_free. */
struct sampler sampler_new(const struct population *population, enum sampling sampling, size_t labels);
void sampler_free(struct sampler *sampler);

/* Moves a new sample to the front of sampler->order, and returns its size. */
size_t sampler_draw(struct sampler *sampler, GRand *random);

#endif
