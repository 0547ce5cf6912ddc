/* The options that programs share. Bad ones end the program. */
#ifndef LT_OPTIONS_H
#define LT_OPTIONS_H

#include "cmd/core/program.h"
#include "libio/scheme.h"
#include "libio/table.h"

/* Groups of shared options. Every program has -o, --help and --version. */
enum {
	LT_THREADS_OPTION = 1 << 8,
	LT_TABLE_OPTIONS = 1 << 0 | LT_THREADS_OPTION, /* also --column and --encoding */
	LT_LABELS_OPTIONS = 1 << 1,                    /* --labels, --labels-encoding */
	LT_SCHEMA_OPTION = 1 << 2,
	LT_SOURCE_OPTIONS = 1 << 3, /* --source, --cascade */
	LT_SCHEME_OPTIONS = 1 << 4, /* --family, --tolerance, the labels or the scale, --truth, --seed */
	LT_CONFIDENCE_OPTION = 1 << 9,
	LT_CONTRACT_OPTIONS = 1 << 5 | LT_CONFIDENCE_OPTION, /* also --contract and --when-due */
	LT_CHECK_OPTION = 1 << 6,
	LT_CONFIG_OPTION = 1 << 10,
	LT_CONFIG_OPTIONS = 1 << 7 | LT_CONFIG_OPTION, /* also --looks and --scanned */
	LT_SELECTION_OPTIONS = LT_SCHEMA_OPTION | LT_SOURCE_OPTIONS,
	LT_ALL_OPTIONS = (1 << 11) - 1,
};

struct lt_program {
	const char *operands, *summary, *example;
	unsigned shared;
	const GOptionEntry *own;        /* may be NULL */
	const char *const *with_config; /* those of its own options that a config leaves open; may be NULL */
	bool needs_config;              /* so a missing operand is not what to complain of */
	bool rewrites_input;            /* -o may name an input, since the output holds all of it */
};

/* Entries for a program's own options. Values arrive as text, since GOption reads 010 as 8 and takes nan. */
#define LT_OPTION(name, letter, text, help, argument)                        \
	{                                                                    \
		name, letter, 0, G_OPTION_ARG_FILENAME, text, help, argument \
	}
#define LT_OPTIONS(name, texts, help, argument)                                \
	{                                                                      \
		name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, texts, help, argument \
	}
#define LT_FLAG(name, flag, help)                               \
	{                                                       \
		name, 0, 0, G_OPTION_ARG_NONE, flag, help, NULL \
	}

struct lt_options {
	GPtrArray *files, *label_files; /* struct lt_file; without --config, files has at least one */
	bool reads_folders;             /* label_files are whatever a study's folders hold */
	GPtrArray *annotator_files;     /* likewise; set by a program that groups people */
	char *output;
	struct lt_naming naming;
	char *encoding, *labels_encoding;
	size_t threads;
	GPtrArray *cascade; /* the names from --source or --cascade; may be empty */
	LtScheme *scheme;
	GPtrArray *schemes; /* just that one */
	double confidence;
	const char *contract;
	char *config, *looks;
	gboolean check, when_due, scanned, retest, untuned;
	bool rescans;      /* set by a program that will not rely on a study's stored index */
	bool needs_fields; /* set by a program that reads more of a labelled row than its label */
};

/* The options last until the program ends. */
struct lt_options *lt_parse_options(const struct lt_program *program, int argc, char **argv);

/* A new array of struct lt_file, each checked against -o and against a second use of standard input. */
GPtrArray *lt_input_files(const struct lt_options *options, char *const *paths);

/* Dies if -o names this file. The path may be NULL. */
void lt_protect_input(const struct lt_options *options, const char *path);

/* For a message about all of the files. */
static inline const char *lt_first_name(const GPtrArray *files)
{
	return ((const struct lt_file *)files->pdata[0])->name;
}

struct lt_reading lt_reading_for(struct lt_options *options, enum lt_table_kind kind);

/* After all tables have been read: a --column name that none had is a slip. */
void lt_check_naming(const struct lt_options *options);

/* Values of options. `text` is NULL for one that was not given. */
enum lt_range { LT_ANY_NUMBER, LT_FROM_ZERO, LT_ABOVE_ZERO, LT_SHARE, LT_INNER_SHARE };
double lt_number_option(const char *name, const char *text, enum lt_range range, double otherwise);
uint64_t lt_count_option(
    const char *name, const char *text, uint64_t least, uint64_t most, uint64_t otherwise);
size_t lt_choice_option(const char *name, const char *text, const char *const *choices, size_t otherwise);
/* A new array of the distinct names in "a,b,c", or in a JSON array. */
GPtrArray *lt_list_option(const char *name, const char *text);
/* Checks that the text is UTF-8, and gives it back. */
const char *lt_text_option(const char *name, const char *text);

/* The same checks for a value from anywhere. A message starts with the subject, such as "--error". */
double lt_number_value(const char *subject, const char *text, enum lt_range range);
uint64_t lt_count_value(const char *subject, const char *text, uint64_t least, uint64_t most);
size_t lt_choice_value(const char *subject, const char *text, const char *const *choices);

#endif
