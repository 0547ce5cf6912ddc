/* Stored samples, indexes and results depend on these values. They come from t/reference/key.py. */
#include <math.h>

#include "libio/key.h"

struct key_case {
	const char *part; /* the id is this, so many times */
	size_t times;
	struct lt_key key;
	const char *request;
};

struct order_case {
	uint64_t seed;
	const char *purpose;
	uint64_t order, rank;
};

#include "t/reference/key.inc"

static struct lt_key numbered_key(size_t number)
{
	g_autofree char *id = g_strdup_printf("%zu", number);
	return lt_key_of(lt_text_of(id));
}

static void test_keys_and_requests(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(key_cases); i++) {
		const struct key_case *want = &key_cases[i];
		g_autoptr(GString) id = g_string_new(NULL);
		for (size_t time = 0; time < want->times; time++)
			g_string_append(id, want->part);
		struct lt_key key = lt_key_of(lt_text_in(id)), parsed;
		g_assert_cmphex(key.hash, ==, want->key.hash);
		g_assert_cmphex(key.spare, ==, want->key.spare);
		struct lt_request request = lt_request_of(key);
		g_assert_cmpstr(request.text, ==, want->request);

		g_autofree char *capitals = g_ascii_strup(want->request, -1);
		g_assert_true(
		    lt_request_parse(lt_text_of(want->request), &parsed) && lt_key_equal(parsed, key));
		g_assert_true(lt_request_parse(lt_text_of(capitals), &parsed) && lt_key_equal(parsed, key));
	}
}

static void test_other_text_is_no_request(void)
{
	static const char *const texts[] = { "", "r", "r0123456789abcdef012", "r0123456789abcdef01234",
		"s0123456789abcdef0123", "r0123456789abcdef012g" };
	struct lt_key key;
	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
		g_assert_false(lt_request_parse(lt_text_of(texts[i]), &key));
}

static void test_orders_and_ranks(void)
{
	struct lt_key key = lt_key_of(lt_text_of("doc-1"));
	for (size_t i = 0; i < G_N_ELEMENTS(order_cases); i++) {
		const struct order_case *want = &order_cases[i];
		g_assert_cmphex(lt_order(want->seed, want->purpose), ==, want->order);
		g_assert_cmphex(lt_rank(key, want->order), ==, want->rank);
		double place = ldexp((double)want->rank, -64);
		g_assert_true(lt_falls_within(key, want->order, place + 1e-15));
		g_assert_false(lt_falls_within(key, want->order, place - 1e-15));
	}
}

/* Consecutive ids and seeds are the usual ones, and the hardest for a hash. */
static void test_orders_are_independent(void)
{
	const uint64_t orders[] = { lt_order(0, "sample"), lt_order(1, "sample"), lt_order(0, "split"),
		lt_order(0, "overlap"), lt_order(0, "uncertain") };
	enum { ITEMS = 100000, CELLS = 1 << G_N_ELEMENTS(orders) };
	double counts[CELLS] = { 0 }, expected = (double)ITEMS / CELLS, chi_square = 0;
	for (size_t item = 0; item < ITEMS; item++) {
		struct lt_key key = numbered_key(item);
		size_t cell = 0;
		for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
			cell = cell << 1 | lt_falls_within(key, orders[i], 0.5);
		counts[cell]++;
	}
	for (size_t cell = 0; cell < CELLS; cell++)
		chi_square += pow(counts[cell] - expected, 2) / expected;
	g_assert_cmpfloat(chi_square, <, 70); /* with 31 degrees of freedom, a chance of under 1 in 10,000 */
}

static void test_keymap(void)
{
	static char values[40000];
	for (size_t most = 0; most <= sizeof values; most = 3 * most + 1) {
		g_autoptr(LtKeymap) map = lt_keymap_new(most);
		for (size_t i = 0; i < most; i++)
			lt_keymap_put(map, numbered_key(i), &values[i]);
		for (size_t i = 0; i < most + 100; i++) {
			struct lt_key key = numbered_key(i);
			g_assert_true(lt_keymap_get(map, key) == (i < most ? &values[i] : NULL));
			key.spare ^= 1;
			g_assert_null(lt_keymap_get(map, key));
		}
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/key/pinned/keys-and-requests", test_keys_and_requests);
	g_test_add_func("/key/pinned/orders-and-ranks", test_orders_and_ranks);
	g_test_add_func("/key/other-text-is-no-request", test_other_text_is_no_request);
	g_test_add_func("/key/orders-are-independent", test_orders_are_independent);
	g_test_add_func("/key/map", test_keymap);
	return g_test_run();
}
