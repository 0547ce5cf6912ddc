/* The tree of a YAML document, and text that is written as a scalar. */
#include "libio/yaml.h"
#include "t/fuzz/fuzz.h"

static void check_node(const struct lt_node *node)
{
	g_assert_true(node->kind != LT_SCALAR || g_utf8_validate(node->text, -1, NULL));
	for (guint i = 0; node->kind == LT_MAPPING && i < node->keys->len; i++) {
		const struct lt_node *key = node->keys->pdata[i];
		g_assert_true(lt_yaml_get(node, key->text) == node->values->pdata[i]);
	}
}

static void check_reads_back(const char *text)
{
	g_autoptr(GString) written = g_string_new(NULL);
	lt_yaml_append_text(written, text);
	g_autoptr(LtYaml) yaml = lt_yaml_parse("written", lt_text_in(written), NULL);
	g_assert_true(yaml && yaml->root && !yaml->root->is_null);
	g_assert_cmpstr(yaml->root->text, ==, text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct lt_text text = fuzz_text(data, size);
	GError *error = NULL;
	g_autoptr(LtYaml) yaml = lt_yaml_parse("study.yaml", text, &error);
	if (fuzz_outcome(yaml, &error, "study.yaml"))
		for (guint i = 0; i < yaml->nodes->len; i++)
			check_node(yaml->nodes->pdata[i]);
	g_autofree char *valid = g_utf8_make_valid(text.at, (gssize)text.length);
	check_reads_back(valid);
	return 0;
}
