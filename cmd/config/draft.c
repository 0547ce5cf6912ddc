#include "cmd/config/draft.h"

#include "libio/number.h"

static struct lt_node *add(
    struct lt_draft parent, const char *key, enum lt_node_kind kind, const char *text, size_t line)
{
	struct lt_node *node = lt_yaml_node(parent.yaml, kind, text, line);
	if (key)
		g_ptr_array_add(parent.node->keys, lt_yaml_node(parent.yaml, LT_SCALAR, key, line));
	g_ptr_array_add(parent.node->values, node);
	return node;
}

struct lt_draft lt_draft_collection(
    struct lt_draft parent, const char *key, enum lt_node_kind kind, size_t line)
{
	return (struct lt_draft){ parent.yaml, add(parent, key, kind, NULL, line) };
}

void lt_draft_text(struct lt_draft parent, const char *key, const char *text, size_t line)
{
	add(parent, key, LT_SCALAR, text, line);
}

void lt_draft_copy(struct lt_draft mapping, const char *key, struct lt_section from, const char *their_key)
{
	const char *text = lt_text_key(from, their_key);
	if (text)
		lt_draft_text(mapping, key, text, lt_line_of(from, their_key));
}

/* A config's reader takes every scalar as text, so these need no quotes. */
static void append_scalar(GString *out, const struct lt_node *node)
{
	if (lt_is_json_number(lt_text_of(node->text)) || g_str_equal(node->text, "true") ||
	    g_str_equal(node->text, "false"))
		g_string_append(out, node->text);
	else
		lt_yaml_append_text(out, node->text);
}

/* The value is a scalar, or a list of them. */
static void append_line(
    GString *out, const char *indent, const struct lt_node *key, const struct lt_node *value)
{
	append_scalar(g_string_append(out, indent), key);
	g_string_append(out, ": ");
	if (value->kind == LT_SCALAR) {
		append_scalar(out, value);
	} else {
		g_string_append_c(out, '[');
		for (guint i = 0; i < value->values->len; i++)
			append_scalar(g_string_append(out, i ? ", " : ""), value->values->pdata[i]);
		g_string_append_c(out, ']');
	}
	g_string_append_c(out, '\n');
}

static void append_lines(
    GString *out, const char *first_indent, const char *indent, const struct lt_node *mapping)
{
	for (guint i = 0; i < mapping->keys->len; i++)
		append_line(
		    out, i ? indent : first_indent, mapping->keys->pdata[i], mapping->values->pdata[i]);
}

void lt_draft_append(GString *out, const struct lt_node *top)
{
	for (guint i = 0; i < top->keys->len; i++) {
		const struct lt_node *key = top->keys->pdata[i], *value = top->values->pdata[i];
		if (value->kind != LT_SCALAR && value->values->len == 0)
			continue;
		const struct lt_node *first = value->kind == LT_SCALAR ? value : value->values->pdata[0];
		if (value->kind != LT_MAPPING && first->kind == LT_SCALAR) {
			append_line(out, "\n", key, value);
			continue;
		}
		g_string_append_printf(out, "\n%s:\n", key->text);
		if (value->kind == LT_MAPPING)
			append_lines(out, "  ", "  ", value);
		for (guint e = 0; value->kind == LT_SEQUENCE && e < value->values->len; e++)
			append_lines(out, "  - ", "    ", value->values->pdata[e]);
	}
}
