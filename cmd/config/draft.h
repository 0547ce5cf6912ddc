/* A config that is put together from the parts of another. Each part keeps the line that it came from, so the
 * config's own reader can check the draft and name the user's line. */
#ifndef LT_DRAFT_H
#define LT_DRAFT_H

#include "cmd/config/section.h"

/* A mapping or a list, and the document that owns it. */
struct lt_draft {
	LtYaml *yaml;
	struct lt_node *node;
};

/* These add to a mapping under the key, or to a list if the key is NULL. */
struct lt_draft lt_draft_collection(
    struct lt_draft parent, const char *key, enum lt_node_kind kind, size_t line);
void lt_draft_text(struct lt_draft parent, const char *key, const char *text, size_t line);

/* Copies a single value under another name, if it is given. */
void lt_draft_copy(struct lt_draft mapping, const char *key, struct lt_section from, const char *their_key);

/* Appends the top mapping of a config as YAML, without its empty collections. */
void lt_draft_append(GString *out, const struct lt_node *top);

#endif
