#include <math.h>

#include "libio/scheme.h"
#include "t/random.h"

static void test_canonical_forms(void)
{
	static const struct {
		const char *raw;
		bool decimal_comma;
		enum lt_label_kind kind;
		const char *canonical;
	} cases[] = {
		{ " \t\u00A0", false, LT_NO_LABEL, "" },
		{ "\u00A0Positive ", false, LT_WORD, "Positive" },
		{ "True", false, LT_WORD, "true" },
		{ "FALSE", false, LT_WORD, "false" },
		{ "no", false, LT_WORD, "no" },
		{ "cafe\u0301", false, LT_WORD, "caf\u00E9" },
		{ "1.0", false, LT_NUMBER, "1" },
		{ "-20.00", false, LT_NUMBER, "-20" },
		{ "1.10", false, LT_NUMBER, "1.10" },
		{ "007", false, LT_NUMBER, "007" },
		{ "0,5", false, LT_NUMBER, "0.5" },
		{ "0,125", false, LT_NUMBER, "0.125" },
		{ "1,234", false, LT_WORD, "1,234" },
		{ "1,234", true, LT_NUMBER, "1.234" },
		{ "NaN", false, LT_WORD, "NaN" },
		{ "[ ]", false, LT_SET, "[]" },
		{ "[\"b\", \"a \", \"b\"]", false, LT_SET, "[\"a\",\"b\"]" },
		{ "[1.0, \"1\", true, \"True\"]", false, LT_SET, "[\"1\",\"true\"]" },
		{ "[\"e\\u0301\", \"\\u00e9\"]", false, LT_SET, "[\"\u00E9\"]" },
		{ "[null]", false, LT_STRUCTURE, "[null]" },
		{ "[[0, 1]]", false, LT_STRUCTURE, "[[0, 1]]" },
		{ "{\"a\":\"\\n\u0303\"}", false, LT_STRUCTURE, "{\"a\":\"\\n\u0303\"}" },
		{ "[unclear]", false, LT_WORD, "[unclear]" },
		/* As Python's repr, NumPy's str and R's deparse print them. */
		{ "['b', \"it's\", 'a\\'\"']", false, LT_SET, "[\"a'\\\"\",\"b\",\"it's\"]" },
		{ "['a\\xa0b\\U000e0001', '\\\\x']", false, LT_SET, "[\"\\\\x\",\"a\u00A0b\U000E0001\"]" },
		{ "[True, 1.0]", false, LT_SET, "[\"1\",\"true\"]" },
		{ "[1.  2.5\n 3. ]", false, LT_SET, "[\"1\",\"2.5\",\"3\"]" },
		{ "[np.str_('a'), np.int64(2)]", false, LT_SET, "[\"2\",\"a\"]" },
		{ "{2, 1}", false, LT_SET, "[\"1\",\"2\"]" },
		{ "c(1, 3)", false, LT_SET, "[\"1\",\"3\"]" },
		{ "[{'at': (1, 2), 'by': None}]", false, LT_STRUCTURE, "[{\"at\":[1,2],\"by\":null}]" },
		{ "(1, 2)", false, LT_WORD, "(1, 2)" },
		{ "(0, 5]", false, LT_WORD, "(0, 5]" },
		{ "[0, 5)", false, LT_WORD, "[0, 5)" },
		{ "[1 2 ... 9]", false, LT_WORD, "[1 2 ... 9]" },
		{ "['a'] or so", false, LT_WORD, "['a'] or so" },
		{ "['a", false, LT_WORD, "['a" },
	};
	g_autoptr(GString) out = g_string_new("left over");
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		enum lt_label_kind kind =
		    lt_label_canonical(lt_text_of(cases[i].raw), cases[i].decimal_comma, out);
		g_assert_cmpstr(out->str, ==, cases[i].canonical);
		g_assert_cmpint(kind, ==, cases[i].kind);
	}
}

/* A stored index holds canonical texts, and reads them as labels again. */
static void test_canonical_twice(void)
{
	static const char *const pieces[] = { "0", "1", "000", ".", ",", "-", "e", " ", "\u0301", "True", "[",
		"]", "[\"", "\"]", "\",\"", "\\n", "\\u00a0" };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autoptr(GString) raw = g_string_new(NULL), once = g_string_new(NULL), twice = g_string_new(NULL);
	for (int round = 0; round < 200000; round++) {
		g_string_truncate(raw, 0);
		for (size_t length = below(random, 7); length > 0; length--)
			g_string_append(raw, ONE_OF(random, pieces));
		enum lt_label_kind kind = lt_label_canonical(lt_text_in(raw), g_rand_boolean(random), once);
		g_assert_cmpint(lt_label_canonical(lt_text_in(once), false, twice), ==, kind);
		g_assert_cmpstr(twice->str, ==, once->str);
		g_assert_true((kind == LT_NUMBER) == !isnan(lt_label_number(once->str)));
	}
}

static void test_spellings(void)
{
	static const char *const labels[] = { "positive", "US", "us", "0.5", "\u00E9t\u00E9",
		"12345678901234567" };
	LtSpellings *spellings = lt_spellings_new();
	for (size_t i = 0; i < 2 * G_N_ELEMENTS(labels); i++)
		lt_spellings_add(spellings, labels[i % G_N_ELEMENTS(labels)]);
	g_assert_cmpuint(lt_spellings_list(spellings)->len, ==, G_N_ELEMENTS(labels));
	g_assert_cmpstr(lt_spellings_twin(spellings), ==, "us");
	static const struct {
		const char *typed;
		gssize place;
	} cases[] = { { "Positive", 0 }, { "\uFF30ositive", 0 }, { "postive", -1 }, { "US", 1 }, { "us", 2 },
		{ "Us", -1 }, { ".50", 3 }, { "\uFF10.\uFF15", 3 }, { "\u00C9T\u00C9", 4 }, { "ete", -1 },
		{ "12345678901234568", -1 } };
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		g_assert_cmpint(lt_spellings_find(spellings, cases[i].typed), ==, cases[i].place);
	g_assert_cmpstr(lt_nearest("postive", lt_spellings_list(spellings)), ==, "positive");
	lt_spellings_free(spellings);
}

/* The scheme, and the one that comes back from a result, give `want`; NULL stands for a refusal. */
static void assert_admits(const LtScheme *scheme, const char *raw, const char *want)
{
	json_auto_t *json = lt_scheme_to_json(scheme);
	g_autoptr(LtScheme) stored = lt_scheme_from_json(NULL, json);
	g_autoptr(GString) label = g_string_new(NULL);
	for (int turn = 0; turn < 2; turn++) {
		enum lt_label_kind kind = lt_label_canonical(lt_text_of(raw), false, label);
		g_assert_cmpstr(
		    lt_scheme_admit(turn ? stored : scheme, kind, label) ? label->str : NULL, ==, want);
	}
}

static void test_listed_labels(void)
{
	g_autoptr(LtScheme) scheme = lt_scheme_new(NULL);
	g_assert_true(lt_scheme_list(scheme, "cat") && lt_scheme_list(scheme, "1"));
	g_assert_false(lt_scheme_list(scheme, "1.0") || lt_scheme_list(scheme, " "));
	scheme->family = LT_NOMINAL;
	assert_admits(scheme, "Cat ", "cat");
	assert_admits(scheme, "dog", NULL);
	scheme->family = LT_MULTILABEL;
	assert_admits(scheme, "[\"CAT\", \"cat\", 1.0]", "[\"1\",\"cat\"]");
	assert_admits(scheme, "[]", "[]");
	assert_admits(scheme, "[\"cat\", \"dog\"]", NULL);
	assert_admits(scheme, "cat", NULL);
}

static void test_scale(void)
{
	g_autoptr(LtScheme) scheme = lt_scheme_new(NULL);
	scheme->family = LT_CONTINUOUS;
	scheme->min = -0.1;
	scheme->max = 0.7;
	assert_admits(scheme, "-0.1", "-0.1");
	assert_admits(scheme, "0,7", "0.7");
	assert_admits(scheme, "0.7001", NULL);
	assert_admits(scheme, "-1e300", NULL);
	assert_admits(scheme, "high", NULL);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/label/canonical/forms", test_canonical_forms);
	g_test_add_func("/label/canonical/twice", test_canonical_twice);
	g_test_add_func("/label/spellings", test_spellings);
	g_test_add_func("/label/scheme/listed-labels", test_listed_labels);
	g_test_add_func("/label/scheme/scale", test_scale);
	return g_test_run();
}
