/* The first byte picks the conversion, the bits of the second its options, and the rest is the file.
 * Whatever is written as JSONL must be JSON, a line at a time. */
#include <unistd.h>

#include "libio/import/import.h"
#include "libio/json.h"
#include "libio/layout.h"
#include "t/fuzz/json-mutator.h"

static void check_written(int fd, bool is_one_value)
{
	size_t length = (size_t)lseek(fd, 0, SEEK_END);
	g_autofree char *bytes = g_malloc(length + 1);
	g_assert_cmpint(pread(fd, bytes, length, 0), ==, (gssize)length);
	g_assert_true(g_utf8_validate_len(bytes, length, NULL));
	struct lt_json json = { 0 };
	struct lt_block rest = { { bytes, length }, 1 };
	do {
		struct lt_text text = is_one_value ? rest.text : lt_take_line(&rest, '\n');
		const char *fault = length > 0 ? lt_json_parse(&json, text) : NULL;
		/* A label may be as deep as the limit allows, and then its row is deeper. */
		g_assert_true(!fault || strstr(fault, "deeper"));
	} while (!is_one_value && rest.text.length > 0);
	lt_json_clear(&json);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (size < 2)
		return 0;
	g_autoptr(FuzzFile) file = fuzz_file(fuzz_text(data + 2, size - 2));
	g_autoptr(FuzzFile) written = fuzz_file(lt_text_of(""));
	/* Standard output is the importer's only for the call, since a replay reports there. */
	int usual_output = dup(STDOUT_FILENO);
	g_assert_true(fflush(stdout) == 0 && dup2(written->fd, STDOUT_FILENO) == STDOUT_FILENO);

	unsigned flags = data[1];
	struct lt_naming naming = { .name[LT_ID] = flags & 1 ? "item" : NULL };
	g_autoptr(LtOutput) output = lt_output_open(NULL, NULL);
	const struct lt_import asked = { .conversion = data[0] % LT_CONVERSIONS,
		.as = flags & 2 ? LT_AS_PREDICTIONS : LT_AS_USUAL,
		.schema = flags & 4 ? "mood" : NULL,
		.answer_key = flags & 8 ? "label" : NULL,
		.control = flags & 8 ? "things" : NULL,
		.sets = flags & 16,
		.polygons = flags & 32,
		.fractions = flags & 32,
		.source = flags & 64 && flags & 2 ? "v1" : NULL, /* labels have none */
		.images = flags & 128 ? file : NULL,
		.min_score = 0.5,
		.reading.naming = &naming,
		.threads = 1,
		.output_name = "output.jsonl",
		.output = output };
	g_autoptr(GPtrArray) files = g_ptr_array_new(), notes = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(files, file);
	GError *error = NULL;
	bool ok = lt_import(&asked, files, notes, &error);
	g_assert_true(dup2(usual_output, STDOUT_FILENO) == STDOUT_FILENO && close(usual_output) == 0);
	if (fuzz_outcome(ok, &error, file->name))
		check_written(written->fd, asked.conversion == LT_TO_LABEL_STUDIO);
	return 0;
}
