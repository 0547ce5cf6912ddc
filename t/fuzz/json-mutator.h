/* For a target whose input holds JSON. Changing bytes mostly breaks the grammar, which the code under test
 * then never sees, so every other mutation swaps a whole value for an awkward one. */
#ifndef LT_FUZZ_JSON_MUTATOR_H
#define LT_FUZZ_JSON_MUTATOR_H

#include <jansson.h>

#include "t/fuzz/fuzz.h"

/* libFuzzer's own, which a replay neither has nor needs. */
__attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

/* The first value that follows a colon, a comma or a bracket, from some place on; empty if there is none. */
static struct lt_text value_from(struct lt_text text, size_t from)
{
	for (size_t at = from + 1; at < text.length; at++) {
		if (!strchr(":,[", text.at[at - 1]))
			continue;
		json_error_t end;
		json_auto_t *value = json_loadb(
		    text.at + at, text.length - at, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &end);
		if (value)
			return (struct lt_text){ text.at + at, (size_t)end.position };
	}
	return lt_text_after(text, text.length);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
	static const char *const awkward[] = { "null", "true", "false", "0", "1", "2", "-1", "0.5", "1e308",
		"-1e308", "5e-324", "4294967296", "9223372036854775807", "\"\"", "\"%n<b>|\\n\\u001b\"", "[]",
		"[[]]", "[null,1]", "{}", "[{}]" };
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	if (size == 0 || g_rand_boolean(random))
		return LLVMFuzzerMutate(data, size, room);
	const struct lt_text text = fuzz_text(data, size);
	struct lt_text old = value_from(text, g_rand_int(random) % size),
	               new = g_rand_boolean(random)
	    ? value_from(text, g_rand_int(random) % size)
	    : lt_text_of(awkward[g_rand_int(random) % G_N_ELEMENTS(awkward)]);
	g_autoptr(GString) changed = g_string_new_len(text.at, old.at - text.at);
	lt_append(changed, new);
	lt_append(changed, lt_text_after(text, (size_t)(old.at - text.at) + old.length));
	if (old.length == 0 || changed->len > room)
		return LLVMFuzzerMutate(data, size, room);
	memcpy(data, changed->str, changed->len);
	return changed->len;
}

#endif
