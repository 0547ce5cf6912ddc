/* Stored indexes, loaded and mapped. */
#include "libio/index-loading.h"
#include "t/fuzz/indexes.h"
#include "t/fuzz/json-mutator.h"

enum { WORD = sizeof(uint64_t), HEADER_AT = 3 * WORD };

static void set_word(GString *bytes, size_t at, uint64_t word)
{
	word = GUINT64_TO_LE(word);
	g_string_overwrite_len(bytes, at, (const char *)&word, sizeof word);
}

/* Mends the header's length and padding, and the checksum, which no mutation would get right. */
static void seal(GString *bytes)
{
	const char *end =
	    bytes->len > HEADER_AT ? memchr(bytes->str + HEADER_AT, '\n', bytes->len - HEADER_AT) : NULL;
	if (!end)
		return;
	size_t header_end = (size_t)(end - bytes->str) + 1;
	for (; header_end % WORD != 0; header_end++)
		g_string_insert_c(bytes, (gssize)header_end - 1, ' ');
	set_word(bytes, HEADER_AT - WORD, header_end - HEADER_AT);
	set_word(bytes, bytes->len - WORD, XXH3_64bits(bytes->str, bytes->len - WORD));
}

static void read_index(struct lt_text bytes, bool picky)
{
	g_autoptr(FuzzFile) file = fuzz_file(bytes);
	g_autoptr(LtIndex) loaded = fuzz_index(picky), mapped = fuzz_index(picky);
	GError *error = NULL;
	if (fuzz_load(loaded, file))
		fuzz_check_index(loaded);
	if (fuzz_outcome(lt_index_map(mapped, file->name, true, &error), &error, file->name))
		fuzz_check_index(mapped);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(GString) bytes = g_string_new_len(fuzz_text(data, size).at, (gssize)size);
	read_index(lt_text_in(bytes), false);
	seal(bytes);
	read_index(lt_text_in(bytes), false);
	read_index(lt_text_in(bytes), true);
	return 0;
}
