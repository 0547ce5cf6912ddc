/* study.yaml, as labeltest-study(5) describes it. Any fault ends the program. */
#ifndef LT_CONFIG_H
#define LT_CONFIG_H

#include "cmd/core/contract.h"

struct lt_source {
	const char *id;
	const char *version; /* "" if there is none */
	bool untuned;
	GPtrArray *patterns; /* paths or globs, as the config has them */
	size_t line;
};

struct lt_schema {
	LtScheme *scheme;   /* with the study's seed and truth */
	GPtrArray *cascade; /* the ids of its sources, cheapest first */
};

struct lt_humans {
	double dev_fraction, audit_rate, overlap;
	double reward_usd;  /* NaN if there is none */
	size_t sample_size; /* 0 for auto */
	size_t round_size, overlap_k, distribution_k;
	GPtrArray *show;       /* NULL for every field that keeps people blind */
	GPtrArray *annotators; /* may be empty */
	const char *by;        /* may be NULL */
	size_t min_per_group;  /* 0 without `by` */
	bool uncertain;
};

typedef struct lt_config {
	const char *path, *folder;
	uint64_t seed;
	GArray *schemas;        /* struct lt_schema: those that can be scored */
	GPtrArray *unsupported; /* the names of the others, such as free text */
	GArray *sources;        /* struct lt_source */
	/* struct lt_contract, each with a scheme of its own and a cascade. One of no_worse_than_human has one
	 * source: with several, each gets a contract named ID:SOURCE. */
	GArray *contracts;
	const char *items_file, *annotators_file; /* paths that can be opened as they are; may be NULL */
	struct lt_humans humans;
	size_t budget; /* in answers; SIZE_MAX if there is none */
	struct lt_naming naming;
	const char *encoding, *labels_encoding; /* may be NULL */
} LtConfig;

/* Reads no other file. The config lasts until the program ends. */
const LtConfig *lt_config_read(const char *path);

/* A new array of the paths that a source's patterns match now, sorted. Dies if one matches nothing. */
GPtrArray *lt_source_paths(const LtConfig *config, const struct lt_source *source);

/* NULL if there is none. */
const struct lt_source *lt_config_source(const LtConfig *config, const char *id);

/* A new path, for a name in the config's folder. */
char *lt_config_path(const LtConfig *config, const char *name);

/* A new pattern that matches only this path. */
char *lt_glob_escape(const char *path);

#endif
