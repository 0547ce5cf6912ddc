#include "libio/document.h"

#include <float.h>
#include <math.h>

#include "libio/number.h"

/* Jansson has one precision for a whole document, and at 17 digits it writes 0.1 as 0.10000000000000001. */
static size_t digits_needed(const json_t *document)
{
	size_t digits = DBL_DIG;
	g_autoptr(GPtrArray) left = g_ptr_array_new();
	g_ptr_array_add(left, (json_t *)document);
	while (left->len > 0 && digits < DBL_DECIMAL_DIG) {
		json_t *json = g_ptr_array_steal_index_fast(left, left->len - 1);
		for (size_t i = 0; i < json_array_size(json); i++)
			g_ptr_array_add(left, json_array_get(json, i));
		for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
			g_ptr_array_add(left, json_object_iter_value(at));

		if (json_is_real(json) &&
		    lt_round_to(json_real_value(json), DBL_DIG) != json_real_value(json))
			digits = DBL_DECIMAL_DIG;
	}
	return digits;
}

void lt_document_append(GString *out, const json_t *document, bool indented)
{
	g_autofree char *text = json_dumps(document,
	    (indented ? JSON_INDENT(2) : JSON_COMPACT) | JSON_REAL_PRECISION(digits_needed(document)));
	if (!text)
		g_error("a document could not be written as JSON");
	g_string_append(out, text);
	g_string_append_c(out, '\n');
}

json_t *lt_json_count(size_t count)
{
	return json_integer((json_int_t)count);
}

json_t *lt_json_figure(double figure)
{
	return isfinite(figure) ? json_real(lt_tidy(figure)) : json_null();
}

json_t *lt_json_digest(uint64_t digest)
{
	return json_sprintf("%016" G_GINT64_MODIFIER "x", digest);
}

json_t *lt_json_strings(const GPtrArray *strings)
{
	json_t *array = json_array();
	for (guint i = 0; i < strings->len; i++)
		json_array_append_new(array, json_string(strings->pdata[i]));
	return array;
}

const char *lt_get_string(const json_t *object, const char *key)
{
	const char *string = json_string_value(json_object_get(object, key));
	return string ? string : "";
}

double lt_get_number(const json_t *object, const char *key)
{
	const json_t *number = json_object_get(object, key);
	return json_is_number(number) ? json_number_value(number) : NAN;
}

size_t lt_get_count(const json_t *object, const char *key)
{
	double count = lt_get_number(object, key);
	return count > 0 && count < 1e18 ? (size_t)count : 0;
}

bool lt_member_is(const json_t *object, const char *key, const char *string)
{
	return g_str_equal(lt_get_string(object, key), string);
}

bool lt_same_member(const json_t *a, const json_t *b, const char *key)
{
	return json_equal(json_object_get(a, key), json_object_get(b, key));
}
