/* One YAML document as a tree with line numbers. Scalars stay text, so `no` and `007` are what was typed. */
#ifndef LT_YAML_H
#define LT_YAML_H

#include "libio/error.h"
#include "libio/text.h"

/* A document must keep within these also with its aliases written out. */
enum { LT_YAML_MAX_BYTES = 16 << 20, LT_YAML_MAX_NODES = 1000000, LT_YAML_MAX_DEPTH = 64 };

enum lt_node_kind { LT_SCALAR, LT_SEQUENCE, LT_MAPPING };

/* An alias is the very node that has the anchor. */
struct lt_node {
	enum lt_node_kind kind;
	size_t line;
	char *text;        /* of a scalar: UTF-8 with no NUL; else NULL */
	bool is_null;      /* nothing, ~ or null, without quotes */
	GPtrArray *keys;   /* of a mapping: distinct scalars, its own and then those merged in with << */
	GPtrArray *values; /* of a sequence, or one for each key */
};

typedef struct lt_yaml {
	const struct lt_node *root; /* NULL if there is no document */
	GPtrArray *nodes;
} LtYaml;

/* `name` is for messages. */
LtYaml *lt_yaml_parse(const char *name, struct lt_text text, GError **error);
LtYaml *lt_yaml_read(const char *path, GError **error);
void lt_yaml_free(LtYaml *yaml);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtYaml, lt_yaml_free)

/* A key's value, and the key itself. NULL if the node is NULL, is no mapping, or lacks the key. */
const struct lt_node *lt_yaml_get(const struct lt_node *mapping, const char *key);
const struct lt_node *lt_yaml_key(const struct lt_node *mapping, const char *key);

/* Appends UTF-8 text as a scalar on one line that any reader takes for that text, also inside [] or {}. */
void lt_yaml_append_text(GString *out, const char *text);

/* For building a document. A new node belongs to `yaml`; `text` is copied, and is NULL for a collection. */
LtYaml *lt_yaml_new(void);
struct lt_node *lt_yaml_node(LtYaml *yaml, enum lt_node_kind kind, const char *text, size_t line);

#endif
