#include "cmd/config/init-scheme.h"

#include "libio/yaml.h"

enum { FEW_LABELS = 20, SHORT_LABEL_BYTES = 80 };

/* What the sources gave for one schema. A few junk answers must not decide its type, so kinds are counted. */
struct answers {
	size_t of_kind[LT_STRUCTURE + 1]; /* distinct answers; structures are not among them */
	unsigned kinds;                   /* as in a tally */
	bool has_fractions;
	bool are_many;
	GPtrArray *labels; /* distinct, with a set's members apart; only of use unless they are many */
};

static void note_label(struct answers *answers, const char *label)
{
	if (answers->are_many || g_ptr_array_find_with_equal_func(answers->labels, label, g_str_equal, NULL))
		return;
	g_ptr_array_add(answers->labels, g_strdup(label));
	answers->are_many = answers->labels->len > FEW_LABELS || strlen(label) > SHORT_LABEL_BYTES;
}

static void note_class(struct answers *answers, const struct lt_class *class)
{
	answers->of_kind[class->kind]++;
	double number = class->kind == LT_NUMBER ? lt_label_number(class->text) : 0;
	answers->has_fractions = answers->has_fractions || number != floor(number);
	g_autoptr(GPtrArray) members = answers->are_many ? NULL : lt_set_members(class->text);
	for (guint i = 0; members && i < members->len; i++)
		note_label(answers, members->pdata[i]);
	if (class->kind == LT_WORD || class->kind == LT_NUMBER)
		note_label(answers, class->text);
}

static void note_stream(struct answers *answers, const struct lt_stream *stream)
{
	answers->kinds |= stream->tally.kinds;
	if (!stream->overflowed) {
		for (guint i = 0; i < stream->classes->len; i++)
			note_class(answers, stream->classes->pdata[i]);
		return;
	}
	/* Which classes it kept depends on the threads. So many numbers are a scale, whatever they are. */
	answers->are_many = answers->has_fractions = true;
	static const enum lt_label_kind likeliest_first[] = { LT_SET, LT_NUMBER, LT_WORD };
	for (size_t i = 0; i < G_N_ELEMENTS(likeliest_first); i++)
		if (stream->tally.kinds & 1U << likeliest_first[i]) {
			answers->of_kind[likeliest_first[i]] += LT_MAX_CLASSES;
			return;
		}
}

static enum lt_label_kind commonest_kind(const struct answers *answers)
{
	for (enum lt_label_kind kind = LT_REGION_LIST; kind < LT_LABEL_KINDS; kind++)
		if (answers->kinds & 1U << kind)
			return kind;
	/* Sets do not count against structures, since an empty list of shapes looks like one. */
	if (answers->kinds & 1U << LT_STRUCTURE && !(answers->kinds & (1U << LT_WORD | 1U << LT_NUMBER)))
		return LT_STRUCTURE;
	enum lt_label_kind commonest = LT_WORD;
	for (enum lt_label_kind kind = LT_NUMBER; kind <= LT_SET; kind++)
		if (answers->of_kind[kind] > answers->of_kind[commonest])
			commonest = kind;
	return commonest;
}

void lt_append_names(GString *out, const GPtrArray *names)
{
	g_string_append_c(out, '[');
	for (guint i = 0; i < names->len; i++) {
		g_string_append(out, i > 0 ? ", " : "");
		lt_yaml_append_text(out, names->pdata[i]);
	}
	g_string_append(out, "]\n");
}

/* Numbers come first and by size, since a likert scale takes its order from the list. */
static int by_number_then_text(const void *left, const void *right)
{
	double a = fmin(lt_label_number(*(char *const *)left), INFINITY),
	       b = fmin(lt_label_number(*(char *const *)right), INFINITY);
	return a != b ? (a > b) - (a < b) : lt_compare_strings(left, right);
}

bool lt_append_scheme(GString *out, const LtIndex *index, const char *schema)
{
	static const char number[] =
	    "number    # a label within 5% of the scale counts as right\n"
	    "    # The scale is the range of the machine's answers, unless you give its ends:\n"
	    "    # min_value: 0\n"
	    "    # max_value: 100\n";
	static const char *const types[] = {
		[LT_WORD] = "radio    # or likert, if the labels are steps of a scale\n",
		[LT_NUMBER] = number,
		[LT_SET] = "multiselect\n",
		[LT_STRUCTURE] = "text    # the labels are JSON structures, which cannot be scored\n",
		[LT_REGION_LIST] = "image_annotation    # right at a mean IoU of 0.5 or more\n",
		[LT_SEGMENT_LIST] =
		    "audio_annotation    # or any other segments; right at a mean IoU of 0.5 or more\n",
		[LT_CUBOID_LIST] = "spatial_annotation    # right at a mean IoU of 0.5 or more\n",
		[LT_STEP_LIST] = "trajectory_eval    # right if it agrees on every step that people label\n",
	};
	g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
	struct answers answers = { .labels = labels };
	for (guint i = 0; i < index->streams->len; i++)
		if (g_str_equal(((const struct lt_stream *)index->streams->pdata[i])->schema, schema))
			note_stream(&answers, index->streams->pdata[i]);
	enum lt_label_kind kind = commonest_kind(&answers);
	/* Whole numbers may be the codes of classes, and then a near miss must not count as right. */
	bool may_be_codes = kind == LT_NUMBER && !answers.has_fractions;

	g_string_append(out, "  - name: ");
	lt_yaml_append_text(out, schema);
	g_string_append_printf(out, "\n    annotation_type: %s",
	    may_be_codes ? "radio    # or likert or number, if the labels lie on a scale\n" : types[kind]);
	if ((kind == LT_WORD || kind == LT_SET || may_be_codes) && !answers.are_many && labels->len > 0) {
		g_ptr_array_sort(labels, by_number_then_text);
		g_string_append(out,
		    "    # The machine gave these labels. List the valid ones, and people's typos will be caught.\n"
		    "    # labels: ");
		lt_append_names(out, labels);
	}
	return kind != LT_STRUCTURE;
}
