/* The tree is built from libyaml's events, since its own loader has no limits and does not merge. */
#include "libio/yaml.h"

#include <fcntl.h>
#include <unistd.h>
#include <yaml.h>

#include "libio/file.h"
#include "libio/number.h"

/* What a node comes to with its aliases written out. */
struct extent {
	size_t nodes, bytes, depth;
};

struct node {
	struct lt_node shown;
	struct extent extent;
	bool is_open;
	bool merges; /* the key << */
};

struct builder {
	const char *name;
	LtYaml *yaml;
	GHashTable *anchors;
	GPtrArray *open; /* the collections that have begun and not ended, outermost first */
	struct extent total;
	size_t line; /* of the event at hand */
};

#define fail_at(builder, line, error, format, ...) \
	lt_fail(error, "%s:%zu: " format, (builder)->name, line, ##__VA_ARGS__)

static void free_node(void *data)
{
	struct lt_node *node = data;
	g_clear_pointer(&node->keys, g_ptr_array_unref);
	g_clear_pointer(&node->values, g_ptr_array_unref);
	g_free(node->text);
	g_free(node);
}

LtYaml *lt_yaml_new(void)
{
	LtYaml *yaml = g_new(LtYaml, 1);
	*yaml = (LtYaml){ NULL, g_ptr_array_new_with_free_func(free_node) };
	return yaml;
}

struct lt_node *lt_yaml_node(LtYaml *yaml, enum lt_node_kind kind, const char *text, size_t line)
{
	struct lt_node *node = g_new(struct lt_node, 1);
	*node = (struct lt_node){ .kind = kind,
		.line = line,
		.text = g_strdup(text),
		.keys = kind == LT_MAPPING ? g_ptr_array_new() : NULL,
		.values = kind == LT_SCALAR ? NULL : g_ptr_array_new() };
	g_ptr_array_add(yaml->nodes, node);
	return node;
}

static struct node *new_node(struct builder *builder, enum lt_node_kind kind, const yaml_char_t *anchor)
{
	struct node *node = g_new(struct node, 1);
	*node = (struct node){ .shown = { .kind = kind, .line = builder->line },
		.extent = { .nodes = 1, .depth = kind != LT_SCALAR } };
	g_ptr_array_add(builder->yaml->nodes, node);
	if (anchor)
		g_hash_table_insert(builder->anchors, g_strdup((const char *)anchor), node);
	return node;
}

static bool count(struct builder *builder, struct extent more, GError **error)
{
	builder->total.nodes += more.nodes;
	builder->total.bytes += more.bytes;
	if (builder->open->len + more.depth > LT_YAML_MAX_DEPTH)
		return fail_at(builder, builder->line, error, "the nesting is deeper than the limit of %d",
		    LT_YAML_MAX_DEPTH);
	if (builder->total.nodes > LT_YAML_MAX_NODES)
		return fail_at(builder, builder->line, error,
		    "with any aliases written out, there are more values than the limit of %s",
		    lt_format_count(LT_YAML_MAX_NODES).text);
	return builder->total.bytes <= LT_YAML_MAX_BYTES ||
	    fail_at(builder, builder->line, error,
	        "with any aliases written out, there is more text than the limit of %d MiB",
	        LT_YAML_MAX_BYTES >> 20);
}

/* Puts a whole node into the collection that is open. */
static bool attach(struct builder *builder, struct node *node, GError **error)
{
	if (builder->open->len == 0) {
		builder->yaml->root = &node->shown;
		return true;
	}
	struct node *parent = builder->open->pdata[builder->open->len - 1];
	GPtrArray *keys = parent->shown.keys, *values = parent->shown.values;
	bool is_key = keys && keys->len == values->len;
	if (is_key && node->shown.kind != LT_SCALAR)
		return fail_at(builder, builder->line, error, "a key must be text, not a list or a mapping");
	g_ptr_array_add(is_key ? keys : values, node);
	parent->extent.nodes += node->extent.nodes;
	parent->extent.bytes += node->extent.bytes;
	parent->extent.depth = MAX(parent->extent.depth, node->extent.depth + 1);
	return true;
}

static bool add_scalar(struct builder *builder, const yaml_event_t *event, GError **error)
{
	static const char *const nulls[] = { "", "~", "null", "Null", "NULL", NULL };
	const char *text = (const char *)event->data.scalar.value;
	if (strlen(text) != event->data.scalar.length)
		return fail_at(builder, builder->line, error, "text cannot hold a NUL character");
	bool is_plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && !event->data.scalar.tag;
	struct node *node = new_node(builder, LT_SCALAR, event->data.scalar.anchor);
	node->shown.text = g_strdup(text);
	node->shown.is_null = is_plain && g_strv_contains(nulls, text);
	node->merges = is_plain && g_str_equal(text, "<<");
	node->extent.bytes = event->data.scalar.length;
	return count(builder, node->extent, error) && attach(builder, node, error);
}

static bool add_alias(struct builder *builder, const char *anchor, GError **error)
{
	struct node *node = g_hash_table_lookup(builder->anchors, anchor);
	if (node && !node->is_open)
		return count(builder, node->extent, error) && attach(builder, node, error);
	g_autofree char *quoted = lt_quote(lt_text_of(anchor));
	return fail_at(builder, builder->line, error, "the alias %s %s", quoted,
	    node ? "is inside its own anchor"
	         : "has no anchor above it; put text that starts with * in quotes");
}

static bool begin(struct builder *builder, enum lt_node_kind kind, const yaml_char_t *anchor, GError **error)
{
	struct node *node = new_node(builder, kind, anchor);
	node->shown.keys = kind == LT_MAPPING ? g_ptr_array_new() : NULL;
	node->shown.values = g_ptr_array_new();
	node->is_open = true;
	bool fits = count(builder, node->extent, error);
	g_ptr_array_add(builder->open, node);
	return fits;
}

/* The first mapping to have a key gives its value. */
static bool merge(struct lt_node *into, GHashTable *seen, const struct lt_node *merged)
{
	bool is_list = merged->kind == LT_SEQUENCE;
	for (guint m = 0; m < (is_list ? merged->values->len : 1); m++) {
		const struct lt_node *from = is_list ? merged->values->pdata[m] : merged;
		if (from->kind != LT_MAPPING)
			return false;
		for (guint i = 0; i < from->keys->len; i++) {
			struct lt_node *key = from->keys->pdata[i];
			if (g_hash_table_insert(seen, key->text, key)) {
				g_ptr_array_add(into->keys, key);
				g_ptr_array_add(into->values, from->values->pdata[i]);
			}
		}
	}
	return true;
}

static bool settle_keys(const struct builder *builder, struct lt_node *mapping, GError **error)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	guint merge_at = G_MAXUINT;
	for (guint i = 0; i < mapping->keys->len; i++) {
		struct node *key = mapping->keys->pdata[i];
		const struct lt_node *first = g_hash_table_lookup(seen, key->shown.text);
		if (first) {
			g_autofree char *quoted = lt_quote(lt_text_of(first->text));
			return fail_at(builder, key->shown.line, error,
			    "duplicate key %s, first seen on line %zu; merge the two", quoted, first->line);
		}
		g_hash_table_insert(seen, key->shown.text, key);
		merge_at = key->merges ? i : merge_at;
	}
	if (merge_at == G_MAXUINT)
		return true;
	const struct lt_node *key = g_ptr_array_steal_index(mapping->keys, merge_at);
	return merge(mapping, seen, g_ptr_array_steal_index(mapping->values, merge_at)) ||
	    fail_at(builder, key->line, error, "<< takes a mapping, or a list of mappings");
}

static bool end(struct builder *builder, GError **error)
{
	struct node *node = g_ptr_array_steal_index(builder->open, builder->open->len - 1);
	node->is_open = false;
	return (!node->shown.keys || settle_keys(builder, &node->shown, error)) &&
	    attach(builder, node, error);
}

static bool take_event(struct builder *builder, const yaml_event_t *event, GError **error)
{
	builder->line = event->start_mark.line + 1;
	switch (event->type) {
	case YAML_DOCUMENT_START_EVENT:
		return !builder->yaml->root ||
		    fail_at(builder, builder->line, error, "a second document starts here; keep only one");
	case YAML_SCALAR_EVENT:
		return add_scalar(builder, event, error);
	case YAML_ALIAS_EVENT:
		return add_alias(builder, (const char *)event->data.alias.anchor, error);
	case YAML_SEQUENCE_START_EVENT:
		return begin(builder, LT_SEQUENCE, event->data.sequence_start.anchor, error);
	case YAML_MAPPING_START_EVENT:
		return begin(builder, LT_MAPPING, event->data.mapping_start.anchor, error);
	case YAML_SEQUENCE_END_EVENT:
	case YAML_MAPPING_END_EVENT:
		return end(builder, error);
	default:
		return true;
	}
}

static size_t line_of_byte(struct lt_text text, size_t offset)
{
	size_t line = 1;
	for (size_t i = 0; i < MIN(offset, text.length); i++)
		line += text.at[i] == '\n';
	return line;
}

static bool is_indented_by_tab(struct lt_text text, size_t line)
{
	size_t at = 0;
	for (size_t passed = 1; passed < line && at < text.length; at++)
		passed += text.at[at] == '\n';
	while (at < text.length && text.at[at] == ' ')
		at++;
	return at < text.length && text.at[at] == '\t';
}

static bool explain(
    const struct builder *builder, const yaml_parser_t *parser, struct lt_text text, GError **error)
{
	size_t line = parser->problem_mark.line + 1;
	if (!parser->problem)
		return lt_fail(error, "%s: out of memory", builder->name);
	if (parser->error == YAML_READER_ERROR)
		return fail_at(builder, line_of_byte(text, parser->problem_offset), error,
		    "%s; save the file as UTF-8 text", parser->problem);
	if (parser->error == YAML_SCANNER_ERROR && is_indented_by_tab(text, line))
		return fail_at(
		    builder, line, error, "the line is indented with a tab; YAML takes only spaces");
	const char *pasted = memmem(text.at, text.length, ":\u00A0", strlen(":\u00A0"));
	if (pasted && line_of_byte(text, (size_t)(pasted - text.at)) <= line)
		return fail_at(builder, line_of_byte(text, (size_t)(pasted - text.at)), error,
		    "a no-break space follows a colon; type a plain space");
	if (!parser->context)
		return fail_at(builder, line, error, "%s", parser->problem);
	return fail_at(builder, line, error, "%s %s from line %zu%s", parser->problem, parser->context,
	    parser->context_mark.line + 1,
	    strstr(parser->context, "alias") ? "; put text that starts with * in quotes" : "");
}

LtYaml *lt_yaml_parse(const char *name, struct lt_text text, GError **error)
{
	if (text.length > LT_YAML_MAX_BYTES) {
		(void)lt_fail(
		    error, "%s: the file is larger than the limit of %d MiB", name, LT_YAML_MAX_BYTES >> 20);
		return NULL;
	}
	g_autoptr(LtYaml) yaml = lt_yaml_new();
	g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) open = g_ptr_array_new();
	struct builder builder = { .name = name, .yaml = yaml, .anchors = anchors, .open = open };
	yaml_parser_t parser;
	if (!yaml_parser_initialize(&parser))
		g_error("out of memory");
	yaml_parser_set_input_string(&parser, (const unsigned char *)text.at, text.length);
	bool ok = true;
	for (bool ended = false; ok && !ended;) {
		yaml_event_t event;
		ok = yaml_parser_parse(&parser, &event) ? take_event(&builder, &event, error)
		                                        : explain(&builder, &parser, text, error);
		ended = event.type == YAML_STREAM_END_EVENT;
		yaml_event_delete(&event);
	}
	yaml_parser_delete(&parser);
	return ok ? g_steal_pointer(&yaml) : NULL;
}

LtYaml *lt_yaml_read(const char *path, GError **error)
{
	/* One byte more shows that the file is too large. Pages that nothing is read into cost nothing. */
	g_autofree char *bytes = g_malloc(LT_YAML_MAX_BYTES + 1);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	gssize length = fd < 0 ? -1 : lt_read_fully(fd, bytes, LT_YAML_MAX_BYTES + 1);
	if (length < 0)
		(void)lt_fail_errno(error, path);
	if (fd >= 0)
		close(fd);
	return length < 0
	    ? NULL
	    : lt_yaml_parse(path, lt_text_before_end_mark((struct lt_text){ bytes, (size_t)length }), error);
}

void lt_yaml_free(LtYaml *yaml)
{
	g_ptr_array_unref(yaml->nodes);
	g_free(yaml);
}

static gssize place_of(const struct lt_node *mapping, const char *key)
{
	for (guint i = 0; mapping && mapping->keys && i < mapping->keys->len; i++)
		if (g_str_equal(((const struct lt_node *)mapping->keys->pdata[i])->text, key))
			return i;
	return -1;
}

const struct lt_node *lt_yaml_get(const struct lt_node *mapping, const char *key)
{
	gssize place = place_of(mapping, key);
	return place < 0 ? NULL : mapping->values->pdata[place];
}

const struct lt_node *lt_yaml_key(const struct lt_node *mapping, const char *key)
{
	gssize place = place_of(mapping, key);
	return place < 0 ? NULL : mapping->keys->pdata[place];
}
