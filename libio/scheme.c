#include "libio/scheme.h"

#include <float.h>
#include <math.h>

const char *const lt_family_names[LT_FAMILIES + 1] = { "nominal", "ordinal", "continuous", "multilabel",
	"regions", "segments", "objects3d", "traces", NULL };

const char *const lt_truth_names[] = { "majority", "dawid_skene", NULL };

LtScheme *lt_scheme_new(const char *name)
{
	LtScheme *scheme = g_new(LtScheme, 1);
	*scheme = (LtScheme){ g_strdup(name), LT_FAMILIES, NAN, NAN, NAN, NULL,
		g_ptr_array_new_with_free_func(g_free), LT_MAJORITY, 0 };
	return scheme;
}

void lt_scheme_free(LtScheme *scheme)
{
	g_clear_pointer(&scheme->labels, lt_spellings_free);
	g_ptr_array_unref(scheme->spelled);
	g_free(scheme->name);
	g_free(scheme);
}

bool lt_scheme_list(LtScheme *scheme, const char *label)
{
	g_autoptr(GString) canonical = g_string_new(NULL);
	if (lt_label_canonical(lt_text_of(label), false, canonical) == LT_NO_LABEL)
		return false;
	if (!scheme->labels)
		scheme->labels = lt_spellings_new();
	lt_spellings_add(scheme->labels, canonical->str);
	if (lt_spellings_list(scheme->labels)->len == scheme->spelled->len)
		return false;
	g_ptr_array_add(scheme->spelled, g_strstrip(g_strdup(label)));
	return true;
}

void lt_expect_numbers(LtScheme *scheme)
{
	if (scheme->family == LT_FAMILIES)
		scheme->family = scheme->labels ? LT_ORDINAL : LT_CONTINUOUS;
}

uint32_t lt_coarse_bits(double number)
{
	float single = (float)CLAMP(number, -FLT_MAX, FLT_MAX);
	uint32_t bits;
	memcpy(&bits, &single, sizeof bits);
	return bits >> 1;
}

double lt_coarse_number(uint32_t bits)
{
	float single;
	bits <<= 1;
	memcpy(&single, &bits, sizeof single);
	return single;
}

static double coarse(double number)
{
	return lt_coarse_number(lt_coarse_bits(number));
}

bool lt_scheme_fits(const LtScheme *scheme, enum lt_label_kind kind, double number)
{
	if (kind == LT_NO_LABEL || kind == LT_STRUCTURE)
		return false;
	if (lt_is_structured(scheme->family))
		return kind == LT_SET || kind == lt_kind_of_family(scheme->family);
	if (kind > LT_STRUCTURE)
		return scheme->family == LT_FAMILIES;
	if (scheme->family == LT_MULTILABEL)
		return kind == LT_SET;
	if (scheme->family == LT_CONTINUOUS || !isnan(scheme->min))
		return kind == LT_NUMBER &&
		    !(coarse(number) < coarse(scheme->min) || coarse(number) > coarse(scheme->max));
	return scheme->family != LT_ORDINAL || kind != LT_SET;
}

static const char *listed(const LtScheme *scheme, const char *canonical)
{
	gssize place = lt_spellings_find(scheme->labels, canonical);
	return place < 0 ? NULL : lt_spellings_list(scheme->labels)->pdata[place];
}

bool lt_scheme_admit_shapes(const LtScheme *scheme, LtShapes *shapes)
{
	for (size_t i = 0; scheme->labels && i < shapes->count; i++) {
		const char *label =
		    *lt_shape_class(shapes, i) ? listed(scheme, lt_shape_class(shapes, i)) : "";
		if (!label)
			return false;
		lt_shape_set_class(shapes, i, lt_text_of(label));
	}
	return lt_scheme_fits(scheme, shapes->kind, NAN);
}

static bool respell_shapes(const LtScheme *scheme, GString *canonical)
{
	g_autoptr(LtShapes) shapes = lt_shapes_new();
	if (!lt_shapes_read(shapes, lt_text_in(canonical)) || !lt_scheme_admit_shapes(scheme, shapes))
		return false;
	lt_shapes_write(shapes, canonical);
	return true;
}

bool lt_scheme_admit(const LtScheme *scheme, enum lt_label_kind kind, GString *canonical)
{
	if (!lt_scheme_fits(scheme, kind, kind == LT_NUMBER ? lt_label_number(canonical->str) : NAN))
		return false;
	if (kind == LT_SET && lt_is_structured(scheme->family))
		return g_str_equal(canonical->str, "[]");
	if (!scheme->labels)
		return true;
	if (kind > LT_STRUCTURE)
		return respell_shapes(scheme, canonical);
	if (kind != LT_SET) {
		const char *label = listed(scheme, canonical->str);
		return label && g_string_assign(canonical, label);
	}
	g_autoptr(GPtrArray) members = lt_set_members(canonical->str), respelled = g_ptr_array_new();
	for (guint i = 0; i < members->len; i++) {
		const char *label = listed(scheme, members->pdata[i]);
		if (!label)
			return false;
		g_ptr_array_add(respelled, (char *)label);
	}
	lt_set_join(respelled, canonical);
	return true;
}

json_t *lt_scheme_to_json(const LtScheme *scheme)
{
	json_t *labels = scheme->labels ? json_array() : NULL;
	for (guint i = 0; i < scheme->spelled->len; i++)
		json_array_append_new(labels, json_string(scheme->spelled->pdata[i]));
	/* A seed is text, since JSON's readers round long numbers. */
	g_autofree char *seed = scheme->seed ? g_strdup_printf("%" G_GUINT64_FORMAT, scheme->seed) : NULL;
	/* json_real gives NULL for NaN, and o* leaves NULL out. */
	return json_pack("{s:s*, s:o*, s:o*, s:o*, s:o*, s:s*, s:s*}", "family",
	    lt_family_names[scheme->family], "tolerance", json_real(scheme->tolerance), "min_value",
	    json_real(scheme->min), "max_value", json_real(scheme->max), "labels", labels, "truth",
	    scheme->truth == LT_MAJORITY ? NULL : lt_truth_names[scheme->truth], "seed", seed);
}

LtScheme *lt_scheme_from_json(const char *name, json_t *json)
{
	g_autoptr(LtScheme) scheme = lt_scheme_new(name);
	const char *family = NULL, *truth = lt_truth_names[LT_MAJORITY], *seed = "0";
	json_t *labels = NULL;
	if (json_unpack(json, "{s:s, s?F, s?F, s?F, s?o, s?s, s?s}", "family", &family, "tolerance",
	        &scheme->tolerance, "min_value", &scheme->min, "max_value", &scheme->max, "labels", &labels,
	        "truth", &truth, "seed", &seed) != 0 ||
	    !g_strv_contains(lt_truth_names, truth) ||
	    !g_ascii_string_to_unsigned(seed, 10, 0, UINT64_MAX, &scheme->seed, NULL))
		return NULL;
	scheme->truth = g_str_equal(truth, lt_truth_names[LT_DAWID_SKENE]) ? LT_DAWID_SKENE : LT_MAJORITY;
	for (enum lt_family known = 0; known < LT_FAMILIES; known++)
		if (g_str_equal(family, lt_family_names[known]))
			scheme->family = known;
	for (size_t i = 0; i < json_array_size(labels); i++) {
		const char *label = json_string_value(json_array_get(labels, i));
		if (!label || !lt_scheme_list(scheme, label))
			return NULL;
	}
	return scheme->family == LT_FAMILIES ? NULL : g_steal_pointer(&scheme);
}
