#include "libio/label.h"

#include <math.h>

#include "libio/json.h"
#include "libio/literal.h"
#include "libio/number.h"
#include "libio/shapes.h"

static bool may_be_thousands(struct lt_text number)
{
	const char *comma = memchr(number.at, ',', number.length);
	const char *first = number.at + !g_ascii_isdigit(number.at[0]);
	return comma && comma > first && comma - first <= 3 && *first != '0' &&
	    number.at + number.length == comma + 4;
}

/* macOS and some models write an accent apart from its letter. */
static void compose_accents(GString *text)
{
	if (g_str_is_ascii(text->str))
		return;
	g_autofree char *composed = g_utf8_normalize(text->str, -1, G_NORMALIZE_NFC);
	if (composed)
		g_string_assign(text, composed);
}

static enum lt_label_kind canonical_scalar(struct lt_text text, bool decimal_comma, GString *out)
{
	double number;
	out->len = 0;
	lt_append(out, text);
	if (lt_text_is(text, "true") || lt_text_is(text, "false"))
		g_string_ascii_down(out);
	if (!lt_parse_number(text, &number) || (!decimal_comma && may_be_thousands(text))) {
		compose_accents(out);
		return text.length ? LT_WORD : LT_NO_LABEL;
	}
	/* Only a fraction of zeros goes: 1.10 and 1.1 may be two codes of a codebook. */
	char *point = strpbrk(out->str, ".,");
	if (point) {
		*point = '.';
		if (point > out->str && g_ascii_isdigit(point[-1]) && !point[1 + strspn(point + 1, "0")])
			lt_extend_to(out, point);
	}
	return LT_NUMBER;
}

void lt_class_canonical(struct lt_text raw, GString *out)
{
	canonical_scalar(lt_text_trim(raw), false, out);
}

/* NULL unless the tokens are a flat array with no null. */
static GPtrArray *members_of(const struct lt_json *json, struct lt_text text)
{
	if (json->tokens[0].type != LT_JSON_ARRAY)
		return NULL;
	g_autoptr(GPtrArray) members = g_ptr_array_new_full(json->count, g_free);
	g_autoptr(GString) plain = g_string_new(NULL), canonical = g_string_new(NULL);
	for (unsigned i = 1; i < json->count; i++) {
		const struct lt_token *token = &json->tokens[i];
		if (token->type != LT_JSON_STRING &&
		    (token->type != LT_JSON_PRIMITIVE || text.at[token->start] == 'n'))
			return NULL;
		plain->len = 0;
		lt_json_unescape(plain, lt_token_text(text, token));
		lt_class_canonical(lt_text_in(plain), canonical);
		g_ptr_array_add(members, g_strdup(canonical->str));
	}
	return g_steal_pointer(&members);
}

/* Whether the text is JSON; and its members, if it is a set. */
static bool read_json(struct lt_text text, GPtrArray **members)
{
	struct lt_json json = { 0 };
	bool valid =
	    text.length > 0 && (text.at[0] == '[' || text.at[0] == '{') && !lt_json_parse(&json, text);
	*members = valid ? members_of(&json, text) : NULL;
	lt_json_clear(&json);
	return valid;
}

enum lt_label_kind lt_label_canonical(struct lt_text raw, bool decimal_comma, GString *out)
{
	struct lt_text text = lt_text_trim(raw);
	g_autoptr(LtShapes) shapes = lt_may_be_shapes(text) ? lt_shapes_new() : NULL;
	bool has_shapes = shapes && lt_shapes_read(shapes, text);
	if (has_shapes && shapes->kind != LT_STRUCTURE) {
		lt_shapes_write(shapes, out);
		return shapes->kind;
	}
	g_autoptr(GPtrArray) members = NULL;
	bool is_json = has_shapes || read_json(text, &members);
	g_autofree char *respelled = is_json ? NULL : lt_literal_as_json(text);
	if (respelled) {
		text = lt_text_of(respelled);
		is_json = read_json(text, &members);
	}
	if (members) {
		lt_set_join(members, out);
		return LT_SET;
	}
	if (!is_json)
		return canonical_scalar(text, decimal_comma, out);
	out->len = 0;
	lt_append(out, text);
	return LT_STRUCTURE;
}

bool lt_may_be_blank(const char *canonical)
{
	static const char *const blanks[] = { "NA", "NaN", "nan", "<NA>", "#N/A", NULL };
	return g_strv_contains(blanks, canonical);
}

double lt_label_number(const char *canonical)
{
	double number;
	return !strchr(canonical, ',') && lt_parse_number(lt_text_of(canonical), &number) ? number : NAN;
}

GPtrArray *lt_set_members(const char *canonical)
{
	GPtrArray *members;
	read_json(lt_text_of(canonical), &members);
	return members;
}

GPtrArray *lt_label_classes(const char *canonical)
{
	if (!lt_may_be_shapes(lt_text_of(canonical)))
		return lt_set_members(canonical);
	g_autoptr(LtShapes) shapes = lt_shapes_new();
	if (!lt_shapes_read(shapes, lt_text_of(canonical)) || shapes->kind == LT_STRUCTURE)
		return NULL;
	GPtrArray *classes = g_ptr_array_new_with_free_func(g_free);
	for (size_t i = 0; i < shapes->count; i++)
		if (*lt_shape_class(shapes, i))
			g_ptr_array_add(classes, g_strdup(lt_shape_class(shapes, i)));
	return classes;
}

void lt_set_join(GPtrArray *members, GString *out)
{
	g_ptr_array_sort(members, lt_compare_strings);
	g_string_assign(out, "[");
	for (guint i = 0; i < members->len; i++) {
		if (i > 0 && g_str_equal(members->pdata[i], members->pdata[i - 1]))
			continue;
		if (i > 0)
			g_string_append_c(out, ',');
		lt_json_escape(out, lt_text_of(members->pdata[i]));
	}
	g_string_append_c(out, ']');
}

char *lt_label_fold(const char *canonical)
{
	/* NFKC narrows the full-width letters and digits of East Asian keyboards. */
	g_autofree char *folded = g_str_is_ascii(canonical) ? NULL : g_utf8_casefold(canonical, -1);
	g_autofree char *plain =
	    folded ? g_utf8_normalize(folded, -1, G_NORMALIZE_NFKC) : g_ascii_strdown(canonical, -1);
	/* Long whole numbers are names, which a double would round together. */
	double number = lt_label_number(plain);
	return fabs(number) < 1e15 ? g_strdup(lt_format_number(number + 0.0).text) : g_steal_pointer(&plain);
}

struct lt_spellings {
	GPtrArray *list;
	GHashTable *exact, *folded; /* text -> 1 + its place; in folded, 0 if two labels share it */
	const char *twin;
};

LtSpellings *lt_spellings_new(void)
{
	LtSpellings *spellings = g_new0(LtSpellings, 1);
	spellings->list = g_ptr_array_new_with_free_func(g_free);
	spellings->exact = g_hash_table_new(g_str_hash, g_str_equal);
	spellings->folded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	return spellings;
}

void lt_spellings_free(LtSpellings *spellings)
{
	g_hash_table_unref(spellings->exact);
	g_hash_table_unref(spellings->folded);
	g_ptr_array_unref(spellings->list);
	g_free(spellings);
}

void lt_spellings_add(LtSpellings *spellings, const char *canonical)
{
	if (g_hash_table_contains(spellings->exact, canonical))
		return;
	char *text = g_strdup(canonical), *fold = lt_label_fold(canonical);
	g_ptr_array_add(spellings->list, text);
	g_hash_table_insert(spellings->exact, text, GUINT_TO_POINTER(spellings->list->len));
	bool shared = g_hash_table_contains(spellings->folded, fold);
	g_hash_table_insert(spellings->folded, fold, shared ? NULL : GUINT_TO_POINTER(spellings->list->len));
	if (shared && !spellings->twin)
		spellings->twin = text;
}

const GPtrArray *lt_spellings_list(const LtSpellings *spellings)
{
	return spellings->list;
}

gssize lt_spellings_find(const LtSpellings *spellings, const char *canonical)
{
	void *place = g_hash_table_lookup(spellings->exact, canonical);
	g_autofree char *fold = place ? NULL : lt_label_fold(canonical);
	return (gssize)GPOINTER_TO_UINT(place ? place : g_hash_table_lookup(spellings->folded, fold)) - 1;
}

const char *lt_spellings_twin(const LtSpellings *spellings)
{
	return spellings->twin;
}
