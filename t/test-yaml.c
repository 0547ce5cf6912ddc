#include "libio/yaml.h"
#include "t/scratch.h"

static LtYaml *parsed(const char *text)
{
	GError *error = NULL;
	LtYaml *yaml = lt_yaml_parse("a.yaml", lt_text_of(text), &error);
	g_assert_no_error(error);
	return yaml;
}

static void assert_refused(const char *text, const char *pattern)
{
	g_autoptr(GError) error = NULL;
	g_assert_null(lt_yaml_parse("a.yaml", lt_text_of(text), &error));
	if (!g_pattern_match_simple(pattern, error->message))
		g_assert_cmpstr(error->message, ==, pattern);
}

static const struct lt_node *entry(const struct lt_node *list, guint i)
{
	g_assert_cmpuint(i, <, list->values->len);
	return list->values->pdata[i];
}

static void test_scalars_stay_text(void)
{
	static const char *const want[] = { "no", "yes", "on", "007", "1.0", "null", "null" };
	g_autoptr(LtYaml) yaml = parsed("[no, yes, on, 007, 1.0, 'null', null]");
	for (guint i = 0; i < G_N_ELEMENTS(want); i++) {
		g_assert_cmpstr(entry(yaml->root, i)->text, ==, want[i]);
		g_assert_cmpint(entry(yaml->root, i)->is_null, ==, i == 6);
	}
}

static void test_lines_with_mark_and_crlf(void)
{
	g_autoptr(LtYaml) yaml = parsed(LT_UTF8_MARK "a: 1\r\n# note\r\nb:\r\n  - x\r\n  - y\r\n");
	g_assert_cmpstr(lt_yaml_get(yaml->root, "a")->text, ==, "1");
	g_assert_cmpuint(lt_yaml_key(yaml->root, "b")->line, ==, 3);
	g_assert_cmpuint(entry(lt_yaml_get(yaml->root, "b"), 1)->line, ==, 5);
	g_assert_null(lt_yaml_get(yaml->root, "c"));
	g_assert_null(lt_yaml_get(lt_yaml_get(yaml->root, "b"), "x"));
}

static void test_no_document(void)
{
	g_autoptr(LtYaml) yaml = parsed("# nothing\n");
	g_assert_null(yaml->root);
}

static void test_merges(void)
{
	g_autoptr(LtYaml) yaml =
	    parsed("- &a {x: a, y: a}\n- &b {y: b, z: b}\n- {<<: [*a, *b], x: own}\n- *a\n- {'<<': text}\n");
	const struct lt_node *merged = entry(yaml->root, 2);
	g_assert_cmpuint(merged->keys->len, ==, 3);
	g_assert_cmpstr(lt_yaml_get(merged, "x")->text, ==, "own");
	g_assert_cmpstr(lt_yaml_get(merged, "y")->text, ==, "a");
	g_assert_cmpstr(lt_yaml_get(merged, "z")->text, ==, "b");
	g_assert_true(entry(yaml->root, 3) == entry(yaml->root, 0));
	g_assert_cmpstr(lt_yaml_get(entry(yaml->root, 4), "<<")->text, ==, "text");
}

static void test_faults(void)
{
	assert_refused(
	    "a: 1\nb: 2\n'a': 3\n", "a.yaml:3: duplicate key 'a', first seen on line 1; merge the two");
	assert_refused("a:\n\tb: 1\n", "a.yaml:2: *with a tab*");
	assert_refused("a:\n  b: 1\n\tc: 2\n", "a.yaml:3: *with a tab*");
	assert_refused("a: 1\n---\nb: 2\n", "a.yaml:2: a second document*");
	assert_refused("a: 1\nb: caf\xE9 x\n", "a.yaml:2: *UTF-8*");
	assert_refused("a: [1,\nb: 2\n", "a.yaml:3: *from line 1");
	assert_refused("a: \"x\\0y\"\n", "a.yaml:1: *NUL*");
	assert_refused("[a]: 1\n", "a.yaml:1: a key must be text*");
	assert_refused("a: *b\n", "a.yaml:1: the alias 'b' has no anchor*");
	assert_refused("a: *.csv\n", "a.yaml:1: *in quotes");
	assert_refused("&a [*a]\n", "a.yaml:1: *inside its own anchor");
	assert_refused("<<: [1]\n", "a.yaml:1: << takes a mapping*");
}

static char *nested(size_t depth, const char *inner)
{
	g_autofree char *opening = g_strnfill(depth, '['), *closing = g_strnfill(depth, ']');
	return g_strconcat(opening, inner, closing, NULL);
}

static void test_depth(void)
{
	g_autofree char *deepest = nested(64, "x"), *deeper = nested(65, "x"),
	                *endless = nested(1000000, "x");
	g_autoptr(LtYaml) yaml = parsed(deepest);
	assert_refused(deeper, "*limit of 64");
	assert_refused(endless, "*limit of 64");
	g_autofree char *anchor = nested(40, "x"), *alias = nested(40, "*a");
	g_autofree char *both = g_strdup_printf("- &a %s\n- %s\n", anchor, alias);
	assert_refused(both, "a.yaml:2: *limit of 64");
}

static char *alias_bomb(const char *seed)
{
	GString *bomb = g_string_new(NULL);
	g_string_printf(bomb, "- &a0 %s\n", seed);
	for (int i = 0; i < 40; i++)
		g_string_append_printf(bomb, "- &a%d [*a%d, *a%d]\n", i + 1, i, i);
	return g_string_free(bomb, FALSE);
}

static void test_alias_bombs(void)
{
	g_autofree char *long_text = g_strnfill(100000, 'x');
	g_autofree char *of_values = alias_bomb("x"), *of_text = alias_bomb(long_text);
	assert_refused(of_values, "*aliases*limit of 1,000,000");
	assert_refused(of_text, "*aliases*limit of 16 MiB");
}

static void test_files(void)
{
	g_autofree char *path = scratch_file("a.yaml", lt_text_of("a: b\n")),
	                *absent = scratch_path("b.yaml");
	g_autoptr(LtYaml) yaml = lt_yaml_read(path, NULL);
	g_assert_cmpstr(lt_yaml_get(yaml->root, "a")->text, ==, "b");
	g_autoptr(GError) too_large = NULL, missing = NULL;
	g_assert_no_errno(truncate(path, LT_YAML_MAX_BYTES + 1));
	g_assert_null(lt_yaml_read(path, &too_large));
	g_assert_true(g_str_has_suffix(too_large->message, "larger than the limit of 16 MiB"));
	g_assert_null(lt_yaml_read(absent, &missing));
	g_assert_true(g_str_has_prefix(missing->message, absent));
}

static void test_written_text_reads_back(void)
{
	static const char *const texts[] = { "plain", "", "null", "~", "<<", "a: b", "a #b", "*a", "- a",
		"a, b]", " a ", "\"\\", "a\nb\r\t", "\xC2\x85", "\u2028", "\uFEFF", "\xEF\xBF\xBF",
		"caf\u00E9 \U0001F600" };
	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
		g_autoptr(GString) out = g_string_new("# ");
		lt_yaml_append_text(out, texts[i]);
		g_string_append(out, "\n[");
		lt_yaml_append_text(out, texts[i]);
		g_autoptr(LtYaml) yaml = parsed(g_string_append_c(out, ']')->str);
		g_assert_cmpstr(entry(yaml->root, 0)->text, ==, texts[i]);
		g_assert_false(entry(yaml->root, 0)->is_null);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/yaml/scalars-stay-text", test_scalars_stay_text);
	g_test_add_func("/yaml/lines-with-mark-and-crlf", test_lines_with_mark_and_crlf);
	g_test_add_func("/yaml/no-document", test_no_document);
	g_test_add_func("/yaml/merges", test_merges);
	g_test_add_func("/yaml/faults", test_faults);
	g_test_add_func("/yaml/depth", test_depth);
	g_test_add_func("/yaml/alias-bombs", test_alias_bombs);
	g_test_add_func("/yaml/files", test_files);
	g_test_add_func("/yaml/written-text-reads-back", test_written_text_reads_back);
	return run_in_scratch_folder();
}
