/* What a schema's contracts are examined on, when there is a log: a study's sample, or labels that the user
 * vouches for. */
#ifndef LT_GROUND_H
#define LT_GROUND_H

#include "cmd/config/config.h"
#include "cmd/core/docket.h"
#include "cmd/study/entries.h"
#include "libstat/policy/looks.h"

struct lt_ground {
	LtJoin join; /* its people are all that there are */
	LtLog *log;
	const LtConfig *config;     /* may be NULL */
	const GPtrArray *contracts; /* all of the schema's */
	size_t sample;              /* its number, from 1; 0 outside a study */
	struct lt_situation sizes;  /* the occasion, and the numbers of draws */
	bool sizes_itself;          /* the user has not set the planned size */
	bool may_test;
	bool has_other_predictions; /* than the sample before */
	bool cert_only;             /* for a figure, since the machine may have been tuned on dev */

	/* New people for a test of the first `draws`; or, given an entry, as that test saw them. If this is
	 * NULL, every test takes all the people. */
	LtPeople *(*view)(
	    const void *data, const struct lt_contract *contract, size_t draws, const json_t *entry);
	const void *data;
};

/* Whether the user vouches that a source was not chosen or tuned on the answers. */
static inline bool lt_is_untuned(const struct lt_ground *ground, const char *source)
{
	return ground->config ? lt_config_source(ground->config, source)->untuned
	                      : ground->join.options->untuned;
}

#endif
