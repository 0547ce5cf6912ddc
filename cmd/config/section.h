/* One mapping of a config, and its values by type. Any fault ends the program, with the file and the line. */
#ifndef LT_SECTION_H
#define LT_SECTION_H

#include "cmd/core/contract.h"
#include "libio/yaml.h"

enum { LT_MAX_ENTRIES = 10000 }; /* of schemes, of sources and of contracts */

/* A key whose value is null counts as not given. */
struct lt_section {
	const char *path;
	const struct lt_node *node; /* NULL for a section that was left out */
};

/* Where a key may stand. A contract's place is LT_IN_KIND(its kind). */
enum {
	LT_IN_CONTRACT = (1 << LT_KINDS) - 1,
	LT_AT_TOP = 1 << LT_KINDS,
	LT_IN_SCHEME = LT_AT_TOP << 1,
	LT_IN_SOURCE = LT_AT_TOP << 2,
	LT_IN_HUMANS = LT_AT_TOP << 3,
	LT_IN_BUDGETS = LT_AT_TOP << 4,
};
#define LT_IN_KIND(kind) (1U << (kind))

bool lt_key_belongs(const char *key, unsigned place);
void lt_check_keys(struct lt_section section, unsigned place);

/* The key's line; or the section's, if the key is NULL or absent. */
size_t lt_line_of(struct lt_section section, const char *key);
#define lt_die_at(section, key, format, ...) \
	lt_die("%s:%zu: " format, (section).path, lt_line_of(section, key), ##__VA_ARGS__)

/* NULL if the key is not given. */
const struct lt_node *lt_given(struct lt_section section, const char *key);

/* `example` is a value to suggest. */
void lt_require_key(struct lt_section section, const char *key, const char *example);

struct lt_section lt_subsection(struct lt_section section, const char *key);

/* A new array of struct lt_section, from a list of one or more mappings. */
GArray *lt_subsections(struct lt_section section, const char *key);

double lt_number_key(struct lt_section section, const char *key, enum lt_range range, double otherwise);
uint64_t lt_count_key(
    struct lt_section section, const char *key, uint64_t least, uint64_t most, uint64_t otherwise);
size_t lt_choice_key(
    struct lt_section section, const char *key, const char *const *choices, size_t otherwise);
bool lt_flag_key(struct lt_section section, const char *key);

/* These give NULL if the key is not given. Their strings last until the program ends. Text is as it was
 * typed; a name is trimmed, as the cells of tables are, and is not empty. */
const char *lt_text_key(struct lt_section section, const char *key);
const char *lt_name_key(struct lt_section section, const char *key);
/* New arrays, from a list: of distinct names; and of paths, where one alone needs no list. */
GPtrArray *lt_names_key(struct lt_section section, const char *key);
GPtrArray *lt_paths_key(struct lt_section section, const char *key);

/* The name in one of a key's values. */
const char *lt_name_in(struct lt_section section, const char *key, const struct lt_node *value);

#endif
