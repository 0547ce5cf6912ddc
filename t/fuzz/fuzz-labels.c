/* An input as one label value, and as a table of people's answers. */
#include <math.h>

#include "libio/responses.h"
#include "libio/scheme.h"
#include "t/fuzz/json-mutator.h"

/* A stored index and a log hold canonical texts, and read them as labels again. */
static void check_canonical(const char *canonical, enum lt_label_kind kind)
{
	g_autoptr(GString) again = g_string_new(NULL);
	g_assert_cmpint(lt_label_canonical(lt_text_of(canonical), false, again), ==, kind);
	g_assert_cmpstr(again->str, ==, canonical);
	g_assert_true(g_utf8_validate(canonical, -1, NULL));
	g_assert_true((kind == LT_NUMBER) == !isnan(lt_label_number(canonical)));
	g_autoptr(GPtrArray) members = lt_set_members(canonical);
	g_assert_true((kind == LT_SET) == (members != NULL));
	g_free(lt_label_fold(canonical));

	g_autoptr(LtScheme) scheme = lt_scheme_new(NULL);
	lt_scheme_list(scheme, "Cat");
	lt_scheme_list(scheme, "1.5");
	(void)lt_scheme_admit(scheme, kind, again);
}

/* A label's two halves stand for two people's answers. */
static void check_losses(const char *canonical, enum lt_family family)
{
	g_autoptr(LtShapes) shapes = lt_shapes_new();
	g_assert_true(lt_shapes_read(shapes, lt_text_of(canonical)));
	g_autofree struct lt_shape *all = lt_shapes_copy(shapes);
	const struct lt_metric metric = { .family = family };
	const struct lt_value whole = { .shapes = all, .count = shapes->count },
	                      first = { .shapes = all, .count = shapes->count / 2 },
	                      rest = { .shapes = all + first.count, .count = whole.count - first.count };
	double loss = lt_loss(&metric, &first, &rest);
	g_assert_true(loss >= 0 && loss <= 1 && loss == lt_loss(&metric, &rest, &first));
	g_assert_true(lt_loss(&metric, &whole, &whole) == 0);
}

static void read_value(struct lt_text text, bool decimal_comma)
{
	g_autoptr(GString) canonical = g_string_new(NULL);
	enum lt_label_kind kind = lt_label_canonical(text, decimal_comma, canonical);
	check_canonical(canonical->str, kind);
	if (kind > LT_STRUCTURE)
		check_losses(canonical->str, lt_family_of_kind(kind));
}

static void read_table(struct lt_text text)
{
	g_autoptr(FuzzFile) file = fuzz_file(text);
	g_autoptr(LtResponses) responses = lt_responses_new();
	struct lt_naming usual_names = { 0 };
	const struct lt_reading reading = { .kind = LT_LABELS, .naming = &usual_names };
	GError *error = NULL;
	g_autoptr(LtInput) input = lt_input_open(file, &error);
	g_autoptr(LtTable) table = input ? lt_table_open(input, &reading, &error) : NULL;
	(void)fuzz_outcome(table && lt_responses_read(responses, table, &error), &error, file->name);
	for (guint i = 0; i < responses->rows->len; i++) {
		const struct lt_response *row = &g_array_index(responses->rows, struct lt_response, i);
		g_assert_true(isnan(row->pi) || (row->pi > 0 && row->pi <= 1));
		g_assert_cmpstr(row->annotator, ==, responses->people->pdata[row->person]);
		check_canonical(row->label, row->kind);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct lt_text text = fuzz_text(data, size);
	/* The table reader lets no other text reach a label. */
	if (g_utf8_validate_len(text.at, text.length, NULL)) {
		read_value(text, false);
		read_value(text, true);
	}
	read_table(text);
	return 0;
}
